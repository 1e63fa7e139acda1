package diagnose

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Comparisons says where some rest on less than they seem to.
func Comparisons(series []measure.Series, all []*judge.Comparison) []measure.Note {
	var notes []measure.Note
	var single, assumed, pairs, young []*judge.Comparison
	for _, c := range all {
		switch {
		case !c.Primary || c.Method == judge.Shares || c.Reason == judge.Collapsed:
		case c.Method == judge.History:
			if c.NBase < judge.AmpleNights {
				young = append(young, c)
			}
		case c.Method == judge.AssumedNoise:
			assumed = append(assumed, c)
		case c.Method == judge.NoRatio && c.Verdict != judge.Inconclusive:
		case c.Method == judge.NoRatio:
			notes = append(notes, on(series, c, note.NoRatio.Say("%s gets no verdict: %s.", wording.Subject(c), c.Remark)))
		case min(c.NBase, c.NCandidate) == 1:
			single = append(single, c)
		case min(c.NBase, c.NCandidate) == 2:
			pairs = append(pairs, c)
		case len(c.TrimmedBase)+len(c.TrimmedCandidate) > 0:
			notes = append(notes, on(series, c, trimmed(series, c)))
		}
	}
	have := func(some []*judge.Comparison, kind *note.Kind, what string) {
		if len(some) == 1 {
			notes = append(notes, on(series, some[0], kind.Say("%s has %s", wording.Subject(some[0]), what)))
		} else if len(some) > 1 {
			notes = append(notes, kind.Say("%s have %s", unit.Plural(len(some), "comparison"), what).In(""))
		}
	}
	have(single, note.SingleRun, "one run on a side, which cannot show how much runs vary. A longer run does not help: a whole run can be off.")
	have(assumed, note.AssumedNoise, "one run on a side, so the interval assumes the variation between runs that was declared. "+
		"If runs vary twice as much, a third of unchanged results look changed.")
	have(young, note.FewNights, fmt.Sprintf("under %d nights at the present level, which say little about how much nights differ. Even a large regression may go unseen.", judge.AmpleNights))
	have(pairs, note.TwoRuns, "only two runs on a side, which say little about how much runs vary.")
	return notes
}

func on(series []measure.Series, c *judge.Comparison, draft note.Draft) measure.Note {
	return draft.About(c.Metric.Name, sets.LabelsOf(series[c.CandidateSeries[0]])).At(c.Origin)
}

func trimmed(series []measure.Series, c *judge.Comparison) note.Draft {
	base, candidate := c.TrimmedRuns(series)
	var sides []string
	for i, runs := range []sets.Runs{base, candidate} {
		if values := group.Map(runs.Values(), func(value float64) string { return unit.Format(value, c.Metric.Unit, 4) }); len(values) > 0 {
			sides = append(sides, phrase.Listed(values, 8)+" of "+[]string{c.Base, c.Candidate}[i])
		}
	}
	if c.Method == judge.Interleaved {
		return note.Trimmed.Say("A few rounds of %s lie so far out that the test set aside the fifth with the highest ratios and that with the lowest: %s.",
			wording.Subject(c), strings.Join(sides, "; "))
	}
	return note.Trimmed.Say("A few runs of %s lie so far out that the test set aside the highest and lowest fifth: %s.", wording.Subject(c), strings.Join(sides, "; "))
}

// Curves notes the gaps in one metric's curves, and how many were too short to be judged whole.
func Curves(series []measure.Series, all []*judge.Comparison, short int) []measure.Note {
	notes := group.Map(group.Filter(all, func(c *judge.Comparison) bool { return c.Gaps > 0 }), func(c *judge.Comparison) measure.Note {
		return on(series, c, note.CurveGaps.Say("%s of %s is judged %s. If those are timeouts, the verdict flatters the side that had them.", wording.Subject(c), c.Candidate, c.Remark))
	})
	if short > 0 && all[0].Primary {
		notes = append(notes, note.ShortCurves.Say("%s of %s %s fewer than %d usable points, and %s compared point by point.",
			unit.Plural(short, "curve"), all[0].Candidate, phrase.Agree(short, "has", "have"), judge.MinCurvePoints, phrase.Agree(short, "is", "are")).In(""))
	}
	return notes
}

// Unmatched notes the cases that only one side has. Very many are only counted, since the result lists them anyway.
func Unmatched(series []measure.Series, all []pairing.Unmatched) []measure.Note {
	return group.Map(pairing.Batches(all), func(batch []pairing.Unmatched) measure.Note {
		u, origin := batch[0], series[batch[0].Series].Runs[0].Origin
		if len(batch) > 1 {
			return note.Unmatched.Say("%s are in %s but not in %s, so they are not compared.", unit.Plural(len(batch), "result"), u.Variant, u.MissingFrom).At(origin)
		}
		return note.Unmatched.Say("%s is in %s but not in %s, so it is not compared.", phrase.Subject(u.Metric, u.Case), u.Variant, u.MissingFrom).
			About(u.Metric, sets.LabelsOf(series[u.Series])).At(origin)
	})
}

// IdleRules notes the rules that matched nothing.
func IdleRules(idle []judge.Rule) []measure.Note {
	return group.Map(idle, func(rule judge.Rule) measure.Note {
		return note.UnusedRule.Say("The rule for %s matches nothing, so it has no effect.", phrase.Subject(cmp.Or(rule.Metric, "every metric"), rule.Labels)).At(rule.Origin)
	})
}
