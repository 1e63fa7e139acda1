package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// logResolution is the step in which pgbench logs a latency, in milliseconds.
const logResolution = 0.001

// derivePercentiles makes each run's percentiles a series, so that they can be compared.
func (a *analysis) derivePercentiles() {
	used := group.Filter(a.Distributions, func(d measure.Distribution) bool { return len(d.Percentiles) > 0 })
	for _, metric := range group.By(used, func(d measure.Distribution) string { return d.Metric }) {
		separating := caseOfDistributions(metric)
		for _, alike := range group.By(metric, func(d measure.Distribution) string { return label.Key(label.Only(d.Labels, separating...)) }) {
			alike, estimated := a.onSharedEdges(alike)
			for _, runs := range group.By(alike, distributionKey) {
				for _, percent := range hist.Percents(runs[0]) {
					a.boundsOnly[len(a.Series)] = !estimated
					a.Series = append(a.Series, percentileSeries(runs, hist.Name(percent)))
				}
			}
		}
	}
}

func percentileSeries(runs []measure.Distribution, name string) measure.Series {
	first := runs[0]
	series := measure.Series{
		Metric: first.Metric + "_" + name, Unit: first.Unit, Better: measure.Lower, Role: measure.Primary, Labels: first.Labels, Derived: true,
	}
	if !isHeadline(first) {
		series.Role = measure.Detail
	}
	for _, d := range runs {
		estimate, known := d.Percentiles[name]
		if !known {
			continue
		}
		sample := measure.Sample{Value: *cmp.Or(estimate.Value, &estimate.Low), Origin: d.Origin, Run: d.Run, Excluded: d.Excluded}
		if estimate.High == nil || *estimate.High != estimate.Low {
			sample.Bounds = &estimate.Bounds
		}
		// With all events in one bucket, every run gives the same estimate whatever its latencies.
		if estimate.High != nil && slices.ContainsFunc(d.Buckets, func(b measure.Bucket) bool { return b.Count == d.Count }) {
			sample.Resolution = *estimate.High - estimate.Low
		}
		if isExact(d) {
			sample.Resolution = logResolution
		}
		series.Runs = append(series.Runs, sample)
	}
	return series
}

// onSharedEdges estimates the percentiles anew where histograms have different
// edges, since estimates from different buckets differ by themselves. If too few
// edges are shared, it leaves them, and reports that they cannot be compared.
func (a *analysis) onSharedEdges(alike []measure.Distribution) ([]measure.Distribution, bool) {
	if slices.ContainsFunc(alike, isExact) {
		return alike, true
	}
	all := group.Map(alike, func(d measure.Distribution) []measure.Bucket { return d.Buckets })
	aligned := hist.Align(all...)
	merged, coarse := false, hist.Mismatched(all...)
	for i, d := range alike {
		kept := group.Filter(aligned[i], func(b measure.Bucket) bool { return b.Count > 0 })
		own := group.Filter(d.Buckets, func(b measure.Bucket) bool { return b.Count > 0 })
		merged = merged || !slices.EqualFunc(kept, own, sameBucket)
		coarse = coarse || len(kept) < 3 && len(kept) < len(own)
	}
	if !merged {
		return alike, true
	}
	note := measure.Note{Code: "edges-differ", Severity: measure.Info, Origin: alike[len(alike)-1].Origin, Labels: alike[len(alike)-1].Labels,
		Message: "This histogram and " + place(alike[0].Origin) + " have different buckets. "}
	if coarse {
		note.Message += "They share too few edges to compare estimates, so only what the bounds prove is reported. " + provenGap(alike)
		a.note(note)
		return alike, false
	}
	note.Message += "Their percentiles are compared on the edges that they share, which loses detail but invents no difference."
	a.note(note)
	alike = slices.Clone(alike)
	for i := range alike {
		alike[i].Buckets = aligned[i]
		hist.Describe(&alike[i], hist.Percents(alike[i]))
	}
	return alike, true
}

func sameBucket(x, y measure.Bucket) bool {
	near := func(p, q float64) bool { return math.Abs(p-q) <= 1e-9*p }
	return near(x.Low, y.Low) && (x.High == nil) == (y.High == nil) && (x.High == nil || near(*x.High, *y.High))
}

// provenGap sets the last of some histograms against the first.
func provenGap(alike []measure.Distribution) string {
	edge, gap := hist.LargestGap(alike[0].Buckets, alike[len(alike)-1].Buckets)
	if gap == 0 {
		return "They could be the same distribution."
	}
	way := "larger"
	if gap < 0 {
		way = "smaller"
	}
	return fmt.Sprintf("Here the share of events from %s up is at least %s points %s.", unit.Duration(edge), unit.Short(100*math.Abs(gap), 2), way)
}
