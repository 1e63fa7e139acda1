package compose

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// A page has room for so many grids, and so many series in all of them.
const (
	maxGrids   = 6
	gridSeries = 120_000
)

// noValue stands for a factor that a case lacks.
const noValue = "(none)"

// grids charts each metric of a sweep along its X.
func (c *composer) grids() doc.Section {
	section := doc.Section{ID: "sweep", Title: "Sweep"}
	if c.Sweep == nil || c.options.Brief {
		return section
	}
	centres := map[int]*float64{}
	for _, d := range c.Descriptions {
		centres[d.Series] = cmp.Or(d.Geomean, &d.Mean)
	}
	drawn, left := c.sweptMetrics()
	for n, same := range drawn {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Grid: newPlotter(c, n, same, centres).grid()})
	}
	for _, same := range left {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page,
			Paragraph: c.Series[same[0]].Metric + " is not drawn, for lack of room. Narrow the report with --value or --where."})
	}
	return section
}

// sweptMetrics has the series of each metric that gets a grid, and of each for which there is no room.
func (c *composer) sweptMetrics() (drawn, left [][]int) {
	if c.Sweep == nil || c.options.Brief {
		return nil, nil
	}
	var swept []int
	for i, series := range c.Series {
		if series.Role == measure.Primary && series.Labels[c.Sweep.X] != "" {
			swept = append(swept, i)
		}
	}
	metrics := group.By(swept, func(i int) string { return c.Series[i].Metric })
	room := gridSeries
	for n, same := range metrics {
		if room -= len(same); n >= maxGrids || room < 0 {
			return metrics[:n], metrics[n:]
		}
	}
	return metrics, nil
}

// plotter lays out the series of one metric.
type plotter struct {
	*composer
	doc.Grid
	series  []int
	centres map[int]*float64
	scale   unit.Scale
	// position is the place on the axis of each value of X.
	position map[string]float64
}

func newPlotter(c *composer, index int, series []int, centres map[int]*float64) *plotter {
	p := &plotter{composer: c, series: series, centres: centres}
	p.ID = fmt.Sprint("sweep-", index+1)
	first := c.Series[series[0]]
	p.scale = unit.ScaleFor(first.Unit, c.Series[series[len(series)/2]].Runs[0].Value)
	p.Y, p.HigherIsBetter = doc.Axis{Title: withUnit(first.Metric, p.scale), FromZero: true}, first.Better == measure.Higher
	if len(c.Comparisons) > 0 {
		p.Base = c.Comparisons[0].Base
	}
	for _, name := range c.Sweep.Factors {
		if values := p.valuesOf(name); len(values) > 1 {
			p.Factors = append(p.Factors, doc.Factor{Name: name, Values: values})
		}
	}
	p.placeX()
	return p
}

// valuesOf leaves out the empty value with which a baseline matches all others.
func (p *plotter) valuesOf(name string) []string {
	seen := map[string]bool{}
	for _, i := range p.series {
		if value := p.Series[i].Labels[name]; !seen[value] && (value != "" || p.Base == "" || sets.VariantOf(p.Series[i]) != p.Base) {
			seen[value] = true
		}
	}
	values := slices.Collect(maps.Keys(seen))
	slices.SortFunc(values, sets.OrderOf(values))
	return values
}

func (p *plotter) placeX() {
	values := p.valuesOf(p.Sweep.X)
	p.X, p.position = doc.Axis{Title: p.Sweep.X}, map[string]float64{}
	for _, value := range values {
		x, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			p.Categories = values
			for i, category := range values {
				p.position[category] = float64(i)
			}
			return
		}
		p.position[value] = x
	}
	if len(values) > 0 {
		low, high := p.position[values[0]], p.position[values[len(values)-1]]
		p.X.Log = low > 0 && high >= 30*low
	}
}

