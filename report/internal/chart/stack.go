package chart

import (
	"fmt"
	"math"

	"github.com/go-echarts/go-echarts/v2/charts"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// square is the shape that stands for an area.
const square = 1

// Stack is a doc.Stack as the page's script reads it. Its figures are in
// columns, which take a third of the room of an option's.
type Stack struct {
	Unit    string  `json:"unit"`
	UnitMS  float64 `json:"unitMs"`
	Since   string  `json:"since"`
	StartMS *int64  `json:"startMs"`
	Tracks  []track `json:"tracks"`
	Lanes   []lane  `json:"lanes"`
	Stalls  []span  `json:"stalls"`
}

type track struct {
	Title  string  `json:"title"`
	Log    bool    `json:"log,omitempty"`
	End    float64 `json:"end,omitempty"`
	Piled  bool    `json:"piled,omitempty"`
	Curves []steps `json:"curves"`
}

// steps has the value Y[i] between Edges[i] and Edges[i+1].
type steps struct {
	Name  string     `json:"name"`
	Look  Look       `json:"look"`
	Dash  string     `json:"dash"`
	Edges []float64  `json:"edges"`
	Y     []*float64 `json:"y"`
}

type lane struct {
	Name  string `json:"name"`
	Spans []span `json:"spans"`
}

type span struct {
	From   float64 `json:"from"`
	To     float64 `json:"to"`
	Label  string  `json:"label"`
	Source string  `json:"source,omitempty"`
}

// stack gives an option that has only the x axis.
func (b *builder) stack(c *doc.Stack) plotter {
	// Times are kept to about a tenth of a millisecond.
	scale := math.Pow10(int(math.Ceil(math.Log10(c.UnitMS))) + 1)
	at := func(x float64) float64 { return math.Round(x*scale) / scale }
	spans := func(all []doc.Span) []span {
		return group.Map(all, func(s doc.Span) span { return span{at(s.From), at(s.To), s.Label, s.Source} })
	}
	b.spec.Stack = &Stack{
		Unit: c.Unit, UnitMS: c.UnitMS, Since: c.Since, StartMS: c.StartMS, Stalls: spans(c.Stalls),
		Tracks: group.Map(c.Tracks, func(t doc.Track) track { return b.track(t, at) }),
		Lanes:  group.Map(c.Lanes, func(l doc.Lane) lane { return lane{l.Name, spans(l.Spans)} }),
	}
	plot := charts.NewLine()
	plot.SetGlobalOptions(charts.WithXAxisOpts(numericX(c.X)))
	return plot
}

func (b *builder) track(t doc.Track, at func(float64) float64) track {
	packed := track{Title: t.Y.Title, Log: t.Y.Log, End: t.Y.End, Piled: t.Piled, Curves: []steps{}}
	for i, curve := range t.Curves {
		if curve.From == nil || t.Piled && len(curve.Points) != len(t.Curves[0].Points) {
			b.err = fmt.Errorf("the intervals of %q in %q have no start, or cannot be piled", curve.Name, t.Y.Title)
			break
		}
		s := steps{Name: curve.Name, Look: Look{i % colours, square, curve.Hue}, Dash: dash(curve.Dash), Edges: []float64{at(*curve.From)}, Y: []*float64{}}
		if curve.Variant != "" {
			s.Look.Colour = b.palette.Look(curve.Variant).Colour
		}
		for _, point := range curve.Points {
			y := b.place(point.Y, t.Y)
			if y != nil {
				y = new(round(*y))
			}
			s.Edges, s.Y = append(s.Edges, at(point.X)), append(s.Y, y)
		}
		packed.Curves = append(packed.Curves, s)
	}
	return packed
}
