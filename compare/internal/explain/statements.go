package explain

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// The keys of a statement's figures, beside the names of its means.
const (
	Calls     = "calls"
	Time      = "time"
	TimeShare = "time_share"
)

// Ranking is the statements of one variant in one case, by themselves or against a baseline. compare.Ranking explains the fields.
type Ranking struct {
	Base, Variant              string
	Case                       measure.Labels
	PerTransaction, SinceReset bool
	Runs, SetAside             int
	BaseTime                   *float64
	Time                       float64
	Statements                 []Statement
	// transactions is that of the mean run.
	transactions float64
	// wasReset says that a reset cut every run short, so that only means hold.
	wasReset bool
	// runLabels are all that its runs have but the variant.
	runLabels measure.Labels
}

// Statement is one text's figures. compare.Statement explains the fields.
type Statement struct {
	Labels measure.Labels
	measure.Origin
	Base, Figures map[string]float64
	AddedTime     *float64
	// Mean compares its mean_exec_time, if that was done.
	Mean *judge.Comparison
}

// Labels are those of its case and its variant.
func (r Ranking) Labels() measure.Labels {
	return Profile{Variant: r.Variant, Case: r.Case}.Labels()
}

// isNested reports a statement within a function, whose time is in its caller's too.
func isNested(labels measure.Labels) bool { return labels[metric.TopLevel] == "f" }

func timeOf(values map[string]float64) (time float64, known bool) {
	time, known = values[metric.TotalExecTime.Name]
	return time + values[metric.TotalPlanTime.Name], known
}

// IsTimed reports that its time is known on each side where it ran.
func (s Statement) IsTimed() bool {
	_, before := s.Base[Time]
	_, after := s.Figures[Time]
	return (before || s.Base == nil) && (after || s.Figures == nil)
}

func hasRun(values map[string]float64) bool {
	if calls, known := values[metric.Calls.Name]; known {
		return calls > 0
	}
	for _, value := range values {
		if value > 0 {
			return true
		}
	}
	return false
}

// rank sums up the statements of some repeats, the most time first.
func rank(repeats []viewRun, separating []string) Ranking {
	runs := alikeRuns(repeats)
	r := Ranking{Variant: runs[0].labels[label.Variant], Case: label.Only(runs[0].labels, separating...), Runs: len(runs)}
	r.runLabels = label.Without(runs[0].labels, label.Variant)
	r.PerTransaction = !slices.ContainsFunc(runs, func(run viewRun) bool { return run.transactions == nil })
	r.wasReset = runs[0].wasReset // such runs are kept only where there are no others
	divisor, aside := float64(len(runs)), map[string]bool{}
	if r.PerTransaction {
		r.transactions = *meanIfAll(group.Map(runs, func(run viewRun) *float64 { return run.transactions }))
		divisor *= r.transactions
	}
	for _, run := range runs {
		r.SinceReset = r.SinceReset || !slices.ContainsFunc(run.rows, func(row measure.Counters) bool { return !row.SinceReset })
		for _, row := range run.rows {
			if query := row.Labels[metric.Query]; hasRun(row.Values) && isAside(query) {
				aside[query] = true
			}
		}
	}
	for _, same := range group.By(activeSums(runs), func(s partSum) string { return label.Key(s.part) }) {
		totals := sumOf(group.Map(same, func(s partSum) measure.Counters { return measure.Counters{Values: s.values} }))
		s := Statement{Labels: same[0].part, Origin: same[0].first.Origin, Figures: figuresOf(totals, divisor)}
		if r.Statements = append(r.Statements, s); !isNested(s.Labels) {
			r.Time += s.Figures[Time]
		}
	}
	for _, s := range r.Statements {
		if time, known := s.Figures[Time]; known && r.Time > 0 {
			s.Figures[TimeShare] = time / r.Time
		}
	}
	slices.SortStableFunc(r.Statements, func(x, y Statement) int {
		return cmp.Or(cmp.Compare(y.Figures[Time], x.Figures[Time]), cmp.Compare(y.Figures[Calls], x.Figures[Calls]))
	})
	r.SetAside = len(aside)
	return r
}

func activeSums(runs []viewRun) []partSum {
	return group.Filter(entrySums(runs), func(s partSum) bool { return hasRun(s.values) })
}

func figuresOf(totals map[string]float64, divisor float64) map[string]float64 {
	figures := map[string]float64{}
	if calls, known := totals[metric.Calls.Name]; known {
		figures[Calls] = calls / divisor
	}
	if time, known := timeOf(totals); known {
		figures[Time] = time / divisor
	}
	for _, m := range metric.StatementMeans() {
		if mean, known := meanOf(m, totals); known {
			figures[m.Name] = mean
		}
	}
	return figures
}

func meanOf(m metric.Metric, values map[string]float64) (mean float64, known bool) {
	total, known := values[m.Total]
	return total / values[m.Over], known && values[m.Over] > 0
}

// statementSeries has the mean time of every statement, and the other figures of those that add much to them.
// Where decisive, the mean times of the statements that take most of the time are the results.
func statementSeries(runs []viewRun, decisive bool) []measure.Series {
	var all []measure.Series
	sums := activeSums(runs)
	w := wholesOf(sums)
	for _, entry := range sharedEntries(runs, sums) {
		for _, m := range metric.StatementMeans() {
			major, isTime := w.isMajor(entry, m.Total), m.Name == metric.MeanExecTime.Name
			if !major && !isTime {
				continue
			}
			for _, series := range meanSeries(m, entry) {
				if decisive && major && isTime {
					series.Role = measure.Primary
				}
				all = append(all, series)
			}
		}
		totals := []metric.Metric{metric.Calls, metric.TotalExecTime}
		all = append(all, seriesOf(runs, entry, group.Filter(totals, func(m metric.Metric) bool { return w.isMajor(entry, m.Name) }))...)
	}
	return all
}

// meanSeries keeps a run that was reset: it lacks some calls, but the mean of the others holds.
func meanSeries(m metric.Metric, entry []partSum) []measure.Series {
	var all []measure.Series
	for _, repeats := range group.By(entry, func(s partSum) string { return label.Key(s.run.labels) }) {
		series := m.Derived(measure.Detail, label.Merge(repeats[0].run.labels, repeats[0].part))
		for _, sum := range repeats {
			if mean, known := meanOf(m, sum.values); known {
				series.Runs = append(series.Runs, measure.Sample{Value: mean, Origin: sum.first.Origin, Run: sum.first.Run})
			}
		}
		if len(series.Runs) > 0 {
			all = append(all, series)
		}
	}
	return all
}
