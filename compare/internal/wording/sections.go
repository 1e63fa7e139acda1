package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// sectionsAnswer words a post as a reviewer would reply: the worst news, then a sentence for each section.
func (f Findings) sectionsAnswer() Answer {
	const maxSections = 10
	shown := group.Filter(f.Comparisons, func(c *judge.Comparison) bool { return c.Primary || c.Control })
	primary := group.Filter(shown, func(c *judge.Comparison) bool { return c.Primary })
	if len(primary) == 0 {
		return f.pairAnswer(f.Comparisons)
	}
	t := tallyOf(primary)
	t.noun = "comparison"
	found := func(way string, some []*judge.Comparison) string {
		said := claim(some[0], Outcome(some[0])+" than")
		if title := phrase.Title(some[0].Named()); title != "" && some[0].Metric.IsSpeed() {
			said += " in " + title
		}
		if len(primary) == 1 {
			return said + "."
		}
		return fmt.Sprintf("%s. The change is %s in %s.", said, way, t.share(some))
	}
	answer := Answer{Verdict: judge.Inconclusive, Text: fmt.Sprintf("It is not clear whether anything changed in %s.", unit.Plural(len(primary), t.noun))}
	meanLoss, meanIsWorse := f.meanAnswer(primary, judge.Regressed)
	switch {
	case len(t.regressed) > 0:
		answer = Answer{Verdict: judge.Regressed, Text: found(t.worse, t.regressed), Lead: t.regressed[0]}
	case meanIsWorse:
		answer = meanLoss
	case len(t.improved) > 0:
		answer = Answer{Verdict: judge.Improved, Text: found(t.better, t.improved), Lead: t.improved[0]}
	case len(t.level) == len(primary):
		answer = Answer{Verdict: judge.NoChange, Text: fmt.Sprintf("No change in %s.", t.share(primary))}
	case !slices.ContainsFunc(primary, func(c *judge.Comparison) bool { return c.Method != judge.SingleRun }):
		return t.unclear()
	default:
		if leaning, found := t.leaning("The change"); found {
			answer = leaning
		}
	}
	sections := group.By(shown, func(c *judge.Comparison) string { return c.Case[label.Section] })
	for _, section := range sections[:min(len(sections), maxSections)] {
		answer.Asides = append(answer.Asides, strings.TrimPrefix(section[0].Case[label.Section]+": "+f.sectionSentence(section), ": "))
	}
	if len(sections) > maxSections {
		answer.Asides = append(answer.Asides, "The table has "+unit.Plural(len(sections)-maxSections, "more section")+".")
	}
	return answer
}

func (f Findings) sectionSentence(section []*judge.Comparison) string {
	candidates := group.By(section, func(c *judge.Comparison) string { return c.Candidate })
	if len(candidates) < len(section) { // several cases each
		return strings.Join(group.Map(candidates, func(all []*judge.Comparison) string { return f.casesAnswer(all).Text }), " ")
	}
	alike := group.By(section, func(c *judge.Comparison) string {
		return fmt.Sprint(c.Control, c.Verdict, c.Standing(), c.CIPct == nil)
	})
	return strings.Join(group.Map(alike, alikeInWords), "; ") + "."
}

// alikeInWords words the candidates of a section that have one verdict.
func alikeInWords(alike []*judge.Comparison) string {
	each := func(words func(*judge.Comparison) string) string {
		return strings.Join(group.Map(alike, words), " and ")
	}
	switch first := alike[0]; {
	case first.Control:
		return first.Base + " against itself is " + each(Outcome)
	case first.CIPct == nil:
		return each(func(c *judge.Comparison) string { return c.Candidate + " is " + Outcome(c) }) + ", from " + RunsInWords(first)
	case first.Verdict == judge.NoChange:
		return "no change with " + each(func(c *judge.Comparison) string { return c.Candidate + " (" + Outcome(c) + ")" })
	case first.Standing() == judge.Regressed:
	case first.Standing() != first.Verdict:
		return each(func(c *judge.Comparison) string { return c.Candidate + " looks " + Outcome(c) }) + ", which could be chance"
	case first.Verdict == judge.Inconclusive:
		if needed, settled := runsToSettle(alike); settled == len(alike) {
			return fmt.Sprintf("too noisy to tell; about %s runs a side would settle it", unit.Grouped(int64(needed)))
		}
		return "inconclusive"
	}
	return each(func(c *judge.Comparison) string { return c.Candidate + " is " + Outcome(c) })
}
