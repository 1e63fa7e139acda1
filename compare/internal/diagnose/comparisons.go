package diagnose

import (
	"cmp"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Comparisons says where some rest on less than they seem to.
func Comparisons(series []measure.Series, all []*judge.Comparison) []measure.Note {
	var notes []measure.Note
	var single, assumed, pairs []*judge.Comparison
	for _, c := range all {
		switch {
		case !c.Primary || c.Method == judge.Shares:
		case c.Method == judge.AssumedNoise:
			assumed = append(assumed, c)
		case c.Method == judge.NoRatio:
			notes = append(notes, on(series, c, note.NoRatio.Say("%s gets no verdict: %s.", wording.Subject(c), c.Remark)))
		case min(c.NBase, c.NCandidate) == 1:
			single = append(single, c)
		case min(c.NBase, c.NCandidate) == 2:
			pairs = append(pairs, c)
		case c.Method == judge.Trimmed:
			notes = append(notes, on(series, c, trimmed(c)))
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
	have(pairs, note.TwoRuns, "only two runs on a side, which say little about how much runs vary.")
	return notes
}

func on(series []measure.Series, c *judge.Comparison, draft note.Draft) measure.Note {
	return draft.About(c.Metric.Name, series[c.CandidateSeries[0]].Labels).At(c.Origin)
}

func trimmed(c *judge.Comparison) note.Draft {
	var sides []string
	for i, runs := range []sets.Runs{c.TrimmedBase, c.TrimmedCandidate} {
		if values := group.Map(runs.Values(), func(value float64) string { return unit.Format(value, c.Metric.Unit, 4) }); len(values) > 0 {
			sides = append(sides, phrase.Listed(values, 8)+" of "+[]string{c.Base, c.Candidate}[i])
		}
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

// Unmatched notes the cases that only one side has.
func Unmatched(series []measure.Series, all []pairing.Unmatched) []measure.Note {
	return group.Map(all, func(u pairing.Unmatched) measure.Note {
		return note.Unmatched.Say("%s is in %s but not in %s, so it is not compared.", phrase.Subject(u.Metric, u.Case), u.Variant, u.MissingFrom).
			About(u.Metric, series[u.Series].Labels).At(series[u.Series].Runs[0].Origin)
	})
}

// Stored warns of a stored history that is compared as if its points were
// repeats, and of each baseline that was stored apart from its candidate.
func Stored(files []measure.File, pairs []scope.Pair) []measure.Note {
	var notes []measure.Note
	storedIn := map[string]string{}
	for _, same := range group.By(group.Filter(files, func(f measure.File) bool { return f.Stored != "" }), func(f measure.File) string { return f.Stored }) {
		points := map[string]bool{}
		for _, file := range same {
			storedIn[file.Labels[label.Variant]], points[file.Point] = file.Stored, true
		}
		if delete(points, ""); len(points) > 1 {
			notes = append(notes, note.StoredHistory.Say("This is a history of %d points, and all its runs count as repeats, whatever changed between them.", len(points)).In(same[0].Stored))
		}
	}
	noted := map[string]bool{"": true}
	for _, pair := range pairs {
		if stored := storedIn[pair.Base.Name]; !noted[stored] && stored != storedIn[pair.Candidate.Name] {
			noted[stored] = true
			notes = append(notes, note.StoredBaseline.Say("The baseline %s is a stored result. Another day or machine shifts all runs alike, which no test can tell from a change: "+
				"with shifts of 1%%, a gate over 200 unchanged benchmarks fails about one time in five, and more runs make that worse.", pair.Base.Name).In(stored))
		}
	}
	return notes
}

// IdleRules notes the rules that matched nothing.
func IdleRules(idle []judge.Rule) []measure.Note {
	return group.Map(idle, func(rule judge.Rule) measure.Note {
		return note.UnusedRule.Say("The rule for %s matches nothing, so it has no effect.", phrase.Subject(cmp.Or(rule.Metric, "every metric"), rule.Labels)).At(rule.Origin)
	})
}
