package compare

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/diagnose"
	"github.com/pgverdict/pgverdict/compare/internal/gate"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// Outcome is what a gate, or one of its checks, comes to.
type Outcome string

// The outcomes. Failed wins over Undecided.
const (
	Passed    = Outcome(gate.Passed)
	Failed    = Outcome(gate.Failed)
	Undecided = Outcome(gate.Undecided)
)

// Gate is the decision that Check adds to a result.
type Gate struct {
	Outcome Outcome `json:"outcome"`
	// Reasons say in sentences why.
	Reasons []string    `json:"reasons"`
	Checks  []GateCheck `json:"checks"`
	// UnseenPct is the largest regression that a gated interval leaves room for.
	UnseenPct *float64 `json:"unseen_pct"`
	// Suspects index the comparisons that regressed before the correction, but not after it.
	Suspects []int `json:"suspects"`
	// Reservations counts the last of the Reasons, which did not decide the outcome.
	Reservations int `json:"reservations,omitempty"`
}

// GateCheck is one thing that a gate looked at.
type GateCheck struct {
	// Kind is "comparison", "plan", "budget" or "input".
	Kind string `json:"kind"`
	// Name is the same from build to build.
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	Message string  `json:"message"`
	// Origin is empty where the check is about no one file.
	measure.Origin `json:"-"`
}

// Check is Compare with a gate. A set without variants is held to the budgets alone.
func Check(set *measure.Set, options Options) (*Result, error) {
	var budgets []gate.Budget
	for _, limit := range options.Limits {
		budget, err := gate.ParseBudget(limit)
		if err != nil {
			return nil, err
		}
		budgets = append(budgets, budget)
	}
	s, err := begin(set, options)
	if err != nil {
		return nil, err
	}
	if history := options.History; history != nil {
		options.History, s.options.History = nil, nil // it may go once the baseline is made
		if err := s.addHistory(history); err != nil {
			return nil, err
		}
	}
	pairs, err := s.pairs()
	if alone := errors.Is(err, scope.ErrOneVariant); alone && len(budgets) == 0 {
		return nil, fmt.Errorf("%w.\nWithout a baseline there is nothing to check but a budget, as in --limit 'tps>=5000'", err)
	} else if err != nil && (!alone || options.Base != "") {
		return nil, err
	}
	overview, err := s.describe()
	if err != nil {
		return nil, err
	}
	var found findings
	var answer wording.Answer
	if len(pairs) > 0 {
		found, answer = s.judge(overview, pairs, gate.Correction())
	} else {
		answer = s.sumUp(overview)
	}
	terms := gate.Terms{Strict: options.Strict, NameCandidates: len(s.set.Variants) > 2}
	planChecks := terms.CheckPlans(found.plans, s.rules) // before the rules that matched nothing are listed
	evidence := gate.Evidence{
		Pairs: pairs, Comparisons: found.comparisons, Suites: gate.Correction().Suites(found.comparisons),
		Unmatched: found.unmatched, Series: s.set.Series, Changes: found.changes,
		IdleRules: s.rules.Idle(), Notes: s.set.Notes, Plans: planChecks, Terms: terms,
	}
	var baselines []string
	for _, variant := range s.set.Variants {
		if variant.Baseline && len(found.comparisons)+len(found.unmatched) > 0 {
			baselines = append(baselines, variant.Name)
		}
	}
	for _, budget := range budgets {
		check, err := budget.Check(&s.set, baselines, budgets)
		if err != nil {
			return nil, err
		}
		evidence.Budgets = append(evidence.Budgets, check)
	}
	d := gate.Decide(evidence)
	s.raise(d.Notes, diagnose.IdleRules(evidence.IdleRules))
	answer = d.Lead(answer) // done with d first, so that its checks can go before the comparisons are copied
	decided := &Gate{Outcome(d.Outcome), d.Reasons, group.Map(d.Checks, publicCheck), d.UnseenPct, d.Suspects, d.Reservations}
	result := s.publicResult(overview, found)
	result.Gate = decided
	for i, c := range found.comparisons {
		if gate.IsAccepted(c) {
			result.Comparisons[i].Accepted = c.Accept
		}
	}
	return s.finish(result, answer), nil
}

// Checks returns the gate's checks. Without a gate, each primary comparison is
// one that fails on a regression, and a result without any is one that passes.
func (r *Result) Checks() []GateCheck {
	if r.Gate != nil {
		return r.Gate.Checks
	}
	var checks []GateCheck
	for _, c := range r.Comparisons {
		if c.Primary {
			check := publicCheck(gate.Terms{NameCandidates: len(r.Variants) > 2}.Check(c.judged(r.Series)))
			if check.Outcome == Undecided {
				check.Outcome = Passed
			}
			checks = append(checks, check)
		}
	}
	regressed := slices.ContainsFunc(r.Comparisons, func(c Comparison) bool { return c.Primary && c.Standing() == Regressed })
	switch {
	case checks == nil:
		return []GateCheck{{Kind: gate.OfInput, Name: "answer", Outcome: Passed, Message: r.Answer.Text}}
	case r.Answer.Verdict == Regressed && !regressed: // only the cases together show it
		return append(checks, GateCheck{Kind: checks[0].Kind, Name: "geomean", Outcome: Failed, Message: r.Answer.Text})
	}
	return checks
}
