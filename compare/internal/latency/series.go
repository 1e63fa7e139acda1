package latency

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// logResolution is the step in which pgbench logs a latency, in milliseconds.
const logResolution = 0.001

// Percentile is one percentile of some runs.
type Percentile struct {
	measure.Series
	// BoundsOnly says that its estimates come from other buckets than those that they would be compared with.
	BoundsOnly bool
	// Thin says that it is a histogram's, and that some run has fewer than ten events beyond it.
	Thin bool
}

// Percentiles makes each run's percentiles a series.
func Percentiles(distributions []measure.Distribution) (all []Percentile, notes []measure.Note) {
	used := group.Filter(distributions, func(d measure.Distribution) bool { return len(d.Percentiles) > 0 && !metric.IsLogged(d.Metric) })
	for _, ofMetric := range group.By(used, func(d measure.Distribution) string { return d.Metric }) {
		separating, dumps := caseOfDistributions(ofMetric), map[string]int{}
		for _, same := range group.By(counted(ofMetric), dumpKey) {
			dumps[dumpKey(same[0])] = len(group.By(same, func(d measure.Distribution) string { return d.Run }))
		}
		for _, alike := range group.By(ofMetric, func(d measure.Distribution) string { return label.Key(label.Only(d.Labels, separating...)) }) {
			alike, estimated, raised := onSharedEdges(alike)
			notes = append(notes, raised...)
			for _, runs := range group.By(alike, distributionKey) {
				for _, percent := range hist.Percents(runs[0]) {
					thin := len(counted(runs)) < dumps[dumpKey(runs[0])] || slices.ContainsFunc(counted(runs), func(d measure.Distribution) bool { return !supports(d.Count, percent) })
					all = append(all, Percentile{percentileSeries(runs, hist.Name(percent)), !estimated, thin && !IsExact(runs[0])})
				}
			}
		}
	}
	return all, notes
}

func counted(all []measure.Distribution) []measure.Distribution {
	return group.Filter(all, func(d measure.Distribution) bool { return d.Excluded == "" })
}

// dumpKey is equal for all rows in the dumps of one variant and case. A row that a run's dump lacks had no events there.
func dumpKey(d measure.Distribution) string {
	return label.Key(label.Without(d.Labels, label.BackendType, label.Object, label.Context, label.IOType))
}

func percentileSeries(runs []measure.Distribution, name string) measure.Series {
	first := runs[0]
	series := measure.Series{
		Metric: metric.Of(first.Metric).Figure(name).Name, Unit: first.Unit, Better: measure.Lower, Role: measure.Primary, Labels: first.Labels, Derived: true,
	}
	if !IsHeadline(first) {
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
		if IsExact(d) {
			sample.Resolution = logResolution
		}
		series.Runs = append(series.Runs, sample)
	}
	return series
}

// onSharedEdges estimates the percentiles anew where histograms have different
// edges, since estimates from different buckets differ by themselves. If too few
// edges are shared, it leaves them, and reports that they cannot be compared.
func onSharedEdges(alike []measure.Distribution) (_ []measure.Distribution, estimated bool, notes []measure.Note) {
	if slices.ContainsFunc(alike, IsExact) {
		return alike, true, nil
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
		return alike, true, nil
	}
	last := alike[len(alike)-1]
	say := func(consequence string) []measure.Note {
		return []measure.Note{note.EdgesDiffer.Say("This histogram and %s have different buckets. %s", phrase.Place(alike[0].Origin), consequence).About("", last.Labels).At(last.Origin)}
	}
	if coarse {
		return alike, false, say("They share too few edges to compare estimates, so only what the bounds prove is reported. " + provenGap(alike))
	}
	alike = slices.Clone(alike)
	for i := range alike {
		alike[i].Buckets = aligned[i]
		hist.Describe(&alike[i], hist.Percents(alike[i]))
	}
	return alike, true, say("Their percentiles are compared on the edges that they share, which loses detail but invents no difference.")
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

// Figures makes series of such figures as latency_max and io_latency_mean.
func Figures(distributions []measure.Distribution, name string) []measure.Series {
	var all []measure.Series
	for _, d := range distributions {
		sample := measure.Sample{Origin: d.Origin, Run: d.Run, Excluded: d.Excluded}
		last := hist.Contiguous(d.Buckets)
		switch whole, figure := metric.SplitFigure(name); {
		case d.Count == 0 || whole != d.Metric:
			continue
		case d.Percentiles[figure].High != nil:
			sample = percentileSeries([]measure.Distribution{d}, figure).Runs[0]
		case figure == "max" && d.Max != nil:
			sample.Value = *d.Max
		case figure == "max" && len(last) > 0:
			sample.Value, sample.Bounds = last[len(last)-1].Low, &last[len(last)-1].Bounds
		case figure == "mean" && d.Mean != nil:
			sample.Value = *d.Mean
		case figure == "mean" && d.MeanBounds != nil:
			sample.Value, sample.Bounds = d.MeanBounds.Low, d.MeanBounds
		default:
			continue
		}
		all = append(all, measure.Series{Metric: name, Unit: d.Unit, Labels: d.Labels, Runs: []measure.Sample{sample}})
	}
	return all
}
