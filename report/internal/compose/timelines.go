package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// A page has room for so many points in all its timelines, and for so many curves in one chart.
const (
	pagePoints = 16_000
	maxCurves  = 40
)

// peakLatency is the timeline that every log has, and only a log.
const peakLatency = "latency_max"

// timelines has the stacks of the runs without stalls, and charts each metric over the course of the runs, the variants overlaid.
func (c *composer) timelines() doc.Section {
	section := doc.Section{ID: "timelines", Title: "Over time"}
	if c.options.Brief {
		return section
	}
	long := group.Filter(c.Timelines, func(t measure.Timeline) bool { return len(t.Points) > 1 && !isWatched(t) })
	var separating []string
	for _, same := range group.By(long, func(t measure.Timeline) [2]string { return [2]string{t.Metric, t.Labels[label.Variant]} }) {
		separating = append(separating, label.Varying(group.Map(same, func(t measure.Timeline) measure.Labels { return t.Labels }))...)
	}
	separating = append(separating, label.BackendType, label.Object, label.Context, label.IOType)
	lines := slices.DeleteFunc(chartsOf(slices.DeleteFunc(c.curves(), isWatched), separating), c.isInOneStack)
	slices.SortStableFunc(lines, func(x, y []measure.Timeline) int { return cmp.Compare(prominence(y[0]), prominence(x[0])) })
	curves := 0
	for _, same := range firstCharts(lines) {
		curves += min(len(same), maxCurves)
	}
	stalls := c.stallsByRun()
	charts := group.Map(lines, func(same []measure.Timeline) doc.Chart {
		chart := timeChart(same, label.Only(same[0].Labels, separating...), stalls, min(1200, pagePoints/max(1, curves)))
		if same[0].Metric == "read_time" && slices.ContainsFunc(c.IOProfiles, func(p compare.IOProfile) bool { return p.ReadsWait }) {
			chart.Title += " (waiting)"
		}
		return chart
	})
	maps, moreMaps := c.heatMaps(separating)
	// Heat maps follow the runs' own course, and go before the counters.
	own := len(group.Filter(lines, func(same []measure.Timeline) bool { return math.IsInf(prominence(same[0]), 1) }))
	charts = slices.Insert(charts, min(own, maxCharts-len(maps)), maps...)
	if len(maps) == 1 && own <= 2 { // one above the other, a slow stretch is in the same place in each
		for i := range own + 1 {
			charts[i].Wide = true
		}
	}
	section.Blocks = charted(charts)
	if calm := c.stackCharts(c.stacks.calm, len(c.stacks.stalled)); len(calm) > 0 {
		section.Blocks = slices.Concat(charted(charts[:own]), charted(calm), charted(charts[own:]))
	}
	if moreMaps > 0 {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Paragraph: "Not shown: " + unit.Plural(moreMaps, "more heat map") + "."})
	}
	if c.stacks.moreCalm > 0 {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page,
			Paragraph: "Not drawn on one clock: " + unit.Plural(c.stacks.moreCalm, "more run") + " without a stall. Report a run by itself to see it."})
	}
	return section
}

// isInOneStack reports whether a stack shows all of some timelines already.
func (c *composer) isInOneStack(timelines []measure.Timeline) bool {
	return slices.ContainsFunc(c.stacks.all(), func(one course) bool {
		stacked := one.stacked()
		return !slices.ContainsFunc(timelines, func(t measure.Timeline) bool {
			return !slices.ContainsFunc(stacked, func(s measure.Timeline) bool { return &s.Points[0] == &t.Points[0] })
		})
	})
}

// prominence puts a run's own course first, then I/O times by their size, then the other counters.
func prominence(t measure.Timeline) float64 {
	switch t.Unit {
	case unit.TPS, unit.Milliseconds:
		return math.Inf(1)
	case unit.Milliseconds + "/s":
		total := 0.0
		for _, point := range t.Points {
			total += *cmp.Or(point.Value, new(0.0))
		}
		return total
	}
	return 0
}

// logsOf returns the source of each run's log of transactions.
func logsOf(timelines []measure.Timeline) map[string]string {
	logs := map[string]string{}
	for _, t := range timelines {
		if t.Metric == peakLatency {
			logs[t.Run] = t.Source
		}
	}
	return logs
}

