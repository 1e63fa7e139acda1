package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

func isWholeCurve(x *compare.Comparison) bool { return x.Worst != nil }

// panelChange sums up the comparisons of one candidate in one panel: those of its points, and that of its whole curve.
func panelChange(comparisons []*compare.Comparison, xName string) *doc.PanelChange {
	if len(comparisons) == 0 {
		return nil
	}
	points := group.Filter(comparisons, func(x *compare.Comparison) bool { return !isWholeCurve(x) })
	curves := group.Filter(comparisons, isWholeCurve)
	if len(points) == 0 {
		return curveChange(curves[0], xName)
	}
	point := slices.MaxFunc(points, byTelling)
	if len(curves) > 0 && !outweighs(point, curves[0]) {
		return curveChange(curves[0], xName)
	}
	change := changeOfPanel(point)
	change.Text += " at " + point.Labels[xName]
	change.Detail += fmt.Sprintf("; at %s=%s, the most telling of %s", xName, point.Labels[xName], unit.Plural(len(points), "point"))
	if len(curves) > 0 {
		change.Detail += "; the whole curve " + changeOfPanel(curves[0]).Detail
	}
	return change
}

// standingWeight puts bad news before good, and both before none.
func standingWeight(x *compare.Comparison) int {
	return map[compare.Verdict]int{compare.Regressed: 3, compare.Suspect: 2, compare.Improved: 1}[x.Standing()]
}

func byTelling(x, y *compare.Comparison) int {
	size := func(x *compare.Comparison) float64 { return math.Abs(math.Log1p(*x.ChangePct / 100)) }
	return cmp.Or(cmp.Compare(standingWeight(x), standingWeight(y)), cmp.Compare(size(x), size(y)))
}

// outweighs reports a point with news that its curve's average hides, as where two curves cross.
// A mere suspicion does not displace a finding.
func outweighs(point, curve *compare.Comparison) bool {
	switch {
	case point.Method == compare.NoRatio:
		return true
	case point.Standing() == compare.Suspect && curve.Standing() == compare.Improved:
		return false
	}
	return standingWeight(point) > standingWeight(curve)
}

func curveChange(x *compare.Comparison, xName string) *doc.PanelChange {
	change := changeOfPanel(x)
	change.Detail += fmt.Sprintf("; worst stretch %s at %s", unit.Change(x.Worst.ChangePct), phrase.Span(xName, x.Worst.From, x.Worst.To))
	return change
}

func changeOfPanel(x *compare.Comparison) *doc.PanelChange {
	text := unit.Change(*x.ChangePct)
	detail := text
	if x.CIPct != nil {
		detail += " " + intervalText(*x.CIPct)
	}
	return &doc.PanelChange{
		Pct: *x.ChangePct, Tone: toneOf(x.Standing()), Suspect: x.Standing() == compare.Suspect,
		Text: text, Detail: detail + ", " + string(x.Standing()),
	}
}
