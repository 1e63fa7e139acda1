package stat

import (
	"cmp"
	"math"
	"slices"
)

const (
	// minPiece is the fewest points between two changes.
	minPiece = 5
	// MinHistory is the fewest points in which a change can be found.
	MinHistory  = 2 * minPiece
	changeLevel = 0.05
	maxLagOne   = 0.9
)

// Cut is a place where a history changes its level.
type Cut struct {
	// At indexes the first point after the change.
	At int
	// P allows for all the places that were tried.
	P float64
}

// ChangePoints cuts a history of logarithms into level stretches, and returns
// the cuts in order. It ignores steps of less than half the margin.
func ChangePoints(logs []float64, margin float64) []Cut {
	var cuts []Cut
	for pending := [][2]int{{0, len(logs)}}; len(pending) > 0; pending = pending[1:] {
		start, end := pending[0][0], pending[0][1]
		w, found := strongestChange(logs[start:end], margin)
		if !found {
			continue
		}
		from, to := start+w.from, start+w.to
		cuts, pending = append(cuts, Cut{from, w.p}), append(pending, [2]int{start, from}, [2]int{from, to})
		if to < end {
			cuts, pending = append(cuts, Cut{to, w.p}), append(pending, [2]int{to, end})
		}
	}
	slices.SortFunc(cuts, func(x, y Cut) int { return x.At - y.At })
	return cuts
}

// window is the points from one index up to another, set against the rest.
type window struct {
	from, to int
	t, p     float64
}

func strongestChange(logs []float64, margin float64) (best window, found bool) {
	n := len(logs)
	if n < MinHistory {
		return best, false
	}
	ranks := centredRanks(logs)
	sums := make([]float64, n+1)
	for i, rank := range ranks {
		sums[i+1] = sums[i] + rank
	}
	for _, family := range []func([]float64) (window, int){bestSplit, bestInnerWindow} {
		w, candidates := family(sums)
		if w.to == 0 {
			continue
		}
		w.t = dampedT(ranks, w)
		w.p = 2 * float64(candidates) * twoSidedP(w.t, float64(n-2))
		step := Median(logs[w.from:w.to]) - Median(slices.Concat(logs[:w.from], logs[w.to:]))
		// In a long history both p can be too small to tell apart.
		if w.p <= changeLevel && math.Abs(step) >= margin/2 && (!found || w.p < best.p || w.p == best.p && w.t > best.t) {
			best, found = w, true
		}
	}
	return best, found
}

// centredRanks have a mean of zero. Ties share their mean rank.
func centredRanks(values []float64) []float64 {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	ranks := make([]float64, len(values))
	for first, end := 0, 0; first < len(order); first = end {
		for end = first + 1; end < len(order) && values[order[end]] == values[order[first]]; {
			end++
		}
		for _, i := range order[first:end] {
			ranks[i] = float64(first+end-len(values)) / 2
		}
	}
	return ranks
}

// explained orders windows as their pooled |t| does, since the total sum of squares is fixed.
func explained(sum float64, length, n int) float64 {
	return sum * sum / (float64(length) * float64(n-length))
}

func bestSplit(sums []float64) (best window, candidates int) {
	n, most := len(sums)-1, 0.0
	for from := minPiece; from <= n-minPiece; from++ {
		if score := explained(sums[from], from, n); score > most {
			best, most = window{from: from, to: n}, score
		}
		candidates++
	}
	return best, candidates
}

func bestInnerWindow(sums []float64) (best window, candidates int) {
	n, most := len(sums)-1, 0.0
	for length := minPiece; length <= n-2*minPiece; length++ {
		at, largest := 0, 0.0
		for from := minPiece; from+length <= n-minPiece; from++ {
			if sum := math.Abs(sums[from+length] - sums[from]); sum > largest {
				at, largest = from, sum
			}
			candidates++
		}
		if score := explained(largest, length, n); score > most {
			best, most = window{from: at, to: at + length}, score
		}
	}
	return best, candidates
}

// dampedT is a window's pooled |t|, reduced for the lag-1 autocorrelation of its residuals.
func dampedT(ranks []float64, w window) float64 {
	n, length := float64(len(ranks)), float64(w.to-w.from)
	inside := Mean(ranks[w.from:w.to])
	outside := -inside * length / (n - length)
	var squares, products, previous float64
	for i, rank := range ranks {
		residual := rank - outside
		if w.from <= i && i < w.to {
			residual = rank - inside
		}
		squares, products, previous = squares+residual*residual, products+residual*previous, residual
	}
	if squares == 0 {
		return math.Inf(1)
	}
	r := min(max(products/squares, 0), maxLagOne)
	return math.Abs(inside-outside) / math.Sqrt(squares/(n-2)*(1/length+1/(n-length))) * math.Sqrt((1-r)/(1+r))
}

// UsualReach is how far from its level a point of a history may lie without
// standing out: 3.5 robust standard deviations of the residuals, and at least the margin.
func UsualReach(residuals []float64, margin float64) float64 {
	const normalMAD, deviations = 1.4826, 3.5
	sizes := make([]float64, len(residuals))
	for i, residual := range residuals {
		sizes[i] = math.Abs(residual)
	}
	return max(margin, deviations*normalMAD*Median(sizes))
}
