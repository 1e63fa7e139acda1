package gate

import (
	"fmt"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/plandiff"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/measure"
)

// CheckPlans holds the shapes of the plans to the gate, where a rule names the metric plan_shape.
func (t Terms) CheckPlans(found plandiff.Found, rules *judge.Rules) []Check {
	var checks []Check
	begin := func(pair scope.Pair, labels, own measure.Labels, origin measure.Origin) (Check, judge.Ruling) {
		check := Check{Kind: ofPlan, Name: checkName(plans.ShapeMetric, own), Outcome: Passed, Origin: origin, candidate: pair.Candidate.Name}
		if t.NameCandidates {
			check.Name = pair.Candidate.Name + ": " + check.Name
		}
		// A query's own labels name no part of a whole, as a script's do.
		return check, rules.On(metric.Metric{Name: plans.ShapeMetric}, label.Merge(labels, measure.Labels{label.Variant: pair.Candidate.Name}), nil)
	}
	for _, c := range found.Changes {
		check, ruling := begin(c.Pair, c.Labels, c.Case, c.Candidate.Origin)
		if !ruling.Named || ruling.Ignored {
			continue
		}
		said := "it has the plan of " + c.Pair.Base.Name
		switch {
		case c.Reshaped() && ruling.Accept != "":
			said, check.accepted = wording.PlanChange(c)+" (accepted: "+ruling.Accept+")", true
		case c.Reshaped():
			said, check.Outcome = wording.PlanChange(c), Failed
		case c.HasNewShape() && ruling.Accept == "":
			said, check.Outcome = "some runs had a plan that "+c.Pair.Base.Name+" never had", Undecided
		}
		check.Message = fmt.Sprintf("%s: %s.", phrase.About(c.Pair.Candidate.Name, c.Case), said)
		checks = append(checks, check)
	}
	for _, u := range found.Unjudged {
		if check, ruling := begin(u.Pair, u.Labels, u.Case, u.Origin); ruling.Named && !ruling.Ignored {
			why := map[bool]string{true: "a side has no whole plan", false: "it has no plan"}[u.Broken]
			check.Outcome, check.Message = Undecided, fmt.Sprintf("%s cannot be judged: %s.", phrase.About(u.Pair.Candidate.Name, u.Case), why)
			checks = append(checks, check)
		}
	}
	return checks
}
