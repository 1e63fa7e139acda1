package wording

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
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
	answer.Details = slices.Concat(answer.Details, []string{"The rest is judged without that. " + other.Text}, other.Details)
	answer.Asides = other.Asides
	return answer
}

func collapseAnswer(fallen []*judge.Comparison) Answer {
	worst := slices.MaxFunc(fallen, func(x, y *judge.Comparison) int { return x.Zeros*y.NCandidate - y.Zeros*x.NCandidate })
	where := ""
	switch title := phrase.Title(worst.Named()); {
	case len(fallen) > 1:
		where = fmt.Sprintf(" in %d cases; in %s it gave", len(fallen), cmp.Or(title, worst.Metric.Name))
	case title != "":
		where = " in " + title + ": it gave"
	default:
		where = ": it gave"
	}
	return Answer{Verdict: worst.Verdict, Lead: worst, Text: fmt.Sprintf("%s broke down%s %s for %s.", worst.Candidate, where, worst.Remark, worst.Base)}
}
