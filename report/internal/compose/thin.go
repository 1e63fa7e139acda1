package compose

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// sameMoment is the distance in milliseconds below which two edges of intervals are one.
const sameMoment = 1e-3

// stepped returns a timeline as a curve of intervals, about as many as limit at most.
func stepped(t measure.Timeline, stalls []measure.Stall, limit int, x, y unit.Scale) doc.Curve {
	points := withGaps(t.Points)
	return curveOf(joinAt(points, cutsOf(points, stalls, limit), isPeak(t)), x, y)
}

// piled is stepped for timelines that are drawn on top of each other, and so need the same intervals.
func piled(all []measure.Timeline, stalls []measure.Stall, limit int, x, y unit.Scale) []doc.Curve {
	layers := onSameEdges(all)
	var cuts []int
	for _, layer := range layers {
		cuts = append(cuts, cutsOf(layer, stalls, limit)...)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	return group.Map(layers, func(layer []measure.Point) doc.Curve { return curveOf(joinAt(layer, cuts, false), x, y) })
}

func curveOf(points []measure.Point, x, y unit.Scale) doc.Curve {
	const digits = 7 // more than any zoom shows, in half the room
	curve := doc.Curve{From: new(points[0].Start / x.Factor)}
	for _, point := range points {
		xy := doc.XY{X: unit.Round(point.End/x.Factor, digits)}
		if point.Value != nil {
			xy.Y = new(unit.Round(*point.Value/y.Factor, digits))
		}
		curve.Points = append(curve.Points, xy)
	}
	return curve
}

func isPeak(t measure.Timeline) bool {
	return t.Metric == peakLatency || t.Metric == metric.SlowestStatement.Name
}

// withGaps gives the time between two points one without a value, so that neither is drawn across it.
func withGaps(points []measure.Point) []measure.Point {
	all := make([]measure.Point, 0, len(points))
	for i, point := range points {
		if i > 0 && point.Start-points[i-1].End > sameMoment {
			all = append(all, measure.Point{Start: points[i-1].End, End: point.Start})
		}
		all = append(all, point)
	}
	return all
}

// onSameEdges cuts every timeline wherever one of them has an edge.
func onSameEdges(all []measure.Timeline) [][]measure.Point {
	var edges []float64
	for _, t := range all {
		for _, point := range t.Points {
			edges = append(edges, point.Start, point.End)
		}
	}
	slices.Sort(edges)
	edges = slices.CompactFunc(edges, func(x, y float64) bool { return math.Abs(x-y) <= sameMoment })
	return group.Map(all, func(t measure.Timeline) []measure.Point {
		points := make([]measure.Point, len(edges)-1)
		for i := range points {
			points[i] = measure.Point{Start: edges[i], End: edges[i+1]}
			middle := (edges[i] + edges[i+1]) / 2
			if at := pointAfter(t.Points, middle); at < len(t.Points) && t.Points[at].Start <= middle {
				points[i].Value = t.Points[at].Value
			}
		}
		return points
	})
}

// pointAfter returns the index of the first point that ends after a time.
func pointAfter(points []measure.Point, time float64) int {
	at, _ := slices.BinarySearchFunc(points, time+sameMoment, func(p measure.Point, time float64) int { return cmp.Compare(p.End, time) })
	return at
}

// cutsOf returns, in order, the indexes at which the pieces of a thinned timeline begin, and its length. In each
// stretch the lowest points, the highest and a gap are pieces by themselves, and so is the inside of each
// of the longest stalls. All these keep their own length, so nothing that matters is hidden or widened.
func cutsOf(points []measure.Point, stalls []measure.Stall, limit int) []int {
	const piecesPerStretch, piecesPerStall = 5, 4
	cuts, size := []int{len(points)}, 1
	if len(points) > limit {
		size = piecesPerStretch*len(points)/max(piecesPerStretch, limit) + 1
	}
	for from := 0; from < len(points); from += size {
		stretch := points[from:min(from+size, len(points))]
		cuts = append(cuts, from)
		for _, at := range standingOut(stretch) {
			first, last := at, at
			for first > 0 && isSame(stretch[first-1], stretch[at]) {
				first--
			}
			for last+1 < len(stretch) && isSame(stretch[last+1], stretch[at]) {
				last++
			}
			cuts = append(cuts, from+first, from+last+1)
		}
	}
	for _, stall := range longestStalls(stalls, limit/piecesPerStall) {
		for _, edge := range []float64{stall.Start, stall.Start + stall.Duration} {
			at := pointAfter(points, edge)
			cuts = append(cuts, at, min(at+1, len(points)))
		}
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

func isSame(x, y measure.Point) bool {
	return x.Value == y.Value || x.Value != nil && y.Value != nil && *x.Value == *y.Value
}

// standingOut returns the indexes of the lowest point, the highest and the first gap, as far as there are any.
func standingOut(points []measure.Point) []int {
	low, high, gap := -1, -1, -1
	for i, point := range points {
		switch {
		case point.Value == nil && gap < 0:
			gap = i
		case point.Value == nil:
		case low < 0:
			low, high = i, i
		case *point.Value < *points[low].Value:
			low = i
		case *point.Value > *points[high].Value:
			high = i
		}
	}
	return group.Filter([]int{low, high, gap}, func(i int) bool { return i >= 0 })
}

// joinAt makes one point of those between two cuts, which covers the same area or, for peaks, is as high as the highest.
func joinAt(points []measure.Point, cuts []int, peaks bool) []measure.Point {
	var pieces []measure.Point
	for i := 1; i < len(cuts); i++ {
		piece := points[cuts[i-1]:cuts[i]]
		joined := measure.Point{Start: piece[0].Start, End: piece[len(piece)-1].End, Value: piece[0].Value}
		var area, length, peak float64
		for _, point := range piece {
			if point.Value != nil {
				area, length, peak = area+*point.Value*(point.End-point.Start), length+point.End-point.Start, max(peak, *point.Value)
			}
		}
		switch {
		case len(piece) == 1 || length == 0:
		case peaks:
			joined.Value = &peak
		default:
			joined.Value = new(area / length)
		}
		pieces = append(pieces, joined)
	}
	return pieces
}
