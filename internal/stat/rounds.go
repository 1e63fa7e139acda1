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
// place of the unpaired test.
func InRounds(base, candidate Side, unpaired Test) (Test, bool) {
	n := len(base.Values)
	plain, trimmed := meanRatio(base, candidate, 0), meanRatio(base, candidate, n/trimmedPart)
	chosen := plain
	if plain.variance > trimmingGain*trimmingGain*trimmed.variance {
		chosen = trimmed
	}
	if unpaired.variance <= pairingGain*pairingGain*chosen.variance {
		return unpaired, false
	}
	test := testRatio(base, chosen)
	if chosen.kept < n {
		test.Untrimmed = new(testRatio(base, plain))
	}
	return test, true
}

// meanRatio is the centre of the rounds' differences of logarithms.
func meanRatio(base, candidate Side, trim int) centre {
	ratios := Logs(candidate.Values)
	for i, value := range base.Values {
		ratios[i] -= math.Log(value)
	}
	c := trimmedMean(ratios, trim)
	// 10, 14, 12 against 11, 15, 13 differ by one step in every round, which may be all rounding.
	moved, _ := winsorize(ratios, trim)
	for _, side := range []Side{base, candidate} {
		if step := side.Resolution / Mean(side.Values); Stddev(moved) < step {
			c.addRounding(step)
		}
	}
	return c
}

// testRatio takes both centres over the rounds that were kept, so that they agree with the ratio.
func testRatio(base Side, ratio centre) Test {
	before, after, sum := Logs(base.Values), slices.Clone(ratio.steadied), 0.0
	for i, value := range before {
		if _, trimmed := slices.BinarySearch(ratio.trimmed, i); !trimmed {
			sum += value
		}
		after[i] += value
	}
	level := sum / float64(ratio.kept)
	return Test{
		Interval: tInterval(ratio.mean, math.Sqrt(ratio.variance), float64(ratio.kept-1)),
		Base:     math.Exp(level), Candidate: math.Exp(level + ratio.mean), TrimmedBase: ratio.trimmed, TrimmedCandidate: ratio.trimmed,
		Coarse: 2*ratio.rounding > ratio.variance, Paired: true, Steadied: [2][]float64{before, after},
		variance: ratio.variance, spread: float64(ratio.runs) * ratio.variance, runs: ratio.runs,
	}
}
