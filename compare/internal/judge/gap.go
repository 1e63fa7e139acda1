package judge

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// A clear gap needs enough runs for a median, and enough comparisons to learn the usual spread from.
const (
	gapRuns        = 5
	gapComparisons = 10
	gapSpreads     = 3
)

// edges has a comparison's logarithms, with worse being positive.
type edges struct {
	*Comparison
	// spread is how far a side's median lies from its best run, and gap the candidate's best run from the baseline's median.
	spread, gap, median float64
}

// FindGaps marks the comparisons in which even the candidate's best run is far worse than the
// baseline's median. A disturbance only slows a run, so it widens an interval but hardly moves these two.
//
//	master   100  101  99   122  100
//	patched  110  133  109  111  110   the interval holds zero; 109 against 100 is a clear gap
func (j Judge) FindGaps(all []*Comparison) {
	all = group.Filter(all, func(c *Comparison) bool {
		return c.Primary && c.HasRepeats() && c.Better != measure.Neither && min(c.NBase, c.NCandidate) >= gapRuns
	})
	if len(all) < gapComparisons {
		return
	}
	tested := group.MapOnAllCores(all, j.edgesOf)
	usual := stat.Percentile(group.Map(tested, func(e edges) float64 { return e.spread }), 75)
	for _, e := range tested {
		if e.gap > max(gapSpreads*max(e.spread, usual), e.Margin()) && e.Reason != TooFewDigits && e.Standing() != Regressed {
			e.ClearGapPct, e.Finding = new(ToPercent(e.Worse(e.gap))), e.Verdict == Regressed
			e.GapBase, e.GapCandidate = math.Exp(e.Worse(e.median)), math.Exp(e.Worse(e.median+e.gap))
		}
	}
}

func (j Judge) edgesOf(c *Comparison) edges {
	var best, median [2]float64
	for side, series := range []int{c.BaseSeries[0], c.CandidateSeries[0]} {
		logs := group.Map(stat.Logs(sets.Counted(j.Series[series]).Values()), c.Worse)
		best[side], median[side] = slices.Min(logs), stat.Median(logs)
	}
	return edges{c, (median[0] - best[0] + median[1] - best[1]) / 2, best[1] - median[0], median[0]}
}
