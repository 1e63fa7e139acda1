package judge

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// Correction allows for the number of comparisons: those whose adjusted p is at most the level are findings.
type Correction struct {
	Adjust func(p []float64) []float64
	Level  float64
}

// Discoveries is the correction for an answer, in which one finding in twenty may be false.
func Discoveries() Correction { return Correction{stat.BenjaminiHochberg, 0.05} }

// Apply corrects the primary comparisons apart from the rest.
func (k Correction) Apply(all []*Comparison) {
	for _, family := range group.By(all, func(c *Comparison) bool { return c.Primary }) {
		tested := group.Filter(family, func(c *Comparison) bool { return c.P != nil })
		for i, adjusted := range k.Adjust(group.Map(tested, func(c *Comparison) float64 { return *c.P })) {
			tested[i].PAdjusted = &adjusted
		}
		for _, c := range family {
			// A single comparison stands on its verdict.
			c.Finding = (c.Verdict == Regressed || c.Verdict == Improved) && (c.P == nil || len(tested) == 1 || *c.PAdjusted <= k.Level)
		}
	}
}

// Summary is the geometric mean of one metric's changes over several cases.
type Summary struct {
	// First is the first of the cases, which have their metric, variants and section in common.
	First *Comparison
	// Factor and Value are set where the mean is over the cases with one value of a label.
	Factor, Value string
	Cases         int
	Change
}

// Summarize takes the geometric mean of each primary metric that has several cases, and in a sweep also by factor.
func Summarize(all []*Comparison, marginPct float64, isSweep bool) []Summary {
	var summaries []Summary
	rated := group.Filter(all, func(c *Comparison) bool { return c.Primary && c.ChangePct != nil && !c.OnCurve })
	// The sections of a post are different experiments, not the cases of one.
	for _, cases := range group.By(rated, func(c *Comparison) [5]string {
		return [5]string{c.Case[label.Section], c.Base, c.Candidate, c.Metric.Name, c.Metric.Unit}
	}) {
		if len(cases) > 1 {
			summaries = append(summaries, geometricMean(cases, marginPct))
		}
		if isSweep {
			summaries = append(summaries, byFactor(cases, marginPct)...)
		}
	}
	return summaries
}

// byFactor takes the mean at each value of each label that the cases cross with another.
func byFactor(cases []*Comparison, marginPct float64) (summaries []Summary) {
	const maxValues = 40
	for _, factor := range label.Varying(group.Map(cases, func(c *Comparison) measure.Labels { return c.Case })) {
		groups := group.By(cases, func(c *Comparison) string { return c.Case[factor] })
		if 2*len(groups) > len(cases) || len(groups) > maxValues {
			continue
		}
		slices.SortFunc(groups, func(x, y []*Comparison) int { return label.Compare(x[0].Case[factor], y[0].Case[factor]) })
		for _, same := range groups {
			summary := geometricMean(same, marginPct)
			summary.Factor, summary.Value = factor, same[0].Case[factor]
			summaries = append(summaries, summary)
		}
	}
	return summaries
}

func geometricMean(cases []*Comparison, marginPct float64) Summary {
	summary := Summary{First: cases[0], Cases: len(cases)}
	var changes, lows, highs []float64
	for _, c := range cases {
		changes = append(changes, ToLog(*c.ChangePct))
		if c.CIPct != nil {
			lows, highs = append(lows, ToLog(c.CIPct[0])), append(highs, ToLog(c.CIPct[1]))
		}
	}
	summary.Change = Change{ChangePct: new(ToPercent(stat.Mean(changes))), Verdict: Inconclusive}
	if len(lows) == len(cases) {
		summary.Change = Terms{Better: cases[0].Better, MarginPct: marginPct}.changeOf(stat.Interval{Difference: stat.Mean(changes), Low: stat.Mean(lows), High: stat.Mean(highs)})
	}
	return summary
}
