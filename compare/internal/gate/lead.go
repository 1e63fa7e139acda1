package gate

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
)

// Lead puts the outcome in front of an answer. The answer's own sentence follows, unless something else decided.
// A pass first says what it may have missed, since a mail's subject can be all that is read, and may be cut short.
func (d Decision) Lead(answer wording.Answer) wording.Answer {
	opening := map[Outcome]string{Passed: "Passed.", Failed: "Failed.", Undecided: "No judgement."}[d.Outcome]
	bounded := d.Outcome == Passed && d.blindSpot != ""
	if bounded {
		opening = "Passed; " + d.blindSpot + "."
	}
	deciding := d.Checks[slices.IndexFunc(d.Checks, func(c Check) bool { return c.Outcome == d.Outcome })]
	onlyPlans := d.Outcome != Undecided && !slices.ContainsFunc(d.Checks, func(c Check) bool { return c.Kind != ofPlan || c.accepted })
	switch {
	case bounded && d.UnseenPct != nil && answer.Verdict == judge.NoChange && !isSeen(answer.Lead): // which the bound says better
		answer.Text, answer.Asides = opening, append([]string{answer.Text}, answer.Asides...)
	case onlyPlans || deciding.Kind == ofComparison && d.Outcome != Undecided && (d.Outcome == Failed) == (answer.Verdict == judge.Regressed):
		answer.Text = opening + " " + answer.Text
	default:
		answer.Text, answer.Details = opening+" "+d.Reasons[0], append([]string{answer.Text}, answer.Details...)
	}
	return answer
}

// blindSpotOf says in a clause what a pass on this evidence does not rule out.
func (d Decision) blindSpotOf(e Evidence) string {
	gated := group.Filter(e.Comparisons, func(c *judge.Comparison) bool { return c.Primary })
	bounded := group.Filter(gated, func(c *judge.Comparison) bool { return c.CIPct != nil && c.Accept == "" })
	switch {
	case len(gated) == 0 && len(e.Budgets) > 0:
		return "any slowdown within the " + phrase.Agree(len(e.Budgets), "budget", "budgets") + " could have gone unseen"
	case len(gated) == 0:
		return "only plans were gated, so any slowdown could have gone unseen"
	case len(bounded) == 0 && slices.ContainsFunc(gated, IsAccepted):
		return ""
	case len(bounded) == 0:
		return "no interval bounds what could have gone unseen"
	}
	widest := bounded[slices.IndexFunc(bounded, func(c *judge.Comparison) bool { return max(c.WorstCase(), 0) == *d.UnseenPct })]
	loss, inCurves := "slowdown", slices.ContainsFunc(bounded, func(c *judge.Comparison) bool { return c.Method == judge.Paired })
	if !widest.Metric.IsSpeed() {
		loss = "regression"
	}
	if slices.ContainsFunc(gated, IsAccepted) {
		loss = "further " + loss
	}
	// A curve's interval bounds its average, and none of its points.
	switch {
	case isSeen(widest) && *d.UnseenPct > 0 && !inCurves:
		return fmt.Sprintf("a %s of up to %s was let through", loss, phrase.Percent(*d.UnseenPct))
	case *d.UnseenPct > 0 && inCurves:
		return fmt.Sprintf("a %s of up to %s could have gone unseen, or more in part of a curve", loss, phrase.Percent(*d.UnseenPct))
	case *d.UnseenPct > 0:
		return fmt.Sprintf("a %s of up to %s could have gone unseen", loss, phrase.Percent(*d.UnseenPct))
	case inCurves:
		return "only a " + loss + " in part of a curve could have gone unseen"
	}
	return "the runs leave no room for a " + loss
}

// isSeen reports a change whose interval is clear of zero.
func isSeen(c *judge.Comparison) bool {
	return c != nil && c.CIPct != nil && (c.CIPct[0] > 0 || c.CIPct[1] < 0)
}
