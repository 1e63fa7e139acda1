package compose

import (
	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
)

// shown returns a comparison with the figures that its standing rests on. A throughput that fell to
// zero is -100%, and where only a clear gap shows a regression, the means are left to the remark.
func shown(x *compare.Comparison) *compare.Comparison {
	changed := func(changePct *float64, interval *[2]float64) *compare.Comparison {
		own := *x
		own.ChangePct, own.CIPct = changePct, interval
		return &own
	}
	switch {
	case x.Method == compare.NoRatio && x.Verdict == compare.Regressed && *x.BaseValue > 0:
		return changed(new(100*(*x.CandidateValue / *x.BaseValue - 1)), x.CIPct)
	case restsOnGap(x):
		return changed(x.ClearGapPct, nil)
	}
	return x
}

// copiesOf returns comparisons that may be changed for show.
func copiesOf(comparisons []*compare.Comparison) []*compare.Comparison {
	return group.Map(comparisons, func(x *compare.Comparison) *compare.Comparison { return new(*x) })
}

// restsOnGap reports a comparison whose centres do not go with the change that is shown.
func restsOnGap(x *compare.Comparison) bool {
	return x.ClearGapPct != nil && x.Verdict != compare.Regressed
}
