package describe

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// graveShare of the transactions, if lost, is as many as lie beyond p99.
const graveShare = 0.01

// Loss counts the transactions that failed, or those that were skipped, in a run or in the runs of one case.
type Loss struct {
	// Share is metric.FailedShare or metric.SkippedShare.
	Share metric.Metric
	// Case has those of the Labels that tell the runs from others.
	Labels, Case measure.Labels
	Origin       measure.Origin
	Runs         int
	// Total counts all transactions. It is 0 where a trimmed summary does not tell.
	Lost, Total int64
}

// Fraction is from 0 to 1. Of an unknown total it is 1, the worst that it can be.
func (l Loss) Fraction() float64 { return float64(l.Lost) / float64(max(1, l.Lost, l.Total)) }

// IsGrave reports whether so many were lost that the latencies of the rest mislead.
func (l Loss) IsGrave() bool { return l.Fraction() > graveShare }

func shares() []metric.Metric { return []metric.Metric{metric.FailedShare, metric.SkippedShare} }

func hasLosses(run measure.Run) bool {
	return run.Failed != nil && *run.Failed > 0 || run.Skipped != nil && *run.Skipped > 0
}

// LossesOf returns a run's failed and its skipped transactions. pgbench prints neither count where it can only be 0.
func LossesOf(run measure.Run) []Loss {
	counts, total := []int64{*cmp.Or(run.Failed, new(int64)), *cmp.Or(run.Skipped, new(int64))}, int64(0)
	if run.Transactions != nil {
		total = *run.Transactions + counts[0] + counts[1]
	}
	var losses []Loss
	for i, share := range shares() {
		losses = append(losses, Loss{Share: share, Labels: run.Labels, Origin: run.Origin, Runs: 1, Lost: counts[i], Total: total})
	}
	return losses
}

// Counted returns the runs that count. One whose summary is missing or trimmed takes its counts from its log.
func Counted(set *measure.Set) []measure.Run {
	logs := map[string]measure.Distribution{}
	for _, d := range set.Distributions {
		if d.Metric == metric.TransactionLatency.Name && d.Labels[label.Script] == "" && d.Failed+d.Skipped > 0 {
			logs[d.Run] = d
		}
	}
	return group.Map(group.Filter(set.Runs, func(run measure.Run) bool { return run.Excluded == "" }), func(run measure.Run) measure.Run {
		if log, lost := logs[run.ID]; lost && (run.Transactions == nil || run.Failed == nil && run.Skipped == nil) {
			run.Transactions, run.Failed, run.Skipped = &log.Count, &log.Failed, &log.Skipped
		}
		return run
	})
}

// Losses adds up what each case lost, the largest share first.
func Losses(runs []measure.Run) []Loss {
	if !slices.ContainsFunc(runs, hasLosses) {
		return nil
	}
	runs = group.Filter(runs, func(run measure.Run) bool { return cmp.Or(run.Transactions, run.Failed, run.Skipped) != nil })
	var all []Loss
	separating := append(label.VaryingWithin(group.Map(runs, func(run measure.Run) measure.Labels { return run.Labels })), label.Variant)
	cases := group.By(runs, func(run measure.Run) string { return label.Key(run.Labels) })
	if named := []string{label.Variant, label.Case}; len(group.By(runs, func(run measure.Run) string { return label.KeyOf(run.Labels, named) })) == len(cases) {
		separating = slices.DeleteFunc(separating, func(name string) bool { return !slices.Contains(named, name) })
	}
	for _, same := range cases {
		sums := LossesOf(same[0])
		for _, run := range same[1:] {
			for i, loss := range LossesOf(run) {
				sums[i] = sums[i].plus(loss)
			}
		}
		for _, sum := range group.Filter(sums, func(l Loss) bool { return l.Lost > 0 }) {
			sum.Case = label.Only(sum.Labels, separating...)
			all = append(all, sum)
		}
	}
	slices.SortStableFunc(all, func(x, y Loss) int { return cmp.Compare(y.Fraction(), x.Fraction()) })
	return all
}

// plus points to the first run that lost any.
func (l Loss) plus(other Loss) Loss {
	if l.Lost == 0 {
		l.Origin = other.Origin
	}
	if l.Total == 0 && l.Lost > 0 || other.Total == 0 && other.Lost > 0 {
		l.Total, other.Total = 0, 0
	}
	l.Runs, l.Lost, l.Total = l.Runs+other.Runs, l.Lost+other.Lost, l.Total+other.Total
	return l
}

// Shares makes series of the runs' shares of failed or of skipped transactions.
func Shares(runs []measure.Run, share metric.Metric) []measure.Series {
	which := slices.IndexFunc(shares(), func(m metric.Metric) bool { return m.Name == share.Name })
	counting := group.Filter(runs, func(run measure.Run) bool { return run.Transactions != nil })
	return group.Map(group.By(counting, func(run measure.Run) string { return label.Key(run.Labels) }), func(same []measure.Run) measure.Series {
		series := share.Derived(measure.Primary, same[0].Labels)
		for _, run := range same {
			loss := LossesOf(run)[which]
			value := 100 * float64(loss.Lost) / float64(max(1, loss.Total))
			series.Runs = append(series.Runs, measure.Sample{Value: value, Origin: run.Origin, Run: run.ID, Excluded: run.Excluded})
		}
		return series
	})
}

// LossSeries returns the shares that are not zero throughout.
func LossSeries(runs []measure.Run) []measure.Series {
	var all []measure.Series
	for which, share := range shares() {
		if !slices.ContainsFunc(runs, func(run measure.Run) bool {
			return run.Transactions != nil && hasLosses(run) && LossesOf(run)[which].Lost > 0
		}) {
			continue
		}
		series := Shares(runs, share)
		if slices.ContainsFunc(series, func(s measure.Series) bool {
			return slices.ContainsFunc(s.Runs, func(run measure.Sample) bool { return run.Excluded == "" && run.Value > 0 })
		}) {
			all = append(all, series...)
		}
	}
	return all
}
