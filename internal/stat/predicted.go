package stat

import "math"

// Predicted sets one new night, the mean of its runs, against earlier nights of one value each.
// The interval is that in which a further night would fall, so more runs in the new one do not narrow it.
func Predicted(nights, tonight Side) Test {
	earlier, level := centreOf(nights, 0), Mean(Logs(tonight.Values))
	n := float64(earlier.runs)
	spread := n * (earlier.variance - earlier.rounding)
	// Tonight is rounded as the others were.
	variance := spread*(1+1/n) + 2*earlier.rounding
	return Test{
		Interval: tInterval(level-earlier.mean, math.Sqrt(variance), n-1), Base: math.Exp(earlier.mean), Candidate: math.Exp(level),
		Coarse: 4*earlier.rounding > variance, variance: variance, spread: 2 * spread, runs: earlier.runs,
	}
}
