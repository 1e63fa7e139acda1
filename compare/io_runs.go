package compare

import (
	"cmp"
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

// untimed finds the most operations, of WAL or of relations, that took no time at all.
func (r ioRun) untimed(wal bool) (row measure.IO, operation string, count float64) {
	rows := group.Filter(r.rows, func(row measure.IO) bool {
		// initdb runs without timing, whatever the server does later.
		return row.Labels[label.Object] == walObject == wal && row.Labels[label.BackendType] != "standalone backend"
	})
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

// alikeRuns leaves out of a mean the runs that were reset or not timed, unless all were.
func alikeRuns(runs []ioRun) []ioRun {
	for _, sound := range []func(ioRun) bool{
		func(r ioRun) bool { return !r.rows[0].WasReset },
		func(r ioRun) bool { return r.isTimed(false) },
		func(r ioRun) bool { return r.isTimed(true) },
	} {
		if kept := group.Filter(runs, sound); len(kept) > 0 {
			runs = kept
		}
	}
	return runs
}

func rowLabelNames() []string {
	return []string{label.BackendType, label.Object, label.Context, "pid"}
}
