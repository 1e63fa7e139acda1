package hist

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/measure"
)

// Align gives histograms the same buckets, by merging down to the edges that
// none of them has events across. No event moves past an edge, so it is exact.
func Align(histograms ...[]measure.Bucket) [][]measure.Bucket {
	ranges := sharedRanges(slices.Concat(histograms...))
	aligned := make([][]measure.Bucket, len(histograms))
	for i, buckets := range histograms {
		aligned[i] = make([]measure.Bucket, len(ranges))
		for j, count := range CountsIn(ranges, buckets) {
			aligned[i][j] = measure.Bucket{Bounds: ranges[j], Count: count}
		}
	}
	return aligned
}

// Mismatched reports edges that interlock, such as 8 and 8.192 us, so that
// aligning would melt several buckets of each histogram into one.
func Mismatched(histograms ...[]measure.Bucket) bool {
	ranges := sharedRanges(slices.Concat(histograms...))
	melted := make([]int, len(ranges))
	for _, buckets := range histograms {
		ones := slices.Clone(buckets)
		for i := range ones {
			ones[i].Count = min(ones[i].Count, 1)
		}
		for at, count := range CountsIn(ranges, ones) {
			if count >= 2 {
				melted[at]++
			}
		}
	}
	for at, r := range ranges {
		// Fine buckets that all lie within one coarse bucket lose nothing that both had.
		if melted[at] > 1 && !slices.ContainsFunc(slices.Concat(histograms...), func(b measure.Bucket) bool {
			return !before(r.Low, b.Low) && !before(upper(b.Bounds), upper(r))
		}) {
			return true
		}
	}
	return false
}

// CountsIn sums buckets into ranges, each occupied bucket lying within one.
func CountsIn(ranges []measure.Bounds, buckets []measure.Bucket) []int64 {
	counts := make([]int64, len(ranges))
	at := 0
	for _, bucket := range buckets {
		if bucket.Count == 0 {
			continue
		}
		for at < len(ranges)-1 && !before(bucket.Low, upper(ranges[at])) {
			at++
		}
		counts[at] += bucket.Count
	}
	return counts
}

// sharedRanges joins the occupied buckets that overlap, and keeps the empty
// ones that lie clear of them.
func sharedRanges(buckets []measure.Bucket) []measure.Bounds {
	var occupied, empty []measure.Bounds
	for _, bucket := range buckets {
		if bucket.Count > 0 {
			occupied = append(occupied, bucket.Bounds)
		} else {
			empty = append(empty, bucket.Bounds)
		}
	}
	ranges := joinOverlapping(occupied)
	empty = slices.DeleteFunc(empty, func(e measure.Bounds) bool {
		next, _ := slices.BinarySearchFunc(ranges, e.Low, func(r measure.Bounds, low float64) int {
			if before(low, upper(r)) {
				return 1
			}
			return -1
		})
		return next < len(ranges) && before(ranges[next].Low, upper(e))
	})
	return joinOverlapping(append(ranges, empty...))
}

func joinOverlapping(ranges []measure.Bounds) []measure.Bounds {
	slices.SortFunc(ranges, func(a, b measure.Bounds) int { return cmp.Compare(a.Low, b.Low) })
	var joined []measure.Bounds
	for _, r := range ranges {
		if last := len(joined) - 1; last >= 0 && before(r.Low, upper(joined[last])) {
			joined[last] = bounds(joined[last].Low, max(upper(joined[last]), upper(r)))
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// Merge pools the events of one or more histograms.
func Merge(histograms ...[]measure.Bucket) []measure.Bucket {
	aligned := Align(histograms...)
	for _, buckets := range aligned[1:] {
		for i, bucket := range buckets {
			aligned[0][i].Count += bucket.Count
		}
	}
	return aligned[0]
}

// Subtract returns the events that came after an earlier reading. It reports
// false if a count fell.
func Subtract(later, earlier []measure.Bucket) ([]measure.Bucket, bool) {
	aligned := Align(later, earlier)
	for i, bucket := range aligned[1] {
		if aligned[0][i].Count -= bucket.Count; aligned[0][i].Count < 0 {
			return nil, false
		}
	}
	return aligned[0], true
}

// LargestGap finds the edge above which b's share of events certainly exceeds
// a's the most, or, as a negative gap, falls short of it. It needs no shared
// edges, and is 0 for one distribution that was binned in two ways.
func LargestGap(a, b []measure.Bucket) (edge, gap float64) {
	for _, bucket := range slices.Concat(a, b) {
		lowA, highA := ShareAbove(a, bucket.Low)
		lowB, highB := ShareAbove(b, bucket.Low)
		if certain := max(0, lowB-highA) - max(0, lowA-highB); math.Abs(certain) > math.Abs(gap)+1e-12 {
			edge, gap = bucket.Low, certain
		}
	}
	return edge, gap
}

// Contiguous drops the empty buckets at both ends, and fills each gap with
// empty ones: by doubling where that fits the gap, else with one.
func Contiguous(buckets []measure.Bucket) []measure.Bucket {
	occupied := func(b measure.Bucket) bool { return b.Count > 0 }
	first, last := slices.IndexFunc(buckets, occupied), len(buckets)-1
	if first < 0 {
		return nil
	}
	for !occupied(buckets[last]) {
		last--
	}
	filled := []measure.Bucket{buckets[first]}
	for _, bucket := range buckets[first+1 : last+1] {
		edge := upper(filled[len(filled)-1].Bounds)
		doublings := math.Log2(bucket.Low / edge)
		for before(edge, bucket.Low) {
			next := bucket.Low
			if math.Abs(doublings-math.Round(doublings)) < 1e-6 {
				next = 2 * edge
			}
			filled, edge = append(filled, measure.Bucket{Bounds: bounds(edge, next)}), next
		}
		filled = append(filled, bucket)
	}
	return filled
}
