package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// describingAnswer says what the input shows: results, then latencies, then I/O.
func (a *analysis) describingAnswer() Answer {
	sentences := slices.Concat(a.logSentences(), a.resultSentences(), a.latencySentences(), a.ioSentences())
	if len(sentences) == 0 {
		sentences = []string{"Nothing here can be summed up: no run counts, or the counters did not move."}
	}
	return Answer{Text: sentences[0], Details: append(sentences[1:], a.readingCaveats()...)}
}

func (a *analysis) resultSentences() []string {
	results := group.Filter(a.Descriptions, func(d Description) bool {
		return a.Series[d.Series].Role == measure.Primary && !a.Series[d.Series].Derived
	})
	var sentences []string
	if a.Sweep != nil && a.Sweep.Judged {
		points := group.Filter(a.Series, func(s measure.Series) bool { return s.Role == measure.Primary })
		return []string{fmt.Sprintf("This sweep has %s along %s; its page draws them.", unit.Plural(len(points), "point"), a.Sweep.X)}
	}
	for _, same := range group.By(results, func(d Description) string { return a.Series[d.Series].Metric }) {
		series := a.Series[same[0].Series]
		show := func(value float64) string { return unit.Format(value, series.Unit, 4) }
		name := cmp.Or(map[string]string{"tps": "Throughput", "time": "The time", "latency_avg": "Average latency",
			"execution_time": "Execution time"}[series.Metric], series.Metric)
		byMean := func(x, y Description) int { return cmp.Compare(x.Mean, y.Mean) }
		low, high := slices.MinFunc(same, byMean), slices.MaxFunc(same, byMean)
		switch d := same[0]; {
		case len(same) > 1:
			sentences = append(sentences, fmt.Sprintf("%s ranges from %s to %s over %s.", name, show(low.Mean), show(high.Mean), unit.Plural(len(same), "case")))
		case d.CVPct == nil:
			sentences = append(sentences, fmt.Sprintf("%s is %s in %s.", name, show(d.Mean), agree(d.N, "one run", "every run")))
		default:
			sentences = append(sentences, fmt.Sprintf("%s averages %s over %d runs, which vary by %s.", name, show(d.Mean), d.N, percent(*d.CVPct)))
		}
	}
	return sentences[:min(len(sentences), 3)]
}

// latencySentences tells the stories of the histograms that took the most time.
func (a *analysis) latencySentences() []string {
	told := group.Filter(a.Latencies, func(l Latency) bool { return l.Story != "" && l.Pooled.MeanBounds != nil })
	weight := func(l Latency) float64 { return float64(l.Pooled.Count) * l.Pooled.MeanBounds.Low }
	slices.SortStableFunc(told, func(x, y Latency) int { return cmp.Compare(weight(y), weight(x)) })
	var sentences []string
	for _, l := range told[:min(len(told), 3)] {
		events := unit.Plural(int(l.Pooled.Count), cmp.Or(l.Case[label.IOType], "operation"))
		if title := shortTitle(label.Without(l.labels(), label.IOType)); title != "" {
			events += " (" + title + ")"
		}
		sentences = append(sentences, fmt.Sprintf("Of %s: %s.", events, l.Story))
	}
	return sentences
}

func (a *analysis) ioSentences() []string {
	var sentences []string
	for _, p := range a.IOProfiles[:min(len(a.IOProfiles), 3)] {
		if len(p.Rows) == 0 {
			continue
		}
		name := "I/O"
		if len(a.IOProfiles) > 1 {
			name += " in " + shortTitle(p.labels())
		}
		if p.SinceReset {
			name += " since the last reset"
		}
		sentences = append(sentences, name+p.whereTimeWent()+".")
	}
	return sentences
}

func (p IOProfile) whereTimeWent() string {
	total, each := p.Total.Values, agree(p.Runs, "", " a run")
	if total[ioTime] == 0 {
		var parts []string
		for _, operation := range []string{"read", "write"} {
			if bytes := total[operation+"_bytes"]; bytes > 0 {
				parts = append(parts, fmt.Sprintf("%s of %ss", unit.Size(bytes), operation))
			} else if count := total[operation+"s"]; count > 0 {
				parts = append(parts, unit.Plural(int(count+0.5), operation))
			}
		}
		return " came to " + cmp.Or(strings.Join(parts, " and "), "no reads or writes") + each + ", with no time recorded"
	}
	var top IOFigures
	var most string
	for _, row := range p.Rows {
		for _, operation := range operations() {
			if row.Values[operation+"_time"] > top.Values[most+"_time"] {
				top, most = row, operation
			}
		}
	}
	doing := most + "s"
	if most == "read" && p.ReadsWait {
		doing = "waiting for reads"
	}
	if title := label.Title(top.Labels); title != "" {
		doing += " (" + title + ")"
	}
	return fmt.Sprintf(" took %s%s; %s of that went to %s", unit.Duration(total[ioTime]), each, unit.Share(top.Values[most+"_time"]/total[ioTime]), doing)
}

func isRunningTotals(note measure.Note) bool { return note.Code == "running-totals" }

// readingCaveats count what was left out while reading.
func (a *analysis) readingCaveats() []string {
	counts := map[string]int{}
	for _, note := range a.Notes {
		counts[note.Code]++
	}
	var parts, caveats []string
	for _, kind := range [][2]string{{"aborted-run", "aborted run"}, {"failed-statement", "failed statement"}} {
		if count := counts[kind[0]]; count > 0 {
			parts = append(parts, unit.Plural(count, kind[1]))
		}
	}
	if len(parts) > 0 {
		caveats = append(caveats, "Left out: "+strings.Join(parts, " and ")+".")
	}
	if counts["truncated"]+counts["bad-lines"] > 0 {
		caveats = append(caveats, "Part of the input is damaged or incomplete; see the notes.")
	}
	if counts["filtered-runs"] > 0 {
		caveats = append(caveats, "The author picked some runs, so those intervals are too narrow.")
	}
	if counts["stats-reset"] > 0 {
		caveats = append(caveats, "The statistics were reset between snapshots, so some I/O figures lack a part; see the notes.")
	}
	if counts["curve-gaps"]+counts["missing-values"]+counts["missing-run"] > 0 {
		caveats = append(caveats, "Some runs gave no usable value, as after a timeout or a crash, and the figures leave them out; see the notes.")
	}
	if counts["loose-errors"] > 0 {
		caveats = append(caveats, "Some of the runs that count may have failed; see the notes.")
	}
	if counts["mixed-statements"]+counts["mixed-runs"] > 0 {
		caveats = append(caveats, "Unlike runs may have been pooled; see the notes.")
	}
	return caveats
}
