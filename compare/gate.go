package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// gateLevel is the chance that Holm's correction allows of any false alarm.
const gateLevel = 0.025

// Outcome is what a gate, or one of its checks, comes to.
type Outcome string

// The outcomes. Failed wins over Undecided.
const (
	Passed    Outcome = "pass"
	Failed    Outcome = "fail"
	Undecided Outcome = "undecided"
)

func (o Outcome) gravity() int { return slices.Index([]Outcome{Passed, Undecided, Failed}, o) }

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
}

// GateCheck is one thing that a gate looked at.
type GateCheck struct {
	// Kind is "comparison", "budget" or "input".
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
	budgets, err := parseBudgets(options.Limits)
	if err != nil {
		return nil, err
	}
	a, err := begin(set, options)
	if err != nil {
		return nil, err
	}
	pairs, err := a.variantPairs()
	if alone := errors.Is(err, errNoVariants); alone && len(budgets) == 0 {
		return nil, fmt.Errorf("there is nothing to check: give a baseline, as in pgverdict check master/ patched/, or a budget, as in --limit 'tps>=5000' (%w)", err)
	} else if err != nil && (!alone || options.Base != "") {
		return nil, err
	}
	if err := a.describe(); err != nil {
		return nil, err
	}
	a.Gate, a.Answer = &Gate{}, a.describingAnswer()
	if len(pairs) > 0 {
		a.judgeAll(pairs, stat.Holm, gateLevel)
		a.checkComparisons(pairs)
	}
	a.noteIdleRules()
	for _, b := range budgets {
		check, err := a.checkBudget(b)
		if err != nil {
			return nil, err
		}
		a.Gate.Checks = append(a.Gate.Checks, check)
	}
	a.checkInput()
	a.decide()
	return a.finish(), nil
}

// Checks returns the gate's checks. Without a gate, each primary comparison is
// one that fails on a regression, and a result without any is one that passes.
func (r *Result) Checks() []GateCheck {
	if r.Gate != nil {
		return r.Gate.Checks
	}
	a := &analysis{Result: *r}
	var checks []GateCheck
	for _, c := range r.Comparisons {
		if c.Primary {
			check := a.checkComparison(&c)
			if check.Outcome == Undecided {
				check.Outcome = Passed
			}
			checks = append(checks, check)
		}
	}
	if checks == nil {
		return []GateCheck{{Kind: "input", Name: "answer", Outcome: Passed, Message: r.Answer.Text}}
	}
	return checks
}

func (a *analysis) checkComparisons(pairs []variantPair) {
	gate, few := a.Gate, 0
	for i, c := range a.comparisons() {
		if !c.Primary {
			continue
		}
		gate.Checks = append(gate.Checks, a.checkComparison(c))
		if c.Verdict == Regressed && !c.Finding {
			gate.Suspects = append(gate.Suspects, i)
		}
		if c.CIPct != nil && c.accepted == "" {
			gate.UnseenPct = new(max(c.worstCase(), *cmp.Or(gate.UnseenPct, new(0.0))))
		}
		if least := min(c.NBase, c.NCandidate); least > 2 && least < 5 {
			few++
		}
	}
	if few > 0 {
		a.note(measure.Note{Code: "few-runs", Severity: measure.Warning, Advice: "Give a gate at least 5 runs a side, and fix the number in advance.",
			Message: fmt.Sprintf("%d of the gated comparisons %s under 5 runs a side. Among many such, even a 10%% regression mostly goes unseen.", few, agree(few, "has", "have"))})
	}
	for _, pair := range pairs {
		if !slices.ContainsFunc(a.Comparisons, func(c Comparison) bool { return c.Primary && c.Candidate == pair.candidate.Name }) {
			a.undecided("in common: "+pair.candidate.Name, measure.Origin{}, fmt.Sprintf("%s and %s have nothing in common that is gated.", pair.candidate.Name, pair.base.Name))
		}
	}
	for _, u := range a.Unmatched {
		if slices.ContainsFunc(pairs, func(p variantPair) bool { return p.candidate.Name == u.MissingFrom }) {
			a.undecided(fmt.Sprintf("missing from %s: %s", u.MissingFrom, checkName(u.Metric, u.Case)), a.Series[u.Series].Runs[0].Origin,
				fmt.Sprintf("%s is missing from %s.", subject(u.Metric, u.Case), u.MissingFrom))
		}
	}
	for _, change := range a.SettingChanges {
		if change.Load {
			a.undecided(fmt.Sprintf("load of %s: %s", change.Candidate, change.Name), measure.Origin{},
				fmt.Sprintf("The load differs in %s; if that is the subject, say --by %s.", change.words(), change.Name))
		}
	}
}

