package judge

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// MinCurvePoints is the least that a curve must have to be judged whole.
const MinCurvePoints = 5

// point is one x at which both sides have a positive value.
type point struct {
	pairing.Cell
	x               string
	base, candidate float64
}

func (p point) logRatio() float64 { return math.Log(p.candidate) - math.Log(p.base) }

// curves judges each curve as a whole, and those of its points that were repeated.
func (j Judge) curves(basis *Basis, pair scope.Pair, cases pairing.Cases) (all []*Comparison, short int) {
	// What only follows x does not tell curves apart.
	ofCurve := group.Filter(cases.Separating, func(name string) bool {
		return name != j.Sweep.X && (slices.Contains(j.Sweep.Factors, name) || slices.Contains(label.Identity(), name) && name != label.Case)
	})
	cells := group.Filter(cases.Cells, func(c pairing.Cell) bool { return !j.Rules.Ignore(j.Series[c.Candidate]) })
	order := sets.OrderOf(group.Map(cells, func(c pairing.Cell) string { return j.Series[c.Candidate].Labels[j.Sweep.X] }))
	for _, curve := range group.By(cells, func(c pairing.Cell) string { return label.KeyOf(j.Series[c.Candidate].Labels, ofCurve) }) {
		along := group.Map(curve, func(c pairing.Cell) point { return point{Cell: c, x: j.Series[c.Candidate].Labels[j.Sweep.X]} })
		slices.SortStableFunc(along, func(p, q point) int { return order(p.x, q.x) })
		usable := j.withValues(along)
		whole := len(usable) >= MinCurvePoints
		if whole {
			c := j.curve(j.about(basis, pair, usable[0].Cell, ofCurve), usable)
			c.Gaps, all = len(along)-len(usable), append(all, c)
		} else {
			short++
		}
		for _, p := range along {
			before, after := j.Series[p.Base], j.Series[p.Candidate]
			if !whole || len(before.Runs) > 1 && len(after.Runs) > 1 || collapses(after.Better, sets.Counted(before), sets.Counted(after)) > 0 {
				c := j.cells(basis, pair, []pairing.Cell{p.Cell}, cases.Separating)[0]
				c.OnCurve, all = whole, append(all, c)
			}
		}
	}
	return all, short
}

func (j Judge) withValues(along []point) []point {
	var points []point
	for _, p := range along {
		base, candidate := sets.Counted(j.Series[p.Base]), sets.Counted(j.Series[p.Candidate])
		if before, after := Centre(base), Centre(candidate); before != nil && after != nil && base.Positive() && candidate.Positive() {
			points = append(points, point{p.Cell, p.x, *before, *after})
		}
	}
	return points
}

// curve turns the comparison of a curve's first point into that of the whole.
func (j Judge) curve(c *Comparison, points []point) *Comparison {
	c.NBase, c.NCandidate = len(points), len(points)
	c.Labels = label.Merge(label.Shared(c.Labels, j.Series[points[len(points)-1].Candidate].Labels), c.Case)
	j.Rules.apply(c)
	c.BaseSeries = group.Map(points, func(p point) int { return p.Base })
	c.CandidateSeries = group.Map(points, func(p point) int { return p.Candidate })
	base := stat.Mean(group.Map(points, func(p point) float64 { return math.Log(p.base) }))
	candidate := stat.Mean(group.Map(points, func(p point) float64 { return math.Log(p.candidate) }))
	c.Judgement = c.conclude(Paired, math.Exp(base), math.Exp(candidate), stat.Paired(group.Map(points, point.logRatio)))
	c.Order = j.Clock.Of(j.runsOf(c.BaseSeries), j.runsOf(c.CandidateSeries)).Order
	c.Worst, c.Best = c.extremes(points)
	return c
}

func (j Judge) runsOf(series []int) []measure.Sample {
	return slices.Concat(group.Map(series, func(i int) []measure.Sample { return j.Series[i].Runs })...)
}
