package wording

import (
	"fmt"
	"maps"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/metric"
)

// withHistograms adds what the I/O did. It follows the benchmark's own result, though it be the only proven loss.
func withHistograms(answer Answer, all []*judge.Comparison) Answer {
	regressed, improved := findings(all, judge.Regressed), findings(all, judge.Improved)
	its := func(c *judge.Comparison) string {
		return fmt.Sprintf("In %s, %s is %s.", c.Candidate, Subject(c), Outcome(c))
	}
	switch {
	case len(regressed) > 0 && answer.Verdict != judge.Regressed:
		answer.Text, answer.Verdict, answer.unshown = answer.Text+" "+its(broadest(regressed)), judge.Regressed, ""
		if answer.Lead == nil || answer.Lead.Standing() != judge.Inconclusive {
			answer.Lead = broadest(regressed)
		}
	case len(regressed) > 0:
		answer.addNamed([]string{its(broadest(regressed))})
	case len(improved) > 0:
		answer.addNamed([]string{its(broadest(improved))})
	}
	return answer
}

// broadest prefers a lower percentile of the first one's histogram that moved at least half as far, and so tells the same of more events.
func broadest(found []*judge.Comparison) *judge.Comparison {
	at := 0
	percent := func(c *judge.Comparison) float64 {
		p, _ := metric.PercentOf(c.Metric.Name)
		return p
	}
	for i, c := range found {
		if first := found[0]; metric.IsOfHistogram(first.Metric.Name) && metric.IsOfHistogram(c.Metric.Name) && maps.Equal(c.Case, first.Case) &&
			c.Candidate == first.Candidate && 2*c.Magnitude() >= first.Magnitude() && percent(c) < percent(found[at]) {
			at = i
		}
	}
	return found[at]
}
