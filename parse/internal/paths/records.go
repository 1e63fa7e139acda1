package paths

import (
	"fmt"
	"path"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/runrecord"
	"github.com/pgverdict/pgverdict/measure"
)

// areRecorded reports whether collect made all the results, and one experiment's in each input. Nothing need then be guessed.
func (a *arrangement) areRecorded() bool {
	results := group.Filter(a.files, (*entry).isResults)
	if a.Pattern != "" || a.History || len(results) == 0 || slices.ContainsFunc(results, func(f *entry) bool { return f.Record == nil }) {
		return false
	}
	return !slices.ContainsFunc(group.By(results, func(f *entry) int { return f.Input }), func(input []*entry) bool {
		return countDistinct(input, func(f *entry) int64 { return f.Record.Collection.UnixNano() }) > 1
	})
}

// applyRecords places the files by their records, and returns the variants with the baseline first. Where
// the inputs are the variants, as in "compare monday/ tuesday/", those of the records tell cases apart.
func (a *arrangement) applyRecords(given []string) (variants []string) {
	recorded := group.Filter(a.files, func(f *entry) bool { return f.Record != nil })
	areCases := slices.ContainsFunc(group.By(recorded, (*entry).variant), func(side []*entry) bool {
		return countDistinct(side, func(f *entry) string { return f.Record.Variant }) > 1
	})
	for _, file := range recorded {
		own := measure.Labels{label.Variant: file.Record.Variant}
		if given != nil {
			if own[label.Variant] = file.variant(); areCases {
				own[label.Case] = file.Record.Variant
			}
		}
		file.names, file.Labels, file.Order = file.names[len(file.names)-1:], label.Merge(file.Record.Case, own), fmt.Sprint(file.Record.Round)
	}
	if given != nil {
		return given
	}
	present := group.Unique(group.Map(recorded, (*entry).variant))
	return group.Filter(recorded[0].Record.Variants, func(name string) bool { return slices.Contains(present, name) })
}

// joinRecorded makes all files of a collected run the companions of its results, however the rest was placed.
func joinRecorded(files []*entry) {
	for _, run := range group.By(files, func(f *entry) *runrecord.Record { return f.Record }) {
		at := slices.IndexFunc(run, func(f *entry) bool {
			return f.Record != nil && Stem(path.Base(f.Source)) == Stem(f.Record.Results) && f.isResults()
		})
		for i := 0; at >= 0 && i < len(run); i++ {
			if i != at {
				run[i].leader = run[at]
			}
		}
	}
}
