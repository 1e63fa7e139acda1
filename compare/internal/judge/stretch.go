package judge

import (
	"cmp"
	"slices"
)

// Stretch is up to three neighbouring points of a curve, none of which changed in the other direction.
type Stretch struct {
	From, To                             string
	ChangePct, BaseValue, CandidateValue float64
}

// extremes returns a curve's worst and best stretch. Where it only gains, the worst is the smallest gain.
func (t Terms) extremes(points []point) (worst, best *Stretch) {
	return furthest(points, func(p point) float64 { return t.Worse(p.logRatio()) }), furthest(points, func(p point) float64 { return -t.Worse(p.logRatio()) })
}

// furthest finds the three neighbours with the largest median size, so that one stray point does not decide.
// The stretch is that median's point, and reaches as far among the three as none has the opposite sign.
//
//	clients  16    32    64
//	tps      +51%  -16%  -15%    the worst stretch is 32..64, at -15%
func furthest(points []point, size func(point) float64) *Stretch {
	// total settles which of two windows with one median goes further.
	type window struct {
		first, median int
		total         float64
	}
	var all []window
	for i := range len(points) - 2 {
		three := []int{i, i + 1, i + 2}
		slices.SortStableFunc(three, func(x, y int) int { return cmp.Compare(size(points[x]), size(points[y])) })
		all = append(all, window{i, three[1], size(points[three[0]]) + size(points[three[2]])})
	}
	w := slices.MaxFunc(all, func(x, y window) int {
		return cmp.Or(cmp.Compare(size(points[x.median]), size(points[y.median])), cmp.Compare(x.total, y.total))
	})
	median := points[w.median]
	agrees := func(i int) bool { return size(points[i]) == 0 || (size(points[i]) < 0) == (size(median) < 0) }
	from, to := w.median, w.median
	for from > w.first && agrees(from-1) {
		from--
	}
	for to < w.first+2 && agrees(to+1) {
		to++
	}
	return &Stretch{points[from].x, points[to].x, ToPercent(median.logRatio()), median.base, median.candidate}
}
