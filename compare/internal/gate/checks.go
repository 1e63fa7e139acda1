package gate

import (
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

func checkName(metric string, labels measure.Labels) string {
	if len(labels) == 0 {
		return metric
	}
	return metric + "{" + label.Pairs(labels) + "}"
}

// Check holds one comparison to the gate.
func (t Terms) Check(c *judge.Comparison) Check {
	check := Check{Kind: ofComparison, Name: checkName(c.Metric.Name, c.Case), Outcome: Passed, size: c.Magnitude(), Origin: c.Origin}
	if t.NameCandidates {
		check.Name = c.Candidate + ": " + check.Name
	}
	statement := fmt.Sprintf("%s of %s is %s", wording.Subject(c), c.Candidate, wording.Outcome(c))
	if c.ChangePct != nil && *c.ChangePct == 0 {
		statement = fmt.Sprintf("%s of %s is level with that of %s", wording.Subject(c), c.Candidate, c.Base)
	} else if c.CIPct != nil && !c.RestsOnGap() {
		statement += fmt.Sprintf(" (%s, from %s)", wording.RangeInWords(c), wording.RunsInWords(c))
	}
	regressed, comment := c.Standing() == judge.Regressed, string(c.Standing())
	if c.ClearGapPct != nil {
		comment += ", by a clear gap"
	}
	switch {
	case IsAccepted(c):
		comment = "accepted: " + c.Accept
	case regressed && c.Accept != "":
		check.Outcome, comment = Failed, "beyond the "+phrase.Percent(c.UpToPct)+" that was accepted"
	case regressed:
		check.Outcome = Failed
	case c.Standing() == judge.Suspect:
		comment = "a suspect; among so many comparisons it could be chance"
		if t.Strict {
			check.Outcome = Undecided
		}
	case c.Verdict != judge.Inconclusive:
	case c.Method == judge.NoRatio || c.Method == judge.BucketBounds || c.Reason == judge.TooFewNights:
		check.Outcome, statement, comment = Undecided, wording.Subject(c)+" cannot be judged", c.Remark
	case c.P == nil:
		check.Outcome, comment = Undecided, "one run on a side proves nothing; make more, or give --noise"
	case c.Method == judge.Shares && moreThanDoubled(c):
		check.Outcome, comment = Undecided, "it rose in some runs only"
	case c.Better == measure.Neither:
		check.Outcome, comment = Undecided, "it is not known which direction is better; give --better"
	case t.Strict:
		check.Outcome, comment = Undecided, "inconclusive, which --strict does not let pass"
	}
	check.Message = statement + ": " + comment + "."
	return check
}

// IsAccepted reports a regression that a rule lets pass.
func IsAccepted(c *judge.Comparison) bool {
	return c.Primary && c.Standing() == judge.Regressed && c.Accept != "" && (c.UpToPct == 0 || c.ChangePct != nil && math.Abs(c.ShownPct()) <= c.UpToPct)
}

// moreThanDoubled asks for one more besides, so that a stray failure against none does not count.
func moreThanDoubled(c *judge.Comparison) bool { return *c.CandidateValue > 2**c.BaseValue+1 }

func undecided(name string, origin measure.Origin, format string, args ...any) Check {
	return Check{Kind: OfInput, Name: name, Outcome: Undecided, Message: fmt.Sprintf(format, args...), Origin: origin}
}

// checkFailures looks at a table's column of failures, which has no total to take a share of. It returns the zero Check if they did not rise.
func checkFailures(c *judge.Comparison) Check {
	var rise string
	switch {
	case !c.Metric.Is(metric.Failure) || c.Ignored:
		return Check{}
	case c.Verdict == judge.Regressed && c.Finding || c.Reason == judge.FromZero:
		rise = wording.Outcome(c)
	case c.Reason == judge.NotPositive && moreThanDoubled(c):
		rise = wording.Centres(c) + " on average"
	default:
		return Check{}
	}
	return undecided(checkName(c.Metric.Name, c.Case), measure.Origin{}, "%s of %s is %s, which the other figures do not allow for.", wording.Subject(c), c.Candidate, rise)
}

// checkCover refuses to pass what was not compared, or not under one load.
func (e Evidence) checkCover() []Check {
	var checks []Check
	for _, pair := range e.Pairs {
		if !slices.ContainsFunc(e.Comparisons, func(c *judge.Comparison) bool { return c.Primary && c.Candidate == pair.Candidate.Name }) &&
			!slices.ContainsFunc(e.Plans, func(c Check) bool { return c.candidate == pair.Candidate.Name }) {
			checks = append(checks, undecided("in common: "+pair.Candidate.Name, measure.Origin{}, "%s and %s have nothing in common that is gated.", pair.Candidate.Name, pair.Base.Name))
		}
	}
	missing := group.Filter(e.Unmatched, func(u pairing.Unmatched) bool {
		return slices.ContainsFunc(e.Pairs, func(p scope.Pair) bool { return p.Candidate.Name == u.MissingFrom })
	})
	for _, batch := range pairing.Batches(missing) {
		u := batch[0]
		name, what := checkName(u.Metric, u.Case), phrase.Subject(u.Metric, u.Case)+" is"
		if len(batch) > 1 {
			name, what = "results of "+u.Variant, unit.Plural(len(batch), "result")+" of "+u.Variant+" are"
		}
		checks = append(checks, undecided(fmt.Sprintf("missing from %s: %s", u.MissingFrom, name), e.Series[u.Series].Runs[0].Origin, "%s missing from %s.", what, u.MissingFrom))
	}
	for _, change := range e.Changes {
		if change.Load && e.hasHistory() {
			checks = append(checks, undecided("load: "+change.Name, measure.Origin{}, "The load differs in %s, so the earlier nights are no baseline.", change.Words()))
		} else if change.Load {
			checks = append(checks, undecided(fmt.Sprintf("load of %s: %s", change.Candidate, change.Name), measure.Origin{},
				"The load differs in %s; if that is the subject, %s.", change.Words(), pairing.NameAsSubject(change)))
		}
	}
	for _, rule := range e.IdleRules {
		if rule.Gate {
			checks = append(checks, undecided("gate: "+checkName(rule.Metric, rule.Labels), rule.Origin,
				"%s is to be gated, but is not among the comparisons.", phrase.Subject(rule.Metric, rule.Labels)))
		}
	}
	for _, same := range group.By(group.Filter(e.Comparisons, func(c *judge.Comparison) bool { return c.Ungateable }), func(c *judge.Comparison) string { return c.Metric.Name }) {
		if name := same[0].Metric.Name; !slices.ContainsFunc(e.Comparisons, func(c *judge.Comparison) bool { return c.Primary && c.Metric.Counter() == same[0].Metric.Counter() }) {
			checks = append(checks, undecided("gate: "+name, same[0].Origin, "%s is to be gated, but more of it is neither better nor worse; give it a budget.", name))
		}
	}
	return checks
}

// checkInput refuses to pass what was not all measured or not all read.
func checkInput(notes []measure.Note) []Check {
	return group.Map(group.By(group.Filter(notes, note.StopsGate), func(n measure.Note) string { return n.Code }), func(alike []measure.Note) Check {
		more := ""
		if len(alike) > 1 {
			more = fmt.Sprintf(" (And %d more like it.)", len(alike)-1)
		}
		if note.IsDoubt(alike[0]) { // it stands above the answer in full
			place := phrase.Place(alike[0].Origin)
			if note.GroupingDoubt.Is(alike[0]) {
				place += " and the files like it"
			}
			return undecided(alike[0].Code, alike[0].Origin, "The reading of %s is in doubt.%s", place, more)
		}
		return undecided(alike[0].Code, alike[0].Origin, "%s: %s%s", phrase.Place(alike[0].Origin), alike[0].Message, more)
	})
}
