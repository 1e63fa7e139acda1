// Package latency sums up distributions, and makes series of their figures so that they can be judged.
package latency

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Latency is the distributions of one variant in one case, pooled over its runs.
// compare.Latency explains the fields.
type Latency struct {
	Variant     string
	Case        measure.Labels
	Runs        int
	Pooled      measure.Distribution
	Slower      []Tail
	Unsupported []string
	Story       string
}

// Tail bounds the fraction of events that took at least so many milliseconds.
type Tail struct{ AtLeast, Low, High float64 }

// supports reports whether ten of so many events lie beyond a percentile. The maximum needs none.
func supports(events int64, percent float64) bool {
	const supportingEvents = 10
	return float64(events)*(100-percent)/100 >= supportingEvents-1e-6 || percent == 100
}

// IsExact tells a distribution that was taken from single events, as a log's is, from a histogram.
func IsExact(d measure.Distribution) bool { return d.Mean != nil && d.MeanBounds == nil }

// IsHeadline tells the distributions that the answer rests on from the parts of a logged run, and from the statements of a server's log.
func IsHeadline(d measure.Distribution) bool {
	return d.Labels[label.Script] == "" && !metric.Of(d.Metric).Is(metric.Part) && !metric.IsLogged(d.Metric)
}

func distributionKey(d measure.Distribution) string { return d.Metric + "\x00" + label.Key(d.Labels) }

// caseOfDistributions returns the labels that tell the distributions' cases apart.
func caseOfDistributions(all []measure.Distribution) []string {
	return append(label.Identity(), label.VaryingWithin(group.Map(all, func(d measure.Distribution) measure.Labels { return d.Labels }))...)
}

// Summarize pools the runs of each variant and case, and notes the percentiles that rest on few events.
func Summarize(distributions []measure.Distribution, variants []measure.Variant) (all []Latency, notes []measure.Note) {
	used := group.Filter(distributions, func(d measure.Distribution) bool { return d.Count > 0 && d.Excluded == "" })
	for _, alike := range group.By(used, func(d measure.Distribution) string { return d.Metric }) {
		separating := caseOfDistributions(alike)
		for _, runs := range group.By(alike, distributionKey) {
			latency := latencyOf(runs)
			latency.Case = label.Only(runs[0].Labels, separating...)
			all = append(all, latency)
		}
	}
	all = sets.InVariantOrder(variants, all, func(l Latency) string { return l.Variant })
	for _, l := range all {
		if d := l.Pooled; len(l.Unsupported) > 0 && IsHeadline(d) {
			notes = append(notes, note.FewEvents.Say("%s has %s, so fewer than ten lie beyond %s, which may differ widely next time.",
				phrase.Subject(d.Metric, l.Labels()), l.supportText(), strings.Join(l.Unsupported, ", ")).About(d.Metric, d.Labels).At(d.Origin))
		}
	}
	return all, notes
}

// Labels are those of its case and its variant.
func (l Latency) Labels() measure.Labels {
	return label.Merge(l.Case, label.Only(l.Pooled.Labels, label.Variant))
}

// support is the number of events that a percentile was taken from.
func (l Latency) support() int64 {
	if IsExact(l.Pooled) {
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
	l := Latency{Variant: runs[0].Labels[label.Variant], Runs: len(runs), Pooled: Pool(runs)}
	l.Pooled.Run = ""
	if len(l.Pooled.Buckets) > 0 {
		for _, limit := range []float64{1, 10, 100} {
			low, high := hist.ShareAbove(l.Pooled.Buckets, limit)
			l.Slower = append(l.Slower, Tail{limit, low, high})
		}
	}
	for _, percent := range hist.Percents(l.Pooled) {
		if !supports(l.support(), percent) {
			l.Unsupported = append(l.Unsupported, hist.Name(percent))
		}
	}
	l.Story = story(l.Pooled)
	return l
}
