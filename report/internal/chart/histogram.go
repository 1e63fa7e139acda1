package chart

import (
	"fmt"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// barFloor is where bars start. From 1, a count of 1 would have no height.
const barFloor = 0.1

// histogram has a series of counts for each variant, with gaps for empty buckets.
func (b *builder) histogram(c *doc.Histogram) plotter {
	plot := charts.NewBar()
	plot.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Type: "category", Name: c.X}),
		charts.WithYAxisOpts(opts.YAxis{Type: "log", Name: c.Y, Min: barFloor}),
	)
	plot.SetXAxis(c.Buckets)
	for _, series := range c.Series {
		if len(series.Values) != len(c.Buckets) {
			b.err = fmt.Errorf("%q has %d counts for %d buckets", series.Name, len(series.Values), len(c.Buckets))
		}
		bars := make([]opts.BarData, len(series.Values))
		for i, count := range series.Values {
			if b.shows(count) {
				bars[i].Value = count
			}
		}
		plot.AddSeries(series.Name, bars)
		b.describe(series.Variant, series.Name, "")
	}
	return plot
}

// shows reports whether a count leaves a mark on a log scale. A blank means
// zero, so only a negative count is an omission.
func (b *builder) shows(count int64) bool {
	if count < 0 {
		b.spec.Omitted++
	}
	return count > 0
}
