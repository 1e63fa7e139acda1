package chart

import (
	"fmt"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// bars has a series for each part, with a value for each row.
func (b *builder) bars(c *doc.Bars) plotter {
	plot := charts.NewBar()
	plot.SetGlobalOptions(charts.WithXAxisOpts(numericX(c.Axis)), charts.WithYAxisOpts(rowAxis(c.Rows)))
	for _, part := range c.Parts {
		if len(part.Values) != len(c.Rows) {
			b.err = fmt.Errorf("%q has %d values for %d rows", part.Name, len(part.Values), len(c.Rows))
		}
		lengths := make([]opts.BarData, len(part.Values))
		for i, value := range part.Values {
			lengths[i].Value = b.place(&value, c.Axis)
		}
		plot.AddSeries(part.Name, lengths)
		b.spec.Series = append(b.spec.Series, Series{Look: Look{Shape: square, Hue: part.Hue}})
	}
	return plot
}
