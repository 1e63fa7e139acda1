package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Latency is the distributions of one variant in one case, pooled over its runs.
type Latency struct {
	Variant string         `json:"variant"`
	Case    measure.Labels `json:"case"`
	Runs    int            `json:"runs"`
	// Pooled has no Run, and the Origin of the first. For logs, each of its
	// percentiles is the median of those of the runs.
	Pooled measure.Distribution `json:"pooled"`
	// Slower bounds the share of events that took 1, 10 and 100 ms or more.
	Slower []Tail `json:"slower"`
	// Unsupported names the percentiles with fewer than ten events beyond them.
	Unsupported []string `json:"unsupported"`
	// Story puts the modes in words.
	Story string `json:"story"`
}

// Tail bounds the fraction of events that took at least so many milliseconds.
type Tail struct {
	AtLeast float64 `json:"at_least"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
}

const supportingEvents = 10

// isExact tells a distribution that was taken from single events, as a log's is, from a histogram.
func isExact(d measure.Distribution) bool { return d.Mean != nil && d.MeanBounds == nil }

// isHeadline tells the distributions that the answer rests on from the parts of a logged run.
func isHeadline(d measure.Distribution) bool {
	return d.Labels[label.Script] == "" && d.Metric != "service_time" && d.Metric != "lag"
}

func distributionKey(d measure.Distribution) string { return d.Metric + "\x00" + label.Key(d.Labels) }

// caseOfDistributions returns the labels that tell the distributions' cases apart.
func caseOfDistributions(all []measure.Distribution) []string {
	return append(identityLabels(), caseLabels(group.Map(all, func(d measure.Distribution) measure.Labels { return d.Labels }))...)
}

func (a *analysis) poolLatencies() {
	used := group.Filter(a.Distributions, func(d measure.Distribution) bool { return d.Count > 0 && d.Excluded == "" })
	for _, metric := range group.By(used, func(d measure.Distribution) string { return d.Metric }) {
		separating := caseOfDistributions(metric)
		for _, runs := range group.By(metric, distributionKey) {
			latency := latencyOf(runs)
			latency.Case = label.Only(runs[0].Labels, separating...)
			a.Latencies = append(a.Latencies, latency)
		}
	}
	slices.SortStableFunc(a.Latencies, func(x, y Latency) int { return a.variantOrder(x.Variant, y.Variant) })
	for _, l := range a.Latencies {
		if len(l.Unsupported) > 0 && isHeadline(l.Pooled) {
			a.note(measure.Note{
				Code: "few-events", Severity: measure.Info, Origin: l.Pooled.Origin, Metric: l.Pooled.Metric, Labels: l.Pooled.Labels,
				Message: fmt.Sprintf("%s has %s, so fewer than ten lie beyond %s, which may differ widely next time.",
					subject(l.Pooled.Metric, l.labels()), l.supportText(), strings.Join(l.Unsupported, ", ")),
				Advice: "Collect for longer: p99 needs about 1,000 events, and p99.9 about 10,000.",
			})
		}
	}
}

func (l Latency) labels() measure.Labels {
	return label.Merge(l.Case, label.Only(l.Pooled.Labels, label.Variant))
}

// support is the number of events that a percentile was taken from.
func (l Latency) support() int64 {
	if isExact(l.Pooled) {
		return l.Pooled.Count / int64(l.Runs)
	}
	return l.Pooled.Count
}

func (l Latency) supportText() string {
	if l.support() < l.Pooled.Count {
		return unit.Plural(int(l.support()), "event") + " a run"
	}
	return unit.Plural(int(l.support()), "event")
}

func latencyOf(runs []measure.Distribution) Latency {
	l := Latency{Variant: runs[0].Labels[label.Variant], Runs: len(runs), Pooled: pool(runs)}
	l.Pooled.Run = ""
	if len(l.Pooled.Buckets) > 0 {
		for _, limit := range []float64{1, 10, 100} {
			low, high := hist.ShareAbove(l.Pooled.Buckets, limit)
			l.Slower = append(l.Slower, Tail{limit, low, high})
		}
	}
	for _, percent := range hist.Percents(l.Pooled) {
		if float64(l.support())*(100-percent)/100 < supportingEvents-1e-6 && percent < 100 {
			l.Unsupported = append(l.Unsupported, hist.Name(percent))
		}
	}
	l.Story = story(l.Pooled)
	return l
}

// pool merges the events of several histograms.
func pool(all []measure.Distribution) measure.Distribution {
	if len(all) > 1 && slices.ContainsFunc(all, isExact) {
		return poolExact(all)
	}
	pooled := all[0]
	if len(all) > 1 {
		pooled.Buckets = hist.Merge(group.Map(all, func(d measure.Distribution) []measure.Bucket { return d.Buckets })...)
		hist.Describe(&pooled, hist.Percents(slices.MaxFunc(all, func(x, y measure.Distribution) int { return cmp.Compare(x.Count, y.Count) })))
	}
	return pooled
}

// poolExact adds up logs. Their buckets are too coarse to give percentiles,
// so it takes the median of the runs' own.
func poolExact(all []measure.Distribution) measure.Distribution {
	pooled := all[0]
	pooled.Count, pooled.Skipped, pooled.Failed, pooled.Buckets = 0, 0, 0, nil
	var sum, spread float64
	for _, d := range all {
		pooled.Count, pooled.Skipped, pooled.Failed = pooled.Count+d.Count, pooled.Skipped+d.Skipped, pooled.Failed+d.Failed
		sum += float64(d.Count) * *cmp.Or(d.Mean, new(0.0))
		if d.Max != nil && (pooled.Max == nil || *d.Max > *pooled.Max) {
			pooled.Max = d.Max
		}
	}
	pooled.Mean, pooled.Stddev = new(sum/float64(pooled.Count)), nil
	if known := group.Filter(all, func(d measure.Distribution) bool { return d.Count == 0 || d.Stddev != nil && d.Mean != nil }); len(known) == len(all) {
		for _, d := range group.Filter(all, isExact) {
			within, apart := *d.Stddev, *d.Mean-*pooled.Mean
			spread += float64(d.Count) * (within*within + apart*apart)
		}
		pooled.Stddev = new(math.Sqrt(spread / float64(pooled.Count)))
	}
	// An aggregate log has no buckets, and those of the other runs are then not the whole.
	if buckets := hist.Merge(group.Map(all, func(d measure.Distribution) []measure.Bucket { return d.Buckets })...); hist.Total(buckets) == pooled.Count {
		pooled.Buckets = buckets
	}
	pooled.Percentiles = medianPercentiles(all)
	return pooled
}

func medianPercentiles(all []measure.Distribution) map[string]measure.Estimate {
	byName := map[string][]measure.Estimate{}
	for _, d := range all {
		for name, estimate := range d.Percentiles {
			if estimate.Value != nil && estimate.High != nil {
				byName[name] = append(byName[name], estimate)
			}
		}
	}
	medians := map[string]measure.Estimate{}
	for name, runs := range byName {
		median := func(part func(measure.Estimate) float64) float64 { return stat.Median(group.Map(runs, part)) }
		medians[name] = measure.Estimate{Value: new(median(func(e measure.Estimate) float64 { return *e.Value })), Bounds: measure.Bounds{
			Low:  median(func(e measure.Estimate) float64 { return e.Low }),
			High: new(median(func(e measure.Estimate) float64 { return *e.High })),
		}}
	}
	return medians
}
