package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// heatMaps draws one run of each variant and case, which is enough to show the pattern: that with the
// longest stall, or else the first. It also counts those for which there is no room.
func (c *composer) heatMaps(separating []string) (maps []doc.Chart, more int) {
	const maxHeat = 6
	stalls := c.stallsByRun()
	worse := func(x, y measure.Timeline) int {
		return cmp.Compare(longestOf(stalls[x.Run]), longestOf(stalls[y.Run]))
	}
	cases := group.By(group.Filter(c.Timelines, func(t measure.Timeline) bool { return len(t.Bands) > 0 && len(t.Points) > 1 }),
		func(t measure.Timeline) string { return label.Key(t.Labels) })
	if len(cases) > maxHeat {
		slices.SortStableFunc(cases, func(x, y []measure.Timeline) int { return worse(slices.MaxFunc(y, worse), slices.MaxFunc(x, worse)) })
	}
	for _, runs := range cases[:min(len(cases), maxHeat)] {
		shown := slices.MaxFunc(runs, worse)
		chart := heatChart(shown, label.Only(shown.Labels, append(separating, label.Variant)...))
		if len(runs) > 1 {
			chart.Title += fmt.Sprintf(" (run %d of %d)", 1+slices.IndexFunc(runs, func(t measure.Timeline) bool { return t.Run == shown.Run }), len(runs))
		}
		maps = append(maps, chart)
	}
	return maps, len(cases) - len(maps)
}

func heatChart(t measure.Timeline, labels measure.Labels) doc.Chart {
	const maxColumns = 120
	length := t.Points[len(t.Points)-1].End
	x := timeAxis(length)
	heat := &doc.Heat{X: untilEnd(length), Y: "latency", Of: "events", Rows: group.Map(t.Bands, bucketName)}
	// Columns are equally long, so that a long interval does not pass for a burst.
	lengths := slices.Sorted(slices.Values(group.Map(t.Points, func(p measure.Point) float64 { return p.End - p.Start })))
	start := t.Points[0].Start
	columns := int(min(maxColumns, max(1, math.Round((length-start)/lengths[len(lengths)/2]))))
	step := (length - start) / float64(columns)
	heat.Start, heat.Step = start/x.Factor, step/x.Factor
	for n := range columns {
		from, to := start+float64(n)*step, start+float64(n+1)*step
		column := make([]float64, len(t.Bands))
		for _, point := range t.Points {
			if overlap := min(to, point.End) - max(from, point.Start); overlap > step/1000 {
				for i, events := range point.Counts {
					column[i] += float64(events) * overlap / (point.End - point.Start)
				}
			}
		}
		heat.Counts = append(heat.Counts, group.Map(column, func(events float64) int64 { return int64(max(math.Round(events), math.Ceil(min(events, 1)))) }))
	}
	return doc.Chart{Title: named(labels, t.Metric+" heat map"), Heat: heat, Alt: fmt.Sprintf("The latencies of %s over %s, in buckets from %s to %s.",
		t.Source, unit.Duration(length), heat.Rows[0], heat.Rows[len(heat.Rows)-1])}
}
