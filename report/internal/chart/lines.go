package chart

import (
	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// lines has a series of [x, y] for each curve.
func (b *builder) lines(c *doc.Lines) plotter {
	plot := charts.NewLine()
	x := numericX(c.X)
	if len(c.Categories) > 0 {
		x = opts.XAxis{Type: "category", Name: c.X.Title}
		plot.SetXAxis(c.Categories)
	}
	plot.SetGlobalOptions(charts.WithXAxisOpts(x), charts.WithYAxisOpts(numericY(c.Y)))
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
		described := &b.spec.Series[len(b.spec.Series)-1]
		described.Guide, described.From = curve.Guide, curve.From
	}
	for _, event := range c.Events {
		b.spec.Series[0].Events = append(b.spec.Series[0].Events, Event(event))
	}
	return plot
}

// Event is a doc.Event as the page's script reads it.
type Event struct {
	X     float64  `json:"x"`
	Label string   `json:"label"`
	Tone  doc.Tone `json:"tone"`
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
