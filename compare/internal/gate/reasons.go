package gate

import (
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
)

func (d Decision) reasons(e Evidence) []string {
	const most = 8
	if d.Outcome == Passed {
		return d.reasonsToPass(e)
	}
	var reasons []string
	for _, outcome := range []Outcome{Failed, Undecided} {
		checks := group.Filter(group.Pointers(d.Checks), func(c *Check) bool { return c.Outcome == outcome })
		checks = group.HeaviestFirst(checks, func(c *Check) float64 { return c.size })
		checks = group.InTurns(checks, func(c *Check) string { return c.Kind }) // so that many regressions hide no broken budget
		reasons = append(reasons, group.Map(checks[:min(len(checks), most)], func(c *Check) string { return c.Message })...)
		if more := len(checks) - most; more > 0 {
			reasons = append(reasons, fmt.Sprintf("And %d more that %s.", more, map[Outcome]string{Failed: "failed", Undecided: "cannot be judged"}[outcome]))
		}
	}
	return reasons
}

func (d Decision) reasonsToPass(e Evidence) []string {
	var reasons []string
	gated := group.Filter(e.Comparisons, func(c *judge.Comparison) bool { return c.Primary })
	if len(gated) > 0 {
		other := ""
		if slices.ContainsFunc(gated, IsAccepted) || slices.ContainsFunc(d.Checks, func(c Check) bool { return c.accepted }) {
			other = " beyond those accepted"
		}
		reasons = append(reasons, fmt.Sprintf("No regression%s is shown in %s.", other, unit.Plural(len(gated), "gated comparison")))
	}
	if unseen := d.UnseenPct; unseen != nil && *unseen > 0 {
		at := slices.IndexFunc(gated, func(c *judge.Comparison) bool { return c.CIPct != nil && c.WorstCase() == *unseen })
		reasons = append(reasons, fmt.Sprintf("A regression of up to %s could have gone unseen, in %s.", phrase.Percent(*unseen), wording.Subject(gated[at])))
	} else if unseen != nil {
		reasons = append(reasons, "The intervals leave no room for one.")
	}
	if kept := group.Filter(e.Plans, func(c Check) bool { return !c.accepted }); len(kept) > 0 {
		reasons = append(reasons, fmt.Sprintf("The shape of %s is unchanged.", unit.Plural(len(kept), "gated plan")))
	}
	for _, check := range d.Checks {
		if check.Kind == ofBudget {
			reasons = append(reasons, check.Message)
		}
	}
	if len(gated)+len(e.Plans) == 0 {
		reasons = append(reasons, "There is no baseline, so only the budgets were checked.")
	}
	return reasons
}

// reservations are said whatever the outcome.
func (d Decision) reservations(e Evidence) []string {
	var all []string
	for _, c := range e.Comparisons {
		if IsAccepted(c) {
			all = append(all, fmt.Sprintf("Accepted: %s is %s (%s).", wording.Subject(c), wording.Outcome(c), c.Accept))
		}
	}
	for _, check := range group.Filter(d.Checks, func(c Check) bool { return c.accepted }) {
		all = append(all, check.Message)
	}
	if suspects := d.Suspects; len(suspects) > 0 {
		names := group.Map(suspects, func(i int) string {
			c := e.Comparisons[i]
			return wording.Subject(c) + " " + wording.Outcome(c)
		})
		all = append(all, "Run these again, since they look worse but could be chance: "+phrase.Listed(names, 40)+".")
	}
	rated := group.Filter(e.Comparisons, func(c *judge.Comparison) bool { return c.Primary && c.ChangePct != nil })
	// By chance, half would. The test of a whole suite lets a loss within the margin pass, and not every suite has one.
	if worse := len(group.Filter(rated, func(c *judge.Comparison) bool { return c.Worse(*c.ChangePct) > 0 })); d.Outcome == Passed &&
		float64(2*worse-len(rated)) > 3*math.Sqrt(float64(len(rated))) {
		all = append(all, fmt.Sprintf("%d of %d comparisons came out worse, which is more than chance: either everything got a little slower, or the machine did.", worse, len(rated)))
	}
	if ignored := len(group.Filter(e.Comparisons, func(c *judge.Comparison) bool { return c.Ignored })); ignored > 0 {
		all = append(all, fmt.Sprintf("Rules leave out %s.", unit.Plural(ignored, "comparison")))
	}
	if idle := len(e.IdleRules); idle > 0 {
		all = append(all, fmt.Sprintf("%s %s nothing; see the notes.", unit.Plural(idle, "rule"), phrase.Agree(idle, "matches", "match")))
	}
	return all
}
