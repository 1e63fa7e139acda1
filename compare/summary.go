package compare

import (
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/stat"
)

// discoveryRate is the adjusted p below which the answer counts a finding.
const discoveryRate = 0.05

// adjust corrects the p-values for their number, the primary ones apart from the rest.
func (a *analysis) adjust() {
	for _, primary := range []bool{true, false} {
		a.adjustFamily(stat.BenjaminiHochberg, func(c *Comparison) bool { return c.Primary == primary })
	}
}

func (a *analysis) adjustFamily(correct func([]float64) []float64, belongs func(*Comparison) bool) {
	var family []*Comparison
	var p []float64
	for i := range a.Comparisons {
		if c := &a.Comparisons[i]; c.P != nil && belongs(c) {
			family, p = append(family, c), append(p, *c.P)
		}
	}
	for i, adjusted := range correct(p) {
		family[i].PAdjusted = &adjusted
	}
}

// isFinding reports a regression or an improvement that survives the adjustment.
func (c *Comparison) isFinding() bool {
	return (c.Verdict == Regressed || c.Verdict == Improved) && (c.PAdjusted == nil || *c.PAdjusted <= discoveryRate)
}

// summarize takes the geometric mean of each primary metric that has several cases.
func (a *analysis) summarize() {
	rated := group.Filter(a.comparisons(), func(c *Comparison) bool { return c.Primary && c.ChangePct != nil })
	// The sections of a post are different experiments, not the cases of one.
	for _, cases := range group.By(rated, func(c *Comparison) [5]string {
		return [5]string{c.Case[label.Section], c.Base, c.Candidate, c.Metric, c.Unit}
	}) {
		if len(cases) > 1 {
			a.Summaries = append(a.Summaries, a.geometricMean(cases))
		}
	}
}

func (a *analysis) comparisons() []*Comparison {
	all := make([]*Comparison, len(a.Comparisons))
	for i := range all {
		all[i] = &a.Comparisons[i]
	}
	return all
}

func (a *analysis) geometricMean(cases []*Comparison) Summary {
	first := cases[0]
	summary := Summary{Metric: first.Metric, Better: first.Better, Base: first.Base, Candidate: first.Candidate, Section: first.Case[label.Section], Cases: len(cases)}
	var changes, lows, highs []float64
	for _, c := range cases {
		changes = append(changes, toLog(*c.ChangePct))
		if c.CIPct != nil {
			lows, highs = append(lows, toLog(c.CIPct[0])), append(highs, toLog(c.CIPct[1]))
		}
	}
	summary.Change = Change{ChangePct: new(toPercent(stat.Mean(changes))), Verdict: Inconclusive}
	if len(lows) == len(cases) {
		summary.Change = changeOf(stat.Interval{Difference: stat.Mean(changes), Low: stat.Mean(lows), High: stat.Mean(highs)}, first.Better, a.margin)
	}
	return summary
}
