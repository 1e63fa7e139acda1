package compare_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

var jitter = []float64{1, 1.004, 0.997, 1.002, 0.998}

// withDisturbedRegression has a first case that is 10% slower, with two slow runs that no trimming removes.
func withDisturbedRegression(cases, runs int) *measure.Set {
	return timings(cases, runs, func(side, i, run int) float64 {
		return 100 * jitter[(i+run)%5] * slowerIf(i == 0 && side == 1, 1.1) * slowerIf(i == 0 && side == 0 && run < 2, 1.3)
	})
}

func TestAClearGapFailsWhereTheIntervalDoesNot(t *testing.T) {
	result, err := compare.Check(withDisturbedRegression(10, 5), compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c := result.Comparisons[0]
	if result.Gate.Outcome != compare.Failed || c.Verdict != compare.Inconclusive || c.Standing() != compare.Regressed {
		t.Fatalf("%s, with the verdict %s and the standing %s", result.Gate.Outcome, c.Verdict, c.Standing())
	}
	near(t, "gap", *c.ClearGapPct, 100*(1.1*0.997/1.002-1))
	if !strings.Contains(result.Answer.Text, "q0 is 9.5% slower even in its best run") {
		t.Errorf("the answer is %q", result.Answer.Text)
	}
	for name, set := range map[string]*measure.Set{"9 cases": withDisturbedRegression(9, 5), "4 runs": withDisturbedRegression(10, 4)} {
		if gate := gated(t, set, compare.Options{}); gate.Outcome != compare.Passed {
			t.Errorf("with %s: %s", name, gate.Outcome)
		}
	}
	for _, rule := range []compare.Rule{{MarginPct: 15}, {Accept: "known", UpToPct: 12}} {
		if gate := gated(t, withDisturbedRegression(10, 5), compare.Options{Rules: []compare.Rule{rule}}); gate.Outcome != compare.Passed {
			t.Errorf("under %+v: %s", rule, gate.Outcome)
		}
	}
}

func slowerThroughout() *measure.Set {
	r := rand.New(rand.NewPCG(5, 6))
	return timings(50, 5, func(side, _, _ int) float64 { return noise(r, 0.04) * slowerIf(side == 1, 1.03) })
}

func TestALossInTheWholeSuiteLeadsAndFails(t *testing.T) {
	shorter := slowerThroughout()
	shorter.Series[70].Runs[2].Excluded = "aborted"
	rounded := slowerThroughout()
	for _, series := range []measure.Series{rounded.Series[0], rounded.Series[50]} {
		for i := range series.Runs {
			series.Runs[i].Value, series.Runs[i].Resolution = 0.412, 0.001
		}
	}
	for name, set := range map[string]*measure.Set{"equal runs": slowerThroughout(), "one run fewer": shorter, "one case rounded": rounded} {
		result, err := compare.Check(set, compare.Options{})
		if err != nil {
			t.Fatal(err)
		}
		failed := slices.DeleteFunc(slices.Clone(result.Gate.Checks), func(c compare.GateCheck) bool { return c.Outcome != compare.Failed })
		if len(failed) != 1 || failed[0].Name != "geomean of time" || !strings.Contains(result.Answer.Text, "over 50 cases together") {
			t.Errorf("%s: %v failed, and the answer is %q", name, failed, result.Answer.Text)
		}
		sum := 0.0
		for _, c := range result.Comparisons {
			sum += math.Log1p(*c.ChangePct / 100)
		}
		near(t, name+": the mean of the rows", *result.Summaries[0].ChangePct, 100*math.Expm1(sum/50))
	}
}

func TestRulesReachTheWholeSuite(t *testing.T) {
	for _, rule := range []compare.Rule{{MarginPct: 40}, {Accept: "checksums"}} {
		if gate := gated(t, slowerThroughout(), compare.Options{Rules: []compare.Rule{rule}}); gate.Outcome != compare.Passed {
			t.Errorf("under %+v: %q", rule, gate.Reasons)
		}
	}
	if gate := gated(t, slowerThroughout(), compare.Options{Rules: []compare.Rule{{Accept: "checksums", UpToPct: 1}}}); gate.Outcome != compare.Failed {
		t.Errorf("beyond what was accepted: %q", gate.Reasons)
	}
	one := compare.Rule{Labels: measure.Labels{"case": "q7"}, Accept: "known"}
	if gate := gated(t, slowerThroughout(), compare.Options{Rules: []compare.Rule{one}}); gate.Outcome != compare.Failed {
		t.Errorf("one accepted case hides the loss in the others: %q", gate.Reasons)
	}
}

func TestAThroughputThatFallsToZeroHasFailed(t *testing.T) {
	for _, c := range []struct {
		patch []float64
		want  compare.Outcome
	}{
		{[]float64{0, 0, 0}, compare.Failed}, {[]float64{0}, compare.Failed}, {[]float64{0, 900, 0}, compare.Failed},
		{[]float64{910, 0, 900}, compare.Undecided}, {[]float64{450, 0, 452, 449}, compare.Failed},
	} {
		set := twoSides(true, []float64{900, 905, 895}, c.patch)
		if outcome, answer := gated(t, set, compare.Options{}).Outcome, judged(t, set, compare.Options{}).Answer.Text; outcome != c.want || !strings.HasPrefix(answer, "patch broke down") {
			t.Errorf("%v: %s, and %q", c.patch, outcome, answer)
		}
	}
}

func TestTheAnswerSaysWhatLooksWorse(t *testing.T) {
	wide := []float64{0.93, 1, 1.08}
	for name, c := range map[string]struct {
		value func(side, i, run int) float64
		says  string
	}{
		"a suspect": {func(side, i, run int) float64 { return jitter[run] * slowerIf(side == 1 && i == 3, 1.016) }, "looks slower than master in 1 of 12 cases (q3 is 1.6% slower)"},
		"large but open": {func(side, i, run int) float64 {
			return wide[run] * slowerIf(side == 1 && i >= 10, 1.15)
		}, "looks slower than master in 2 of 12 cases, those with case=q10 or q11, by up to 15%"},
	} {
		answer := judged(t, timings(12, 3, c.value), compare.Options{}).Answer
		if !strings.Contains(answer.Text, c.says) || answer.Verdict != compare.Inconclusive || !strings.Contains(strings.Join(answer.Details, " "), "To settle") {
			t.Errorf("%s: %+v", name, answer)
		}
	}
}

func TestNoisyRunsSayOnceWhatTheyResolve(t *testing.T) {
	scattered := []float64{70, 100, 145, 85, 120}
	for _, cases := range []int{1, 6} {
		result := judged(t, timings(cases, 5, func(side, i, run int) float64 { return scattered[(run+2*side+i)%5] }), compare.Options{})
		said := result.Answer.Text + strings.Join(result.Answer.Details, " ")
		if strings.Count(said, "runs vary by 29%, so 5 a side resolve only about 52%") != 1 || strings.Contains(said, "would settle") {
			t.Errorf("%d cases: %s", cases, said)
		}
	}
}

func TestAZeroInTheBaselineHidesNoCollapse(t *testing.T) {
	if gate := gated(t, twoSides(true, []float64{900, 0, 895, 905}, []float64{0, 0, 0, 0}), compare.Options{}); gate.Outcome != compare.Failed {
		t.Errorf("%s: %q", gate.Outcome, gate.Reasons)
	}
}
