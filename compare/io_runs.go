package compare

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// ioRun is the rows of one run.
type ioRun struct {
	// labels are those that do not belong to single rows.
	labels             measure.Labels
	rows               []measure.IO
	transactions, time *float64
}

// rowLabels returns the labels that tell the row from the others of its run.
func (r ioRun) rowLabels(row measure.IO) measure.Labels {
	own := measure.Labels{}
	for name, value := range row.Labels {
		if _, shared := r.labels[name]; !shared {
			own[name] = value
		}
	}
	return own
}

func (a *analysis) ioRuns() []ioRun {
	facts := map[string]measure.Run{}
	for _, run := range a.Runs {
		facts[run.ID] = run
	}
	timed := map[string]float64{}
	for _, series := range a.Series {
		if series.Metric == "time" && series.Role == measure.Primary {
			for _, sample := range series.Runs {
				timed[sample.Run] += sample.Value
			}
		}
	}
	used := group.Filter(a.IO, func(row measure.IO) bool { return row.Excluded == "" })
	var all []ioRun
	for _, rows := range group.By(used, func(row measure.IO) [2]string {
		return [2]string{row.Run, label.Key(label.Without(row.Labels, rowLabelNames()...))}
	}) {
		run, fact := ioRun{labels: label.Without(rows[0].Labels, rowLabelNames()...), rows: rows}, facts[rows[0].Run]
		run.time = cmp.Or(fact.Duration, rows[0].Elapsed)
		if total := timed[fact.ID]; total > 0 && fact.Duration == nil {
			run.time = &total
		}
		if fact.Transactions != nil && *fact.Transactions > 0 {
			run.transactions = new(float64(*fact.Transactions))
		}
		if rows[0].WasReset || rows[0].SinceReset && run.exceedsItsTime() {
			run.transactions, run.time = nil, nil
		}
		all = append(all, run)
	}
	return all
}

// exceedsItsTime reports more waiting than the run's clients had time for, which proves that the counters are older.
func (r ioRun) exceedsItsTime() bool {
	clients, err := strconv.ParseFloat(cmp.Or(r.labels[label.Clients], "1"), 64)
	waited := sumCounters(group.Filter(r.rows, func(row measure.IO) bool { return row.Labels[label.BackendType] == clientBackend }))[ioTime]
	return err == nil && r.time != nil && waited > 1.2*clients**r.time
}

// timeable are the rows that one timing setting governs: that of WAL, or that of relations.
func (r ioRun) timeable(wal bool) []measure.IO {
	return group.Filter(r.rows, func(row measure.IO) bool {
		// initdb runs without timing, whatever the server does later.
		return row.Labels[label.Object] == walObject == wal && row.Labels[label.BackendType] != "standalone backend"
	})
}

// untimed finds the most operations, of WAL or of relations, that took no time at all.
func (r ioRun) untimed(wal bool) (row measure.IO, operation string, count float64) {
	rows := r.timeable(wal)
	anyTime := sumCounters(rows)[ioTime] > 0
	for _, each := range rows {
		for _, kind := range operations() {
			// A handful of operations can take under a microsecond in all.
			done := each.Counters[kind+"s"]
			if time, known := each.Counters[kind+"_time"]; known && time == 0 && done > count && (done >= 10 || !anyTime) {
				row, operation, count = each, kind, done
			}
		}
	}
	return row, operation, count
}

func (r ioRun) isTimed(wal bool) bool {
	_, _, count := r.untimed(wal)
	return count == 0
}

// timingWasOn needs a run that measured some time. One that did nothing shows neither on nor off.
func timingWasOn(runs []ioRun, wal bool) bool {
	return slices.ContainsFunc(runs, func(r ioRun) bool { return r.isTimed(wal) && sumCounters(r.timeable(wal))[ioTime] > 0 })
}

// alikeRuns leaves out of a mean the runs that were reset, unless all were, and those not timed, if others were.
func alikeRuns(runs []ioRun) []ioRun {
	if kept := group.Filter(runs, func(r ioRun) bool { return !r.rows[0].WasReset }); len(kept) > 0 {
		runs = kept
	}
	for _, wal := range []bool{false, true} {
		if timingWasOn(runs, wal) {
			runs = group.Filter(runs, func(r ioRun) bool { return r.isTimed(wal) })
		}
	}
	return runs
}

func rowLabelNames() []string {
	return []string{label.BackendType, label.Object, label.Context, "pid"}
}
