package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/plandiff"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// withPlans adds what the plans say. A change leads where the times prove nothing, since work is counted and not timed.
func (f Findings) withPlans(answer Answer) Answer {
	const most = 3
	if len(f.Plans) == 0 {
		return answer
	}
	changed := group.Filter(f.Plans, func(c *plandiff.Change) bool { return len(c.Kinds()) > 0 })
	sentences := group.Map(changed[:min(len(changed), most)], planSentence)
	if len(changed) > 0 {
		sentences = slices.Insert(sentences, 1, whereTimeMoved(changed[0])...)
	}
	sentences = slices.Concat(sentences, f.otherPlans(len(changed), most), flips(f.Plans))
	if slices.ContainsFunc(f.Plans, func(c *plandiff.Change) bool { return c.ByPosition }) {
		sentences = append(sentences, "Plans were matched to the timings of other files by their order.")
	}
	proven := answer.Verdict == judge.Regressed || answer.Verdict == judge.Improved
	found := findings(group.Filter(f.Comparisons, func(c *judge.Comparison) bool { return c.Primary }), answer.Verdict)
	isExplained := func(c *judge.Comparison) bool { return len(changed) > 0 && slices.Contains(changed[0].Explains, c) }
	switch {
	case answer.Text == "" || proven && len(found) > 0 && len(group.Filter(found, isExplained)) == len(found):
		answer.Text, answer.Details, answer.Lead = sentences[0], append(sentences[1:], answer.Details...), timingOf(f.Plans[0])
	case len(changed) > 0 && !proven:
		answer.Text, answer.Details = sentences[0], slices.Concat(sentences[1:], []string{"As for the times: " + answer.Text}, answer.Details)
		answer.Lead = timingOf(changed[0])
	default:
		if len(changed) > 0 && answer.Lead != nil && answer.Lead == timingOf(changed[0]) && !tooLong(answer.Lead) { // the headline has its time
			change := PlanChange(changed[0])
			sentences[0] = strings.ToUpper(change[:1]) + change[1:] + "."
		}
		answer.Details = append(sentences, answer.Details...)
	}
	return answer
}

// otherPlans counts those that got no sentence.
func (f Findings) otherPlans(changed, named int) []string {
	said := f.sameWork(changed)
	if more := changed - named; more > 0 {
		said = append([]string{fmt.Sprintf("%d more %s.", more, phrase.Agree(more, "plan differs", "plans differ"))}, said...)
	}
	if len(said) == 0 {
		return nil
	}
	return []string{strings.Join(said, " ")}
}

// timingOf is the surest comparison of a query's times, or nil.
func timingOf(c *plandiff.Change) *judge.Comparison {
	rated := group.Filter(c.Explains, func(x *judge.Comparison) bool { return x.ChangePct != nil })
	if len(rated) == 0 {
		return nil
	}
	return slices.MinFunc(rated, func(x, y *judge.Comparison) int {
		return cmp.Or(newsOf(y)-newsOf(x), cmp.Compare(*cmp.Or(x.P, new(1.0)), *cmp.Or(y.P, new(1.0))))
	})
}

// newsOf ranks what a comparison says: the higher, the sooner a reader wants it.
func newsOf(c *judge.Comparison) int {
	switch {
	case c == nil:
		return 0
	case c.Standing() == judge.Regressed:
		return 5
	case c.Standing() == judge.Improved:
		return 4
	case c.Standing() == judge.Suspect:
		return 3
	case isLarge(c) && c.Worse(c.ShownPct()) > 0:
		return 2
	case isLarge(c):
		return 1
	}
	return 0
}

// SortPlans puts the changes first, those of the worst news before the others.
func SortPlans(all []*plandiff.Change) {
	rank := func(c *plandiff.Change) []float64 {
		size, shape := 0.0, 0.0
		if timing := timingOf(c); timing != nil {
			size = timing.Magnitude()
		}
		if c.Reshaped() {
			shape = 1
		}
		return []float64{float64(min(1, len(c.Kinds()))), float64(newsOf(timingOf(c))), shape, size}
	}
	ranks := map[*plandiff.Change][]float64{}
	for _, c := range all {
		ranks[c] = rank(c)
	}
	slices.SortStableFunc(all, func(x, y *plandiff.Change) int { return slices.Compare(ranks[y], ranks[x]) })
}

