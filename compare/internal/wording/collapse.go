package wording

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
)

// afterCollapses leads with the throughputs that fell to zero, and then words the other comparisons.
func (f Findings) afterCollapses() Answer {
	isCollapse := func(c *judge.Comparison) bool { return c.Primary && c.Reason == judge.Collapsed }
	fallen := group.Filter(f.Comparisons, isCollapse)
	if len(fallen) == 0 {
		return f.ratedAnswer()
	}
	answer := worstFirst(group.Map(byPair(fallen), collapseAnswer))
	rest := group.Filter(f.Comparisons, func(c *judge.Comparison) bool { return !isCollapse(c) && (c.Primary || c.Control) })
	if f.Comparisons = rest; len(rest) == 0 {
		return answer
	}
	other := f.ratedAnswer()
	if other.Verdict == judge.Regressed {
		answer.Verdict = judge.Regressed
	}
	answer.Details = slices.Concat(answer.Details, []string{"As for the rest: " + other.Text}, other.Details)
	return answer
}

func collapseAnswer(fallen []*judge.Comparison) Answer {
	worst := slices.MaxFunc(fallen, func(x, y *judge.Comparison) int { return x.Zeros*y.NCandidate - y.Zeros*x.NCandidate })
	failed, where := "failed", ""
	if worst.Verdict != judge.Regressed {
		failed = "failed at times"
	}
	if len(fallen) > 1 {
		where = fmt.Sprintf(" in %d cases", len(fallen))
	}
	return Answer{Verdict: worst.Verdict, Text: fmt.Sprintf("%s %s%s: %s is %s for %s.", worst.Candidate, failed, where, Subject(worst), worst.Remark, worst.Base)}
}
