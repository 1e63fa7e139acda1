package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// The metrics of transactions that did not succeed, as percentages of all.
const (
	failedShare  = "failed_pct"
	skippedShare = "skipped_pct"
)

// shareFloor is the least rise, in points, that matters. Added to each share,
// it gives zero a logarithm and keeps 2 in a million from being twice 1.
const shareFloor = 0.1

func isShare(metric string) bool { return metric == failedShare || metric == skippedShare }

// shareSeries makes series of the runs' shares of failed or of skipped transactions.
func (a *analysis) shareSeries(metric string) []measure.Series {
	counting := group.Filter(a.Runs, func(run measure.Run) bool { return run.Transactions != nil })
	return group.Map(group.By(counting, func(run measure.Run) string { return label.Key(run.Labels) }), func(same []measure.Run) measure.Series {
		return measure.Series{
			Metric: metric, Unit: unit.Percent, Better: measure.Lower, Role: measure.Primary, Labels: same[0].Labels, Derived: true,
			Runs: group.Map(same, func(run measure.Run) measure.Sample {
				// pgbench prints neither count where it can only be 0.
				failed, skipped := *cmp.Or(run.Failed, new(int64)), *cmp.Or(run.Skipped, new(int64))
				own := map[string]int64{failedShare: failed, skippedShare: skipped}[metric]
				share := 100 * float64(own) / float64(max(1, *run.Transactions+failed+skipped))
				return measure.Sample{Value: share, Origin: run.Origin, Run: run.ID, Excluded: run.Excluded}
			}),
		}
	})
}

// deriveShares adds the shares that are not zero throughout.
func (a *analysis) deriveShares() {
	for _, metric := range []string{failedShare, skippedShare} {
		series := a.shareSeries(metric)
		if slices.ContainsFunc(series, func(s measure.Series) bool {
			return slices.ContainsFunc(counted(s), func(run measure.Sample) bool { return run.Value > 0 })
		}) {
			a.Series = append(a.Series, series...)
		}
	}
}

// judgeShares gives a verdict on shares, which are often zero and so have no ratio.
func judgeShares(c *Comparison, base, candidate runs) {
	before, after := stat.Mean(base.values()), stat.Mean(candidate.values())
	c.Method, c.BaseValue, c.CandidateValue = Shares, &before, &after
	c.Remark = fmt.Sprintf("%s of all transactions, against %s", unit.Share(after/100), unit.Share(before/100))
	lifted := func(r runs) stat.Side {
		return stat.Side{Values: group.Map(r.values(), func(share float64) float64 { return share + shareFloor })}
	}
	difference := math.Log((after + shareFloor) / (before + shareFloor))
	var interval stat.Interval
	switch {
	case math.Abs(after-before) < shareFloor:
		c.Verdict = NoChange
		return
	case math.Abs(after-before) >= 5 && math.Abs(difference) >= math.Log(10):
		// No run-to-run variation turns next to none into one in twenty.
		c.Verdict = map[bool]Verdict{true: Regressed, false: Improved}[after > before]
		return
	case min(len(base), len(candidate)) > 1:
		interval = stat.Welch(lifted(base), lifted(candidate)).Interval
	case c.noisePct > 0:
		interval = stat.Assumed(difference, c.noisePct/100, lifted(base), lifted(candidate))
	default:
		return
	}
	c.P, c.Verdict = &interval.P, changeOf(interval, c.Better, c.margin()).Verdict
}
