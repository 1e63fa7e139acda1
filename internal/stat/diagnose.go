package stat

import (
	"math"
	"slices"

	"github.com/montanaflynn/stats"
)

// The checks here take logarithms in run order, and a margin that is one too.

// Outliers indexes the runs that lie further from the median than both the
// margin and five robust standard deviations. It needs five runs.
func Outliers(logs []float64, margin float64) []int {
	if len(logs) < 5 {
		return nil
	}
	const madToStddev = 1.4826 // for normal data
	median := Median(logs)
	limit := max(margin, 5*madToStddev*orNaN(stats.MedianAbsoluteDeviation(logs)))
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
	n, mean := float64(len(logs)), Mean(logs)
	var xx, xy, yy float64
	for i, value := range logs {
		x, y := float64(i)-(n-1)/2, value-mean
		xx, xy, yy = xx+x*x, xy+x*y, yy+y*y
	}
	slope := xy / xx
	span := slope * (n - 1)
	if math.Abs(span) <= margin {
		return 0
	}
	se := math.Sqrt(max(0, yy-slope*xy) / (n - 2) / xx)
	if twoSidedP(slope/se, n-2) >= 0.01 {
		return 0
	}
	return span
}

// Split finds a value that parts the runs into two groups, each with at least
// two runs and over a quarter of all, that lie further apart than five
// margins and ten times the width of the tighter one. It needs six runs.
func Split(logs []float64, margin float64) (edge float64, found bool) {
	sorted := slices.Sorted(slices.Values(logs))
	n := len(sorted)
	for i := max(2, n/4+1); i <= n-max(2, n/4+1); i++ {
		gap, widths := sorted[i]-sorted[i-1], []float64{sorted[i-1] - sorted[0], sorted[n-1] - sorted[i]}
		if gap > 5*margin && gap > 10*slices.Min(widths) && 2*gap > slices.Max(widths) && n >= 6 {
			return sorted[i] - gap/2, true
		}
	}
	return 0, false
}