// curves returns the timelines that are drawn as curves. Where a run has both a log and progress lines, the log is drawn.
func (c *composer) curves() []measure.Timeline {
	timelines := group.Filter(c.Timelines, func(t measure.Timeline) bool { return len(t.Points) > 1 && isCharted(t) })
	logs := logsOf(timelines)
	logged := func(t measure.Timeline) bool { return logs[t.Run] == t.Source }
	restated := map[[2]string]bool{}
	for _, t := range group.Filter(timelines, logged) {
		restated[[2]string{t.Run, t.Metric}], restated[[2]string{t.Run, metric.LatencyAvg.Name}] = true, true
	}
	return group.Filter(timelines, func(t measure.Timeline) bool { return logged(t) || !restated[[2]string{t.Run, t.Metric}] })
}

// chartsOf gives each metric and case a chart, but puts the latencies of logs together while they are few.
func chartsOf(timelines []measure.Timeline, separating []string) [][]measure.Timeline {
	logs := logsOf(timelines)
	return group.By(timelines, func(t measure.Timeline) [2]string {
		if logs[t.Run] == t.Source && t.Unit == unit.Milliseconds && len(logs) <= 2 {
			t.Metric = metric.TransactionLatency.Name
		}
		return [2]string{t.Metric, label.Key(label.Only(t.Labels, separating...))}
	})
}

// isCharted leaves out the rates that others restate or that nobody acts on.
func isCharted(t measure.Timeline) bool {
	return len(t.Bands) == 0 && !slices.Contains([]string{"reuses", "writebacks", "writeback_time", "extends", "extend_time", "extend_bytes", "reads", "writes", "hits"}, t.Metric)
}

func timeAxis(length float64) unit.Scale {
	switch {
	case length > 4*3600e3:
		return unit.Scale{Name: "h", Factor: 3600e3}
	case length > 1200e3:
		return unit.Scale{Name: "min", Factor: 60e3}
	}
	return unit.Scale{Name: "s", Factor: 1e3}
}

// untilEnd is a time axis that stops with the run.
func untilEnd(length float64) doc.Axis {
	x := timeAxis(length)
	return doc.Axis{Title: "time (" + x.Name + ")", FromZero: true, End: length / x.Factor}
}

func timeChart(same []measure.Timeline, labels measure.Labels, stalls map[string][]measure.Stall, points int) doc.Chart {
	length, peak := 0.0, peakOf(same...)
	for _, t := range same {
		length = max(length, t.Points[len(t.Points)-1].End)
	}
	name, x, y := same[0].Metric, timeAxis(length), unit.ScaleFor(same[0].Unit, peak)
	each := len(group.By(same, func(t measure.Timeline) string { return t.Metric }))
	spread, peaks := each > 1, slices.ContainsFunc(same, func(t measure.Timeline) bool { return t.Metric == peakLatency })
	if peaks {
		y = unit.Scale{Name: "ms", Factor: 1}
	}
	if spread {
		name = "latency"
	}
	lines := &doc.Lines{X: untilEnd(length), Y: doc.Axis{Title: withUnit(name, y), FromZero: !peaks, Log: peaks}}
	variants := group.By(same, func(t measure.Timeline) string { return t.Labels[label.Variant] })
	total, drawn := 0, 0
	for _, variant := range variants {
		runs := group.By(variant, func(t measure.Timeline) string { return t.Run })
		// If not all fit, those with stalls are drawn.
		slices.SortStableFunc(runs, func(x, y []measure.Timeline) int {
			return cmp.Compare(longestOf(stalls[y[0].Run]), longestOf(stalls[x[0].Run]))
		})
		shown := runs[:min(len(runs), max(1, maxCurves/each/len(variants)))]
		total, drawn = total+len(runs), drawn+len(shown)
		for _, t := range slices.Concat(shown...) {
			curve := stepped(t, stalls[t.Run], points, x, y)
			curve.Variant, curve.Detail = t.Labels[label.Variant], t.Source
			curve.Name = cmp.Or(curve.Variant, t.Metric)
			if spread {
				figure := latencyCurve(t)
				curve.Name, curve.Dash = joined(" ", curve.Variant, figure.Name), figure.Dash
			}
			lines.Curves = append(lines.Curves, curve)
		}
	}
	chart := doc.Chart{Title: named(labels, name), Lines: lines, Alt: fmt.Sprintf("%s of %s over %s, at most %s.",
		name, unit.Plural(total, "run"), unit.Duration(length), quantity(&peak, same[0].Unit).Text)}
	if drawn < total {
		chart.Title += fmt.Sprintf(" (%d of %d runs)", drawn, total)
	}
	return chart
}
