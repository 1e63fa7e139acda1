package compose

import (
	"github.com/pgverdict/pgverdict/compare"
)

// shown returns a comparison with the figures that its standing rests on. A throughput that fell to
// zero is -100%, and where only a clear gap shows a regression, the means are left to the remark.
func shown(x compare.Comparison) compare.Comparison {
	switch {
	case x.Method == compare.NoRatio && x.Verdict == compare.Regressed && *x.BaseValue > 0:
		x.ChangePct = new(100 * (*x.CandidateValue / *x.BaseValue - 1))
	case restsOnGap(x):
		x.ChangePct, x.CIPct = x.ClearGapPct, nil
	}
	return x
}

// restsOnGap reports a comparison whose centres do not go with the change that is shown.
func restsOnGap(x compare.Comparison) bool {
	return x.ClearGapPct != nil && x.Verdict != compare.Regressed
}
