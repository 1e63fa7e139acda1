package chart

import (
	"fmt"
	"math"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// Columns are equally wide, and follow one another from Start.
type Columns struct {
	Start float64 `json:"start"`
	Step  float64 `json:"step"`
}

// heat has one series of [column, row, log10(count), count]. The logarithm
// picks the colour, since ECharts has no log colour scale.
func (b *builder) heat(c *doc.Heat) plotter {
	b.spec.Columns, b.spec.Most = &Columns{c.Start, c.Step}, c.Most
	cells := []opts.HeatMapData{}
	for x, column := range c.Counts {
		if len(column) > len(c.Rows) {
			b.err = fmt.Errorf("column %d has %d counts for %d rows", x+1, len(column), len(c.Rows))
		}
		for y, count := range column {
			if b.shows(count) {
				// Three decimals are finer than any colour, and the same on every processor.
				shade := math.Round(math.Log10(float64(count))*1000) / 1000
				cells = append(cells, opts.HeatMapData{Value: []any{x, y, shade, count}})
			}
		}
	}
	plot := charts.NewHeatMap()
	plot.SetGlobalOptions(
		charts.WithXAxisOpts(numericX(c.X)),
		charts.WithYAxisOpts(opts.YAxis{Type: "category", Name: c.Y, Data: c.Rows}),
	)
	plot.AddSeries(c.Of, cells)
	return plot
}
