package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

const maxReasons = 8

// decide settles the gate's outcome, and leads the answer with it.
func (a *analysis) decide() {
	gate := a.Gate
	gate.Outcome = slices.MaxFunc(gate.Checks, func(x, y GateCheck) int { return cmp.Compare(x.Outcome.gravity(), y.Outcome.gravity()) }).Outcome
	for _, outcome := range []Outcome{Failed, Undecided} {
		checks := group.Filter(gate.Checks, func(c GateCheck) bool { return c.Outcome == outcome })
		slices.SortStableFunc(checks, func(x, y GateCheck) int { return cmp.Compare(y.size, x.size) })
		gate.Reasons = append(gate.Reasons, group.Map(checks[:min(len(checks), maxReasons)], func(c GateCheck) string { return c.Message })...)
		if more := len(checks) - maxReasons; more > 0 {
			gate.Reasons = append(gate.Reasons, fmt.Sprintf("And %d more that %s.", more, map[Outcome]string{Failed: "failed", Undecided: "cannot be judged"}[outcome]))
		}
	}
	if gate.Outcome == Passed {
		gate.Reasons = a.reasonsToPass()
	}
	gate.Reasons = append(gate.Reasons, a.reservations()...)
	word := map[Outcome]string{Passed: "Passed", Failed: "Failed", Undecided: "No judgement"}[gate.Outcome]
	// The comparison's own answer leads unless something else decided.
	deciding := slices.IndexFunc(gate.Checks, func(c GateCheck) bool { return c.Outcome == gate.Outcome })
	if gate.Checks[deciding].Kind == "comparison" && gate.Outcome != Undecided && (gate.Outcome == Failed) == (a.Answer.Verdict == Regressed) {
		a.Answer.Text = word + ". " + a.Answer.Text
		return
	}
	a.Answer.Text, a.Answer.Details = word+". "+gate.Reasons[0], append([]string{a.Answer.Text}, a.Answer.Details...)
}

func (a *analysis) reasonsToPass() []string {
	var reasons []string
	gated := group.Filter(a.comparisons(), func(c *Comparison) bool { return c.Primary })
	if len(gated) > 0 {
		other := ""
		if slices.ContainsFunc(gated, func(c *Comparison) bool { return c.Accepted != "" }) {
			other = " beyond those accepted"
		}
		reasons = append(reasons, fmt.Sprintf("No regression%s is shown in %s.", other, unit.Plural(len(gated), "gated comparison")))
	}
	if unseen := a.Gate.UnseenPct; unseen != nil && *unseen > 0 {
		at := slices.IndexFunc(gated, func(c *Comparison) bool { return c.CIPct != nil && c.worstCase() == *unseen })
		reasons = append(reasons, fmt.Sprintf("A regression of up to %s could have gone unseen, in %s.", percent(*unseen), subject(gated[at].Metric, gated[at].Case)))
	} else if unseen != nil {
		reasons = append(reasons, "The intervals leave no room for one.")
	}
	for _, check := range a.Gate.Checks {
		if check.Kind == "budget" {
			reasons = append(reasons, check.Message)
		}
	}
	if len(gated) == 0 {
		reasons = append(reasons, "There is no baseline, so only the budgets were checked.")
	}
	return reasons
}

// reservations are said whatever the outcome.
func (a *analysis) reservations() []string {
	var all []string
	for _, c := range a.Comparisons {
		if c.Accepted != "" {
			all = append(all, fmt.Sprintf("Accepted: %s is %s (%s).", subject(c.Metric, c.Case), c.outcome(), c.Accepted))
		}
	}
	if suspects := a.Gate.Suspects; len(suspects) > 0 {
		names := group.Map(suspects, func(i int) string {
			c := &a.Comparisons[i]
			return subject(c.Metric, c.Case) + " " + c.outcome()
		})
		all = append(all, "Run these again, since they look worse but could be chance: "+listed(names, 40)+".")
	}
	rated := group.Filter(a.comparisons(), func(c *Comparison) bool { return c.Primary && c.ChangePct != nil })
	// By chance, half would; the gate tests each by itself, and can miss a small loss in all.
	if worse := len(group.Filter(rated, func(c *Comparison) bool { return c.worse(*c.ChangePct) > 0 })); a.Gate.Outcome == Passed &&
		float64(2*worse-len(rated)) > 3*math.Sqrt(float64(len(rated))) {
		all = append(all, fmt.Sprintf("%d of %d comparisons came out worse, which is more than chance: either everything got a little slower, or the machine did.", worse, len(rated)))
	}
	if ignored := len(group.Filter(a.Comparisons, func(c Comparison) bool { return c.Ignored })); ignored > 0 {
		all = append(all, fmt.Sprintf("Rules leave out %s.", unit.Plural(ignored, "comparison")))
	}
	if idle := len(group.Filter(a.Notes, func(n measure.Note) bool { return n.Code == "unused-rule" })); idle > 0 {
		all = append(all, fmt.Sprintf("%s %s nothing; see the notes.", unit.Plural(idle, "rule"), agree(idle, "matches", "match")))
	}
	return all
}
