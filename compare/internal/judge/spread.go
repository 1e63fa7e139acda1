package judge

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/turns"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// picked is some of a series' runs, in the order in which a test takes them.
type picked struct {
	all []measure.Sample
	at  []int
}

func counted(all []measure.Sample) picked {
	p := picked{all: all, at: make([]int, 0, len(all))}
	for i := range all {
		if all[i].Excluded == "" {
			p.at = append(p.at, i)
		}
	}
	return p
}

// runs may be the series' own.
func (p picked) runs() sets.Runs {
	if len(p.at) == len(p.all) && slices.IsSorted(p.at) {
		return slices.Clip(p.all)
	}
	return group.Map(p.at, func(i int) measure.Sample { return p.all[i] })
}

// inSeries turns a test's indexes into those of the series.
func (p picked) inSeries(tested []int) []int {
	return group.Map(tested, func(i int) int { return p.at[i] })
}

// sides are the runs that count, and what is known of how they were made.
type sides struct {
	base, candidate picked
	turns           turns.Turns
	boundsOnly      bool
	// nights says that each run of the baseline is a night of a history.
	nights bool
}

// bySpread judges repeated runs, round by round if that is much the sharper test.
func (t Terms) bySpread(s sides) Judgement {
	base, candidate := s.base, s.candidate
	before, after := picked{base.all, s.turns.Base}, picked{candidate.all, s.turns.Candidate}
	if len(before.at) == len(base.at) && len(after.at) == len(candidate.at) {
		base, candidate = before, after // a whole suite may gain from the rounds, though this case does not
	}
	test := stat.Robust(sideOf(base.runs()), sideOf(candidate.runs()))
	if len(before.at) > 0 {
		if paired, sharper := stat.InRounds(sideOf(before.runs()), sideOf(after.runs()), s.turns.Lead, test); sharper {
			test, base, candidate = paired, before, after
		}
	}
	j := t.byTest(test, max(sideOf(base.runs()).Resolution, sideOf(candidate.runs()).Resolution))
	j.TrimmedBase, j.TrimmedCandidate = base.inSeries(test.TrimmedBase), candidate.inSeries(test.TrimmedCandidate)
	if base.all[0].Bounds == nil { // the error of an estimate from buckets does not average out over cases
		j.inSuite = &suitePart{test.Steadied, test.Rounding, s.turns.Lead}
	}
	return j
}

// byTest applies the verdict rule and its exceptions. step is that of the last printed digit.
func (t Terms) byTest(test stat.Test, step float64) Judgement {
	j := t.conclude(Welch, test.Base, test.Candidate, test.Interval)
	if j.Drift = test.Drift; test.Paired {
		j.Method = Interleaved
	} else if test.Untrimmed != nil {
		j.Method = Trimmed
	}
	if plain := test.Untrimmed; plain != nil && j.Verdict == NoChange && math.Abs(plain.Difference) >= t.Margin() {
		j.Verdict, j.Untrimmed, test = Inconclusive, new(plain.OneOf(t.Looks)), *plain
	}
	if j.Verdict != NoChange && test.Coarse && math.Abs(test.Candidate-test.Base) <= step*(1+1e-6) {
		j.Verdict = Inconclusive // 0.020 against 0.021 may be 0.02049 against 0.02051
	}
	switch {
	case j.Verdict != Inconclusive:
	case t.Better == measure.Neither:
		j.Reason = NoDirection
	case test.Coarse:
		j.Reason = TooFewDigits
	case test.Drift*test.Difference > 0 && 2*math.Abs(test.Drift) > math.Abs(test.Difference) && math.Abs(test.Drift) > t.Margin()/2:
		j.Reason = Drifted
	default:
		j.Reason, j.RunsNeeded = TooFewRuns, new(test.RunsNeeded(t.Margin(), t.Looks))
		if t.isBeyondReach(test, *j.RunsNeeded) {
			j.Reason, j.ResolvesPct, j.VariationPct = TooNoisy, new(ToPercent(test.OneOf(t.Looks).Reach())), 100*test.Variation()
		}
	}
	return j
}

// isBeyondReach reports a number of runs that is no advice. It takes the measured
// change for real, which a wide interval does not bear out, or nobody would make so many.
func (t Terms) isBeyondReach(test stat.Test, needed int) bool {
	const widestInMargins, mostRuns = 3, 100
	return test.Reach() > widestInMargins*t.Margin() || needed > max(mostRuns, 4*len(test.Steadied[0]))
}

// wouldSettle reports whether runs of unknown order move together, and pairing them by position
// would give a verdict. It always would where both sides were sorted before they were saved.
func (t Terms) wouldSettle(s sides) bool {
	inTurns := s.turns.Order == turns.Sorted
	if s.turns = turns.ByPosition(turns.Unknown, s.base.all, s.candidate.all); len(s.turns.Base) == 0 {
		return false
	}
	before, after := picked{s.base.all, s.turns.Base}.runs().Values(), picked{s.candidate.all, s.turns.Candidate}.runs().Values()
	return (inTurns || !turns.IsSorted(before) || !turns.IsSorted(after)) && stat.MoveTogether(stat.Logs(before), stat.Logs(after)) &&
		t.bySpread(s).Verdict != Inconclusive
}
