package wording

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// meansOf returns the geometric means over whole suites that some comparisons belong to.
func (f Findings) meansOf(all []*judge.Comparison) []judge.Summary {
	return group.Filter(f.Summaries, func(s judge.Summary) bool { return s.Factor == "" && slices.Contains(all, s.First) })
}

// meanAnswer leads with a geometric mean that has the standing, for use where no single case has it.
func (f Findings) meanAnswer(all []*judge.Comparison, standing judge.Verdict) (Answer, bool) {
	means := group.Filter(f.meansOf(all), func(s judge.Summary) bool { return s.Standing() == standing })
	if len(means) == 0 {
		return Answer{}, false
	}
	s, mean := means[0], *means[0].First
	mean.Change, mean.Case, mean.ClearGapPct = s.Change, label.Only(mean.Case, label.Section), nil
	answer := Answer{
		Verdict: standing, mean: &mean, Asides: []string{fmt.Sprintf("With %v%% confidence the geometric mean is %s.", stat.ConfidencePct(s.First.Looks), RangeInWords(&mean))},
		Text: fmt.Sprintf("%s over %d cases together, though no single one proves it.", claim(&mean, Outcome(&mean)+" than"), s.Cases),
	}
	if doubtful := group.Filter(all, looksWorse); standing == judge.Regressed && len(doubtful) > 0 && 2*len(doubtful) <= s.Cases {
		t := tallyOf(all)
		answer.Text = fmt.Sprintf("%s over %d cases together. It looks %s.", claim(&mean, Outcome(&mean)+" than"), s.Cases, t.seems(doubtful, t.worse))
	}
	if standing == judge.Suspect {
		answer.Verdict, answer.looksWorse = judge.Inconclusive, true
		answer.Text = fmt.Sprintf("%s over %d cases together, but that could be chance; run them again to settle it.", seeming(&mean), s.Cases)
	}
	return answer, true
}

// meanDetails gives the geometric mean, where it is over all that the answer speaks of.
func (f Findings) meanDetails(t tally) []string {
	whole := group.Filter(f.meansOf(t.all), func(s judge.Summary) bool { return s.Cases == len(t.all) })
	return group.Map(whole, func(s judge.Summary) string {
		standing := map[judge.Verdict]string{
			judge.Inconclusive: ", which is inconclusive", judge.NoChange: ", within the margin", judge.Suspect: ", which could be chance",
		}[s.Standing()]
		overall := move(s.First, *s.ChangePct)
		if phrase.Percent(*s.ChangePct) == phrase.Percent(0) {
			overall = "level"
		}
		return fmt.Sprintf("The geometric mean over %s is %s%s.", unit.Plural(s.Cases, t.noun), overall, standing)
	})
}
