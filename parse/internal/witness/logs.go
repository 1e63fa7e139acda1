package witness

import (
	"math"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/clock"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// addLog gives each run its stretch of a server's log. Of the time outside the runs it keeps what may have changed them.
func (j *joining) addLog(c *chain, runs []*Run) error {
	if len(runs) == 0 {
		return nil
	}
	windows := group.Map(runs, func(run *Run) Window {
		return Window{run.Span(), group.Map(run.Pace.Stalls, func(s pace.Step) clock.Span { return clock.Span{From: run.Pace.At(s.Start), To: run.Pace.At(s.End)} })}
	})
	if runs[0].IsObserved() { // its last entry lies on the edge
		windows[0].To++
	}
	within, outside, err := j.MeasureLogs(c.files(), c.settled.Clock, windows)
	if err != nil {
		return err
	}
	for i, run := range runs {
		if run.seen.Log, run.seen.Events = c.file().Source, within[i].Events; run.points == 0 {
			within[i].Timelines = nil
		}
		for _, e := range within[i].Events {
			if endedBy(e, runs[i:i+1]) != nil {
				j.Notes = append(j.Notes, noteEnd(e, run))
			}
		}
		j.add(within[i], run.Run)
	}
	var left int64
	for _, e := range outside.Events {
		if e.Kind == incident.Setting || e.Kind == incident.Restart {
			e.Labels = label.Only(c.sharedRun().Labels, label.Variant)
			if run := endedBy(e, runs); run != nil {
				e.Labels, e.Run = run.Labels, run.ID
				j.Notes = append(j.Notes, noteEnd(e, run))
			}
			j.Events = append(j.Events, e)
		} else {
			left += incident.Count(e)
		}
	}
	if left > 0 {
		j.Notes = append(j.Notes, note.OutsideRuns.Say("Outside the runs, only restarts and changed settings were taken from this log, which leaves out %s.", unit.Plural(int(left), "event")).In(c.file().Source))
	}
	return nil
}

// endedBy returns the run that was aborted as the server went down. A run's clock ends with its last transaction, a moment earlier.
func endedBy(e measure.Event, runs []*Run) *Run {
	const moment = 3000
	for _, run := range runs {
		if at := run.Pace.Offset(e.Time); e.Kind == incident.Restart && e.Subject != incident.FirstStart && run.Excluded != "" && math.Abs(at-run.Pace.Length) <= moment {
			return run
		}
	}
	return nil
}

func noteEnd(e measure.Event, run *Run) measure.Note {
	return note.ServerDown.Say("The run %s was aborted by a %s of the server at %s UTC, %s after it began: %s", phrase.RunName(run.ID, run.Labels),
		e.Subject, phrase.TimeOfDay(e.Time), phrase.Seconds(run.Pace.Offset(e.Time)), e.Text).At(e.Origin)
}

// addWholeLog adds a log's events, which are of no run unless the log is one. Its statements are added only if withTotals is set.
func (j *joining) addWholeLog(c *chain, run *measure.Run, withTotals bool) error {
	_, whole, err := j.MeasureLogs(c.files(), c.settled.Clock, nil)
	if !c.leads() {
		j.add(measure.Set{Events: whole.Events}, &measure.Run{Labels: run.Labels})
		whole.Events, whole.Timelines = nil, nil
	}
	if withTotals {
		j.add(whole, run)
	}
	return err
}
