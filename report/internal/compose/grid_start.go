package compose

import (
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// answerPanel finds the case whose figure the answer gives, if it is in this grid.
func (p *plotter) answerPanel() (index int, found bool) {
	if p.Answer.Comparison == nil {
		return 0, false
	}
	labels, drawn := p.labelsOf(p.Comparisons[*p.Answer.Comparison])
	place := p.placeOf(labels)
	index = slices.IndexFunc(p.Panels, func(panel doc.Panel) bool { return slices.Equal(panel.At, place) })
	return index, drawn && index >= 0
}

// startPanel is the one with the worst regression, among the selections that fill the grid best.
func (p *plotter) startPanel() int {
	selection := func(panel doc.Panel) string {
		at := slices.Clone(panel.At)
		for _, axis := range []int{p.Rows, p.Columns} {
			if axis >= 0 {
				at[axis] = 0
			}
		}
		return fmt.Sprint(at)
	}
	filled := map[string]int{}
	for _, panel := range p.Panels {
		filled[selection(panel)]++
	}
	start, best := 0, []float64{0, 0}
	for i, panel := range p.Panels {
		merit := []float64{float64(filled[selection(panel)]), 0}
		for _, curve := range panel.Curves {
			if change := curve.Change; change != nil && change.Tone == doc.Bad {
				merit[1] = max(merit[1], math.Abs(change.Pct))
			}
		}
		if slices.Compare(merit, best) > 0 {
			start, best = i, merit
		}
	}
	return start
}

// axes takes the factors that the user asked for, then those with the most
// values: rows can be many, columns only as many as fit side by side.
func (p *plotter) axes(names []string) (rows, columns int) {
	rows, columns = slices.Index(names, p.options.Rows), slices.Index(names, p.options.Columns)
	most := func(limit int) int {
		best := -1
		for i, factor := range p.Factors {
			if i != rows && i != columns && len(factor.Values) <= limit && (best < 0 || len(factor.Values) > len(p.Factors[best].Values)) {
				best = i
			}
		}
		return best
	}
	if columns < 0 {
		columns = most(4)
	}
	if rows < 0 {
		rows = most(math.MaxInt)
	}
	return rows, columns
}
