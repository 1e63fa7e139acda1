package judge

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// Summary is the geometric mean of one metric's changes over several cases.
type Summary struct {
	// First is the first of the cases, which have their metric, variants and section in common.
	First *Comparison
	// Factor and Value are set where the mean is over the cases with one value of a label.
	Factor, Value string
	Cases         int
	// Judgement has no Method and no P where the interval only averages those of the cases.
	Judgement
	Finding bool
}

// suitePart has steadied and rounding as in stat.Test, and lead as in turns.Turns.
type suitePart struct {
	steadied       [2][]float64
	rounding, lead float64
}

// Standing is what reports and the gate call the summary.
func (s Summary) Standing() Verdict { return Standing(s.Verdict, s.Finding, false) }

// Summarize takes the geometric mean of each primary metric that has several cases, and in a sweep also by factor.
func (k Correction) Summarize(all []*Comparison, marginPct float64, isSweep bool) []Summary {
	var summaries []Summary
	for _, cases := range suitesOf(all) {
		if len(cases) > 1 {
			summaries = append(summaries, geometricMean(cases, marginPct)...)
		}
		// A point that fell to zero is missing from its curve, which would flatter every mean.
		if isSweep && !slices.ContainsFunc(cases, func(c *Comparison) bool { return c.OnCurve }) {
			summaries = append(summaries, byFactor(cases, marginPct)...)
		}
	}
	return k.applyToMeans(summaries)
}

// Suites tests the geometric means that a gate rests on. Cases to which the rules give
// another margin, or whose regression they accept, are a suite of their own.
func (k Correction) Suites(all []*Comparison) []Summary {
	type terms struct {
		marginPct float64
		Acceptance
	}
	var summaries []Summary
	for _, suite := range suitesOf(all) {
		for _, cases := range group.By(suite, func(c *Comparison) terms { return terms{c.MarginPct, c.Acceptance} }) {
			if len(cases) > 1 {
				summaries = append(summaries, geometricMean(cases, cases[0].MarginPct)...)
			}
		}
	}
	return k.applyToMeans(group.Filter(summaries, func(s Summary) bool { return s.P != nil }))
}

func suitesOf(all []*Comparison) [][]*Comparison {
	rated := group.Filter(all, func(c *Comparison) bool {
		return c.Primary && !metric.IsOfHistogram(c.Metric.Name) && (c.ChangePct != nil && !c.OnCurve || c.Reason == Collapsed)
	})
	// The sections of a post are different experiments, not the cases of one.
	return group.By(rated, func(c *Comparison) [5]string {
		return [5]string{c.Case[label.Section], c.Base, c.Candidate, c.Metric.Name, c.Metric.Unit}
	})
}

// applyToMeans corrects the means over whole suites apart from those by factor.
func (k Correction) applyToMeans(all []Summary) []Summary {
	var pointers []*Summary
	for i := range all {
		pointers = append(pointers, &all[i])
	}
	for _, family := range group.By(pointers, func(s *Summary) bool { return s.Factor == "" }) {
		for i, o := range k.correct(group.Map(family, func(s *Summary) *Judgement { return &s.Judgement })) {
			if family[i].P != nil {
				family[i].Finding = o.Finding
			}
		}
	}
	return all
}

// byFactor takes the mean at each value of each label that the cases cross with another.
func byFactor(cases []*Comparison, marginPct float64) (summaries []Summary) {
	const maxValues = 40
	for _, factor := range label.Varying(group.Map(cases, func(c *Comparison) measure.Labels { return c.Case })) {
		groups := group.By(cases, func(c *Comparison) string { return c.Case[factor] })
		if 2*len(groups) > len(cases) || len(groups) > maxValues {
			continue
		}
		order := sets.OrderOf(group.Map(groups, func(same []*Comparison) string { return same[0].Case[factor] }))
		slices.SortFunc(groups, func(x, y []*Comparison) int { return order(x[0].Case[factor], y[0].Case[factor]) })
		for _, same := range groups {
			for _, summary := range geometricMean(same, marginPct) {
				summary.Factor, summary.Value = factor, same[0].Case[factor]
				summaries = append(summaries, summary)
			}
		}
	}
	return summaries
}

