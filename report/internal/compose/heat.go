package compose

import (
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

func heatChart(t measure.Timeline, labels measure.Labels, runs int) doc.Chart {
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
	title := named(labels, t.Metric+" heat map")
	if runs > 1 {
		title += fmt.Sprintf(" (run 1 of %d)", runs)
	}
	return doc.Chart{Title: title, Heat: heat, Alt: fmt.Sprintf("The latencies of %s over %s, in buckets from %s to %s.",
		t.Source, unit.Duration(length), heat.Rows[0], heat.Rows[len(heat.Rows)-1])}
}
