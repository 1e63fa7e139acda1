package compare_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// The machine wanders by a fifth from round to round, and the patch takes about 5% longer in each.
var (
	wanderingBase  = []float64{100, 121, 96, 133, 108, 90}
	wanderingPatch = []float64{105.2, 126.8, 101, 139.4, 113.6, 94.3}
)

// arranged gives the runs their places by a string in which A is the baseline's next run and B the patch's.
func arranged(order string, place func(set *measure.Set, run *measure.Sample, position int)) *measure.Set {
	set, next := twoSides(false, wanderingBase[:strings.Count(order, "A")], wanderingPatch[:strings.Count(order, "B")]), [2]int{}
	for position, letter := range order {
		side := int(letter - 'A')
		place(set, &set.Series[side].Runs[next[side]], position)
		next[side]++
	}
	return set
}

func byLine(_ *measure.Set, run *measure.Sample, position int) {
	run.Origin = measure.Origin{Source: "all.csv", Line: position + 2}
}

func minutes(n int) time.Time { return time.Date(2026, 3, 13, 23, 55+n, 0, 0, time.UTC) }

func byRowDate(layout string) func(*measure.Set, *measure.Sample, int) {
	return func(_ *measure.Set, run *measure.Sample, position int) { run.When = minutes(position).Format(layout) }
}

func byStart(set *measure.Set, run *measure.Sample, position int) {
	run.Run = minutes(position).String()
	set.Runs = append(set.Runs, measure.Run{ID: run.Run, Start: new(measure.Instant(minutes(position).UnixMicro()))})
}

func TestRoundsAreFoundOnlyWhereTheOrderShowsThem(t *testing.T) {
	for _, c := range []struct {
		name, order string
		place       func(*measure.Set, *measure.Sample, int)
		rounds      int
		note        string
	}{
		{"lines", "ABBAABBAABBA", byLine, 6, ""},
		{"starts", "ABABABABABAB", byStart, 6, ""},
		{"dates of rows", "BAABBAABBAAB", byRowDate(time.DateTime), 6, ""},
		{"dates with the day first", "ABABABABABAB", byRowDate("02/01/2006 15:04"), 6, ""},
		{"a round a day", "ABABABABABAB", func(_ *measure.Set, run *measure.Sample, i int) {
			run.When = minutes(i / 2 * 24 * 60).Format(time.DateOnly)
		}, 6, ""},
		{"a file a round", "ABBAABBAABBA", func(_ *measure.Set, run *measure.Sample, i int) {
			run.Origin = measure.Origin{Source: strings.Repeat("x", 1+i/2), Line: 2 + i%2}
		}, 6, ""},
		{"cut short", "ABBAABBAABA", byStart, 5, ""},
		{"times of day", "AAAAAABBBBBB", func(set *measure.Set, run *measure.Sample, i int) {
			byLine(set, run, i%6*2+i/6)
			run.When = minutes(60 + i).Format("15:04")
		}, 0, "not-interleaved"},
		{"the date of each build", "ABABABABABAB", func(set *measure.Set, run *measure.Sample, i int) {
			byLine(set, run, i)
			run.When = minutes(i % 2 * 3000).Format(time.DateOnly)
		}, 6, ""},
		{"rows sorted by side", "AAAAAABBBBBB", byLine, 0, "maybe-interleaved"},
		{"side by side", "ABABABABABAB", func(set *measure.Set, run *measure.Sample, i int) { byLine(set, run, i/2) }, 0, "maybe-interleaved"},
		{"two at a time", "AABBAABBAABB", byStart, 0, ""},
		{"one side first", "AAAAAABBBBBB", byStart, 0, "not-interleaved"},
		{"lines against the clock", "BBBBBBAAAAAA", func(set *measure.Set, run *measure.Sample, i int) {
			byStart(set, run, i)
			byLine(set, run, i%6*2+i/6)
		}, 0, "not-interleaved"},
	} {
		result := judged(t, arranged(c.order, c.place), compare.Options{})
		got := result.Comparisons[0]
		if paired := c.rounds > 0; len(got.Rounds) != c.rounds || got.Method == compare.Interleaved != paired || got.Verdict == compare.Regressed != paired {
			t.Errorf("%s: %d rounds, %s, %s", c.name, len(got.Rounds), got.Method, got.Verdict)
		}
		for _, code := range []string{"maybe-interleaved", "not-interleaved"} {
			if hasNote(result, code) != (code == c.note) {
				t.Errorf("%s: the note %s is raised: %v", c.name, code, hasNote(result, code))
			}
		}
	}
}

