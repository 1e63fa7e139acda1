// Package explain says what work the runs did, from the counters of statistics
// views. Its figures explain an answer; they move it only where a rule says so.
package explain

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// viewRun is the rows of one view in one run.
type viewRun struct {
	view *metric.View
	// labels are those that do not belong to single rows.
	labels measure.Labels
	key    string
	// beyond is labelsBeyond them, and the same for all runs of a case.
	beyond func(measure.Labels) measure.Labels
	// rows have their values under the names of the metrics, not of the columns.
	rows               []measure.Counters
	transactions, time *float64
	// wasReset says that the whole view was reset between the run's snapshots.
	wasReset bool
	// timing keeps what untimed found, of relations and of WAL.
	timing *[2]*untimedWork
}

// rowLabels returns the labels that tell the row from the others of its run.
func (r viewRun) rowLabels(row measure.Counters) measure.Labels { return r.beyond(row.Labels) }

func labelsBeyond(shared measure.Labels) func(measure.Labels) measure.Labels {
	return group.Remember(func(labels measure.Labels) measure.Labels {
		own := measure.Labels{}
		for name, value := range labels {
			if _, isShared := shared[name]; !isShared {
				own[name] = value
			}
		}
		return own
	})
}

func runsOf(set *measure.Set, rows []measure.Counters) []viewRun {
	facts := map[string]measure.Run{}
	for _, run := range set.Runs {
		facts[run.ID] = run
	}
	timed := map[string]float64{}
	for _, series := range set.Series {
		if series.Metric == metric.Time.Name && series.Role == measure.Primary {
			for _, sample := range series.Runs {
				timed[sample.Run] += sample.Value
			}
		}
	}
	used := group.Filter(rows, func(row measure.Counters) bool { return row.Excluded == "" && metric.ViewNamed(row.View) != nil })
	var all []viewRun
	keys, beyond := map[string]func(measure.Labels) string{}, map[string]func(measure.Labels) measure.Labels{}
	for _, rows := range group.By(underMetrics(used), func(row measure.Counters) [3]string {
		if keys[row.View] == nil {
			keys[row.View] = group.Remember(func(labels measure.Labels) string {
				return label.Key(runLabels(measure.Counters{View: row.View, Labels: labels}))
			})
		}
		return [3]string{row.View, row.Run, keys[row.View](row.Labels)}
	}) {
		run, fact := viewRun{view: metric.ViewNamed(rows[0].View), labels: runLabels(rows[0]), rows: rows}, facts[rows[0].Run]
		run.time = cmp.Or(fact.Duration, rows[0].Elapsed)
		if total := timed[fact.ID]; total > 0 && fact.Duration == nil {
			run.time = &total
		}
		if fact.Transactions != nil && *fact.Transactions > 0 {
			run.transactions = new(float64(*fact.Transactions))
		}
		if cover := rows[0].Cover; cover != nil {
			if run.transactions, run.time = cover.Transactions, rows[0].Elapsed; run.transactions != nil && *run.transactions <= 0 {
				run.transactions = nil
			}
		}
		run.wasReset = !slices.ContainsFunc(rows, func(row measure.Counters) bool { return !row.WasReset })
		if run.wasReset || rows[0].SinceReset && run.exceedsItsTime() {
			run.transactions, run.time = nil, nil
		}
		run.key, run.timing = label.Key(run.labels), new([2]*untimedWork)
		if beyond[run.key] == nil {
			beyond[run.key] = labelsBeyond(run.labels)
		}
		run.beyond = beyond[run.key]
		all = append(all, run)
	}
	return all
}

// underMetrics renames columns to their metrics, and moves each to the view that has it today, so that
// versions compare. WAL positions stand in for wal_bytes where no dump of pg_stat_wal has that.
func underMetrics(rows []measure.Counters) []measure.Counters {
	hasVolume := slices.ContainsFunc(rows, func(row measure.Counters) bool {
		_, has := row.Values[metric.WALBytes.Column]
		return has && row.View == metric.StatWAL.Name
	})
	all := make([]measure.Counters, 0, len(rows))
	for _, row := range rows {
		view := metric.ViewNamed(row.View)
		if view == metric.WALPosition && !hasVolume {
			view = metric.StatWAL
		}
		if view == metric.StatIO {
			all = append(all, row)
			continue
		}
		first := len(all)
		for i := range view.Counters {
			m := &view.Counters[i]
			value, known := row.Values[m.Column]
			if !known {
				continue
			}
			at := slices.IndexFunc(all[first:], func(moved measure.Counters) bool { return moved.View == m.View.Name })
			if at < 0 {
				moved := row
				moved.View, moved.Values = m.View.Name, make(map[string]float64, len(row.Values))
				at, all = len(all)-first, append(all, moved)
			}
			all[first+at].Values[m.Name] = value
		}
	}
	return all
}

// arePerTransaction reports whether all runs that count know their transactions.
func arePerTransaction(runs []viewRun) bool {
	return !slices.ContainsFunc(runs, func(r viewRun) bool { return r.transactions == nil && !r.wasReset }) &&
		slices.ContainsFunc(runs, func(r viewRun) bool { return r.transactions != nil })
}

// exceedsItsTime reports more waiting than the run's clients had time for, which proves that the counters are older.
func (r viewRun) exceedsItsTime() bool {
	clients, err := strconv.ParseFloat(cmp.Or(r.labels[label.Clients], "1"), 64)
	waited := sumOf(group.Filter(r.rows, func(row measure.Counters) bool { return row.Labels[label.BackendType] == clientBackend }))[metric.IOTime.Name]
	return err == nil && r.time != nil && waited > 1.2*clients**r.time
}

func runLabels(row measure.Counters) measure.Labels {
	return label.Without(row.Labels, append([]string{process}, metric.ViewNamed(row.View).Keys...)...)
}

// process labels the rows of a single backend.
const process = "pid"

// sumOf adds up the counters of one view's rows. Those of pg_stat_io get io_time too, the sum of all times.
// Statements have no time if one ran without, since its calls would dilute the mean.
func sumOf(rows []measure.Counters) map[string]float64 {
	sums := sets.Sum(rows)
	delete(sums, metric.OpBytes)
	operations := metric.Operations()
	for _, row := range rows {
		if _, timed := timeOf(row.Values); !timed && row.Values[metric.Calls.Name] > 0 {
			delete(sums, metric.TotalExecTime.Name)
		}
		for _, operation := range operations {
			if time, known := row.Values[operation.Time]; known && row.View == metric.StatIO.Name {
				sums[metric.IOTime.Name] += time
			}
		}
	}
	return sums
}
