package stat

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
)

const (
	// minPiece is the fewest points between two changes.
	minPiece = 5
	// MinHistory is the fewest points in which a change can be found.
	MinHistory  = 2 * minPiece
	changeLevel = 0.05
	// shortestPart is the fewest points in a part of a stretch that is searched by itself.
	shortestPart = 20
	// partPenalty multiplies the p of a part. By simulation, it keeps the parts from adding false alarms where noise carries over.
	partPenalty = 100
)

// Cut is a place where a history changes its level.
type Cut struct {
	// At indexes the first point after the change.
	At int
	// P allows for all the places that were tried.
	P float64
}

// ChangePoints cuts a history of logarithms into level stretches of at least
// five points, and returns the cuts in order. It ignores steps of less than half the margin.
func ChangePoints(logs []float64, margin float64) []Cut {
	h := history{logs: logs, order: group.Ascending(logs), margin: margin, jump: leastJump(logs, margin), room: roomFor(len(logs))}
	h.carry = carryOver(logs, h.jump)
	cuts := h.jumps()
	var pending []stretch
	for i := range len(cuts) + 1 {
		pending = append(pending, h.between(cuts, i-1, i))
	}
	for ; len(pending) > 0; pending = pending[1:] {
		rest := pending[0]
		for _, cut := range h.search(rest) {
			cuts, pending = append(cuts, cut), append(pending, stretch{rest.start, cut.At})
			rest.start = cut.At
		}
		if rest != pending[0] {
			pending = append(pending, rest)
		}
	}
	slices.SortFunc(cuts, func(x, y Cut) int { return x.At - y.At })
	return h.settle(cuts)
}

// history is what the search for changes works on. Its figures are logarithms.
type history struct {
	// order has the indexes of logs from the lowest to the highest.
	order []int
	logs  []float64
	// jump is the least gap between neighbouring groups of points that noise does not explain.
	margin, jump float64
	// carry is the lag-1 autocorrelation of the noise, which a short part is too short to show.
	carry float64
	room  room
}

// stretch is the points from one index up to another.
type stretch struct{ start, end int }

// between is the stretch from one cut to another. The history's ends stand in for cuts beyond the list.
func (h history) between(cuts []Cut, first, last int) stretch {
	s := stretch{0, len(h.logs)}
	if first >= 0 {
		s.start = cuts[first].At
	}
	if last < len(cuts) {
		s.end = cuts[last].At
	}
	return s
}

// search returns the one or two cuts of the strongest change in a stretch.
// Steps that recur pass for noise that carries over, and so hide each other.
// Where the whole shows nothing, it tries ever shorter parts, which hold fewer steps.
func (h history) search(whole stretch) []Cut {
	n := whole.end - whole.start
	for pieces := 1; pieces == 1 || n/pieces >= shortestPart; pieces *= 2 {
		// Each part overlaps its neighbours by half, so that no step lies only at edges.
		parts, tries, leastCarry := 2*pieces-1, 1.0, 0.0
		if pieces > 1 {
			tries, leastCarry = float64(parts)*partPenalty, h.carry
		}
		best, in := window{p: math.Inf(1)}, stretch{}
		for i := range parts {
			part := stretch{whole.start + i*n/(2*pieces), whole.start + (i+2)*n/(2*pieces)}
			if w, found := h.strongestChange(part, leastCarry); found && w.p < best.p {
				best, in = w, part
			}
		}
		if p := best.p * tries; p <= changeLevel {
			return h.cutsOf(best, in, p)
		}
	}
	return nil
}

// cutsOf places the ends of a window that was found in a part.
func (h history) cutsOf(w window, part stretch, p float64) []Cut {
	to := part.start + w.to
	from := h.place(stretch{part.start, to}, part.start+w.from)
	if to == part.end {
		return []Cut{{from, p}}
	}
	return []Cut{{from, p}, {h.place(stretch{from, part.end}, to), p}}
}

// UsualReach is how far from its level a point of a history may lie without
// standing out: 3.5 robust standard deviations of the residuals, and at least the margin.
func UsualReach(residuals []float64, margin float64) float64 {
	const deviations = 3.5
	return max(margin, deviations*normalMAD*medianDistance(residuals, 0))
}