func (p *plotter) grid() *doc.Grid {
	names := group.Map(p.Factors, func(f doc.Factor) string { return f.Name })
	metric := p.Series[p.series[0]].Metric
	changes := map[[2]string][]*compare.Comparison{}
	for _, x := range p.primary {
		if key := [2]string{x.Candidate, label.KeyOf(x.Labels, names)}; x.Metric == metric && x.ChangePct != nil {
			changes[key] = append(changes[key], x)
		}
	}
	for _, panel := range p.panels(names) {
		labels := p.Series[panel[len(panel)-1]].Labels
		curves := p.curves(panel)
		for i := range curves {
			curves[i].Change = panelChange(changes[[2]string{curves[i].Variant, label.KeyOf(labels, names)}], p.Sweep.X)
		}
		p.Panels = append(p.Panels, doc.Panel{At: p.placeOf(labels), Curves: curves})
	}
	slices.SortStableFunc(p.Panels, func(x, y doc.Panel) int { return slices.Compare(x.At, y.At) })
	p.Rows, p.Columns = p.axes(names)
	if p.Start, p.StartIsAnswer = p.answerPanel(); !p.StartIsAnswer {
		p.Start = p.startPanel()
	}
	for _, factor := range p.Factors {
		if at := slices.Index(factor.Values, ""); at >= 0 {
			factor.Values[at] = noValue
		}
	}
	p.Title = metric + " by " + p.Sweep.X
	p.Alt = fmt.Sprintf("%s of %s against %s; the tables have the figures.", unit.Plural(len(p.Panels), "chart"), metric, p.Sweep.X)
	return &p.Grid
}

// placeOf has the index of each factor's value.
func (p *plotter) placeOf(labels measure.Labels) []int {
	return group.Map(p.Factors, func(f doc.Factor) int { return max(0, slices.Index(f.Values, labels[f.Name])) })
}

// panels groups the series by their factors. A baseline that leaves a factor
// empty joins every panel that it matches, in front.
func (p *plotter) panels(names []string) [][]int {
	isLoose := func(i int) bool {
		labels := p.Series[i].Labels
		return p.Base != "" && sets.VariantOf(p.Series[i]) == p.Base && slices.ContainsFunc(names, func(name string) bool { return labels[name] == "" })
	}
	panels := group.By(group.Filter(p.series, func(i int) bool { return !isLoose(i) }), func(i int) string { return label.KeyOf(p.Series[i].Labels, names) })
	for _, loose := range group.By(group.Filter(p.series, isLoose), func(i int) string { return label.KeyOf(p.Series[i].Labels, names) }) {
		fixed := label.Only(p.Series[loose[0]].Labels, names...)
		maps.DeleteFunc(fixed, func(_, value string) bool { return value == "" })
		for i, panel := range panels {
			if label.Contains(p.Series[panel[len(panel)-1]].Labels, fixed) {
				panels[i] = slices.Concat(loose, panel)
			}
		}
	}
	return panels
}

func (p *plotter) curves(panel []int) []doc.PanelCurve {
	var curves []doc.PanelCurve
	base := map[float64]*float64{}
	for _, same := range group.By(panel, func(i int) string { return sets.VariantOf(p.Series[i]) }) {
		curve := doc.PanelCurve{Variant: sets.VariantOf(p.Series[same[0]]), Steps: group.Map(same, p.step)}
		slices.SortStableFunc(curve.Steps, func(x, y doc.Step) int { return cmp.Compare(x.X, y.X) })
		for i, step := range curve.Steps {
			if curve.Variant == p.Base {
				base[step.X] = step.Y
			}
			if against := base[step.X]; p.Base != "" && against != nil && *against > 0 && step.Y != nil {
				curve.Steps[i].ChangePct = new(100 * (*step.Y / *against - 1))
			}
		}
		curves = append(curves, curve)
	}
	return curves
}

func (p *plotter) step(index int) doc.Step {
	series := p.Series[index]
	step := doc.Step{X: p.position[series.Labels[p.Sweep.X]]}
	for _, run := range spread(series.Runs, func(run measure.Sample) float64 { return run.Value }) {
		if run.Excluded != "" || isOpen(run) {
			step.Missing++
		} else {
			step.Runs = append(step.Runs, run.Value/p.scale.Factor)
		}
	}
	if len(step.Runs) == 1 {
		step.Y, step.Runs = &step.Runs[0], nil
	} else if centre := p.centres[index]; centre != nil {
		step.Y = new(*centre / p.scale.Factor)
	}
	return step
}
