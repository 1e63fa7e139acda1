package stat

import (
	"math"
	"slices"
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

// winsorize moves the lowest and the highest values to the nearest that is kept, and indexes them.
func winsorize(values []float64, trim int) (moved []float64, trimmed []int) {
	if trim == 0 {
		return values, nil
	}
	order, n := ascending(values), len(values)
	moved = make([]float64, 0, n)
	for _, value := range values {
		moved = append(moved, min(max(value, values[order[trim]]), values[order[n-1-trim]]))
	}
	trimmed = slices.Concat(order[:trim], order[n-trim:])
	slices.Sort(trimmed)
	return moved, trimmed
}

func trimmedMean(logs []float64, trim int) centre {
	n := len(logs)
	moved, trimmed := winsorize(logs, trim)
	c := centre{mean: moved[0], runs: n, kept: n - 2*trim, trimmed: trimmed, steadied: moved}
	if slices.Min(moved) == slices.Max(moved) { // equal values must not pick up a variance from floating point
		return c
	}
	sorted := slices.Clone(moved)
	slices.Sort(sorted)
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
		if moved, _ := winsorize(side.Values, trim); Stddev(moved) < side.Resolution {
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
