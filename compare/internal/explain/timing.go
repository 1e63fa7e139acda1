package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// timeable are the rows that one timing setting governs: that of WAL, or that of relations.
func (r viewRun) timeable(wal bool) []measure.Counters {
	return group.Filter(r.rows, func(row measure.Counters) bool {
		// initdb runs without timing, whatever the server does later.
		return row.Labels[label.Object] == walObject == wal && row.Labels[label.BackendType] != "standalone backend"
	})
}

// untimed finds the most operations, of WAL or of relations, that took no time at all.
func (r viewRun) untimed(wal bool) (row measure.Counters, operation string, count float64) {
	kept := &r.timing[0]
	if wal {
		kept = &r.timing[1]
	}
	if *kept == nil {
		row, operation, count = r.findUntimed(wal)
		*kept = &untimedWork{row, operation, count}
	}
	return (*kept).row, (*kept).operation, (*kept).count
}

type untimedWork struct {
	row       measure.Counters
	operation string
	count     float64
}

func (r viewRun) findUntimed(wal bool) (row measure.Counters, operation string, count float64) {
	timed := r.view.Timed()
	if len(timed) == 0 {
		return row, "", 0
	}
	rows := r.timeable(wal)
	anyTime := sumOf(rows)[metric.IOTime.Name] > 0
	for _, each := range rows {
		for _, kind := range timed {
			// A handful of operations can take under a microsecond in all.
			done := each.Values[kind.Count]
			if time, known := each.Values[kind.Time]; known && time == 0 && done > count && (done >= 10 || !anyTime) {
				row, operation, count = each, kind.Noun, done
			}
		}
	}
	return row, operation, count
}

func (r viewRun) isTimed(wal bool) bool {
	_, _, count := r.untimed(wal)
	return count == 0
}

// timingWasOn needs a run that measured some time. One that did nothing shows neither on nor off.
func timingWasOn(runs []viewRun, wal bool) bool {
	return slices.ContainsFunc(runs, func(r viewRun) bool { return r.isTimed(wal) && sumOf(r.timeable(wal))[metric.IOTime.Name] > 0 })
}

// alikeRuns leaves out of a mean the runs that were reset, unless all were, and those not timed, if others were.
func alikeRuns(runs []viewRun) []viewRun {
	if kept := group.Filter(runs, func(r viewRun) bool { return !r.wasReset }); len(kept) > 0 {
		runs = kept
	}
	for _, wal := range []bool{false, true} {
		if timingWasOn(runs, wal) {
			runs = group.Filter(runs, func(r viewRun) bool { return r.isTimed(wal) })
		}
	}
	return runs
}

func timingOff(runs []viewRun, where string) []measure.Note {
	var notes []measure.Note
	for i, setting := range []string{"track_io_timing", "track_wal_io_timing"} {
		untimed := group.Filter(runs, func(r viewRun) bool { return !r.isTimed(i == 1) })
		if len(untimed) == 0 {
			continue
		}
		row, operation, count := untimed[0].untimed(i == 1)
		consequence := ". I/O times and their shares leave these out."
		if timingWasOn(runs, i == 1) {
			consequence = fmt.Sprintf(" in %d of %d runs. Those are left out of the I/O figures.", len(untimed), len(runs))
		}
		notes = append(notes, say(note.TimingOff, where, "%s has %s that took no time, so timing was off%s",
			cmp.Or(label.Title(untimed[0].rowLabels(row)), "a row"), unit.Plural(int(count), operation), consequence).
			Advise("Set "+setting+" = on; pg_test_timing shows what it costs.").At(row.Origin))
	}
	return notes
}
