package stat

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
)

const (
	// One run in trimmedPart is set aside at each end, if that cuts the standard error by trimmingGain.
	trimmedPart  = 5
	trimmingGain = 3
)

// centre is the trimmed mean of some logarithms.
type centre struct {
	mean, variance float64
	// rounding is the part of variance that comes from the printed resolution.
	rounding   float64
	runs, kept int
	trimmed    []int
	// steadied is as in Test.
	steadied []float64
}

// winsorize moves the lowest and the highest values to the nearest that is kept. sorted has the same values.
func winsorize(values, sorted []float64, trim int) []float64 {
	if trim == 0 {
		return values
	}
	low, high := sorted[trim], sorted[len(sorted)-1-trim]
	return group.Map(values, func(value float64) float64 { return min(max(value, low), high) })
}

// extremes indexes so many of the lowest values and of the highest. Of equal ones, the earlier counts as the lower.
func extremes(values, sorted []float64, trim int) (indexes []int) {
	equals := map[float64]int{}
	low, high := sorted[trim], sorted[len(sorted)-1-trim]
	for i, value := range values {
		isExtreme := value < low || value > high
		if trim > 0 && (value == low || value == high) {
			first, _ := slices.BinarySearch(sorted, value)
			rank := first + equals[value]
			equals[value]++
			isExtreme = rank < trim || rank >= len(sorted)-trim
		}
		if isExtreme {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func trimmedMean(logs []float64, trim int) centre {
	n := len(logs)
	sorted := sortedCopy(logs)
	moved, trimmed := winsorize(logs, sorted, trim), extremes(logs, sorted, trim)
	c := centre{mean: moved[0], runs: n, kept: n - 2*trim, trimmed: trimmed, steadied: moved}
	if slices.Min(moved) == slices.Max(moved) { // equal values must not pick up a variance from floating point
		return c
	}
	sorted = winsorize(sorted, sorted, trim)
	c.mean = Mean(sorted[trim : n-trim])
	deviation := Stddev(sorted)
	c.variance = float64(n-1) * deviation * deviation / (float64(c.kept) * float64(c.kept-1))
	if trim > 0 {
		middle, stretch := Mean(moved), math.Sqrt(float64(n)*c.variance)/deviation
		for i, value := range moved {
			c.steadied[i] = c.mean + stretch*(value-middle)
		}
	}
	return c
}

func centreOf(side Side, trim int) centre {
	c := trimmedMean(Logs(side.Values), trim)
	if side.Resolution > 0 {
		moved := side.Values
		if trim > 0 {
			moved = winsorize(moved, sortedCopy(moved), trim)
		}
		if Stddev(moved) < side.Resolution {
			c.addRounding(roundingOf(side.Resolution / Mean(moved)))
		}
	}
	c.addRounding(side.Rounding)
	return c
}

// roundingOf is the variance from a last printed digit whose step is that share of the value.
func roundingOf(step float64) float64 { return step * step / 12 }

func (c *centre) addRounding(variance float64) {
	c.rounding += variance
	c.variance += variance
}

func sortedCopy(values []float64) []float64 {
	sorted := slices.Clone(values)
	group.SortFloats(sorted)
	return sorted
}
