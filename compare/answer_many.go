package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
)

// tally sorts one candidate's comparisons by what can be said of them.
type tally struct {
	all, regressed, improved, level, open []*Comparison
	// unconfirmed counts the regressions and improvements that do not survive the adjustment.
	unconfirmed int
	// noun is what one comparison is called; worse and better are its directions.
	noun, worse, better string
	oneMetric           bool
}

func tallyOf(all []*Comparison) tally {
	t := tally{all: all, regressed: findings(all, Regressed), improved: findings(all, Improved),
		noun: "case", worse: "slower", better: "faster", oneMetric: true}
	for _, c := range all {
		switch {
		case c.Verdict == NoChange:
			t.level = append(t.level, c)
		case c.Verdict == Inconclusive:
			t.open = append(t.open, c)
		case !c.Finding:
			t.unconfirmed++
		}
		if !c.isSpeed() {
			t.worse, t.better = "worse", "better"
		}
		if c.Method == Paired && t.noun == "case" {
			t.noun = "curve"
		}
		if c.onCurve {
			t.noun = "comparison"
		}
		if c.Metric != all[0].Metric {
			t.noun, t.oneMetric = "comparison", false
		}
	}
	return t
}

// outcome writes the change, or what is known in its place.
func (c *Comparison) outcome() string {
	if c.ChangePct == nil {
		return c.Remark
	}
	return c.move(*c.ChangePct)
}

// example names one comparison and its change.
func (t tally) example(c *Comparison) string {
	name := subject(c.Metric, c.Case)
	if t.oneMetric && c.isSpeed() && len(c.Case) > 0 {
		if name = shortTitle(c.Case); strings.Trim(name, "0123456789") == "" {
			name = "case " + name
		}
	}
	return name + " is " + c.outcome()
}

func (t tally) share(some []*Comparison) string {
	switch {
	case len(some) < len(t.all):
		return fmt.Sprintf("%d of %s", len(some), unit.Plural(len(t.all), t.noun))
	case len(some) == 2:
		return "both " + t.noun + "s"
	}
	return "all " + unit.Plural(len(t.all), t.noun)
}

// tooLong reports whether a case has too many labels for a headline; the tables rank such cases.
func tooLong(c *Comparison) bool { return len(c.Case) > 2 }

// casesAnswer words one candidate's comparisons.
func (a *analysis) casesAnswer(all []*Comparison) Answer {
	if len(all) == 1 {
		answer := a.answerOne(all[0])
		answer.Details = append(answer.Details, a.sweepDetails(tallyOf(all))...)
		return answer
	}
	t, base, candidate := tallyOf(all), all[0].Base, all[0].Candidate
	var answer Answer
	lead := func(way string, some []*Comparison, extreme string) string {
		if tooLong(some[0]) {
			other := ""
			if way == t.worse && len(t.improved) > 0 {
				other = fmt.Sprintf(", and %s in %d", t.better, len(t.improved))
			}
			return fmt.Sprintf("%s is %s than %s in %s, by %s%s%s.", candidate, way, base, t.share(some), agree(len(some), "", "up to "), size(*cmp.Or(some[0].ChangePct, new(0.0))), other)
		}
		return fmt.Sprintf("%s is %s than %s in %s%s %s.", candidate, way, base, t.share(some), agree(len(some), ":", "; at "+extreme+","), t.example(some[0]))
	}
	switch {
	case len(t.regressed) > 0:
		answer = Answer{Verdict: Regressed, Text: lead(t.worse, t.regressed, "worst")}
		if len(t.improved) > 0 {
			opening := fmt.Sprintf("It is %s in %d%s", t.better, len(t.improved), agree(len(t.improved), ":", "; at best,"))
			if tooLong(t.regressed[0]) { // the headline has the count
				opening = "At best,"
			}
			answer.Details = []string{fmt.Sprintf("%s %s.", opening, t.example(t.improved[0]))}
		}
	case len(t.improved) > 0:
		answer = Answer{Verdict: Improved, Text: lead(t.better, t.improved, "best")}
	case len(t.level) == len(all):
		worst := slices.MaxFunc(all, func(x, y *Comparison) int { return cmp.Compare(x.worstCase(), y.worstCase()) })
		answer = Answer{Verdict: NoChange, Text: fmt.Sprintf("No change from %s to %s in %s.", base, candidate, t.share(all))}
		if worst.worstCase() > 0 {
			answer.Text = fmt.Sprintf("%s: none is more than %s %s.", strings.TrimSuffix(answer.Text, "."), percent(worst.worstCase()), t.worse)
		}
	default:
		answer = t.unclear()
	}
	if rest := t.remainder(); rest != "" && answer.Verdict != NoChange {
		answer.Details = append(answer.Details, rest)
	}
	for _, s := range a.Summaries {
		if s.Base == base && s.Candidate == candidate && s.Metric == all[0].Metric && t.oneMetric && s.Cases == len(all) && s.Factor == "" {
			standing := map[Verdict]string{Inconclusive: ", which is inconclusive", NoChange: ", within the margin"}[s.Verdict]
			move := all[0].move(*s.ChangePct)
			if percent(*s.ChangePct) == percent(0) {
				move = "level"
			}
			answer.Details = append(answer.Details, fmt.Sprintf("The geometric mean over %s is %s%s.", unit.Plural(s.Cases, t.noun), move, standing))
		}
	}
	answer.Details = append(answer.Details, a.sweepDetails(t)...)
	return answer
}

