package stat

import (
	"math"
	"slices"
)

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

// oddLevel is the p under which nights are taken not to be of a history's level. A gate would have failed them.
const oddLevel = 0.002

// OddTail counts the last nights that are together off the level of those before, of which it leaves at least so many.
func OddTail(logs []float64, least int, margin float64) (nights int) {
	best := oddLevel
	for tail := 1; tail < MinHistory && len(logs)-tail >= max(least, tail); tail++ {
		if p := pOfOdd(logs[len(logs)-tail:], logs[:len(logs)-tail], margin); p < best {
			nights, best = tail, p
		}
	}
	return nights
}

// OddNights indexes the nights that lie far from all others. Where there are
// many, they are how the machine is, and it returns none.
func OddNights(logs []float64, margin float64) []int {
	far := Outliers(logs, margin)
	var rest []float64
	episodes := 0
	for i, value := range logs {
		if _, isFar := slices.BinarySearch(far, i); !isFar {
			rest = append(rest, value)
		} else if _, goesOn := slices.BinarySearch(far, i-1); !goesOn {
			episodes++
		}
	}
	if episodes > max(2, len(logs)/20) {
		return nil
	}
	return slices.DeleteFunc(far, func(i int) bool { return pOfOdd(logs[i:i+1], rest, margin)*float64(len(logs)) >= oddLevel })
}

// pOfOdd tests the mean of some nights by the spread of the others. It is 1 unless they are the margin and three deviations away.
func pOfOdd(some, others []float64, margin float64) float64 {
	distance, spread := math.Abs(Mean(some)-Mean(others)), Stddev(others)
	if !(distance > max(margin, 3*spread)) {
		return 1
	}
	return twoSidedP(distance/spread/math.Sqrt(1/float64(len(some))+1/float64(len(others))), float64(len(others)-1))
}
