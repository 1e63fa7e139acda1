package stored

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/positions"
)

// Variants returns the variants inside the stored results. A result that is itself
// a side, as old.json is in "old.json new.json", adds none and must not have several.
func Variants(files []*block.File) ([]measure.Variant, error) {
	var variants []measure.Variant
	for _, file := range files {
		if file.Labels[label.Variant] == "" {
			variants = append(variants, file.Stored.Variants...)
		} else if names := variantNames(file.Stored); len(names) > 1 {
			return nil, fmt.Errorf("%s: this stored result has the variants %s; pick one, as in %s",
				file.Source, strings.Join(names, ", "), label.ShellWord(file.Source+"#"+names[0]))
		}
	}
	return variants, nil
}

// LabelNames lists the labels of the stored series that are not also settings. A
// raw file's heading of such a name must become a label too: if old.json has
// clients=8 and clients=16, the "clients=8" in new.txt pairs with the first.
func LabelNames(files []*block.File) []string {
	var all []string
	for _, file := range files {
		names := label.Merge(group.Map(file.Stored.Series, func(s measure.Series) measure.Labels { return s.Labels })...)
		for _, settings := range savedSettings(file.Stored) {
			names = label.Without(names, slices.Collect(maps.Keys(settings.Values))...)
		}
		all = slices.AppendSeq(all, maps.Keys(names))
	}
	return all
}

// savedSettings leaves out those of plans, which hold for one statement only, and so are no headings.
func savedSettings(s *block.Stored) []measure.Settings {
	ofPlan := map[measure.Origin]bool{}
	for _, plan := range s.Plans {
		ofPlan[plan.Origin] = true
	}
	return group.Filter(s.Settings, func(settings measure.Settings) bool { return !ofPlan[settings.Origin] })
}

// Join adds the stored results, once they have their places, to the set of the
// raw files. labelling lists the headings that are labels. Series are not yet pooled.
func Join(set *measure.Set, unechoed *positions.Timings, files []*block.File, labelling []string, options Options) {
	if len(files) == 0 {
		return
	}
	owners, seen := map[string]int{}, map[runIdentity]bool{}
	for _, record := range group.Filter(set.Files, func(f measure.File) bool { return f.Skipped == "" }) {
		owners[record.Source]++
	}
	for _, file := range files {
		for _, source := range file.Stored.Sources {
			owners[source.Source]++
		}
	}
	markSeen(unechoed.Among(set.Series), seen)
	for _, file := range files {
		s := file.Stored
		s.Notes = slices.DeleteFunc(s.Notes, positions.Raised(&s.Set))
		options.applyTo(file)
		relabel(file, labelling)
		fresh, all := markSeen(slices.Values(group.Pointers(s.Series)), seen)
		if fresh == 0 && all > 1 {
			set.Notes = append(set.Notes, note.DuplicateFile.
				Say("The runs in this stored result are also in other files. Both are counted, which makes the runs look steadier than they are.").In(file.Source))
		}
		// Where two sides both have a run1.txt, the stored one becomes old.json/run1.txt.
		if len(s.Files) == 0 || slices.ContainsFunc(s.Files, func(record measure.File) bool { return owners[record.Source] > 1 }) {
			prefix := file.Source + "/"
			owners[prefix]++
			if owners[prefix] > 1 { // one file given twice
				prefix = fmt.Sprintf("%s (%d)/", file.Source, owners[prefix])
			}
			addPrefix(&s.Set, prefix)
		}
		s.Variants = nil
		sets.Append(set, s.Set)
	}
}

// runIdentity is equal for one run that is read twice.
type runIdentity struct {
	series string
	origin measure.Origin
	value  float64
}

// markSeen adds the runs of some series to seen. It counts those that were new, and all.
func markSeen(series iter.Seq[*measure.Series], seen map[runIdentity]bool) (fresh, all int) {
	for series := range series {
		key := series.Metric + label.Key(label.Without(series.Labels, label.Benchmark))
		for _, run := range series.Runs {
			all++
			id := runIdentity{key, run.Origin, run.Value}
			if !seen[id] {
				seen[id] = true
				fresh++
			}
		}
	}
	return fresh, all
}

// addPrefix puts the prefix before every file's name and run's ID in the set.
func addPrefix(set *measure.Set, prefix string) {
	add := func(name *string) {
		if name != nil && *name != "" {
			*name = prefix + *name
		}
	}
	sets.Visit(set, func(item sets.Item) {
		add(item.Run)
		if item.Origin != nil {
			add(&item.Origin.Source)
		}
		for i := range item.Samples {
			add(&item.Samples[i].Source)
			add(&item.Samples[i].Run)
		}
	})
	for i, record := range set.Files {
		add(&set.Files[i].Source)
		for j := range record.Blocks {
			add(&record.Blocks[j].Run)
		}
	}
}
