package wording

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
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

// uncounted tells of a histogram's percentile that doubled or worse, where too few events keep it out of the verdict and no other shows as much.
func uncounted(all []*judge.Comparison) []string {
	grew := group.Filter(all, func(c *judge.Comparison) bool {
		isClear := c.Verdict == judge.Regressed && c.Finding || c.Proven >= math.Ln2
		return metric.IsOfHistogram(c.Metric.Name) && !c.Ignored && !c.Control && isClear && c.ChangePct != nil && *c.ChangePct >= 100
	})
	if len(grew) == 0 {
		return nil
	}
	counted := group.Filter(grew, func(c *judge.Comparison) bool { return c.Primary })
	if len(counted) > 0 && 2*largestOf(counted).Magnitude() >= largestOf(grew).Magnitude() {
		return nil
	}
	slices.SortStableFunc(grew, func(x, y *judge.Comparison) int { return cmp.Compare(y.Magnitude(), x.Magnitude()) })
	c := broadest(grew)
	return []string{fmt.Sprintf("Not counted, since some run has under ten events beyond it: in %s, %s is %s (%s).", c.Candidate, Subject(c), Outcome(c), Centres(c))}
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
