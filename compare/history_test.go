package compare_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// usualNight differs from others by about 1%, and its runs from each other by less.
func usualNight(n, run int) float64 {
	return []float64{100, 101.2, 99.1, 100.6, 98.9, 100.3, 99.6}[n%7] * jitter[run]
}

func against(t *testing.T, history *measure.Set, cases int, level float64) *compare.Result {
	t.Helper()
	result, err := compare.Check(night("", cases, func(_, run int) float64 { return level * jitter[run] }), compare.Options{History: history})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// The figures are those of a t prediction interval on the seven nights' logarithms, worked out in Python.
func TestTonightIsJudgedByTheSpreadBetweenNights(t *testing.T) {
	result := against(t, nights(7, 1, func(n, _, run int) float64 { return usualNight(n, run) }), 1, 101.5)
	c := result.Comparisons[0]
	near(t, "change", *c.ChangePct, 1.54646228)
	near(t, "low", c.CIPct[0], -0.61455227)
	near(t, "high", c.CIPct[1], 3.75446544)
	if c.Method != compare.AgainstHistory || c.NBase != 7 || c.RunsNeeded != nil || result.Gate.Outcome != compare.Passed || !hasNote(result, "few-nights") {
		t.Errorf("%+v", c)
	}
	if again := gated(t, &result.Set, compare.Options{}); again.Checks[0].Message != result.Gate.Checks[0].Message {
		t.Errorf("the result's own set is judged so: %s", again.Checks[0].Message)
	}
}

func TestOnlyTheNightsAtThePresentLevelCount(t *testing.T) {
	for _, c := range []struct {
		slowNights, counted int
		want                compare.Outcome
	}{{0, 30, compare.Failed}, {1, 29, compare.Failed}, {4, 26, compare.Failed}, {12, 12, compare.Passed}} {
		result := against(t, nights(30, 1, func(n, _, run int) float64 { return usualNight(n, run) * slowerIf(n >= 30-c.slowNights, 1.1) }), 1, 110)
		if got := result.Comparisons[0].NBase; got != c.counted || result.Gate.Outcome != c.want || hasNote(result, "nights-left-out") != (c.slowNights > 0) {
			t.Errorf("after %d slow nights: %s against %d nights", c.slowNights, result.Gate.Outcome, got)
		}
	}
}

func TestBenchmarksComeAndGoInAHistory(t *testing.T) {
	without := func(dates ...string) *measure.Set {
		history := nights(12, 2, func(n, _, run int) float64 { return usualNight(n, run) })
		history.Series = slices.DeleteFunc(history.Series, func(s measure.Series) bool {
			return s.Labels["case"] == "q1" && s.Labels["date"] >= dates[0] && s.Labels["date"] <= dates[1]
		})
		return history
	}
	for name, c := range map[string]struct {
		history *measure.Set
		cases   int
		want    compare.Outcome
	}{
		"missing tonight":    {without("", ""), 1, compare.Undecided},
		"missing for days":   {without("2026-03-10", "2026-03-11"), 1, compare.Passed},
		"removed last night": {without("2026-03-12", "2026-03-12"), 1, compare.Passed},
		"new tonight":        {without("", ""), 3, compare.Passed},
		"two nights old":     {without("", "2026-03-10"), 2, compare.Undecided},
		"three nights old":   {without("", "2026-03-09"), 2, compare.Passed},
	} {
		if gate := against(t, c.history, c.cases, 100).Gate; gate.Outcome != c.want {
			t.Errorf("%s: %s: %q", name, gate.Outcome, gate.Reasons)
		}
	}
}

func TestBadNightsDoNotBlindTheGate(t *testing.T) {
	history := func(count int, factor func(night int) float64) *measure.Set {
		return nights(count, 2, func(n, i, run int) float64 { return usualNight(n, run) * slowerIf(i == 0, factor(n)) })
	}
	aborted := history(15, func(int) float64 { return 1 })
	for i := range aborted.Series[28].Runs {
		aborted.Series[28].Runs[i].Excluded = "aborted"
	}
	for name, c := range map[string]struct {
		history *measure.Set
		level   float64
	}{
		"aborted last night":       {aborted, 115},
		"a repaired regression":    {history(30, func(n int) float64 { return slowerIf(n == 18 || n == 19, 1.5) }), 115},
		"a young history":          {history(8, func(n int) float64 { return slowerIf(n >= 6, 1.4) }), 140},
		"a small loss, for nights": {history(18, func(n int) float64 { return slowerIf(n >= 15, 1.05) }), 105},
	} {
		if check := against(t, c.history, 2, c.level).Gate.Checks[0]; check.Outcome != compare.Failed || check.Name != "time{case=q0}" {
			t.Errorf("%s: %s", name, check.Message)
		}
	}
}

func TestNightsUnderAnotherLoadAreNoBaseline(t *testing.T) {
	history, tonight := nights(12, 1, func(n, _, run int) float64 { return usualNight(n, run) * slowerIf(n == 11, 2) }), night("", 1, func(_, run int) float64 { return 200 * jitter[run] })
	for i, series := range append(history.Series, tonight.Series...) {
		series.Labels["clients"] = map[bool]string{false: "4", true: "8"}[i >= 11]
	}
	result, err := compare.Check(tonight, compare.Options{History: history})
	if err != nil || result.Gate.Outcome != compare.Undecided || result.Comparisons[0].NBase != 1 {
		t.Errorf("%v: %+v", err, result.Gate)
	}
}

func TestRunsWithTheirOwnTimesMakeOneNight(t *testing.T) {
	history := &measure.Set{}
	for n := range 12 {
		for run := range 5 { // across midnight
			one := night(minutes(n*24*60+2*run).Format(time.DateTime), 1, func(_, _ int) float64 { return usualNight(n, run) }).Series[0]
			one.Runs = one.Runs[:1]
			history.Series = append(history.Series, one)
		}
	}
	if c := against(t, history, 1, 100.7).Comparisons[0]; c.NBase != 12 {
		t.Errorf("%d nights", c.NBase)
	}
}

func TestEachNightOfABaselineKeepsItsOwnPlace(t *testing.T) {
	history := nights(4, 3, func(n, _, run int) float64 { return usualNight(n, run) })
	var want []measure.Sample
	for i, series := range history.Series {
		for run := range series.Runs {
			series.Runs[run].Line += 10 * i
			switch series.Labels["case"] {
			case "q1":
				series.Runs[run].Source += ".other"
			case "q2":
				series.Runs[run].Resolution = 0.5
			}
		}
		want = append(want, measure.Sample{Origin: series.Runs[0].Origin, When: series.Labels["date"], Resolution: series.Runs[0].Resolution})
	}
	result := against(t, history, 3, 100)
	if len(result.Comparisons) != 3 {
		t.Fatalf("%d comparisons", len(result.Comparisons))
	}
	for i, c := range result.Comparisons {
		for n := range 4 {
			run := result.Series[c.BaseSeries[0]].Runs[n]
			if run.Value = 0; run != want[3*n+i] {
				t.Errorf("%v has %+v, want %+v", c.Case, run, want[3*n+i])
			}
		}
	}
}

func TestCasesThatEndOnDifferentBuildsAreGated(t *testing.T) {
	for name, c := range map[string]struct {
		column string
		level  float64
		want   compare.Outcome
	}{
		"unchanged":          {"commit", 100, compare.Passed},
		"slower":             {"commit", 130, compare.Failed},
		"a column of others": {"dataset", 100, compare.Undecided},
	} {
		history := nights(12, 3, func(n, _, run int) float64 { return usualNight(n, run) })
		history.Series = history.Series[:len(history.Series)-1] // q2 missed the last night
		tonight := night("", 3, func(_, run int) float64 { return c.level * jitter[run] })
		for _, set := range []*measure.Set{history, tonight} {
			for at, series := range set.Series {
				series.Labels["query"], series.Labels[c.column] = series.Labels["case"], "new"
				if delete(series.Labels, "case"); set == history {
					series.Labels[c.column] = "old" + strconv.Itoa(at/3)
				}
			}
		}
		result, err := compare.Check(tonight, compare.Options{History: history})
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Comparisons) != 3 || result.Gate.Outcome != c.want || hasNote(result, "grouping-doubt") != (c.want == compare.Undecided) {
			t.Fatalf("%s: %s after %d comparisons, with %v", name, result.Gate.Outcome, len(result.Comparisons), result.Notes)
		}
		for _, x := range result.Comparisons {
			if got := result.Series[x.BaseSeries[0]].Labels[c.column]; (got == "old10") != (x.Case["query"] == "q2") {
				t.Errorf("%s: the baseline of %v is from %s", name, x.Case, got)
			}
		}
	}
}
