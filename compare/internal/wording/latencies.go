package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/latency"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// logSentences gives the latencies of the logged runs, for the few cases with the longest ones.
func (o Overview) logSentences() []string {
	const most = 3
	logged := group.Filter(o.Latencies, func(l latency.Latency) bool {
		return latency.IsExact(l.Pooled) && latency.IsHeadline(l.Pooled) && l.Pooled.Max != nil
	})
	if len(logged) <= most {
		return group.Map(logged, func(l latency.Latency) string { return logSentence(l, len(logged) > 1) })
	}
	worst := slices.MaxFunc(logged, func(x, y latency.Latency) int { return cmp.Compare(*x.Pooled.Max, *y.Pooled.Max) })
	return []string{logSentence(worst, true), fmt.Sprintf("That is the longest transaction in the logs of %d cases.", len(logged))}
}

// latencySentences tells the stories of the histograms that took the most time.
func (o Overview) latencySentences() []string {
	told := group.Filter(o.Latencies, func(l latency.Latency) bool { return l.Story != "" && l.Pooled.MeanBounds != nil })
	weight := func(l latency.Latency) float64 { return float64(l.Pooled.Count) * l.Pooled.MeanBounds.Low }
	slices.SortStableFunc(told, func(x, y latency.Latency) int { return cmp.Compare(weight(y), weight(x)) })
	var sentences []string
	for _, l := range told[:min(len(told), 2)] {
		events := unit.Plural(int(l.Pooled.Count), cmp.Or(l.Case[label.IOType], "operation"))
		if title := strings.TrimSuffix(strings.TrimSuffix(phrase.Title(l.Labels()), l.Case[label.IOType]), ", "); title != "" {
			events += " (" + title + ")"
		}
		sentences = append(sentences, fmt.Sprintf("Of %s: %s.", events, l.Story))
	}
	return sentences
}

func logSentence(l latency.Latency, titled bool) string {
	d := l.Pooled
	// p100 is the maximum, which is given anyway.
	percents := group.Filter(hist.Percents(d), func(p float64) bool { return p < 100 })
	if usual := group.Filter(percents, func(p float64) bool { return p == 50 || p == 99 }); len(usual) == 2 {
		percents = usual
	} else if len(percents) > 2 {
		percents = []float64{percents[0], percents[len(percents)-1]}
	}
	var figures []string
	for _, percent := range percents {
		estimate := d.Percentiles[hist.Name(percent)]
		figures = append(figures, unit.Duration(*cmp.Or(estimate.Value, &estimate.Low))+" at "+hist.Name(percent))
	}
	if len(figures) == 0 {
		figures = []string{unit.Duration(*d.Mean) + " on average"}
	}
	name, over := "Latency", unit.Plural(int(d.Count), "transaction")
	if title := phrase.Title(l.Labels()); titled && title != "" {
		name += " in " + title
	}
	if l.Runs > 1 {
		over += fmt.Sprintf(" in %d runs", l.Runs)
	}
	if l.Runs > 1 && len(percents) > 0 {
		over += " (each percentile is the median of the runs')"
	}
	return fmt.Sprintf("%s is %s and %s at most, over %s%s.", name, strings.Join(figures, ", "), unit.Duration(*d.Max), over, unmeasured(l))
}

// unmeasured names the transactions without a latency, which would otherwise flatter the figures unseen.
func unmeasured(l latency.Latency) string {
	var parts []string
	if failed := l.Pooled.Failed; failed > 0 {
		parts = append(parts, unit.Grouped(failed)+" failed")
	}
	if skipped := l.Pooled.Skipped; skipped > 0 {
		parts = append(parts, unit.Grouped(skipped)+" skipped")
	}
	if len(parts) == 0 {
		return ""
	}
	return ", not counting " + strings.Join(parts, " and ")
}