func checkName(metric string, labels measure.Labels) string {
	if len(labels) == 0 {
		return metric
	}
	return metric + "{" + label.Pairs(labels) + "}"
}

func (a *analysis) checkComparison(c *Comparison) GateCheck {
	check := GateCheck{Kind: "comparison", Name: checkName(c.Metric, c.Case), Outcome: Passed, Origin: a.Series[c.CandidateSeries[0]].Runs[0].Origin}
	if len(a.Variants) > 2 {
		check.Name = c.Candidate + ": " + check.Name
	}
	statement := fmt.Sprintf("%s of %s is %s", subject(c.Metric, c.Case), c.Candidate, c.outcome())
	if c.CIPct != nil {
		statement += fmt.Sprintf(" (%s, from %s)", c.rangeInWords(), c.runsInWords())
	}
	regressed, comment := c.Verdict == Regressed && c.Finding, string(c.Verdict)
	switch {
	case regressed && c.accepted != "" && (c.acceptedUpToPct == 0 || c.ChangePct != nil && math.Abs(*c.ChangePct) <= c.acceptedUpToPct):
		c.Accepted, comment = c.accepted, "accepted: "+c.accepted
	case regressed && c.accepted != "":
		check.Outcome, comment = Failed, "beyond the "+percent(c.acceptedUpToPct)+" that was accepted"
	case regressed:
		check.Outcome = Failed
	case c.Verdict == Regressed:
		comment = "a suspect; among so many comparisons it could be chance"
		if a.options.Strict {
			check.Outcome = Undecided
		}
	case c.Verdict != Inconclusive:
	case c.Method == NoRatio || c.Method == BucketBounds:
		check.Outcome, statement, comment = Undecided, subject(c.Metric, c.Case)+" cannot be judged", c.Remark
	case c.P == nil:
		check.Outcome, comment = Undecided, "one run on a side proves nothing; make more, or give --noise"
	case c.Better == measure.Neither:
		check.Outcome, comment = Undecided, "it is not known which direction is better; give --better"
	case a.options.Strict:
		check.Outcome, comment = Undecided, "inconclusive, which --strict does not let pass"
	}
	check.Message = statement + ": " + comment + "."
	return check
}

func (a *analysis) undecided(name string, origin measure.Origin, message string) {
	a.Gate.Checks = append(a.Gate.Checks, GateCheck{Kind: "input", Name: name, Outcome: Undecided, Message: message, Origin: origin})
}

// checkInput refuses to pass what was not all measured or not all read.
func (a *analysis) checkInput() {
	spoiling := []string{"aborted-run", "failed-statement", "loose-errors", "truncated", "bad-lines", "mixed-statements", "missing-values", "missing-value", "log-differs"}
	notes := group.Filter(a.Notes, func(n measure.Note) bool { return slices.Contains(spoiling, n.Code) && n.Severity == measure.Warning })
	for _, alike := range group.By(notes, func(n measure.Note) string { return n.Code }) {
		message := fmt.Sprintf("%s: %s", place(alike[0].Origin), alike[0].Message)
		if len(alike) > 1 {
			message += fmt.Sprintf(" (And %d more like it.)", len(alike)-1)
		}
		a.undecided(alike[0].Code, alike[0].Origin, message)
	}
}
