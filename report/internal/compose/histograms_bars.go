package compose

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// inFewBuckets joins the buckets of logs at round edges, until about limit span them all.
func inFewBuckets(same []compare.Latency, limit int) []compare.Latency {
	var fewer []compare.Latency
	for _, steps := range [][]float64{{1, 1.5, 2, 3, 5}, {1, 2, 5}, {1, 3}, {1}} {
		fewer = slices.Clone(same)
		first, last := math.MaxInt, math.MinInt
		for _, l := range same {
			first, last = min(first, stepOf(l.Pooled.Buckets[0], steps)), max(last, stepOf(l.Pooled.Buckets[len(l.Pooled.Buckets)-1], steps))
		}
		for i := range fewer {
			buckets := make([]measure.Bucket, max(0, last-first+1))
			for j := range buckets {
				buckets[j].Bounds = measure.Bounds{Low: stepEdge(first+j-1, steps), High: new(stepEdge(first+j, steps))}
			}
			for _, bucket := range same[i].Pooled.Buckets {
				buckets[min(max(0, stepOf(bucket, steps)-first), len(buckets)-1)].Count += bucket.Count
			}
			fewer[i].Pooled.Buckets = buckets
		}
		if last-first < limit {
			break
		}
	}
	return fewer
}

// stepEdge is the top of the nth bar, in milliseconds. The first ends where a log's first bucket does.
func stepEdge(n int, steps []float64) float64 {
	if n < 0 {
		return 0
	}
	return steps[n%len(steps)] * math.Pow10(n/len(steps)) / 100
}

func stepOf(bucket measure.Bucket, steps []float64) int {
	n := 0
	for stepEdge(n, steps) <= bucket.Low*1.001 && n < 20*len(steps) {
		n++
	}
	return n
}
