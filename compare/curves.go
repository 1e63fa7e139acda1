package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

const minCurvePoints = 5

// Stretch is three neighbouring points of a curve, and the one of them whose change is the median.
type Stretch struct {
	// From and To are values of the sweep's X.
	From           string  `json:"from"`
	To             string  `json:"to"`
	ChangePct      float64 `json:"change_pct"`
	BaseValue      float64 `json:"base_value"`
	CandidateValue float64 `json:"candidate_value"`

	// total settles which of two stretches with one median is the worse.
	total float64
}

// curvePoint is one x at which both sides have a positive value.
type curvePoint struct {
	cell
	base, candidate float64
}

func (p curvePoint) logRatio() float64 { return math.Log(p.candidate) - math.Log(p.base) }

// compareCurves judges each curve as a whole, and those of its points that were repeated.
func (a *analysis) compareCurves(pair variantPair, cells []cell, separating []string) []Comparison {
	x := a.Sweep.X
	// What only follows x does not tell curves apart.
	ofCurve := group.Filter(separating, func(name string) bool {
		return name != x && (slices.Contains(a.Sweep.Factors, name) || slices.Contains(identityLabels(), name) && name != label.Case)
	})
	if len(a.options.Rules) > 0 {
		cells = group.Filter(cells, func(c cell) bool { return !a.isIgnored(a.Series[c.candidate]) })
	}
	var comparisons []Comparison
	short := 0
	for _, curve := range group.By(cells, func(c cell) string { return label.KeyOf(a.Series[c.candidate].Labels, ofCurve) }) {
		for i, c := range curve {
			curve[i].x = a.Series[c.candidate].Labels[x]
		}
		slices.SortStableFunc(curve, func(p, q cell) int { return label.Compare(p.x, q.x) })
		points := a.pointsOf(curve)
		whole := len(points) >= minCurvePoints
		if whole {
			comparisons = append(comparisons, a.judgeCurve(a.comparisonOf(pair, points[0].cell, ofCurve), points, len(curve)))
		} else {
			short++
		}
		for _, c := range curve {
			if !whole || len(a.Series[c.base].Runs) > 1 && len(a.Series[c.candidate].Runs) > 1 {
				point := a.comparisonOf(pair, c, separating)
				point.onCurve = whole
				a.applyRules(&point)
				a.judge(&point)
				comparisons = append(comparisons, point)
			}
		}
	}
	if short > 0 && comparisons[0].Primary {
		a.note(measure.Note{Code: "short-curves", Severity: measure.Info, Message: fmt.Sprintf("%s of %s %s fewer than %d usable points, and %s compared point by point.",
			unit.Plural(short, "curve"), pair.candidate.Name, agree(short, "has", "have"), minCurvePoints, agree(short, "is", "are"))})
	}
	return comparisons
}

func (a *analysis) pointsOf(curve []cell) []curvePoint {
	var points []curvePoint
	for _, c := range curve {
		base, candidate := counted(a.Series[c.base]), counted(a.Series[c.candidate])
		if base.centre() != nil && candidate.centre() != nil && base.positive() && candidate.positive() {
			points = append(points, curvePoint{c, *base.centre(), *candidate.centre()})
		}
	}
	return points
}

// judgeCurve turns the comparison of a curve's first point into that of the whole.
func (a *analysis) judgeCurve(c Comparison, points []curvePoint, cells int) Comparison {
	c.Method, c.NBase, c.NCandidate = Paired, len(points), len(points)
	c.Labels = label.Merge(label.Shared(c.Labels, a.Series[points[len(points)-1].cell.candidate].Labels), c.Case)
	a.applyRules(&c)
	c.BaseSeries = group.Map(points, func(p curvePoint) int { return p.cell.base })
	c.CandidateSeries = group.Map(points, func(p curvePoint) int { return p.cell.candidate })
	c.BaseValue = new(math.Exp(stat.Mean(group.Map(points, func(p curvePoint) float64 { return math.Log(p.base) }))))
	c.CandidateValue = new(math.Exp(stat.Mean(group.Map(points, func(p curvePoint) float64 { return math.Log(p.candidate) }))))
	conclude(&c, stat.Paired(group.Map(points, curvePoint.logRatio)))
	stretches := stretchesOf(points)
	byLoss := func(s, t Stretch) int {
		return cmp.Or(cmp.Compare(c.worse(s.ChangePct), c.worse(t.ChangePct)), cmp.Compare(c.worse(s.total), c.worse(t.total)))
	}
	c.Worst, c.Best = new(slices.MaxFunc(stretches, byLoss)), new(slices.MinFunc(stretches, byLoss))
	if left := cells - len(points); left > 0 {
		c.Remark = fmt.Sprintf("without %s where a side has no usable value", unit.Plural(left, "point"))
		a.noteOn(&c, measure.Note{Code: "curve-gaps", Severity: measure.Warning,
			Message: fmt.Sprintf("%s of %s is judged %s. If those are timeouts, the verdict flatters the side that had them.",
				subject(c.Metric, c.Case), c.Candidate, c.Remark)})
	}
	return c
}

func stretchesOf(points []curvePoint) []Stretch {
	var stretches []Stretch
	for i := range len(points) - 2 {
		three := slices.SortedFunc(slices.Values(points[i:i+3]), func(p, q curvePoint) int { return cmp.Compare(p.logRatio(), q.logRatio()) })
		stretches = append(stretches, Stretch{
			From: points[i].x, To: points[i+2].x, ChangePct: toPercent(three[1].logRatio()), BaseValue: three[1].base, CandidateValue: three[1].candidate,
			total: three[0].logRatio() + three[2].logRatio(),
		})
	}
	return stretches
}

// sweepDetails say where one candidate's regressions lie, and how bad its worst stretch is.
func (a *analysis) sweepDetails(t tally) []string {
	var details []string
	if shared := sharedByMost(t.regressed, t.all); len(t.regressed) >= 4 && len(shared) > 0 {
		details = append(details, fmt.Sprintf("Nine in ten or more of the regressions of %s have %s.", t.all[0].Candidate, label.Pairs(shared)))
	}
	curves := group.Filter(t.all, func(c *Comparison) bool { return c.Worst != nil })
	if len(curves) == 0 {
		return details
	}
	worst := slices.MaxFunc(curves, func(x, y *Comparison) int { return cmp.Compare(x.worse(x.Worst.ChangePct), y.worse(y.Worst.ChangePct)) })
	if worst.worse(toLog(worst.Worst.ChangePct)) > a.margin {
		where := strings.TrimSuffix(fmt.Sprintf("%s=%s..%s, %s", a.Sweep.X, worst.Worst.From, worst.Worst.To, shortTitle(worst.Case)), ", ")
		details = append(details, fmt.Sprintf("The worst stretch of %s is %s, at %s.", worst.Candidate, worst.move(worst.Worst.ChangePct), where))
	}
	return details
}

// sharedByMost returns the labels that nine in ten of some comparisons have, and no more than two in three of all.
func sharedByMost(some, all []*Comparison) measure.Labels {
	count := func(comparisons []*Comparison) map[[2]string]int {
		counts := map[[2]string]int{}
		for _, c := range comparisons {
			for name, value := range c.Case {
				counts[[2]string{name, value}]++
			}
		}
		return counts
	}
	shared, overall := measure.Labels{}, count(all)
	for pair, times := range count(some) {
		if 10*times >= 9*len(some) && 3*overall[pair] <= 2*len(all) {
			shared[pair[0]] = pair[1]
		}
	}
	return shared
}
