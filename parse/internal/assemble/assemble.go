// Package assemble joins the blocks of many files into one measure.Set. It knows
// no format: a block says what it is, and a file where it stands.
package assemble

import (
	"cmp"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/positions"
)

// Join gives the files their runs, and gathers all that their blocks measured
// but snapshots. The files must have their places and the labels of their headings.
// The unechoed timings come apart, for package positions to name and pool.
// plain are the files whose plans without times accompany them.
func Join(files, plain []*block.File) (measure.Set, *positions.Timings) {
	labels := newLabeller()
	set := measure.Set{Runs: identifyRuns(files, labels)}
	series := newGatherer(files, labels)
	for _, file := range files {
		for _, b := range file.Blocks {
			series.count(&set, file, b)
			run := file.RunOf(b)
			for _, timeline := range b.Timelines {
				timeline.Labels, timeline.Run = label.Merge(run.Labels, timeline.Labels), run.ID
				set.Timelines = append(set.Timelines, timeline)
			}
			for _, d := range b.Distributions {
				d.Labels, d.Run, d.Excluded = label.Merge(run.Labels, d.Labels), run.ID, run.Excluded
				set.Distributions = append(set.Distributions, d)
			}
			addSettings(&set, file, b.FirstLine, b.Settings)
		}
		if states := file.Headings.States; len(states) > 0 {
			addSettings(&set, file, states[0].Line, label.Without(file.InForce()[0], file.Headings.Labelling...))
		}
	}
	addUntimed(&set, plain)
	for _, file := range files {
		for _, b := range file.Blocks {
			series.fill(file, b)
		}
	}
	set.Series = series.pool.Series
	return set, new(series.unechoed)
}

// MarkCommit gives the runs of a stored result the commit in its path, unless they have their own.
func MarkCommit(file *block.File) {
	for _, series := range file.Stored.Series {
		for i := range series.Runs {
			series.Runs[i].Commit = cmp.Or(series.Runs[i].Commit, file.Commit)
		}
	}
}

func addSettings(set *measure.Set, file *block.File, line int, values map[string]string) {
	if len(values) > 0 {
		origin := measure.Origin{Source: file.Source, Line: line}
		set.Settings = append(set.Settings, measure.Settings{Labels: label.Merge(file.Labels), Origin: origin, Values: values})
	}
}
