package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// sectionsAnswer words a post as a reviewer would reply: the worst news, then a sentence for each section.
func (a *analysis) sectionsAnswer() Answer {
	const maxSections = 10
	shown := group.Filter(a.comparisons(), func(c *Comparison) bool { return c.Primary || c.Control })
	primary := group.Filter(shown, func(c *Comparison) bool { return c.Primary })
	if len(primary) == 0 {
		return a.pairAnswer(a.comparisons())
	}
	t := tallyOf(primary)
	t.noun = "comparison"
	found := func(way string, some []*Comparison) string {
		return fmt.Sprintf("The change is %s in %s, by %s%s.", way, t.share(some), agree(len(some), "", "up to "), size(*cmp.Or(some[0].ChangePct, new(0.0))))
	}
	answer := Answer{Verdict: Inconclusive, Text: fmt.Sprintf("No difference is shown in %s, but one is not ruled out.", unit.Plural(len(primary), t.noun))}
	switch {
	case len(t.regressed) > 0:
		answer = Answer{Verdict: Regressed, Text: found(t.worse, t.regressed)}
	case len(t.improved) > 0:
		answer = Answer{Verdict: Improved, Text: found(t.better, t.improved)}
	case len(t.level) == len(primary):
		answer = Answer{Verdict: NoChange, Text: fmt.Sprintf("No change in %s.", t.share(primary))}
	case !slices.ContainsFunc(primary, func(c *Comparison) bool { return c.Method != SingleRun }):
		answer = t.unclear()
		answer.Details = append(answer.Details, a.caveats()...)
		return answer
	}
	sections := group.By(shown, func(c *Comparison) string { return c.Case[label.Section] })
	for _, section := range sections[:min(len(sections), maxSections)] {
		answer.Details = append(answer.Details, strings.TrimPrefix(section[0].Case[label.Section]+": "+a.sectionSentence(section), ": "))
	}
	if len(sections) > maxSections {
		answer.Details = append(answer.Details, "The table has "+unit.Plural(len(sections)-maxSections, "more section")+".")
	}
	answer.Details = append(answer.Details, a.caveats()...)
	return answer
}

func (a *analysis) sectionSentence(section []*Comparison) string {
	candidates := group.By(section, func(c *Comparison) string { return c.Candidate })
	if len(candidates) < len(section) { // several cases each
		return strings.Join(group.Map(candidates, func(all []*Comparison) string { return a.casesAnswer(all).Text }), " ")
	}
	alike := group.By(section, func(c *Comparison) string { return fmt.Sprint(c.Control, c.Verdict, c.CIPct == nil) })
	return strings.Join(group.Map(alike, alikeInWords), "; ") + "."
}

// alikeInWords words the candidates of a section that have one verdict.
func alikeInWords(alike []*Comparison) string {
	each := func(words func(*Comparison) string) string { return strings.Join(group.Map(alike, words), " and ") }
	switch first := alike[0]; {
	case first.Control:
		return first.Base + " against itself is " + each((*Comparison).outcome)
	case first.CIPct == nil:
		return each(func(c *Comparison) string { return c.Candidate + " is " + c.outcome() }) + ", from " + first.runsInWords()
	case first.Verdict == NoChange:
		return "no change with " + each(func(c *Comparison) string { return c.Candidate + " (" + c.outcome() + ")" })
	case first.Verdict == Inconclusive:
		needed := slices.Max(group.Map(alike, func(c *Comparison) int { return *cmp.Or(c.RunsNeeded, new(0)) }))
		if needed == 0 {
			return "inconclusive"
		}
		return fmt.Sprintf("too noisy to tell; about %s runs a side would settle it", unit.Grouped(int64(needed)))
	}
	return each(func(c *Comparison) string { return c.Candidate + " is " + c.outcome() })
}
