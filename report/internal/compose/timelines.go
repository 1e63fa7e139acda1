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
	maxHeat    = 6
)

// peakLatency is the timeline that every log has, and only a log.
const peakLatency = "latency_max"

// timelines charts each metric over the course of the runs, the variants overlaid.
func (c *composer) timelines() doc.Section {
	section := doc.Section{ID: "timelines", Title: "Over time"}
	long := group.Filter(c.Timelines, func(t measure.Timeline) bool { return len(t.Points) > 1 })
	var separating []string
	for _, same := range group.By(long, func(t measure.Timeline) [2]string { return [2]string{t.Metric, t.Labels[label.Variant]} }) {
		separating = append(separating, label.Varying(group.Map(same, func(t measure.Timeline) measure.Labels { return t.Labels }))...)
	}
	separating = append(separating, label.BackendType, label.Object, label.Context, label.IOType)
	lines := chartsOf(group.Filter(long, isCharted), separating)
	slices.SortStableFunc(lines, func(x, y []measure.Timeline) int { return cmp.Compare(prominence(y[0]), prominence(x[0])) })
	curves := 0
	for _, same := range lines[:min(len(lines), maxCharts)] {
		curves += min(len(same), maxCurves)
	}
	charts := group.Map(lines, func(same []measure.Timeline) doc.Chart {
		chart := timeChart(same, label.Only(same[0].Labels, separating...), min(1200, pagePoints/max(1, curves)))
		if same[0].Metric == "read_time" && slices.ContainsFunc(c.IOProfiles, func(p compare.IOProfile) bool { return p.ReadsWait }) {
			chart.Title += " (waiting)"
		}
		return chart
	})
	// One run a variant and case is enough to show the pattern.
	heat := group.By(group.Filter(long, func(t measure.Timeline) bool { return len(t.Bands) > 0 }), func(t measure.Timeline) string { return label.Key(t.Labels) })
	maps := group.Map(heat[:min(len(heat), maxHeat)], func(same []measure.Timeline) doc.Chart {
		return heatChart(same[0], label.Only(same[0].Labels, append(separating, label.Variant)...), len(same))
	})
	// Heat maps follow the runs' own course, and go before the counters.
	own := len(group.Filter(lines, func(same []measure.Timeline) bool { return math.IsInf(prominence(same[0]), 1) }))
	charts = slices.Insert(charts, min(own, maxCharts-len(maps)), maps...)
	if len(maps) == 1 && own <= 2 { // one above the other, a stall is in the same place in each
		for i := range own + 1 {
			charts[i].Wide = true
		}
	}
	section.Blocks = charted(charts)
	if len(heat) > maxHeat {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Paragraph: "Not shown: " + unit.Plural(len(heat)-maxHeat, "more heat map") + "."})
	}
	return section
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

// chartsOf gives each metric and case a chart, but puts the latencies of logs
// together while they are few. Where a run has both a log and progress lines, the log is drawn.
func chartsOf(timelines []measure.Timeline, separating []string) [][]measure.Timeline {
	logs := map[string]string{}
	for _, t := range timelines {
		if t.Metric == peakLatency {
			logs[t.Run] = t.Source
		}
	}
	logged := func(t measure.Timeline) bool { return logs[t.Run] == t.Source }
	restated := map[[2]string]bool{}
	for _, t := range group.Filter(timelines, logged) {
		restated[[2]string{t.Run, t.Metric}], restated[[2]string{t.Run, metric.LatencyAvg.Name}] = true, true
	}
	timelines = group.Filter(timelines, func(t measure.Timeline) bool { return logged(t) || !restated[[2]string{t.Run, t.Metric}] })
	return group.By(timelines, func(t measure.Timeline) [2]string {
		if logged(t) && t.Unit == unit.Milliseconds && len(logs) <= 2 {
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

func timeChart(same []measure.Timeline, labels measure.Labels, points int) doc.Chart {
	var length, peak float64
	for _, t := range same {
		length = max(length, t.Points[len(t.Points)-1].End)
		for _, point := range t.Points {
			peak = max(peak, *cmp.Or(point.Value, new(0.0)))
		}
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
		shown := runs[:min(len(runs), max(1, maxCurves/each/len(variants)))]
		total, drawn = total+len(runs), drawn+len(shown)
		for _, t := range slices.Concat(shown...) {
			lines.Curves = append(lines.Curves, timeCurve(t, x, y, points, spread))
		}
	}
	chart := doc.Chart{Title: named(labels, name), Lines: lines, Alt: fmt.Sprintf("%s of %s over %s, at most %s.",
		name, unit.Plural(total, "run"), unit.Duration(length), quantity(&peak, same[0].Unit).Text)}
	if drawn < total {
		chart.Title += fmt.Sprintf(" (%d of %d runs)", drawn, total)
	}
	return chart
}

// timeCurve tells the percentiles of a spread apart by their names and dashes.
func timeCurve(t measure.Timeline, x, y unit.Scale, points int, spread bool) doc.Curve {
	variant := t.Labels[label.Variant]
	curve := doc.Curve{Name: cmp.Or(variant, t.Metric), Variant: variant, Detail: t.Source}
	if spread {
		_, figure := metric.SplitFigure(t.Metric)
		curve.Name, curve.Dash = joined(" ", variant, figure), map[string]int{"p99": 1, "max": 2}[figure]
	}
	for _, point := range keepExtremes(t.Points, points) {
		xy := doc.XY{X: point.End / x.Factor}
		if point.Value != nil {
			xy.Y = new(*point.Value / y.Factor)
		}
		curve.Points = append(curve.Points, xy)
	}
	return curve
}

// keepExtremes thins points to about limit, keeping the lowest and the highest
// of each stretch, so that no spike or stall is hidden.
func keepExtremes(points []measure.Point, limit int) []measure.Point {
	if len(points) <= limit {
		return points
	}
	var kept []measure.Point
	for stretch := range slices.Chunk(points, 2*len(points)/max(2, limit)+1) {
		low, high := 0, 0
		for i, point := range stretch {
			if point.Value == nil {
				continue
			}
			if stretch[low].Value == nil || *point.Value < *stretch[low].Value {
				low = i
			}
			if stretch[high].Value == nil || *point.Value > *stretch[high].Value {
				high = i
			}
		}
		kept = append(kept, stretch[min(low, high)])
		if low != high {
			kept = append(kept, stretch[max(low, high)])
		}
	}
	return kept
}
