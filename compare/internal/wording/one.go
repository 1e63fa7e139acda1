package wording

import (
	"cmp"
	"fmt"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// answerOne words a single comparison.
func answerOne(c *judge.Comparison) Answer {
	answer := Answer{Verdict: c.Verdict, looksWorse: looksWorse(c), Lead: c}
	switch {
	case c.ChangePct == nil && c.Verdict == judge.Inconclusive && !c.LeavesZero() || c.Reason == judge.TooFewNights:
		answer.Text = fmt.Sprintf("%s cannot be judged against %s: %s.", c.Candidate, c.Base, c.Remark)
		return answer
	case c.ChangePct == nil:
		answer.Text = fmt.Sprintf("%s of %s is %s.", Subject(c), c.Candidate, c.Remark)
		return answer
	case c.CIPct == nil:
		return answerSingleRun(c)
	}
	sureness := fmt.Sprintf("With %v%% confidence it is %s, from %s", stat.ConfidencePct(c.Looks), RangeInWords(c), RunsInWords(c))
	if c.Method == judge.AssumedNoise {
		answer.Details = []string{sureness + ", assuming that runs vary by " + phrase.Percent(c.NoisePct) + "."}
	} else {
		answer.Asides = []string{sureness + "."}
	}
	what, loss := "", "slowdown"
	if !c.Metric.IsSpeed() {
		what, loss = " in "+Subject(c), "change for the worse"
	}
	switch {
	case c.RestsOnGap():
		answer.Verdict, answer.Text = judge.Regressed, claim(c, move(c, *c.ClearGapPct)+" than")+" even in its best run."
	case c.ResolvesPct != nil && isLarge(c):
		answer.Text = seeming(c) + ", but that could be noise."
	case c.Reason == judge.NightsVary:
		answer.Text = fmt.Sprintf("%s, which is within the spread between nights.", claim(c, move(c, *c.ChangePct)+" than"))
	case c.Reason == judge.TooNoisy:
		answer.Lead, answer.Text = nil, fmt.Sprintf("The runs are too noisy to tell whether %s differs from %s%s.", c.Candidate, c.Base, what)
	case c.Verdict == judge.Inconclusive:
		why := "the points disagree"
		if c.Method == judge.AssumedNoise {
			why = "the declared noise leaves it open"
		}
		answer.Lead, answer.Text = nil, fmt.Sprintf("It is not clear whether %s differs from %s: %s.", c.Candidate, c.Base, cmp.Or(c.Remark, why))
	case c.Standing() != c.Verdict:
		answer.Verdict, answer.Text = judge.Inconclusive, seeming(c)+", but among so many comparisons that could be chance."
		answer.addNamed(toSettle(group.Filter([]*judge.Comparison{c}, looksWorse)))
	case c.Verdict != judge.NoChange:
		answer.Text = claim(c, move(c, *c.ChangePct)+" than") + "."
	case c.CIPct[0] > 0 || c.CIPct[1] < 0:
		answer.Text = fmt.Sprintf("No change: %s, within the %s%% margin.", claim(c, move(c, *c.ChangePct)+" than"), unit.Short(c.MarginPct, 3))
	default:
		answer.Text = fmt.Sprintf("No change%s from %s to %s: any %s is below %s.", what, c.Base, c.Candidate, loss, phrase.Percent(c.WorstCase()))
	}
	return answer
}

func answerSingleRun(c *judge.Comparison) Answer {
	answer := Answer{Verdict: judge.Inconclusive, Lead: c}
	switch {
	case *c.ChangePct == 0:
		answer.Text = fmt.Sprintf("%s in %s, which cannot rule out a change.", claim(c, "level with"), RunsInWords(c))
	case c.Reason == judge.Plain:
		answer.Text = fmt.Sprintf("%s in %s, which is too little to tell from noise.", claim(c, move(c, *c.ChangePct)+" than"), RunsInWords(c))
	default:
		answer.Text = fmt.Sprintf("%s in %s: %s.", claim(c, move(c, *c.ChangePct)+" than"), RunsInWords(c), c.Remark)
	}
	return answer
}
