package page_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

const markup = `</script><img src=x onerror=alert(1)>{a|b} __f__`

func factor(name string, values ...string) doc.Factor { return doc.Factor{Name: name, Values: values} }

// sweep has a panel for each combination of the factors' values. Candidates are
// half as slow again as the baseline where the last factor has its last value.
func sweep(variants []string, steps int, factors ...doc.Factor) *doc.Grid {
	g := &doc.Grid{
		Title: "Time", Alt: "Time by clients.", Factors: factors, Base: variants[0],
		X: doc.Axis{Title: "clients"}, Y: doc.Axis{Title: "time (ms)", FromZero: true},
		Rows: -1, Columns: -1,
	}
	if len(factors) > 0 {
		g.Columns = 0
	}
	if len(factors) > 1 {
		g.Rows = 1
	}
	for n, at := range combinations(factors) {
		panel := doc.Panel{At: at, Curves: []doc.PanelCurve{{Variant: variants[0], Steps: rising(steps, float64(n+1), nil)}}}
		for _, variant := range variants[1:] {
			change := &doc.PanelChange{Pct: 1.0 / 3, Text: "+0.3%", Detail: "Within the noise."}
			if last := len(at) - 1; last < 0 || at[last] == len(factors[last].Values)-1 {
				change = &doc.PanelChange{Pct: 50, Tone: doc.Bad, Text: "+50.0%", Detail: markup}
			}
			panel.Curves = append(panel.Curves, doc.PanelCurve{Variant: variant, Change: change, Steps: rising(steps, float64(n+1)*(1+change.Pct/100), &change.Pct)})
		}
		g.Panels = append(g.Panels, panel)
	}
	return g
}

func combinations(factors []doc.Factor) [][]int {
	all := [][]int{nil}
	for _, f := range factors {
		var longer [][]int
		for _, at := range all {
			for value := range f.Values {
				longer = append(longer, append(slices.Clone(at), value))
			}
		}
		all = longer
	}
	return all
}

// rising doubles both x and y at each step.
func rising(count int, slope float64, pct *float64) []doc.Step {
	steps := make([]doc.Step, count)
	for i := range steps {
		x := math.Pow(2, float64(i))
		steps[i] = doc.Step{X: x, Y: new(10 * slope * x), ChangePct: pct}
	}
	return steps
}

func numbered(name string, count int) doc.Factor {
	f := doc.Factor{Name: name}
	for i := range count {
		f.Values = append(f.Values, fmt.Sprint(name, i))
	}
	return f
}

// storage is a small sweep that regresses on one kind of disk.
func storage() *doc.Grid {
	return sweep([]string{"master", "patched"}, 4, factor("scan", "seq", "index"), factor("cache", "cold", "warm"), factor("disk", "ssd", "nvme", "hdd"))
}

// scaling is one chart with repeated runs, some of which gave no value.
func scaling() *doc.Grid {
	g := sweep([]string{"master", "patched"}, 4)
	for _, curve := range g.Panels[0].Curves {
		for i, step := range curve.Steps {
			curve.Steps[i].Runs = []float64{*step.Y * 0.9, *step.Y * 1.1}
		}
	}
	g.Panels[0].Curves[1].Steps[2] = doc.Step{X: 4, Missing: 2}
	return g
}

// awkwardGrids have long labels, markup, categories, holes, no baseline and nothing to draw.
func awkwardGrids() []*doc.Grid {
	const long = "a_very_long_label_without_any_place_to_break_it_at_all_0123456789"
	variants := []string{long, markup, "日本語"}
	holes := sweep(variants, 6, factor(markup, long, markup, ""), factor(long, "1", markup), factor("third", long, "b"))
	holes.Panels = holes.Panels[2:]
	holes.X, holes.Y = doc.Axis{Title: markup, Log: true}, doc.Axis{Title: long, Log: true}
	categories := sweep(variants, 4, numbered("scale", 5))
	categories.Categories = []string{long, markup, "q3", "q3"}
	for _, panel := range categories.Panels {
		for _, curve := range panel.Curves {
			for i := range curve.Steps {
				curve.Steps[i].X = float64(i)
			}
		}
	}
	alone := sweep([]string{""}, 1, numbered("size", 2))
	alone.Panels[1].Curves = nil
	return []*doc.Grid{holes, categories, alone, scaling()}
}

func gridDocument(grids ...*doc.Grid) *doc.Document {
	d := &doc.Document{Answer: "A sweep."}
	for i, g := range grids {
		g.ID = fmt.Sprint("sweep-", i+1)
		d.Sections = append(d.Sections, section(fmt.Sprint("grid", i), "Sweep", doc.Block{Grid: g}))
	}
	return d
}