const noDifference = "No difference between "

// unclear words comparisons of which none is a finding. Single runs still lead with their size.
func (t tally) unclear() Answer {
	first := t.all[0]
	largest := slices.MaxFunc(t.all, func(x, y *Comparison) int { return cmp.Compare(x.magnitude(), y.magnitude()) })
	if at := slices.IndexFunc(t.all, (*Comparison).leavesZero); at >= 0 {
		return Answer{Verdict: Inconclusive, Text: fmt.Sprintf("From %s to %s, %s.", first.Base, first.Candidate, t.example(t.all[at]))}
	}
	if !slices.ContainsFunc(t.all, func(c *Comparison) bool { return c.Method != NoRatio }) {
		return Answer{Verdict: Inconclusive, Text: fmt.Sprintf("%s cannot be judged against %s: %s.", first.Candidate, first.Base, first.Remark)}
	}
	if largest.Method != SingleRun || largest.magnitude() == 0 {
		return Answer{Verdict: Inconclusive, Text: fmt.Sprintf(noDifference+"%s and %s is shown in %s, but one is not ruled out.",
			first.Candidate, first.Base, unit.Plural(len(t.all), t.noun))}
	}
	claim := largest.claim(largest.outcome() + " than")
	if largest.isSpeed() {
		claim += " in " + cmp.Or(shortTitle(largest.Case), largest.Metric)
	}
	return Answer{
		Verdict: Inconclusive,
		Text:    fmt.Sprintf("%s, from %s: %s.", claim, largest.runsInWords(), cmp.Or(largest.Remark, "too little to tell from noise")),
		Details: []string{fmt.Sprintf("That is the largest measured change of %d.", len(t.all))},
	}
}

// remainder counts the comparisons that the answer does not speak of.
func (t tally) remainder() string {
	var parts []string
	if count := len(t.level); count > 0 {
		parts = append(parts, fmt.Sprintf("%d %s no change", count, agree(count, "shows", "show")))
	}
	if count := len(t.open); count > 0 {
		part, needed := fmt.Sprintf("%d %s inconclusive", count, agree(count, "is", "are")), 0
		for _, c := range t.open {
			needed = max(needed, *cmp.Or(c.RunsNeeded, new(0)))
		}
		if needed > 0 {
			part += fmt.Sprintf(" (%s %s runs a side would settle %s)", agree(count, "about", "up to"), unit.Grouped(int64(needed)), agree(count, "it", "them"))
		}
		parts = append(parts, part)
	}
	if t.unconfirmed > 0 {
		parts = append(parts, fmt.Sprintf("%d %s changed, but among so many that could be chance", t.unconfirmed, agree(t.unconfirmed, "looks", "look")))
	}
	if len(parts) == 0 || len(t.open) == len(t.all) && t.open[0].RunsNeeded == nil {
		return ""
	}
	return fmt.Sprintf("Of the %d, %s.", len(t.all), strings.Join(parts, "; "))
}
