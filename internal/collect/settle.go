package collect

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/stat"
)

// looks are the rounds after which --until-settled judges the runs.
var looks = []int{5, 10, 20, 40}

// settles reports whether a look ends the collecting. An answer takes the sharpest of four tests, and may rest on any
// case or on their mean. Each is a further chance for a false alarm, so a change must also pass one test that was fixed in advance.
func settles(result *compare.Result) bool {
	const level = 0.05
	verdict := result.Answer.Verdict
	if verdict != compare.Regressed && verdict != compare.Improved {
		return verdict == compare.NoChange
	}
	primary := group.Filter(result.Comparisons, func(c compare.Comparison) bool { return c.Primary })
	return slices.ContainsFunc(primary, func(c compare.Comparison) bool {
		if c.Verdict != verdict || len(c.Rounds) == 0 { // failures, say, have no ratios
			return c.Verdict == verdict && c.Finding
		}
		ratios := group.Map(c.Rounds, func(r compare.Round) float64 { return math.Log1p(r.ChangePct / 100) })
		return stat.Paired(ratios).OneOf(len(looks)*len(primary)).P <= level
	})
}
