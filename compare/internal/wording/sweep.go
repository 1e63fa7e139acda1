package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
)

// withSweep adds where one candidate's regressions lie, and how bad its worst stretch is. A large
// one leads if nothing else does, since the average of a curve can hide it.
func (f Findings) withSweep(answer Answer, t tally) Answer {
	if shared := sharedByMost(t.regressed, t.all); len(shared) > 0 {
		answer.addNamed([]string{fmt.Sprintf("Nine in ten or more of the regressions of %s have %s.", t.all[0].Candidate, label.Pairs(shared))})
	}
	curves := group.Filter(t.all, func(c *judge.Comparison) bool { return c.Worst != nil })
	if len(curves) == 0 {
		return answer
	}
	loss := func(c *judge.Comparison) float64 { return c.Worse(judge.ToLog(c.Worst.ChangePct)) }
	worst := slices.MaxFunc(curves, func(x, y *judge.Comparison) int { return cmp.Compare(loss(x), loss(y)) })
	where := strings.TrimSuffix(phrase.Span(f.Sweep.X, worst.Worst.From, worst.Worst.To)+", "+phrase.Title(worst.Named()), ", ")
	switch quiet := answer.Verdict == judge.NoChange || answer.Verdict == judge.Inconclusive && !answer.looksWorse; {
	case quiet && loss(worst) >= largeMargins*worst.Margin():
		whole := "Taken whole: " + answer.Text
		answer = Answer{Verdict: judge.Inconclusive, looksWorse: true, Details: answer.Details, Asides: answer.Asides, named: answer.named, Lead: worst}
		answer.Text = fmt.Sprintf("%s looks %s than %s at %s; repeat those points to settle it.", worst.Candidate, move(worst, worst.Worst.ChangePct), worst.Base, where)
		answer.Details = append([]string{whole}, answer.Details...)
	case loss(worst) > judge.ToLog(f.MarginPct):
		answer.addNamed([]string{fmt.Sprintf("The worst stretch of %s is %s in its median point, at %s.", worst.Candidate, move(worst, worst.Worst.ChangePct), where)})
	}
	return answer
}

// sharedByMost returns the labels that nine in ten of some comparisons have, and no more than two in three of all. A few share nothing.
func sharedByMost(some, all []*judge.Comparison) measure.Labels {
	if len(some) < 4 {
		return nil
	}
	count := func(comparisons []*judge.Comparison) map[[2]string]int {
		counts := map[[2]string]int{}
		for _, c := range comparisons {
			for name, value := range c.Named() {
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
