package explain

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// majorShare is the part of a counter's total from which a statement, a table or a database
// is compared in that counter. It bounds the comparisons of a view with thousands of rows.
const majorShare = 0.01

// IsOfWholeView reports whether a series sums up all rows of a view other than pg_stat_io.
func IsOfWholeView(m metric.Metric, labels measure.Labels) bool {
	return m.View != nil && m.View != metric.StatIO && m.View != metric.StatStatements && len(label.Only(labels, m.View.Keys...)) == 0
}

// entryName names a row as another server would: by its text or its name, and by an OID only where it has neither.
func entryName(view *metric.View, labels measure.Labels) measure.Labels {
	name := label.Only(labels, view.Names...)
	if len(name) == 0 {
		name = label.Only(labels, view.Keys...)
		delete(name, metric.TopLevel)
	}
	if isNested(labels) {
		name[metric.TopLevel] = labels[metric.TopLevel]
	}
	return name
}

// entrySums adds up the rows of each run that have one name, and leaves out the observer's statements.
func entrySums(runs []viewRun) []partSum {
	var sums []partSum
	for _, run := range runs {
		rows := run.rows
		if run.view == metric.StatStatements {
			rows = group.Filter(rows, func(row measure.Counters) bool { return !isAside(row.Labels[metric.Query]) })
		}
		for _, same := range group.By(rows, func(row measure.Counters) string { return label.Key(entryName(run.view, row.Labels)) }) {
			sums = append(sums, partOf(&run, entryName(run.view, same[0].Labels), same...))
		}
	}
	return sums
}

// sharedEntries groups the sums by entry, and keeps those that every variant has. One that is
// left over on each side would otherwise be taken for the same thing under two names.
func sharedEntries(runs []viewRun, sums []partSum) [][]partSum {
	variants := func(runs []viewRun) int {
		return len(group.By(runs, func(r viewRun) string { return r.labels[label.Variant] }))
	}
	all := variants(runs)
	return group.Filter(group.By(sums, func(s partSum) string { return label.Key(s.part) }), func(entry []partSum) bool {
		return len(entry[0].part) > 0 && variants(group.Map(entry, func(s partSum) viewRun { return *s.run })) == all
	})
}

// wholes gives each run's totals, keyed by its first row.
type wholes map[measure.Origin]map[string]float64

func wholesOf(sums []partSum) wholes {
	w := wholes{}
	for _, sum := range sums {
		run := sum.run.rows[0].Origin
		if w[run] == nil {
			w[run] = map[string]float64{}
		}
		for name, value := range sum.values {
			w[run][name] += value
		}
	}
	return w
}

func (w wholes) isMajor(entry []partSum, counter string) bool {
	return slices.ContainsFunc(entry, func(s partSum) bool {
		return s.values[counter] > 0 && s.values[counter] >= majorShare*w[s.run.rows[0].Origin][counter]
	})
}

// entrySeries has the totals of a view first, and then each row in the counters to which it adds much.
func entrySeries(runs []viewRun) []measure.Series {
	view, sums := runs[0].view, entrySums(runs)
	all := seriesOf(runs, group.Map(runs, func(r viewRun) partSum { return partOf(&r, measure.Labels{}, r.rows...) }), view.Metrics)
	w := wholesOf(sums)
	for _, entry := range sharedEntries(runs, sums) {
		all = append(all, seriesOf(runs, entry, group.Filter(view.Metrics, func(m metric.Metric) bool { return w.isMajor(entry, m.Name) }))...)
	}
	return all
}