// The figures are those of a one-sample t test on the six differences of logarithms, worked out in Python.
func TestRoundsGetThePairedInterval(t *testing.T) {
	c := judged(t, twoSides(false, wanderingBase, wanderingPatch), compare.Options{Interleaved: true}).Comparisons[0]
	near(t, "change", *c.ChangePct, 4.9959247)
	near(t, "low", c.CIPct[0], 4.7638737)
	near(t, "high", c.CIPct[1], 5.2284897)
	near(t, "ratio of the centres", 100*(*c.CandidateValue / *c.BaseValue - 1), *c.ChangePct)
	near(t, "second round", c.Rounds[1].ChangePct, 100*(126.8/121-1))
}

func TestARoundWithAnExcludedRunIsLeftOutWhole(t *testing.T) {
	set := arranged("ABBAABBAABBA", byLine)
	set.Series[1].Runs[1].Excluded = "aborted"
	result := judged(t, set, compare.Options{})
	c := result.Comparisons[0]
	if c.NBase != 5 || c.Rounds[1] != (compare.Round{Base: 2, Candidate: 2, ChangePct: c.Rounds[1].ChangePct}) || !strings.Contains(c.Remark, "1 run that had no partner") {
		t.Errorf("%d runs, rounds %v: %s", c.NBase, c.Rounds, c.Remark)
	}
}

func TestADisturbedRoundIsTrimmedOnBothSides(t *testing.T) {
	patch := slices.Clone(wanderingPatch)
	patch[4] *= 2
	c := judged(t, twoSides(false, wanderingBase, patch), compare.Options{Interleaved: true}).Comparisons[0]
	if c.Method != compare.Interleaved || !slices.Equal(c.TrimmedBase, []int{4, 5}) || !slices.Equal(c.TrimmedCandidate, c.TrimmedBase) || math.Abs(*c.ChangePct-5) > 0.1 {
		t.Errorf("%s trimmed %v and %v, and gave %v%%", c.Method, c.TrimmedBase, c.TrimmedCandidate, *c.ChangePct)
	}
}

func TestSortedFiguresAreNoRounds(t *testing.T) {
	base, patch := []float64{100, 110, 120, 130, 140}, []float64{105, 115, 125, 135, 145}
	apart, together := twoSides(false, base, patch), twoSides(false, base, patch)
	for i := range 10 {
		byLine(together, &together.Series[i%2].Runs[i/2], i)
	}
	for _, set := range []*measure.Set{apart, together} {
		if result := judged(t, set, compare.Options{}); result.Comparisons[0].Verdict != compare.Inconclusive || hasNote(result, "maybe-interleaved") != (set == together) {
			t.Errorf("%s, with the notes %v", result.Comparisons[0].Verdict, result.Notes)
		}
	}
}

func TestPairingDoesNotAverageOutRounding(t *testing.T) {
	set := twoSides(false, []float64{20, 26, 22, 29, 24}, []float64{21, 27, 23, 30, 25})
	for _, series := range set.Series {
		for i := range series.Runs {
			series.Runs[i].Resolution = 1
		}
	}
	if c := judged(t, set, compare.Options{Interleaved: true}).Comparisons[0]; c.Verdict != compare.Inconclusive {
		t.Errorf("one step of the last digit in every round: %s", c.Verdict)
	}
}

func TestDeclaredRoundsNeedEqualNumbers(t *testing.T) {
	result := judged(t, twoSides(false, wanderingBase, wanderingPatch[:5]), compare.Options{Interleaved: true})
	if result.Comparisons[0].Method != compare.Welch || !hasNote(result, "rounds-unknown") {
		t.Errorf("%s, with the notes %v", result.Comparisons[0].Method, result.Notes)
	}
}

func TestAResultRemembersThatItsRunsTookTurns(t *testing.T) {
	first := judged(t, twoSides(false, wanderingBase, wanderingPatch), compare.Options{Interleaved: true})
	if again := judged(t, &first.Set, compare.Options{}).Comparisons[0]; again.Method != compare.Interleaved {
		t.Errorf("judged again by %s", again.Method)
	}
}

func TestAMissingRunShiftsNoRound(t *testing.T) {
	for _, order := range []string{"ABABABABABAB", "ABBAABBAABBA", "BAABBAABBAAB"} {
		for side := range 2 {
			for lost := 1; lost < 5; lost++ {
				set := arranged(order, byLine)
				set.Series[side].Runs = slices.Delete(set.Series[side].Runs, lost, lost+1)
				if c := judged(t, set, compare.Options{}).Comparisons[0]; len(c.Rounds) != 5 || math.Abs(*c.ChangePct-5) > 0.2 || c.Verdict != compare.Regressed {
					t.Errorf("%s without run %d of side %d: %v", order, lost, side, c.Rounds)
				}
			}
		}
	}
}
