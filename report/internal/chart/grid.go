package chart

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// GridSpec is all that the page's script needs to draw any part of a grid.
type GridSpec struct {
	// Option is the template of every panel: its axes, and one series without
	// data for each of a variant's line, runs and missing runs.
	Option  json.RawMessage `json:"option"`
	Factors []gridFactor    `json:"factors,omitempty"`
	Rows    int             `json:"rows"`
	Columns int             `json:"columns"`
	Start   int             `json:"start"`
	// Marked is a doc.Grid's StartIsAnswer.
	Marked   bool          `json:"marked,omitempty"`
	Variants []gridVariant `json:"variants,omitempty"`
	// Positions has each distinct list of x values once, since most curves share one.
	Positions [][]float64 `json:"positions,omitempty"`
	Panels    []gridPanel `json:"panels,omitempty"`
	// Omitted counts the values that are NaN or infinite.
	Omitted int `json:"-"`
}

type gridFactor struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

type gridVariant struct {
	Look
	Name string `json:"name"`
	Base bool   `json:"base,omitempty"`
}

// BuildGrid describes g, in the looks that the palette gives its variants.
func BuildGrid(g *doc.Grid, palette Palette) (GridSpec, error) {
	if err := checkGrid(g); err != nil {
		return GridSpec{}, fmt.Errorf("grid %q: %w", g.Title, err)
	}
	option, err := encode(panelTemplate(g))
	if err != nil {
		return GridSpec{}, fmt.Errorf("grid %q: %w", g.Title, err)
	}
	p := packer{
		spec:    GridSpec{Option: option, Rows: g.Rows, Columns: g.Columns, Start: g.Start, Marked: g.StartIsAnswer},
		palette: palette, base: g.Base, variants: map[string]int{}, positions: map[string]int{},
	}
	for _, f := range g.Factors {
		p.spec.Factors = append(p.spec.Factors, gridFactor(f))
	}
	for _, panel := range g.Panels {
		p.add(panel)
	}
	return p.spec, nil
}

func panelTemplate(g *doc.Grid) plotter {
	x := numericX(g.X)
	if len(g.Categories) > 0 {
		x = opts.XAxis{Type: "category", Name: g.X.Title, Data: g.Categories}
	}
	plot := charts.NewLine()
	plot.SetGlobalOptions(charts.WithXAxisOpts(x), charts.WithYAxisOpts(numericY(g.Y)))
	plot.SetXAxis(x.Data)
	plot.AddSeries("line", nil, charts.WithLineChartOpts(opts.LineChart{ConnectNulls: opts.Bool(false)}))
	points := charts.NewScatter()
	points.AddSeries("runs", nil).AddSeries("missing", nil)
	plot.Overlap(points)
	return plot
}

func checkGrid(g *doc.Grid) error {
	for _, side := range []int{g.Rows, g.Columns} {
		if side < -1 || side >= len(g.Factors) {
			return fmt.Errorf("it has no factor %d for its rows or columns", side)
		}
	}
	if g.Rows >= 0 && g.Rows == g.Columns {
		return errors.New("its rows and columns are the same factor")
	}
	if g.Start < 0 || g.Start >= len(g.Panels) {
		return fmt.Errorf("it starts at panel %d, and has %d", g.Start+1, len(g.Panels))
	}
	seen := make(map[string]bool, len(g.Panels))
	for i, panel := range g.Panels {
		if err := checkPlace(panel.At, g.Factors); err != nil {
			return fmt.Errorf("panel %d %w", i+1, err)
		}
		place := fmt.Sprint(panel.At)
		if seen[place] {
			return fmt.Errorf("panel %d is in the place of an earlier one", i+1)
		}
		seen[place] = true
	}
	return nil
}

func checkPlace(at []int, factors []doc.Factor) error {
	if len(at) != len(factors) {
		return fmt.Errorf("has %d values for %d factors", len(at), len(factors))
	}
	for f, value := range at {
		if value < 0 || value >= len(factors[f].Values) {
			return fmt.Errorf("has an unknown value of %q", factors[f].Name)
		}
	}
	return nil
}
