package stat

import (
	"math"
	"slices"
)

// place moves a cut to where the absolute deviations from each side's median sum
// to the least. Ranks find a step, but cannot tell its first point from a low one before it.
//
// It may leave a side with very few points: holding the cut back would blame a point that was still good.
func (h history) place(s stretch, at int) int {
	const rounding = 1e-9
	backward := slices.Clone(h.logs[s.start:s.end])
	slices.Reverse(backward)
	head, tail := deviationSums(h.logs[s.start:s.end]), deviationSums(backward)
	cost := func(at int) float64 { return head[at-s.start] + tail[s.end-at] }
	for other := s.start + 1; other < s.end; other++ {
		if cost(other) < cost(at)-rounding {
			at = other
		}
	}
	return at
}

// deviationSums has at each n the sum of the absolute deviations of the first n
// values from their median. A value adds its distance from the middle ones before it.
func deviationSums(values []float64) []float64 {
	sums, sorted := make([]float64, len(values)+1), make([]float64, 0, len(values))
	for n, value := range values {
		if n > 0 {
			sums[n+1] = sums[n] + max(0, sorted[(n-1)/2]-value, value-sorted[n/2])
		}
		at, _ := slices.BinarySearch(sorted, value)
		sorted = slices.Insert(sorted, at, value)
	}
	return sums
}

// settle places each cut between its neighbours, and drops those that part no two
// levels there. The first cut in a staircase, for one, may fall in the middle of a stair.
func (h history) settle(cuts []Cut) []Cut {
	for len(cuts) > 0 {
		weakest, largest := 0, 0.0
		for i := range cuts {
			around := h.between(cuts, i-1, i+1)
			if at := h.place(around, cuts[i].At); h.doubt(around, at) <= changeLevel {
				cuts[i].At = at
			}
		}
		for i, cut := range cuts {
			if doubt := h.doubt(h.between(cuts, i-1, i+1), cut.At); doubt > largest {
				weakest, largest = i, doubt
			}
		}
		if largest <= changeLevel {
			return cuts
		}
		cuts = slices.Delete(cuts, weakest, weakest+1)
	}
	return nil
}

// doubt is the p of a cut as the only one in a stretch. It is infinite if a side is too short or the step too small.
func (h history) doubt(s stretch, at int) float64 {
	before, after := h.logs[s.start:at], h.logs[at:s.end]
	if min(len(before), len(after)) < minPiece || math.Abs(Median(after)-Median(before)) < h.margin/2 {
		return math.Inf(1)
	}
	if p, found := h.jumpAt(at); found {
		return p
	}
	n := s.end - s.start
	t, _ := windowT(h.centredRanks(s), window{from: len(before), to: n})
	return h.splitP(t, n)
}
