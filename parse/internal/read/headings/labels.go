package headings

import (
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// PickLabels settles which keys tell cases apart, for all files alike: those
// that are labels elsewhere, change within a file, or sort a variant's files
// into groups. A key with a new value in every file is more likely a log of the
// run than a choice, and stays a setting.
//
//	run1.txt  work_mem=4MB   free_mem=1201
//	run2.txt  work_mem=4MB   free_mem=1187   gives work_mem
//	run3.txt  work_mem=64MB  free_mem=1240
func PickLabels(files []*block.File, elsewhere []string) []string {
	names := slices.Clone(elsewhere)
	type variantKey struct{ variant, key string }
	filesWith := map[variantKey]map[string]int{}
	for _, file := range files {
		if len(file.Headings.States) == 0 {
			continue
		}
		states := file.InForce()
		names = append(names, label.Varying(states)...)
		for key, value := range states[0] {
			k := variantKey{file.Labels[label.Variant], key}
			if filesWith[k] == nil {
				filesWith[k] = map[string]int{}
			}
			filesWith[k][value]++
		}
	}
	for k, values := range filesWith {
		if len(values) > 1 && slices.Max(slices.Collect(maps.Values(values))) > 1 {
			names = append(names, k.key)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, file := range files {
		file.Headings.Labelling = names
	}
	return names
}
