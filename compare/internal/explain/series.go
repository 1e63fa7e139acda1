package explain

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// partSum is some rows of one run, added up.
type partSum struct {
	run *viewRun
	// part names the rows: one row, or all of an object.
	part   measure.Labels
	first  *measure.Counters
	values map[string]float64
	// wasReset says that any of the rows was.
	wasReset bool
}

func partOf(run *viewRun, part measure.Labels, rows ...measure.Counters) partSum {
	values := rows[0].Values
	if len(rows) > 1 || run.view == metric.StatIO {
		values = sumOf(rows)
	}
	return partSum{run, part, &rows[0], values, slices.ContainsFunc(rows, func(row measure.Counters) bool { return row.WasReset })}
}

func isOfWholeObject(part measure.Labels) bool {
	_, hasObject := part[label.Object]
	return len(part) == 0 || len(part) == 1 && hasObject
}

func rowSums(runs []viewRun) []partSum {
	sums := slices.Concat(group.MapOnAllCores(runs, func(run viewRun) []partSum {
		own := make([]partSum, len(run.rows))
		for i := range own {
			own[i] = partOf(&run, nil, run.rows[i:i+1]...)
		}
		return own
	})...)
	for i := range sums {
		sums[i].part = sums[i].run.rowLabels(*sums[i].first)
	}
	return sums
}

// ioSums has the totals of each object first, so that WAL stands apart, and then the rows that say more.
func ioSums(runs []viewRun) []partSum {
	objects := slices.Concat(group.MapOnAllCores(runs, func(run viewRun) []partSum {
		return group.Map(group.By(run.rows, func(row measure.Counters) string { return row.Labels[label.Object] }), func(same []measure.Counters) partSum {
			return partOf(&run, label.Only(same[0].Labels, label.Object), same...)
		})
	})...)
	return append(objects, group.Filter(rowSums(runs), func(s partSum) bool { return !isOfWholeObject(s.part) && s.part[process] == "" })...)
}

// seriesOf makes series of the counters that moved in any run.
func seriesOf(runs []viewRun, sums []partSum, counters []metric.Metric) []measure.Series {
	// Runs of a fixed length do more work when they get more done, so only work per transaction is better or worse.
	perTransaction := arePerTransaction(runs)
	var all []measure.Series
	keyOf := group.Remember(label.Key)
	for _, part := range group.By(sums, func(s partSum) string { return keyOf(s.part) }) {
		sides := group.By(part, func(s partSum) string { return s.run.key })
		for _, m := range counters {
			if !slices.ContainsFunc(part, func(s partSum) bool { return s.values[m.Name] > 0 }) {
				continue
			}
			lacks, known := func(s partSum) bool { _, has := s.values[m.Name]; return !has }, sides
			if slices.ContainsFunc(part, lacks) {
				known = group.By(slices.DeleteFunc(slices.Clone(part), lacks), func(s partSum) string { return s.run.key })
			}
			for _, repeats := range known {
				all = append(all, counterSeries(m, repeats, perTransaction)...)
			}
		}
	}
	return all
}

func counterSeries(m metric.Metric, repeats []partSum, perTransaction bool) []measure.Series {
	labels := label.Merge(repeats[0].run.labels, repeats[0].part)
	total, each := m.Derived(measure.Detail, labels), m.PerTransaction().Derived(measure.Detail, labels)
	total.Runs = make([]measure.Sample, 0, len(repeats))
	if perTransaction {
		each.Runs = make([]measure.Sample, 0, len(repeats))
	}
	for _, sum := range repeats {
		sample := measure.Sample{Value: sum.values[m.Name], Origin: sum.first.Origin, Run: sum.first.Run}
		if sum.wasReset {
			sample.Excluded = sets.Reset
		} else if m.Quantity == metric.Duration && !sum.run.isTimed(sum.part[label.Object] == walObject) {
			sample.Excluded = sets.TimingOff
		}
		total.Runs = append(total.Runs, sample)
		if perTransaction && sum.run.transactions != nil {
			sample.Value /= *sum.run.transactions
			each.Runs = append(each.Runs, sample)
		}
	}
	if perTransaction {
		total.Better = measure.Neither
	}
	return group.Filter([]measure.Series{each, total}, func(s measure.Series) bool { return len(s.Runs) > 0 })
}

// Totals sums a counter, for each run, over the rows that are selected. A run whose
// counter is unknown, or whose time was not measured, has no total. A mean is that of each statement.
func Totals(set *measure.Set, m metric.Metric, selects func(measure.Labels) bool) []measure.Series {
	var all []measure.Series
	for _, run := range runsOf(set, sets.Counters(set)) {
		run.rows = group.Filter(run.rows, func(row measure.Counters) bool { return selects(row.Labels) })
		if m.Over != "" {
			for _, statement := range entrySums([]viewRun{run}) {
				all = append(all, meanSeries(m, []partSum{statement})...)
			}
			continue
		}
		total, known := sumOf(run.rows)[m.Counter()]
		if !known || m.Total != "" && run.transactions == nil || m.Quantity == metric.Duration && (!run.isTimed(false) || !run.isTimed(true)) {
			continue
		}
		if m.Total != "" {
			total /= *run.transactions
		}
		all = append(all, measure.Series{Metric: m.Name, Unit: m.Unit, Labels: run.labels, Runs: []measure.Sample{{Value: total, Origin: run.rows[0].Origin}}})
	}
	return all
}
