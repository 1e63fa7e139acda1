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

// sweepDetails say where one candidate's regressions lie, and how bad its worst stretch is.
func (f Findings) sweepDetails(t tally) []string {
	var details []string
	if shared := sharedByMost(t.regressed, t.all); len(t.regressed) >= 4 && len(shared) > 0 {
		details = append(details, fmt.Sprintf("Nine in ten or more of the regressions of %s have %s.", t.all[0].Candidate, label.Pairs(shared)))
	}
	curves := group.Filter(t.all, func(c *judge.Comparison) bool { return c.Worst != nil })
	if len(curves) == 0 {
		return details
	}
	worst := slices.MaxFunc(curves, func(x, y *judge.Comparison) int {
		return cmp.Compare(x.Worse(x.Worst.ChangePct), y.Worse(y.Worst.ChangePct))
	})
	if worst.Worse(judge.ToLog(worst.Worst.ChangePct)) > judge.ToLog(f.MarginPct) {
		where := strings.TrimSuffix(fmt.Sprintf("%s=%s..%s, %s", f.Sweep.X, worst.Worst.From, worst.Worst.To, phrase.Title(worst.Case)), ", ")
		details = append(details, fmt.Sprintf("The worst stretch of %s is %s, at %s.", worst.Candidate, move(worst, worst.Worst.ChangePct), where))
	}
	return details
}

// sharedByMost returns the labels that nine in ten of some comparisons have, and no more than two in three of all.
func sharedByMost(some, all []*judge.Comparison) measure.Labels {
	count := func(comparisons []*judge.Comparison) map[[2]string]int {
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
