// Package assemble joins the blocks of many files into one measure.Set. It knows
// no format: a block says what it is, and a file where it stands.
package assemble

import (
	"cmp"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// Join gives the files their runs, and gathers all that their blocks measured
// but snapshots. The files must have their places and the labels of their headings.
// Each unechoed timing stays a series by itself, for package positions to name and pool.
// plain are the files whose plans without times accompany them.
func Join(files, plain []*block.File) measure.Set {
	labels := newLabeller()
	set := measure.Set{Runs: identifyRuns(files, labels)}
	unfoldNested(files)
	pool := newPool(files, labels)
	for _, file := range files {
		for _, b := range file.Blocks {
			addSamples(&set, pool, file, b, labels)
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
	set.Series = pool.Series
	return set
}

func addSamples(set *measure.Set, pool *pool, file *block.File, b *block.Block, shared *labeller) {
	run := file.RunOf(b)
	place := func(s *measure.Sample) {
		s.Run, s.Commit = run.ID, cmp.Or(s.Commit, file.Commit)
		if b.Run != nil {
			s.Excluded = cmp.Or(s.Excluded, run.Excluded)
		}
	}
	if b.IsTable {
		pool.addTable(file, b, place)
		return
	}
	var s block.Sample
	for _, s = range b.Samples {
		place(&s.Sample)
		labels := shared.at(file, b, s.Line, s.Labels)
		if s.Metric != block.Untimed {
			addRun(&pool.Pool, s, labels)
		}
		if s.Tree != nil {
			addPlan(set, &pool.Pool, s, labels)
		}
	}
}

func seriesOf(s block.Sample, labels measure.Labels) measure.Series {
	return measure.Series{Metric: s.Metric, Unit: s.Unit, Better: s.Better, Role: s.Role, Labels: labels}
}

func addRun(pool *sets.Pool, s block.Sample, labels measure.Labels) {
	series := seriesOf(s, labels)
	if s.Unechoed {
		series.Unechoed = true
		pool.AddApart(series, s.Sample)
	} else {
		pool.Add(series, s.Sample)
	}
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
