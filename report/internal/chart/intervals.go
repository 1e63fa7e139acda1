package chart

import (
	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// intervals has two series. The first has [row, change, low, high, tone] for
// each row; the second has [0, low, high] for the margin, which keeps it in view.
func (b *builder) intervals(c *doc.Intervals) plotter {
	axis := doc.Axis{Title: c.Axis.Title, FromZero: true}
	labels := make([]string, len(c.Rows))
	verdicts := make([]string, len(c.Rows))
	changes := make([]opts.CustomData, len(c.Rows))
	for i, row := range c.Rows {
		labels[i], verdicts[i] = row.Label, row.Verdict
		b.spec.Links = append(b.spec.Links, row.Link)
		low, high := b.place(row.Low, axis), b.place(row.High, axis)
		if low == nil || high == nil {
			low, high = nil, nil
		}
		changes[i] = opts.CustomData{Name: row.Detail, Value: []any{i, b.place(&row.Change, axis), low, high, row.Tone}}
	}
	margin := []opts.CustomData{{Value: []any{0, b.place(&c.MarginLow, axis), b.place(&c.MarginHigh, axis)}}}

	plot := charts.NewCustom()
	plot.SetGlobalOptions(charts.WithXAxisOpts(numericX(axis)), charts.WithYAxisOpts(rowAxis(labels)))
	plot.ExtendYAxis(rowAxis(verdicts))
	plot.AddSeries("change", changes, charts.WithEncodeOpts(opts.Encode{X: []int{1, 2, 3}, Y: 0}))
	plot.AddSeries("margin", margin, charts.WithEncodeOpts(opts.Encode{X: []int{1, 2}, Y: 0}))
	return plot
}
