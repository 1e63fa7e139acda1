package stat

import (
	"math"
	"slices"
	"sort"
)

// Side is one set of runs: positive values, printed in steps of Resolution.
type Side struct {
	Values     []float64
	Resolution float64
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

	// spread is the sum of both sides' variances per run.
	spread float64
	runs   int
}

// Welch is Welch's t test on logarithms.
func Welch(base, candidate Side) Test {
	return compareCentres(centreOf(base, 0), centreOf(candidate, 0))
}

// Robust is Welch's test, or Yuen's 20% trimmed one (Biometrika 61, 1974)
// where that cuts the standard error more than threefold.
func Robust(base, candidate Side) Test {
	plainBase, plainCandidate := centreOf(base, 0), centreOf(candidate, 0)
	trimmedBase, trimmedCandidate := centreOf(base, len(base.Values)/5), centreOf(candidate, len(candidate.Values)/5)
	if plainBase.variance+plainCandidate.variance > 9*(trimmedBase.variance+trimmedCandidate.variance) {
		return compareCentres(trimmedBase, trimmedCandidate)
	}
	return compareCentres(plainBase, plainCandidate)
}

// centre is the trimmed mean of one side's logarithms.
type centre struct {
	mean, variance float64
	// rounding is the part of variance that comes from the printed resolution.
	rounding   float64
	runs, kept int
	trimmed    []int
}

func centreOf(side Side, trim int) centre {
	n := len(side.Values)
	order := ascending(side.Values)
	winsorized := make([]float64, n)
	for rank := range order {
		winsorized[rank] = side.Values[order[min(max(rank, trim), n-1-trim)]]
	}
	logs := Logs(winsorized)
	c := centre{mean: logs[0], runs: n, kept: n - 2*trim, trimmed: slices.Concat(order[:trim], order[n-trim:])}
	if logs[0] != logs[n-1] { // equal values must not pick up a variance from floating point
		c.mean = Mean(logs[trim : n-trim])
		deviation := Stddev(logs)
		c.variance = float64(n-1) * deviation * deviation / (float64(c.kept) * float64(c.kept-1))
	}
	if Stddev(winsorized) < side.Resolution {
		step := side.Resolution / Mean(winsorized)
		c.rounding = step * step / 12
		c.variance += c.rounding
	}
	slices.Sort(c.trimmed)
	return c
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
		spread:           float64(base.runs)*base.variance + float64(candidate.runs)*candidate.variance,
		runs:             min(base.runs, candidate.runs),
	}
}

// RunsNeeded is the number of runs a side that would, with 80% power, show
// either the difference or that it is within the margin, a logarithm.
func (t Test) RunsNeeded(margin float64) int {
	gap := max(math.Abs(t.Difference), margin-math.Abs(t.Difference))
	enough := func(n int) bool {
		df := float64(2*n - 2)
		return (tQuantile(0.975, df)+tQuantile(0.80, df))*math.Sqrt(t.spread/float64(n)) <= gap
	}
	// The normal quantiles sum to 2.8 and never ask for more runs than t does.
	least := max(3, t.runs+1, int(min(1e9, t.spread*2.8*2.8/gap/gap)))
	return least + sort.Search(16+least/100, func(extra int) bool { return enough(least + extra) })
}

const z975 = 1.96

// Assumed is the interval of a difference of logarithms when the run-to-run
// coefficient of variation is known instead of measured.
func Assumed(difference, cv float64, base, candidate Side) Interval {
	variance := 0.0
	for _, side := range []Side{base, candidate} {
		variance += cv * cv / float64(len(side.Values))
		if step := side.Resolution / Mean(side.Values); cv < step {
			variance += step * step / 12
		}
	}
	se := math.Sqrt(variance)
	return Interval{difference, difference - z975*se, difference + z975*se, math.Erfc(math.Abs(difference) / se / math.Sqrt2)}
}

// BreakEven is the coefficient of variation above which Assumed would no
// longer tell the difference from zero.
func BreakEven(difference float64, nBase, nCandidate int) float64 {
	return math.Abs(difference) / (z975 * math.Sqrt(1/float64(nBase)+1/float64(nCandidate)))
}
