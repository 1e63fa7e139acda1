package gate

import (
	"fmt"
	"math"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// checkSuites holds the geometric mean of each suite to the gate. Only a loss in it counts: what is open in it is open in its cases too.
func (e Evidence) checkSuites() []Check {
	var checks []Check
	for _, alike := range group.By(e.Suites, e.suiteName) {
		for _, suite := range alike {
			checks = append(checks, e.checkSuite(suite, len(alike) > 1))
		}
	}
	return checks
}

func (t Terms) suiteName(s judge.Summary) string {
	name := "geomean of " + checkName(s.First.Metric.Name, label.Only(s.First.Case, label.Section))
	if t.NameCandidates {
		return s.First.Candidate + ": " + name
	}
	return name
}

// checkSuite says which cases it is over, if the rules have parted those of its metric.
func (t Terms) checkSuite(s judge.Summary, parted bool) Check {
	c, which, comment := s.First, "", string(s.Standing())
	if parted {
		which = " with a margin of " + unit.Short(c.MarginPct, 3) + "%"
	}
	if parted && c.Accept != "" {
		which += " that a rule accepts"
	}
	check := Check{Kind: ofComparison, Name: t.suiteName(s) + which, Outcome: Passed, Origin: c.Origin}
	switch {
	case s.Standing() != judge.Regressed:
	case c.Accept == "":
		check.Outcome = Failed
	case c.UpToPct != 0 && math.Abs(*s.ChangePct) > c.UpToPct:
		check.Outcome, comment = Failed, "beyond the "+phrase.Percent(c.UpToPct)+" that was accepted"
	default:
		comment, check.accepted = "accepted: "+c.Accept, true
	}
	check.Message = fmt.Sprintf("Over %d cases%s, %s: %s.", s.Cases, which, wording.Mean(s), comment)
	return check
}
