package chart

import (
	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// strips has a series of [value, row, hollow] for each row, and then one of
// [value, row] for the centres.
func (b *builder) strips(c *doc.Strips) plotter {
	plot := charts.NewScatter()
	labels := make([]string, len(c.Rows))
	centres := []opts.CustomData{}
	for i, row := range c.Rows {
		labels[i] = row.Label
		runs := make([]opts.ScatterData, len(row.Runs))
		for j, run := range row.Runs {
			runs[j] = opts.ScatterData{Name: run.Detail, Value: []any{b.place(&run.Value, c.Axis), i, run.Hollow}}
		}
		plot.AddSeries(row.Label, runs)
		b.describe(row.Variant, row.Label, "")
		if centre := b.place(row.Centre, c.Axis); centre != nil {
			centres = append(centres, opts.CustomData{Value: []any{centre, i}})
		}
	}
	plot.Overlap(charts.NewCustom().AddSeries("centre", centres, charts.WithEncodeOpts(opts.Encode{X: 0, Y: 1})))
	plot.SetGlobalOptions(charts.WithXAxisOpts(numericX(c.Axis)), charts.WithYAxisOpts(rowAxis(labels)))
	return plot
}
