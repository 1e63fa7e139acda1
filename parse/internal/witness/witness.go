// Package witness sets server logs, wait samples and system monitors beside the runs that they
// watched. Their paths only say which runs they may be of; their times say which they are of.
//
//	results/postgresql.log, 10:00 to 10:30    each run below results/ gets its minutes of it
//	results/master/vmstat.log                 only runs below results/master/ do
package witness

import (
	"cmp"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/cause"
	"github.com/pgverdict/pgverdict/parse/internal/clock"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// Options steer Join.
type Options struct {
	// Zone is --tz, or nil.
	Zone *time.Location
	// MeasureLogs replays the files of one server's log for each window, and returns what lies outside them too.
	// Without windows, that is the whole.
	MeasureLogs func(files []*block.File, at block.Clock, windows []Window) (within []measure.Set, outside measure.Set, err error)
}

// Window is the time of a run, with that of its stalls.
type Window struct {
	clock.Span
	Stalls []clock.Span
}

// Run is a run with what is known of its course.
type Run struct {
	*measure.Run
	File *block.File
	// Pace is nil if nothing is known. One without steps is only the time for which a server was watched.
	Pace *pace.Run
	seen cause.Seen
	// witnessed has the file of each family that covers it.
	witnessed map[string]*block.File
	// points is the room of each of its timelines, or 0 if it gets none.
	points int
}

// HasClock reports whether the run can be set beside other files.
func (r *Run) HasClock() bool { return r.Pace != nil && r.Pace.Start != nil }

// Span is its time. It must have a clock.
func (r *Run) Span() clock.Span { return clock.Span{From: *r.Pace.Start, To: r.Pace.At(r.Pace.Length)} }

// RunsOf lists the runs of some files, which must have been joined.
func RunsOf(files []*block.File) []*Run {
	var runs []*Run
	known := map[*measure.Run]*Run{}
	for _, file := range files {
		for _, b := range file.Blocks {
			whole := file.RunOf(b)
			// The run of a file of several invocations is only what is left over of it.
			isLeftOver := b.Run == nil && b.PartOf == nil && b.Pace == nil && cmp.Or(file.Leader, file).Has(func(b *block.Block) bool { return b.Run != nil })
			if whole.ID == "" || isLeftOver {
				continue
			}
			if known[whole] == nil {
				known[whole] = &Run{Run: whole, File: cmp.Or(file.Leader, file)}
				runs = append(runs, known[whole])
			}
			known[whole].Pace = cmp.Or(known[whole].Pace, b.Pace)
		}
	}
	for _, run := range runs {
		if record := run.File.Record; record != nil && run.Pace == nil { // psql has no clock of its own
			run.Pace = &pace.Run{Source: run.File.Source, Start: run.Start, Length: float64(record.End.Sub(record.Start).Microseconds()) / 1000}
		}
	}
	return runs
}

// joining gathers what the witnesses of one call give.
type joining struct {
	Options
	measure.Set
	runs []*Run
	// unclocked are the files that a clock in the runs would have made useful.
	unclocked []*block.File
}

// Join adds to a set what the witnesses among the files saw, and the stalls of the runs with their causes.
// It skips the files of which nothing can be used.
func Join(set *measure.Set, files []*block.File, runs []*Run, options Options) error {
	j := &joining{Options: options, runs: runs}
	chains := chainsOf(files, runs)
	for _, c := range chains {
		j.observe(c)
	}
	shareRoom(runs)
	for _, c := range chains {
		c.enrol()
		if err := j.place(c); err != nil {
			return err
		}
	}
	for _, run := range runs {
		j.addStalls(run)
	}
	j.noteUnclocked()
	sets.Append(set, j.Set)
	record(set, runs)
	return nil
}

// record gives the set's runs their log, and those that were only observed their start.
func record(set *measure.Set, runs []*Run) {
	byID := map[string]*Run{}
	for _, run := range runs {
		byID[run.ID] = run
	}
	for i := range set.Runs {
		if run := byID[set.Runs[i].ID]; run != nil {
			if set.Runs[i].ServerLog = run.seen.Log; run.IsObserved() {
				set.Runs[i].Start = run.Pace.Start
			}
		}
	}
}

// shareRoom gives timelines to so many runs that a result stays small: those that stalled, then the first of each kind, then the others.
func shareRoom(runs []*Run) {
	const mostRuns, mostPoints, allPoints = 40, 600, 4000
	clocked := group.Filter(runs, (*Run).HasClock)
	urgency, seen := map[*Run]float64{}, map[string]bool{}
	for _, run := range clocked {
		if key := label.Key(run.Labels); !seen[key] {
			seen[key], urgency[run] = true, 1
		}
		for _, stall := range run.Pace.Stalls {
			urgency[run] += stall.Length()
		}
	}
	slices.SortStableFunc(clocked, func(x, y *Run) int { return cmp.Compare(urgency[y], urgency[x]) })
	clocked = clocked[:min(len(clocked), mostRuns)]
	for _, run := range clocked {
		run.points = min(mostPoints, allPoints/len(clocked))
	}
}

// add gives what was seen the labels and the ID of its run.
func (j *joining) add(seen measure.Set, run *measure.Run) {
	sets.Visit(&seen, func(item sets.Item) {
		if item.Run == nil {
			*item.Labels = label.Only(run.Labels, label.Variant, label.Case)
			return
		}
		if *item.Labels, *item.Run = label.Merge(run.Labels, *item.Labels), run.ID; item.Excluded != nil {
			*item.Excluded = run.Excluded
		}
	})
	sets.Append(&j.Set, seen)
}
