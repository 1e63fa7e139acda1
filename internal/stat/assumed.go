package stat

import "math"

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
	return Interval{difference, difference - z975*se, difference + z975*se, math.Erfc(math.Abs(difference) / se / math.Sqrt2), se, maxDF}
}

// BreakEven is the coefficient of variation above which Assumed would no
// longer tell the difference from zero.
func BreakEven(difference float64, nBase, nCandidate int) float64 {
	return math.Abs(difference) / (z975 * math.Sqrt(1/float64(nBase)+1/float64(nCandidate)))
}
