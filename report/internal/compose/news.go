package compose

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// largeMargins is the size of a change that a reader would want to see, proven or not.
const largeMargins = 3

func sizeOf(changePct *float64) float64 {
	return math.Abs(math.Log1p(max(-99.9999, *cmp.Or(changePct, new(0.0))) / 100))
}

// weight is the higher the sooner a reader wants a change: by its standing, and then by its size.
func weight(standing compare.Verdict, changePct *float64) float64 {
	size := sizeOf(changePct)
	return float64(1+slices.Index([]compare.Verdict{compare.Improved, compare.Suspect, compare.Regressed}, standing)) + size/(1+size)
}

// weightOf ranks a large loss that is not proven just below the gains that are.
func (c *composer) weightOf(x *compare.Comparison) float64 {
	w := weight(x.Standing(), x.ChangePct)
	switch {
	case isNews(x):
		return w
	case c.isLargeLoss(x):
		return (1 + w) / 2
	}
	return w / 2
}

func (c *composer) isLargeLoss(x *compare.Comparison) bool {
	return x.ChangePct != nil && x.Better != measure.Neither && worse(x, *x.ChangePct) > largeMargins*c.MarginPct
}

// sortByNews sorts the primary comparisons by how soon a reader wants them: the headline's, then by their standing, with the benchmark's own before percentiles.
func (c *composer) sortByNews() []*compare.Comparison {
	news := func(x *compare.Comparison) [4]float64 {
		w, headline, own := c.weightOf(x), 0.0, 0.0
		if c.isHeadline(x) {
			headline = 1
		}
		if !c.Series[x.BaseSeries[0]].Derived {
			own = 1
		} else if metric.IsOfHistogram(x.Metric) {
			own = -1
		}
		return [4]float64{headline, math.Floor(w), own, w}
	}
	return group.SortedBy(c.primary, news, func(x, y [4]float64) int { return slices.Compare(y[:], x[:]) })
}

func (c *composer) isHeadline(x *compare.Comparison) bool {
	return c.Answer.Comparison != nil && identityOf(c.Comparisons[*c.Answer.Comparison]) == identityOf(x)
}

func isNews(x *compare.Comparison) bool {
	return x.Standing() != compare.NoChange && x.Standing() != compare.Inconclusive
}

func identityOf(x *compare.Comparison) [4]int {
	return [4]int{x.BaseSeries[0], len(x.BaseSeries), x.CandidateSeries[0], len(x.CandidateSeries)}
}