// geometricMean returns one summary, or none if a case fell to zero: the mean of the rest would flatter it.
func geometricMean(cases []*Comparison, marginPct float64) []Summary {
	if slices.ContainsFunc(cases, func(c *Comparison) bool { return c.Reason == Collapsed }) {
		return nil
	}
	if !slices.ContainsFunc(cases, func(c *Comparison) bool { return c.MarginPct != cases[0].MarginPct }) {
		marginPct = cases[0].MarginPct
	}
	terms, summary := Terms{Better: cases[0].Better, MarginPct: marginPct, Looks: cases[0].Looks}, Summary{First: cases[0], Cases: len(cases)}
	if slices.ContainsFunc(cases, func(c *Comparison) bool { return c.inSuite == nil }) ||
		!slices.ContainsFunc(cases, func(c *Comparison) bool { return c.Reason != TooFewDigits }) {
		// Without a test of its own, it is no surer than the surest case.
		summary.Change = terms.meanOfIntervals(cases)
		summary.Finding = slices.ContainsFunc(cases, func(c *Comparison) bool { return c.Standing() == summary.Verdict })
		return []Summary{summary}
	}
	base, candidate := suiteRuns(cases, 0), suiteRuns(cases, 1)
	test := stat.Robust(base, candidate)
	if !slices.ContainsFunc(cases, func(c *Comparison) bool {
		return len(c.inSuite.steadied[0]) != len(c.Rounds) || len(c.inSuite.steadied[1]) != len(c.Rounds)
	}) {
		test, _ = stat.InRounds(base, candidate, stat.Mean(group.Map(cases, func(c *Comparison) float64 { return c.inSuite.lead })), test)
	}
	summary.Judgement = terms.byTest(test, 0)
	summary.TrimmedBase = test.TrimmedBase
	return []Summary{summary}
}

// suiteRuns makes run i of a whole suite from run i of each case, so that noise which the cases share stays
// in it. A case with more runs than the others gives the mean of as many neighbours as fall to each.
func suiteRuns(cases []*Comparison, side int) stat.Side {
	runs := slices.Min(group.Map(cases, func(c *Comparison) int { return len(c.inSuite.steadied[side]) }))
	sums, rounding, count := make([]float64, runs), 0.0, float64(len(cases))
	for _, c := range cases {
		logs, parts := c.inSuite.steadied[side], make([]float64, runs)
		for i := range parts {
			parts[i] = stat.Mean(logs[i*len(logs)/runs : (i+1)*len(logs)/runs])
		}
		rounding += c.inSuite.rounding / 2
		shift := stat.Mean(logs) - stat.Mean(parts)
		for i, part := range parts {
			sums[i] += part + shift
		}
	}
	return stat.Side{Values: group.Map(sums, func(sum float64) float64 { return math.Exp(sum / count) }), Rounding: rounding / count / count}
}

// meanOfIntervals is wide, but holds however the cases share their noise.
func (t Terms) meanOfIntervals(cases []*Comparison) Change {
	var changes, lows, highs []float64
	for _, c := range cases {
		changes = append(changes, ToLog(*c.ChangePct))
		if c.CIPct != nil {
			lows, highs = append(lows, ToLog(c.CIPct[0])), append(highs, ToLog(c.CIPct[1]))
		}
	}
	if len(lows) < len(cases) {
		return Change{ChangePct: new(ToPercent(stat.Mean(changes))), Verdict: Inconclusive}
	}
	return t.changeOf(stat.Interval{Difference: stat.Mean(changes), Low: stat.Mean(lows), High: stat.Mean(highs)})
}
