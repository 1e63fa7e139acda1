package gate

import (
	"fmt"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
)

// checkSuite holds the geometric mean of a suite to the gate. Only a loss in it counts: what is open in it is open in its cases too.
func (t Terms) checkSuite(s judge.Summary) Check {
	c := s.First
	check := Check{Kind: ofComparison, Name: "geomean of " + checkName(c.Metric.Name, label.Only(c.Case, label.Section)), Outcome: Passed, Origin: c.Origin}
	if t.NameCandidates {
		check.Name = c.Candidate + ": " + check.Name
	}
	if s.Standing() == judge.Regressed {
		check.Outcome = Failed
	}
	check.Message = fmt.Sprintf("Over %d cases, %s: %s.", s.Cases, wording.Mean(s), s.Standing())
	return check
}

// checkSuites names the margin where one metric has several.
func (e Evidence) checkSuites() []Check {
	var checks []Check
	for _, alike := range group.By(e.Suites, func(s judge.Summary) string { return e.checkSuite(s).Name }) {
		for _, suite := range alike {
			check := e.checkSuite(suite)
			if len(alike) > 1 {
				check.Name += " at a margin of " + phrase.Percent(suite.First.MarginPct)
			}
			checks = append(checks, check)
		}
	}
	return checks
}
