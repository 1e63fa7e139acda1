package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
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

// bucketCharts draws the variants in one chart, or in one each if their buckets do not line up.
func bucketCharts(same []compare.Latency) []doc.Chart {
	all := group.Map(same, func(l compare.Latency) []measure.Bucket { return l.Pooled.Buckets })
	shared := group.Map(hist.Contiguous(hist.Merge(all...)), func(b measure.Bucket) measure.Bounds { return b.Bounds })
	if len(same) > 1 && (hist.Mismatched(all...) || 2*len(shared) < len(hist.Contiguous(all[0]))) {
		return group.Map(same, func(l compare.Latency) doc.Chart {
			chart := bucketCharts([]compare.Latency{l})[0]
			chart.Title = joined(": ", l.Variant, chart.Title)
			return chart
		})
	}
	bars := &doc.Histogram{X: "latency", Y: "events", Buckets: group.Map(shared, bucketName)}
	for i, l := range same {
		bars.Series = append(bars.Series, doc.Counts{Name: cmp.Or(l.Variant, "events"), Variant: l.Variant, Values: hist.CountsIn(shared, all[i])})
	}
	return []doc.Chart{{Title: "Events in each bucket, on a log scale", Histogram: bars,
		Alt: fmt.Sprintf("The events fall in buckets from %s to %s.", bars.Buckets[0], bars.Buckets[len(shared)-1])}}
}

// tailChart is exact at every edge, so it needs no shared buckets.
func tailChart(same []compare.Latency) doc.Chart {
	lines := &doc.Lines{X: doc.Axis{Title: "latency (ms)", Log: true}, Y: doc.Axis{Title: "share at least this slow (%)", Log: true}}
	for _, l := range same {
		curve := doc.Curve{Name: cmp.Or(l.Variant, "share"), Variant: l.Variant}
		left := l.Pooled.Count
		for _, bucket := range hist.Contiguous(l.Pooled.Buckets) {
			if bucket.Low > 0 {
				curve.Points = append(curve.Points, doc.XY{X: bucket.Low, Y: new(100 * float64(left) / float64(l.Pooled.Count))})
			}
			left -= bucket.Count
		}
		lines.Curves = append(lines.Curves, curve)
	}
	return doc.Chart{Title: "The tail", Lines: lines, Alt: "The share of events that took at least a given time; the table has it for 1, 10 and 100 ms."}
}
