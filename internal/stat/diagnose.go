package stat

import (
	"math"
	"slices"
)

// The checks here take logarithms in run order, and a margin that is one too.

// Outliers indexes the runs that lie further from the median than both the
// margin and five robust standard deviations. It needs five runs.
func Outliers(logs []float64, margin float64) []int {
	if len(logs) < 5 {
		return nil
	}
	median := Median(logs)
	limit := max(margin, 5*normalMAD*medianDistance(logs, median))
	var outliers []int
	for i, value := range logs {
		if math.Abs(value-median) > limit {
			outliers = append(outliers, i)
		}
	}
	return outliers
}

// FirstRunGap is how far the first run lies from the median of the rest, or 0
// if that is within the margin or five of their standard deviations. It needs
// four runs.
func FirstRunGap(logs []float64, margin float64) float64 {
	if len(logs) < 4 {
		return 0
	}
	gap := logs[0] - Median(logs[1:])
	if math.Abs(gap) <= max(margin, 5*Stddev(logs[1:])) {
		return 0
	}
	return gap
}

// Drift is how far a fitted line moves from the first run to the last, or 0
// if that is within the margin or its slope has p >= 0.01. It needs six runs.
func Drift(logs []float64, margin float64) float64 {
	if len(logs) < 6 {
		return 0
	}
	slope, p := slopeOf(logs)
	if span := slope * float64(len(logs)-1); math.Abs(span) > margin && p < 0.01 {
		return span
	}
	return 0
}

// slopeOf fits a line to values at equal distances.
func slopeOf(values []float64) (slope, p float64) {
	places := make([]float64, len(values))
	for i := range places {
		places[i] = float64(i)
	}
	return regress(places, values)
}

// regress returns the slope of y on x, and its two-sided p. That is 1 if either never moves.
func regress(x, y []float64) (slope, p float64) {
	var xx, xy, yy float64
	n, meanX, meanY := float64(len(x)), Mean(x), Mean(y)
	for i := range x {
		dx, dy := x[i]-meanX, y[i]-meanY
		xx, xy, yy = xx+dx*dx, xy+dx*dy, yy+dy*dy
	}
	if xy == 0 {
		return 0, 1
	}
	slope = xy / xx
	return slope, twoSidedP(slope/math.Sqrt(max(0, yy-slope*xy)/(n-2)/xx), n-2)
}

// MoveTogether reports whether two sides' runs rise and fall together more than chance explains. It needs three each.
func MoveTogether(base, candidate []float64) bool {
	slope, p := regress(base, candidate)
	return slope > 0 && p < 0.01
}

// Split finds a value that parts the runs into two groups, each with at least
// two runs and over a quarter of all, that lie further apart than five
// margins and ten times the width of the tighter one. It needs six runs.
func Split(logs []float64, margin float64) (edge float64, found bool) {
	sorted := sortedCopy(logs)
	n := len(sorted)
	for i := max(2, n/4+1); i <= n-max(2, n/4+1); i++ {
		gap, widths := sorted[i]-sorted[i-1], []float64{sorted[i-1] - sorted[0], sorted[n-1] - sorted[i]}
		if gap > 5*margin && gap > 10*slices.Min(widths) && 2*gap > slices.Max(widths) && n >= 6 {
			return sorted[i] - gap/2, true
		}
	}
	return 0, false
}
