package sets

import (
	"cmp"
	"iter"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// LabelsOfRun returns a new map with the labels of a series, and those that one of its runs keeps for it.
func LabelsOfRun(labels measure.Labels, along string, run *measure.Sample) measure.Labels {
	if labels = label.Merge(labels, BuildOf(run)); along != "" {
		labels[along] = run.When
	}
	return labels
}

// BuildOf is nil for a run that has no Build.
func BuildOf(run *measure.Sample) measure.Labels {
	if run.Build == nil {
		return nil
	}
	return *run.Build
}

// EachUnfolded yields the series whole, but one for each date and build in place of those that are folded.
// These come where the first of them stood, in the order of their rows.
func EachUnfolded(all []measure.Series) iter.Seq[measure.Series] { return unfolded(all, true) }

func unfolded(all []measure.Series, byDate bool) iter.Seq[measure.Series] {
	return func(yield func(measure.Series) bool) {
		first := slices.IndexFunc(all, isFolded)
		for i, series := range all {
			if i == first && !yieldPoints(all, byDate, yield) || !isFolded(series) && !yield(Whole(series)) {
				return
			}
		}
	}
}

func isFolded(series measure.Series) bool { return hasDates(series) || hasBuilds(series) }

func hasDates(series measure.Series) bool { return series.Along != "" }

func hasBuilds(series measure.Series) bool {
	for i := range series.Runs {
		if series.Runs[i].Build != nil {
			return true
		}
	}
	return false
}

// Builds returns the values of each label that runs keep in their Build.
func Builds(all []measure.Series) map[string]map[string]bool {
	values, seen := map[string]map[string]bool{}, map[*measure.Labels]bool{}
	for _, series := range all {
		for i := range series.Runs {
			if build := series.Runs[i].Build; build != nil && !seen[build] {
				seen[build] = true
				for name, value := range *build {
					if values[name] == nil {
						values[name] = map[string]bool{}
					}
					values[name][value] = true
				}
			}
		}
	}
	return values
}

// UnfoldDates gives each date and build a series of its own, if the dates are one of the labels.
func UnfoldDates(set *measure.Set, names []string) {
	if slices.ContainsFunc(set.Series, func(s measure.Series) bool { return hasDates(s) && slices.Contains(names, s.Along) }) {
		set.Series = slices.Collect(EachUnfolded(set.Series))
	}
}

// UnfoldBuilds gives each build a series of its own, if builds have one of the labels.
func UnfoldBuilds(set *measure.Set, names []string) {
	if len(names) == 0 {
		return
	}
	if builds := Builds(set.Series); slices.ContainsFunc(names, func(name string) bool { return builds[name] != nil }) {
		set.Series = slices.Collect(unfolded(set.Series, false))
	}
}

// DropFromBuilds takes some labels out of the runs, which must be the caller's own.
func DropFromBuilds(all []measure.Series, names []string) {
	rest := group.Remember(func(build measure.Labels) *measure.Labels {
		if kept := label.Without(build, names...); len(kept) > 0 {
			return &kept
		}
		return nil
	})
	for _, series := range all {
		for i, run := range series.Runs {
			if run.Build != nil {
				series.Runs[i].Build = rest(*run.Build)
			}
		}
	}
}

// runAt indexes a series and one of its runs. There can be millions.
type runAt struct{ series, run int32 }

func yieldPoints(all []measure.Series, byDate bool, yield func(measure.Series) bool) bool {
	firsts, next := linkPoints(all, byDate)
	slices.SortFunc(firsts, func(x, y runAt) int {
		p, q := &all[x.series].Runs[x.run], &all[y.series].Runs[y.run]
		return cmp.Or(label.Compare(p.Source, q.Source), p.Line-q.Line, int(x.series-y.series), int(x.run-y.run))
	})
	for _, at := range firsts {
		whole := &all[at.series]
		part := Whole(*whole)
		along := ""
		if part.Runs = []measure.Sample{whole.Runs[at.run]}; byDate {
			along, part.Along = whole.Along, ""
		}
		part.Labels = LabelsOfRun(part.Labels, along, &part.Runs[0])
		for run := next[at.series][at.run]; run != 0; run = next[at.series][run] {
			part.Runs = append(part.Runs, whole.Runs[run])
		}
		for i := range part.Runs {
			part.Runs[i].Build = nil
		}
		if !yield(part) {
			return false
		}
	}
	return true
}

// linkPoints returns the first run of each date and build in each series, and for each run the next of the same, or 0.
func linkPoints(all []measure.Series, byDate bool) (firsts []runAt, next [][]int32) {
	runs := 0
	for _, series := range all {
		runs += len(series.Runs)
	}
	firsts, next = make([]runAt, 0, runs), make([][]int32, len(all))
	type point struct{ date, build string }
	latest, keyOf := map[point]int32{}, group.Remember(label.Key)
	for i, series := range all {
		if !isFolded(series) {
			continue
		}
		next[i] = make([]int32, len(series.Runs))
		for run := range int32(len(series.Runs)) {
			at := point{build: keyOf(BuildOf(&series.Runs[run]))}
			if byDate && hasDates(series) {
				at.date = series.Runs[run].When
			}
			if before, seen := latest[at]; seen {
				next[i][before] = run
			} else {
				firsts = append(firsts, runAt{int32(i), run})
			}
			latest[at] = run
		}
		clear(latest)
	}
	return firsts, next
}

// FoldRest gives the series that could be of the same case as a folded one its form, so that a case's date and build are in one place.
func FoldRest(set *measure.Set) {
	first, changed := slices.IndexFunc(set.Series, hasDates), foldBuilds(set.Series)
	for i := 0; first >= 0 && i < len(set.Series); i++ {
		series, along := &set.Series[i], set.Series[first].Along
		date := series.Labels[along]
		if date != "" && !hasDates(*series) && !slices.ContainsFunc(series.Runs, func(run measure.Sample) bool { return run.When != date }) {
			series.Labels, series.Along, changed = label.Without(series.Labels, along), along, true
		}
	}
	if !changed {
		return
	}
	set.Series = Pooled(set.Series)
	for _, series := range group.Filter(set.Series, hasBuilds) { // one build's runs may lie in many files
		slices.SortStableFunc(series.Runs, func(x, y measure.Sample) int { return label.Compare(x.Source, y.Source) })
	}
}

// foldBuilds moves the labels that some runs keep in their Build there for all.
func foldBuilds(all []measure.Series) (changed bool) {
	builds, metrics := Builds(all), map[string]bool{}
	for _, series := range all {
		metrics[series.Metric] = metrics[series.Metric] || hasBuilds(series)
	}
	for i := 0; len(builds) > 0 && i < len(all); i++ {
		var names []string
		for name, values := range builds {
			if value, present := all[i].Labels[name]; present && values[value] && metrics[all[i].Metric] {
				names = append(names, name)
			}
		}
		if names == nil {
			continue
		}
		moved := label.Only(all[i].Labels, names...)
		all[i].Labels, changed = label.Without(all[i].Labels, names...), true
		join := group.Remember(func(own measure.Labels) *measure.Labels { return new(label.Merge(moved, own)) })
		for run := range all[i].Runs {
			all[i].Runs[run].Build = join(BuildOf(&all[i].Runs[run]))
		}
	}
	return changed
}
