package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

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
			// A table's column of failures has no total to take a share of.
			if failures.MatchString(c.Metric) && !c.Ignored && (c.Verdict == Regressed && c.Finding || c.leavesZero() && *c.BaseValue == 0) {
				a.undecided(checkName(c.Metric, c.Case), measure.Origin{}, fmt.Sprintf("%s of %s is %s, which the other figures do not allow for.", subject(c.Metric, c.Case), c.Candidate, c.outcome()))
			}
			continue
		}
		gate.Checks = append(gate.Checks, a.checkComparison(c))
		if c.Verdict == Regressed && !c.Finding {
			gate.Suspects = append(gate.Suspects, i)
		}
		if c.CIPct != nil && c.accepted == "" {
			gate.UnseenPct = new(max(c.worstCase(), *cmp.Or(gate.UnseenPct, new(0.0))))
		}
		if least := min(c.NBase, c.NCandidate); least > 1 && least < 5 {
			few++
		}
	}
	slices.SortStableFunc(gate.Suspects, func(x, y int) int { return cmp.Compare(a.Comparisons[y].magnitude(), a.Comparisons[x].magnitude()) })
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
	check := GateCheck{Kind: "comparison", Name: checkName(c.Metric, c.Case), Outcome: Passed, size: c.magnitude(), Origin: a.Series[c.CandidateSeries[0]].Runs[0].Origin}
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
	case c.Method == Shares && *c.CandidateValue > 2**c.BaseValue+1:
		check.Outcome, comment = Undecided, "it rose in some runs only"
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
	spoiling := []string{"aborted-run", "failed-statement", "loose-errors", "truncated", "bad-lines", "mixed-statements", "missing-values", "log-differs",
		"empty-values", "curve-gaps", "missing-run"}
	notes := group.Filter(a.Notes, func(n measure.Note) bool {
		return slices.Contains(spoiling, n.Code) && (n.Severity == measure.Warning || n.Code == "empty-values")
	})
	for _, alike := range group.By(notes, func(n measure.Note) string { return n.Code }) {
		message := fmt.Sprintf("%s: %s", place(alike[0].Origin), alike[0].Message)
		if len(alike) > 1 {
			message += fmt.Sprintf(" (And %d more like it.)", len(alike)-1)
		}
		a.undecided(alike[0].Code, alike[0].Origin, message)
	}
}
