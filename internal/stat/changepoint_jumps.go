package stat

import (
	"math"
	"slices"
)

// leastJump goes by the differences of neighbours, which steps hardly touch. It
// leaves out ties, since values with few digits would seem to have no noise.
func leastJump(logs []float64, margin float64) float64 {
	differences := make([]float64, 0, usualLength)
	for i := 1; i < len(logs); i++ {
		if logs[i] != logs[i-1] {
			differences = append(differences, logs[i]-logs[i-1])
		}
	}
	if len(differences) == 0 {
		return margin
	}
	return UsualReach(differences, margin)
}

// carryOver estimates the noise's lag-1 autocorrelation r without knowing the levels: under
// AR(1), differences over two points have 1+r times the variance of those between neighbours.
// Differences as large as a jump are steps or outliers, and do not count.
func carryOver(logs []float64, jump float64) float64 {
	variance := func(lag int) float64 {
		var squares, count float64
		for i := lag; i < len(logs); i++ {
			if difference := logs[i] - logs[i-lag]; math.Abs(difference) < jump {
				squares, count = squares+difference*difference, count+1
			}
		}
		return squares / max(1, count)
	}
	if near := variance(1); near > 0 {
		return max(0, variance(2)/near-1)
	}
	return 0
}

// jumps finds the steps that dwarf the noise. Ranks ignore a step's size, so they
// miss even these where the new level has only a few points.
func (h history) jumps() []Cut {
	var cuts []Cut
	for at := minPiece; at <= len(h.logs)-minPiece; at++ {
		if p, found := h.jumpAt(at); found {
			cuts = append(cuts, Cut{at, p})
		}
	}
	return cuts
}

// jumpAt reports whether a wide gap parts all five points before an index from all five from there on.
func (h history) jumpAt(at int) (p float64, found bool) {
	before, after := h.logs[at-minPiece:at], h.logs[at:at+minPiece]
	if max(slices.Min(after)-slices.Max(before), slices.Min(before)-slices.Max(after)) < h.jump {
		return 1, false
	}
	centred := slices.Concat(before, after)
	mean := Mean(centred)
	for i := range centred {
		centred[i] -= mean
	}
	t, _ := windowT(centred, window{from: minPiece, to: MinHistory})
	p = h.splitP(t, MinHistory)
	return p, p <= changeLevel
}

// splitP is the p of a t from some points, allowing for all the splits of the history.
func (h history) splitP(t float64, points int) float64 {
	return float64(len(h.logs)-MinHistory+1) * twoSidedP(t, float64(points-2))
}
