package stat

import (
	"math"
	"slices"
)

const maxLagOne = 0.9

// window is the points from one index up to another, set against the rest.
type window struct {
	from, to int
	t, p     float64
}

// strongestChange reduces each t for the noise that carries over, and takes that to be at least leastCarry.
func (h history) strongestChange(in stretch, leastCarry float64) (best window, found bool) {
	logs := h.logs[in.start:in.end]
	n := len(logs)
	if n < MinHistory {
		return best, false
	}
	ranks := h.centredRanks(in)
	sums := h.room.sums[:n+1]
	for i, rank := range ranks {
		sums[i+1] = sums[i] + rank
	}
	for _, family := range []func([]float64) (window, int){bestSplit, bestInnerWindow} {
		w, candidates := family(sums)
		if w.to == 0 {
			continue
		}
		t, r := windowT(ranks, w)
		r = min(max(r, leastCarry), maxLagOne)
		w.t = t * math.Sqrt((1-r)/(1+r))
		w.p = 2 * float64(candidates) * twoSidedP(w.t, float64(n-2))
		// In a long history both p can be too small to tell apart.
		if w.p <= changeLevel && (!found || w.p < best.p || w.p == best.p && w.t > best.t) &&
			math.Abs(Median(logs[w.from:w.to])-Median(slices.Concat(logs[:w.from], logs[w.to:]))) >= h.margin/2 {
			best, found = w, true
		}
	}
	return best, found
}

// room is reused for the many parts of a history. Each list has a place more than it has points.
type room struct {
	order       []int
	ranks, sums []float64
}

func roomFor(points int) room {
	return room{make([]int, points+1), make([]float64, points+1), make([]float64, points+1)}
}

// centredRanks have a mean of zero, and hold until the next call. Ties share their mean rank.
func (h history) centredRanks(in stretch) []float64 {
	values, count := h.logs[in.start:in.end], 0
	for _, i := range h.order {
		// The index is written even where it is not kept, which spares a branch that nothing can predict.
		if h.room.order[count] = i - in.start; uint(i-in.start) < uint(len(values)) {
			count++
		}
	}
	order, ranks := h.room.order[:count], h.room.ranks[:count]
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
	// No window's sum is greater than spread, so that lengths at which even that would lose are passed over.
	n, most, spread := len(sums)-1, 0.0, slices.Max(sums)-slices.Min(sums)
	for length := minPiece; length <= n-2*minPiece; length++ {
		at, largest := 0, 0.0
		ends := sums[minPiece+length : n-minPiece+1]
		if candidates += len(ends); explained(spread, length, n) <= most {
			continue
		}
		for i, start := range sums[minPiece:][:len(ends)] {
			if sum := ends[i] - start; sum > largest || -sum > largest {
				at, largest = minPiece+i, math.Abs(sum)
			}
		}
		if score := explained(largest, length, n); score > most {
			best, most = window{from: at, to: at + length}, score
		}
	}
	return best, candidates
}

// windowT is a window's pooled |t|, and the lag-1 autocorrelation of its residuals. The values have a mean of zero.
func windowT(centred []float64, w window) (t, lagOne float64) {
	n, length := float64(len(centred)), float64(w.to-w.from)
	inside := Mean(centred[w.from:w.to])
	outside := -inside * length / (n - length)
	var squares, products, previous float64
	for i, value := range centred {
		residual := value - outside
		if w.from <= i && i < w.to {
			residual = value - inside
		}
		squares, products, previous = squares+residual*residual, products+residual*previous, residual
	}
	if squares == 0 {
		return math.Inf(1), 0
	}
	return math.Abs(inside-outside) / math.Sqrt(squares/(n-2)*(1/length+1/(n-length))), products / squares
}
