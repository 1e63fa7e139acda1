package sets

import (
	"cmp"
	"iter"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// EachUnfolded yields the series, but one for each date in place of those that run Along their dates.
// These come where the first of them stood, in the order of their rows.
func EachUnfolded(all []measure.Series) iter.Seq[measure.Series] {
	return func(yield func(measure.Series) bool) {
		first := slices.IndexFunc(all, isFolded)
		for i, series := range all {
			if i == first && !yieldDates(all, yield) || !isFolded(series) && !yield(series) {
				return
			}
		}
	}
}

func isFolded(series measure.Series) bool { return series.Along != "" }

// Unfold gives each date a series of its own, where they are the values of a label that is picked.
func Unfold(set *measure.Set, isPicked func(name string) bool) {
	if slices.ContainsFunc(set.Series, func(s measure.Series) bool { return isFolded(s) && isPicked(s.Along) }) {
		set.Series = slices.Collect(EachUnfolded(set.Series))
	}
}

// runAt indexes a series and one of its runs. There can be millions.
type runAt struct{ series, run int32 }

func yieldDates(all []measure.Series, yield func(measure.Series) bool) bool {
	firsts, next := linkDates(all)
	slices.SortFunc(firsts, func(x, y runAt) int {
		p, q := &all[x.series].Runs[x.run], &all[y.series].Runs[y.run]
		return cmp.Or(label.Compare(p.Source, q.Source), p.Line-q.Line, int(x.series-y.series), int(x.run-y.run))
	})
	for _, at := range firsts {
		whole := &all[at.series]
		dated := *whole
		dated.Along, dated.Runs = "", []measure.Sample{whole.Runs[at.run]}
		dated.Labels = label.Merge(whole.Labels, measure.Labels{whole.Along: dated.Runs[0].When})
		for run := next[at.series][at.run]; run != 0; run = next[at.series][run] {
			dated.Runs = append(dated.Runs, whole.Runs[run])
		}
		if !yield(dated) {
			return false
		}
	}
	return true
}

// linkDates returns the first run of each date in each series, and for each run the next of its date, or 0.
func linkDates(all []measure.Series) (firsts []runAt, next [][]int32) {
	runs := 0
	for _, series := range all {
		runs += len(series.Runs)
	}
	firsts, next = make([]runAt, 0, runs), make([][]int32, len(all))
	latest := map[string]int32{}
	for i, series := range all {
		if !isFolded(series) {
			continue
		}
		next[i] = make([]int32, len(series.Runs))
		for run := range int32(len(series.Runs)) {
			if before, seen := latest[series.Runs[run].When]; seen {
				next[i][before] = run
			} else {
				firsts = append(firsts, runAt{int32(i), run})
			}
			latest[series.Runs[run].When] = run
		}
		clear(latest)
	}
	return firsts, next
}

// FoldRest folds the series of short tables and stored results into the form of those that are folded, so that a case's date is in one place.
func FoldRest(set *measure.Set) {
	first, changed := slices.IndexFunc(set.Series, isFolded), false
	for i := 0; first >= 0 && i < len(set.Series); i++ {
		series, along := &set.Series[i], set.Series[first].Along
		date := series.Labels[along]
		if date != "" && !isFolded(*series) && !slices.ContainsFunc(series.Runs, func(run measure.Sample) bool { return run.When != date }) {
			series.Labels, series.Along, changed = label.Without(series.Labels, along), along, true
		}
	}
	if changed {
		set.Series = Pooled(set.Series)
	}
}
