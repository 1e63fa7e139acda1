package compare

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
)

// claim writes "patch is 3.0% slower than master", or the same of a metric.
func (c *Comparison) claim(relation string) string {
	if c.isSpeed() {
		return fmt.Sprintf("%s is %s %s", c.Candidate, relation, c.Base)
	}
	return fmt.Sprintf("%s of %s is %s that of %s", subject(c.Metric, c.Case), c.Candidate, relation, c.Base)
}

func (c *Comparison) runsInWords() string {
	if c.Method == Paired {
		return unit.Plural(c.NBase, "pair") + " of points"
	}
	if c.NBase == c.NCandidate {
		return agree(c.NBase, "one run", unit.Plural(c.NBase, "run")) + " a side"
	}
	return fmt.Sprintf("%s against %d", unit.Plural(c.NCandidate, "run"), c.NBase)
}

// rangeInWords writes the interval from its better end to its worse.
func (c *Comparison) rangeInWords() string {
	best, worst := c.CIPct[0], c.CIPct[1]
	if c.worse(best) > c.worse(worst) {
		best, worst = worst, best
	}
	switch {
	case c.way(best) != c.way(worst):
		return fmt.Sprintf("between %s and %s", c.move(best), c.move(worst))
	case c.worse(worst) < 0:
		best, worst = worst, best
	}
	if factor := strings.HasSuffix(size(best), "x"); !factor {
		return fmt.Sprintf("between %s and %s %s", percent(best), percent(worst), c.way(worst))
	}
	if size(best) == size(worst) {
		return "close to " + c.move(worst)
	}
	return fmt.Sprintf("between %s and %s", size(best), c.move(worst))
}

// worstCase is the worse end of the interval, positive if it is a loss.
func (c *Comparison) worstCase() float64 {
	if c.CIPct == nil {
		return 0
	}
	worst := max(c.worse(c.CIPct[0]), c.worse(c.CIPct[1]))
	if c.untrimmedWorstPct > 0 {
		return max(worst, c.untrimmedWorstPct)
	}
	return worst
}

// answerOne words a single comparison.
func (a *analysis) answerOne(c *Comparison) Answer {
	answer := Answer{Verdict: c.Verdict}
	switch {
	case c.ChangePct == nil && c.Verdict == Inconclusive && !c.leavesZero():
		answer.Text = fmt.Sprintf("%s cannot be judged against %s: %s.", c.Candidate, c.Base, c.Remark)
		return answer
	case c.ChangePct == nil:
		answer.Text = fmt.Sprintf("%s of %s is %s.", subject(c.Metric, c.Case), c.Candidate, c.Remark)
		return answer
	case c.CIPct == nil:
		return a.answerSingleRun(c)
	}
	sureness := fmt.Sprintf("With 95%% confidence it is %s, from %s", c.rangeInWords(), c.runsInWords())
	if c.Method == AssumedNoise {
		sureness += ", assuming that runs vary by " + percent(c.noisePct)
	}
	answer.Details = []string{sureness + "."}
	what, loss := "", "slowdown"
	if !c.isSpeed() {
		what, loss = " in "+subject(c.Metric, c.Case), "change for the worse"
	}
	switch {
	case c.Verdict == Inconclusive:
		answer.Text = fmt.Sprintf("It is not clear whether %s differs from %s: %s.", c.Candidate, c.Base, cmp.Or(c.Remark, "the points disagree"))
	case c.Verdict != NoChange:
		answer.Text = c.claim(c.move(*c.ChangePct)+" than") + "."
		if !c.Finding {
			answer.Verdict = Inconclusive
			answer.Text = strings.TrimSuffix(answer.Text, ".") + ", but among so many comparisons that could be chance."
		}
	case c.CIPct[0] > 0 || c.CIPct[1] < 0:
		answer.Text = fmt.Sprintf("No change: %s, within the %s%% margin.", c.claim(c.move(*c.ChangePct)+" than"), unit.Short(c.MarginPct, 3))
	default:
		answer.Text = fmt.Sprintf("No change%s from %s to %s: any %s is below %s.", what, c.Base, c.Candidate, loss, percent(c.worstCase()))
	}
	return answer
}

func (a *analysis) answerSingleRun(c *Comparison) Answer {
	answer := Answer{Verdict: Inconclusive}
	switch {
	case *c.ChangePct == 0:
		answer.Text = fmt.Sprintf("%s in %s, which cannot rule out a change.", c.claim("level with"), c.runsInWords())
	case c.Remark == "":
		answer.Text = fmt.Sprintf("%s in %s, which is too little to tell from noise.", c.claim(c.move(*c.ChangePct)+" than"), c.runsInWords())
	default:
		answer.Text = fmt.Sprintf("%s in %s: %s.", c.claim(c.move(*c.ChangePct)+" than"), c.runsInWords(), c.Remark)
	}
	return answer
}
