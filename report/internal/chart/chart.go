// Package chart turns a document's charts into ECharts options. An option holds
// data and axes only: the page's script adds colours, layout and functions.
package chart

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// Spec is all that the page's script needs to draw one chart.
type Spec struct {
	// Kind is "intervals", "strips", "lines", "histogram", "heat", "stack" or "bars".
	Kind   string          `json:"kind"`
	Option json.RawMessage `json:"option"`
	// Series describes the option's leading series, in the same order.
	Series []Series `json:"series,omitempty"`
	// Columns places a heat map's columns on its x axis.
	Columns *Columns `json:"columns,omitempty"`
	// Most is as for a doc.Heat.
	Most int64 `json:"most,omitempty"`
	// Links has a fragment, which may be empty, for each row of intervals.
	Links []string `json:"links,omitempty"`
	// Stack has all of a stack but its x axis.
	Stack *Stack `json:"stack,omitempty"`
	// Omitted counts the values that have no place on their axis: NaN,
	// infinities, and those not above zero on a log axis.
	Omitted int `json:"-"`
}

// Series is what an ECharts option has no field for.
type Series struct {
	Look
	Detail string  `json:"detail,omitempty"`
	Guide  bool    `json:"guide,omitempty"`
	Events []Event `json:"events,omitempty"`
	// From is as for a doc.Curve.
	From *float64 `json:"from,omitempty"`
}

// Build describes c, in the looks that the document's variants have.
func Build(c doc.Chart, variants []string) (Spec, error) {
	b := builder{palette: NewPalette(variants)}
	var plot plotter
	switch {
	case c.Intervals != nil:
		b.spec.Kind, plot = "intervals", b.intervals(c.Intervals)
	case c.Strips != nil:
		b.spec.Kind, plot = "strips", b.strips(c.Strips)
	case c.Lines != nil:
		b.spec.Kind, plot = "lines", b.lines(c.Lines)
	case c.Histogram != nil:
		b.spec.Kind, plot = "histogram", b.histogram(c.Histogram)
	case c.Heat != nil:
		b.spec.Kind, plot = "heat", b.heat(c.Heat)
	case c.Stack != nil:
		b.spec.Kind, plot = "stack", b.stack(c.Stack)
	case c.Bars != nil:
		b.spec.Kind, plot = "bars", b.bars(c.Bars)
	default:
		b.err = errors.New("it has nothing to draw")
	}
	if b.err == nil {
		b.spec.Option, b.err = encode(plot)
	}
	if b.err != nil {
		return Spec{}, fmt.Errorf("chart %q: %w", c.Title, b.err)
	}
	return b.spec, nil
}

// plotter is the part of a go-echarts chart that is safe to use. Its renderer
// neither escapes names nor reports errors.
type plotter interface {
	Validate()
	JSON() map[string]any
}

func encode(plot plotter) (json.RawMessage, error) {
	plot.Validate()
	option := plot.JSON()
	// These are go-echarts' defaults, which the page has no use for.
	for _, key := range []string{"color", "legend", "title", "toolbox", "tooltip"} {
		delete(option, key)
	}
	return json.Marshal(option)
}

type builder struct {
	spec    Spec
	palette Palette
	err     error
}

// place returns v if the axis can show it, and otherwise nil: a gap.
func (b *builder) place(v *float64, axis doc.Axis) *float64 {
	if v == nil {
		return nil
	}
	if math.IsNaN(*v) || math.IsInf(*v, 0) || axis.Log && *v <= 0 {
		b.spec.Omitted++
		return nil
	}
	return v
}

// describe records the look of the next series. Without a variant, its name decides.
func (b *builder) describe(variant, name, detail string) {
	if variant == "" {
		variant = name
	}
	b.spec.Series = append(b.spec.Series, Series{Look: b.palette.Look(variant), Detail: detail})
}

func axisType(a doc.Axis) string {
	if a.Log {
		return "log"
	}
	return "value"
}

func numericX(a doc.Axis) opts.XAxis {
	axis := opts.XAxis{Type: axisType(a), Name: a.Title, Scale: opts.Bool(!a.FromZero)}
	if a.End != 0 {
		axis.Max = a.End
	}
	return axis
}

func numericY(a doc.Axis) opts.YAxis {
	return opts.YAxis{Type: axisType(a), Name: a.Title, Scale: opts.Bool(!a.FromZero)}
}

// rowAxis lists labels from the top down. Data refer to them by index, since they may repeat.
func rowAxis(labels []string) opts.YAxis {
	return opts.YAxis{Type: "category", Data: labels, Inverse: opts.Bool(true)}
}