// inQuery writes " in q3", by the name of the row that has the query's time.
func inQuery(c *plandiff.Change) string {
	labels := c.Case
	if timing := timingOf(c); timing != nil {
		labels = timing.Named()
	}
	if title := phrase.Title(labels); title != "" {
		return " in " + title
	}
	return ""
}

func planSentence(c *plandiff.Change) string {
	candidate, where, timing := c.Pair.Candidate.Name, inQuery(c), timingOf(c)
	than := ""
	if where == "" {
		than = " than " + c.Pair.Base.Name
	}
	switch news := newsOf(timing); {
	case timing == nil:
		return fmt.Sprintf("%s differs from %s%s: %s.", candidate, c.Pair.Base.Name, where, PlanChange(c))
	case timing.Standing() == judge.Regressed || timing.Standing() == judge.Improved:
		return fmt.Sprintf("%s is %s%s%s, and %s.", candidate, Outcome(timing), than, where, PlanChange(c))
	case timing.Method == judge.SingleRun && news > 0:
		return fmt.Sprintf("%s is %s%s%s in %s, and %s.", candidate, Outcome(timing), than, where, RunsInWords(timing), PlanChange(c))
	case news > 0:
		return fmt.Sprintf("%s looks %s%s%s, and %s.", candidate, Outcome(timing), than, where, PlanChange(c))
	}
	return fmt.Sprintf("The time of %s shows no clear change%s, but %s.", candidate, where, PlanChange(c))
}

// whereTimeMoved names a node only if the time moved enough to ask where, and its nodes moved the same way.
func whereTimeMoved(c *plandiff.Change) []string {
	timing, moved := timingOf(c), c.Moved(c.MovedMost)
	if newsOf(timing) == 0 || moved*timing.ShownPct() <= 0 {
		return nil
	}
	name := func(n *plandiff.Node) string {
		return phrase.Agree(len(c.MovedMost), n.Title(), unit.Grouped(int64(len(c.MovedMost)))+" x "+n.Kind())
	}
	row := c.Rows[c.MovedMost[0]]
	if moved > 0 {
		return []string{fmt.Sprintf("There, the time went to its %s: %s more.", name(row.Candidate), unit.Duration(moved))}
	}
	return []string{fmt.Sprintf("The largest saving, %s, is in the %s of %s.", unit.Duration(-moved), name(row.Base), c.Pair.Base.Name)}
}

// sameWork speaks of the plans after the first so many, which are those that did not change. One that flips has a sentence of its own.
func (f Findings) sameWork(changed int) []string {
	same := group.Filter(f.Plans[changed:], func(c *plandiff.Change) bool { return len(c.Base.Shapes)+len(c.Candidate.Shapes) == 2 })
	if len(same) == 0 {
		return nil
	}
	did := "did the same work"
	if slices.ContainsFunc(same, func(c *plandiff.Change) bool { return !c.Base.WasRun() || !c.Candidate.WasRun() }) {
		did = phrase.Agree(len(same), "is", "are") + " unchanged"
	}
	who := "The other " + phrase.Agree(len(same), "query's plan", fmt.Sprintf("%d plans", len(same)))
	if len(same) == len(f.Plans) {
		who = phrase.Agree(len(same), "The plan", phrase.Agree(len(same)-1, "Both plans", fmt.Sprintf("All %d plans", len(same))))
	}
	if timing := timingOf(same[0]); timing != nil && timing.Standing() == judge.Regressed {
		return append([]string{fmt.Sprintf("%s %s, which leaves the loss%s unexplained.", who, did, inQuery(same[0]))}, whereTimeMoved(same[0])...)
	}
	return []string{who + " " + did + "."}
}

func flips(all []*plandiff.Change) []string {
	var said []string
	for _, c := range all {
		for i, side := range []plandiff.Side{c.Base, c.Candidate} {
			if len(side.Shapes) > 1 {
				name := []string{c.Pair.Base.Name, c.Pair.Candidate.Name}[i]
				other := "another order of nodes"
				if len(side.Rarely) > 0 {
					other = nodesInWords(side.Rarely)
				}
				said = append(said, fmt.Sprintf("%s flips between %d plans%s (%d of %d runs had the one compared; another has %s)",
					name, len(side.Shapes), inQuery(c), side.Usual, side.Runs, other))
			}
		}
	}
	if len(said) == 0 {
		return nil
	}
	return []string{phrase.Listed(group.Unique(said), 3) + "."}
}
