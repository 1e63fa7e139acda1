package stat

import (
	"math"
	"slices"
)

// pairingGain is the factor by which pairing must cut the standard error. Taking
// the narrower interval of the two every time would raise the false alarms.
const pairingGain = 1.5

// InRounds tests the ratios of runs that took turns, run i of each side being
// one round. It trims as Robust does, and reports whether it is to be used in
// place of the unpaired test. lead is the share of rounds in which the baseline
// went first, less that in which the candidate did; 0 if that is not known.
func InRounds(base, candidate Side, lead float64, unpaired Test) (Test, bool) {
	n := len(base.Values)
	plain, trimmed := meanRatio(base, candidate, 0), meanRatio(base, candidate, n/trimmedPart)
	chosen := plain
	if plain.variance > trimmingGain*trimmingGain*trimmed.variance {
		chosen = trimmed
	}
	if unpaired.variance <= pairingGain*pairingGain*chosen.variance {
		return unpaired, false
	}
	drift := driftWithinRounds(base, candidate, lead)
	test := testRatio(base, chosen, drift)
	if chosen.kept < n {
		test.Untrimmed = new(testRatio(base, plain, drift))
	}
	return test, true
}

// driftWithinRounds is what a steady drift adds to every ratio where one side nearly always goes
// first: half of the move from round to round. The median move leaves a single step out of it.
func driftWithinRounds(base, candidate Side, lead float64) float64 {
	const steady = 0.05
	levels := Logs(base.Values)
	for i, value := range candidate.Values {
		levels[i] = (levels[i] + math.Log(value)) / 2
	}
	if _, p := slopeOf(levels); math.Abs(lead) <= 0.5 || !(p < steady) {
		return 0
	}
	moves := make([]float64, len(levels)-1)
	for i := range moves {
		moves[i] = levels[i+1] - levels[i]
	}
	return lead * Median(moves) / 2
}

// allowFor widens an interval to take in what the difference would be without a bias that is not sure.
func allowFor(bias, difference, se, df float64) Interval {
	interval := tInterval(difference, se, df)
	if bias == 0 {
		return interval
	}
	without := tInterval(difference-bias, se, df)
	interval.Low, interval.High, interval.P = min(interval.Low, without.Low), max(interval.High, without.High), max(interval.P, without.P)
	if difference*without.Difference <= 0 {
		interval.P = 1
	}
	return interval
}

// meanRatio is the centre of the rounds' differences of logarithms.
func meanRatio(base, candidate Side, trim int) centre {
	ratios := Logs(candidate.Values)
	for i, value := range base.Values {
		ratios[i] -= math.Log(value)
	}
	c := trimmedMean(ratios, trim)
	// 10, 14, 12 against 11, 15, 13 differ by one step in every round, which may be all rounding.
	moved := winsorize(ratios, sortedCopy(ratios), trim)
	for _, side := range []Side{base, candidate} {
		if step := side.Resolution / Mean(side.Values); Stddev(moved) < step {
			c.addRounding(roundingOf(step))
		}
		c.addRounding(side.Rounding)
	}
	return c
}

// testRatio takes both centres over the rounds that were kept, so that they agree with the ratio.
func testRatio(base Side, ratio centre, drift float64) Test {
	before, after, sum := Logs(base.Values), slices.Clone(ratio.steadied), 0.0
	for i, value := range before {
		if _, trimmed := slices.BinarySearch(ratio.trimmed, i); !trimmed {
			sum += value
		}
		after[i] += value
	}
	level := sum / float64(ratio.kept)
	return Test{
		Drift: drift, Rounding: ratio.rounding,
		Interval: allowFor(drift, ratio.mean, math.Sqrt(ratio.variance), float64(ratio.kept-1)),
		Base:     math.Exp(level), Candidate: math.Exp(level + ratio.mean), TrimmedBase: ratio.trimmed, TrimmedCandidate: ratio.trimmed,
		Coarse: 2*ratio.rounding > ratio.variance, Paired: true, Steadied: [2][]float64{before, after},
		variance: ratio.variance, spread: float64(ratio.runs) * ratio.variance, runs: ratio.runs,
	}
}
