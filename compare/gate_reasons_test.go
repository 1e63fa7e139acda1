package compare_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// said joins all that the gate gives as its reasons.
func said(gate *compare.Gate) string { return strings.Join(gate.Reasons, " ") }

// withThird adds a variant to an unchanged build.
func withThird(variant measure.Variant, metric string, runs []float64) *measure.Set {
	set, series := twoSides(false, level, level), twoSides(false, level, runs).Series[1]
	series.Metric, series.Labels["variant"] = metric, variant.Name
	set.Variants, set.Series = append(set.Variants, variant), append(set.Series, series)
	return set
}

func TestAControlIsNeverGated(t *testing.T) {
	for _, rules := range [][]compare.Rule{nil, {{Metric: "time", MarginPct: 3}}} {
		gate := gated(t, withThird(measure.Variant{Name: "master again", Control: true}, "time", slower), compare.Options{Rules: rules})
		if gate.Outcome == compare.Failed {
			t.Errorf("under the rules %v: %s", rules, said(gate))
		}
	}
}

func TestEachCandidateMustHaveSomethingGated(t *testing.T) {
	set := beside(withThird(measure.Variant{Name: "other"}, "reads", level), "reads", measure.Detail, level, level)
	set.Series[2].Role, set.Series[2].Unit = measure.Detail, "count"
	if gate := gated(t, set, compare.Options{}); !strings.Contains(said(gate), "other and master have nothing in common") {
		t.Error(said(gate))
	}
}

func TestOverlappingBucketsAreNotBlamedOnTooFewRuns(t *testing.T) {
	if gate := gated(t, bounded(3, [2]float64{1, 4}, [2]float64{2, 0}), compare.Options{}); !strings.Contains(said(gate), "cannot be judged") {
		t.Error(said(gate))
	}
}

func TestASuspectIsNeitherAcceptedNorARiseInFailures(t *testing.T) {
	if gate := gated(t, withP(0.02, 0.03), compare.Options{NoisePct: 3, Strict: true, Rules: []compare.Rule{{Accept: "known"}}}); strings.Contains(said(gate), "Accepted") {
		t.Error(said(gate))
	}
	set := withP(0.9, 0.02, 0.9)
	for i := range set.Series[2:] {
		set.Series[2+i].Metric, set.Series[2+i].Role = "errors", measure.Detail
	}
	if gate := gated(t, set, compare.Options{NoisePct: 3}); gate.Outcome != compare.Passed {
		t.Error(said(gate))
	}
}

func TestWhatCouldHaveGoneUnseen(t *testing.T) {
	accepted := beside(twoSides(false, level, level), "reads", measure.Primary, level, slower)
	if gate := gated(t, accepted, compare.Options{Rules: []compare.Rule{{Metric: "reads", Accept: "known"}}}); *gate.UnseenPct > 1 {
		t.Errorf("an accepted regression is no unseen one: %s", said(gate))
	}
	steady := slices.Concat(level, level)
	if gate := gated(t, twoSides(false, steady, append(steady, 400)), compare.Options{}); *gate.UnseenPct < 12 {
		t.Errorf("a run that was trimmed away may be the regression: %s", said(gate))
	}
}

func TestTheGateAsksForFiveRuns(t *testing.T) {
	for runs, want := range map[int]bool{4: true, 5: false} {
		result, err := compare.Check(twoSides(false, level, level[:runs]), compare.Options{})
		if err != nil || hasNote(result, "few-runs") != want {
			t.Errorf("with %d runs, the note is not %v: %v", runs, want, err)
		}
	}
}

func TestAGeometricMeanHasAnIntervalOnlyIfAllItsCasesDo(t *testing.T) {
	if s := judged(t, manyCases(slower, slower[:1]), compare.Options{}).Summaries[0]; s.CIPct != nil || s.Verdict != compare.Inconclusive {
		t.Errorf("%s, within %v", s.Verdict, s.CIPct)
	}
}

func TestATrailingZeroThatWasNotPrintedCostsNoPrecision(t *testing.T) {
	set := twoSides(false, []float64{10, 10.01, 9.99, 10.02}, []float64{10.51, 10.52, 10.49, 10.48})
	for _, series := range set.Series {
		for i := range series.Runs {
			series.Runs[i].Resolution = 0.01
		}
	}
	set.Series[0].Runs[0].Resolution = 1
	if c := judged(t, set, compare.Options{}).Comparisons[0]; c.Verdict != compare.Regressed {
		t.Errorf("%s: %s", c.Verdict, c.Remark)
	}
}
