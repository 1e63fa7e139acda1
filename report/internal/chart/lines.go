package chart

import (
	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// lines has a series of [x, y] for each curve.
func (b *builder) lines(c *doc.Lines) plotter {
	plot := charts.NewLine()
	plot.SetGlobalOptions(charts.WithXAxisOpts(numericX(c.X)), charts.WithYAxisOpts(numericY(c.Y)))
	for _, curve := range c.Curves {
		points := make([]opts.LineData, len(curve.Points))
		for i, p := range curve.Points {
			points[i].Value = []*float64{nil, nil}
			if x := b.place(&p.X, c.X); x != nil {
				points[i].Value = []*float64{x, b.place(p.Y, c.Y)}
			}
		}
		plot.AddSeries(curve.Name, points, charts.WithLineStyleOpts(opts.LineStyle{Type: dash(curve.Dash)}))
		b.describe(curve.Variant, curve.Name, curve.Detail)
	}
	return plot
}

func dash(n int) string {
	switch n % 3 {
	case 1:
		return "dashed"
	case 2:
		return "dotted"
	}
	return "solid"
}
