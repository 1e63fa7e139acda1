package stat

import (
	"math"
	"sort"
	"sync"
)

// Side is one set of runs: positive values, printed in steps of Resolution.
type Side struct {
	Values     []float64
	Resolution float64
	// Rounding is a variance of the logarithm that the values carry from those that they are means of.
	Rounding float64
}

// Test is the outcome of comparing two sides of at least two runs each.
type Test struct {
	Interval
	// Base and Candidate are the centres that were compared: geometric means
	// of the runs that were kept.
	Base, Candidate float64
	// TrimmedBase and TrimmedCandidate index the runs that were set aside.
	TrimmedBase, TrimmedCandidate []int
	// Coarse says that rounding, which more runs do not average out, is most
	// of the uncertainty.
	Coarse bool
	// Rounding is its part of the variance.
	Rounding float64
	// Drift is the part of the difference that a steady drift of the machine may explain, and that the interval allows for.
	Drift float64
	// Paired says that the test was on each round's ratio.
	Paired bool
	// Steadied has each side's logarithms as the test saw them: their plain
	// mean and its variance are those of the test, even where it trimmed.
	Steadied [2][]float64
	// Untrimmed is the same test on all runs, if this one trimmed any.
	Untrimmed *Test
	// variance is that of the difference, and spread the same for one run a side.
	variance, spread float64
	runs             int
}

// Welch is Welch's t test on logarithms.
func Welch(base, candidate Side) Test {
	return compareCentres(centreOf(base, 0), centreOf(candidate, 0))
}

// Robust is Welch's test, or Yuen's 20% trimmed one (Biometrika 61, 1974)
// where that cuts the standard error more than threefold.
func Robust(base, candidate Side) Test {
	plain := Welch(base, candidate)
	before, after := centreOf(base, len(base.Values)/trimmedPart), centreOf(candidate, len(candidate.Values)/trimmedPart)
	if plain.variance <= trimmingGain*trimmingGain*(before.variance+after.variance) {
		return plain
	}
	trimmed := compareCentres(before, after)
	trimmed.Untrimmed = &plain
	return trimmed
}

func compareCentres(base, candidate centre) Test {
	variance := base.variance + candidate.variance
	df := variance * variance / (base.variance*base.variance/float64(base.kept-1) +
		candidate.variance*candidate.variance/float64(candidate.kept-1))
	return Test{
		Interval:         tInterval(candidate.mean-base.mean, math.Sqrt(variance), df),
		Base:             math.Exp(base.mean),
		Candidate:        math.Exp(candidate.mean),
		TrimmedBase:      base.trimmed,
		TrimmedCandidate: candidate.trimmed,
		Coarse:           2*(base.rounding+candidate.rounding) > variance,
		Rounding:         base.rounding + candidate.rounding,
		Steadied:         [2][]float64{base.steadied, candidate.steadied},
		variance:         variance,
		spread:           float64(base.runs)*base.variance + float64(candidate.runs)*candidate.variance,
		runs:             min(base.runs, candidate.runs),
	}
}

// RunsNeeded is the number of runs a side that would, with 80% power, show
// either the difference or that it is within the margin, a logarithm. looks is as in OneOf.
func (t Test) RunsNeeded(margin float64, looks int) int {
	gap := max(math.Abs(t.Difference), margin-math.Abs(t.Difference))
	enough := func(n int) bool {
		return quantilesForPower(looks, t.sides()*(n-1))*math.Sqrt(t.spread/float64(n)) <= gap
	}
	// The normal quantiles sum to 2.8 and never ask for more runs than t does.
	least := max(3, t.runs+1, int(min(1e9, t.spread*2.8*2.8/gap/gap)))
	return least + sort.Search(16+least/100, func(extra int) bool { return enough(least + extra) })
}

// powerQuantiles has the results of quantilesForPower, of which a suite asks for the same few again and again.
var powerQuantiles sync.Map

func quantilesForPower(looks, df int) float64 {
	const mostKept = 1000
	if known, found := powerQuantiles.Load([2]int{looks, df}); found {
		return known.(float64)
	}
	sum := tQuantile(upperTail(looks), float64(df)) + tQuantile(0.80, float64(df))
	if df < mostKept {
		powerQuantiles.Store([2]int{looks, df}, sum)
	}
	return sum
}

// sides counts the samples whose spreads make up the test's.
func (t Test) sides() int {
	if t.Paired {
		return 1
	}
	return 2
}

// Variation is the coefficient of variation of a run, or that of a round's ratio.
func (t Test) Variation() float64 { return math.Sqrt(math.Expm1(t.spread / float64(t.sides()))) }
