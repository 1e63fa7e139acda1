package compare

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// discoveryRate is the adjusted p below which the answer counts a finding.
const discoveryRate = 0.05

// adjust corrects the p-values for their number, the primary ones apart from the rest.
func (a *analysis) adjust(correct func([]float64) []float64, level float64) {
	for _, family := range group.By(a.comparisons(), func(c *Comparison) bool { return c.Primary }) {
		tested := group.Filter(family, func(c *Comparison) bool { return c.P != nil })
		for i, adjusted := range correct(group.Map(tested, func(c *Comparison) float64 { return *c.P })) {
			tested[i].PAdjusted = &adjusted
		}
		for _, c := range family {
			// A single comparison stands on its verdict.
			c.Finding = (c.Verdict == Regressed || c.Verdict == Improved) && (c.P == nil || len(tested) == 1 || *c.PAdjusted <= level)
		}
	}
}

// summarize takes the geometric mean of each primary metric that has several cases.
func (a *analysis) summarize() {
	rated := group.Filter(a.comparisons(), func(c *Comparison) bool { return c.Primary && c.ChangePct != nil && !c.onCurve })
	// The sections of a post are different experiments, not the cases of one.
	for _, cases := range group.By(rated, func(c *Comparison) [5]string {
		return [5]string{c.Case[label.Section], c.Base, c.Candidate, c.Metric, c.Unit}
	}) {
		if len(cases) > 1 {
			a.Summaries = append(a.Summaries, a.geometricMean(cases))
			a.summarizeByFactor(cases)
		}
	}
}

// summarizeByFactor takes the mean at each value of each label that the cases cross with another.
func (a *analysis) summarizeByFactor(cases []*Comparison) {
	const maxValues = 40
	for _, factor := range label.Varying(group.Map(cases, func(c *Comparison) measure.Labels { return c.Case })) {
		groups := group.By(cases, func(c *Comparison) string { return c.Case[factor] })
		if a.Sweep == nil || 2*len(groups) > len(cases) || len(groups) > maxValues {
			continue
		}
		slices.SortFunc(groups, func(x, y []*Comparison) int { return label.Compare(x[0].Case[factor], y[0].Case[factor]) })
		for _, same := range groups {
			summary := a.geometricMean(same)
			summary.Factor, summary.Value = factor, same[0].Case[factor]
			a.Summaries = append(a.Summaries, summary)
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
