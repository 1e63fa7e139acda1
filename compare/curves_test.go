package compare_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// curves has one run at n = 1, 2, ... for each scan, the patch's being the master's times a ratio.
func curves(ratios map[string][]float64) *measure.Set {
	set := &measure.Set{Variants: []measure.Variant{{Name: "master", Baseline: true}, {Name: "patch"}}}
	for _, scan := range []string{"bitmap", "index"} {
		for i, ratio := range ratios[scan] {
			for side, value := range []float64{10 * float64(i+1), 10 * float64(i+1) * ratio} {
				set.Series = append(set.Series, measure.Series{
					Metric: "time", Unit: "ms", Better: measure.Lower, Role: measure.Primary,
					Labels: measure.Labels{"variant": set.Variants[side].Name, "scan": scan, "n": fmt.Sprint(i + 1), "threads": fmt.Sprint(min(i, 2))},
					Runs:   []measure.Sample{{Value: value, Origin: measure.Origin{Source: "sweep.csv", Line: i + 2}}},
				})
			}
		}
	}
	return set
}

func TestACurveIsJudgedWholeAndItsHumpIsFound(t *testing.T) {
	result := judged(t, curves(map[string][]float64{
		"bitmap": {1, 1, 1, 1, 1, 1, 1, 1, 3, 4, 2, 0.5},
		"index":  {math.Exp(0.01), math.Exp(0.02), math.Exp(0.03), math.Exp(0.04), math.Exp(0.05)},
	}), compare.Options{X: "n"})
	if len(result.Comparisons) != 2 {
		t.Fatalf("%d comparisons, want one a curve", len(result.Comparisons))
	}
	bitmap, index := result.Comparisons[0], result.Comparisons[1]
	if s := bitmap.Worst; bitmap.Verdict != compare.Inconclusive || s.From != "9" || s.To != "11" || math.Abs(s.ChangePct-200) > 1e-9 {
		t.Errorf("bitmap is %s, worst at %+v", bitmap.Verdict, s)
	}
	// The logarithms have a mean of 0.03 and a standard error of 0.01/sqrt(2); t(0.975, 4) is 2.7764451.
	near(t, "the lower end", index.CIPct[0], 100*math.Expm1(0.03-2.7764451*0.01/math.Sqrt2))
	if index.Verdict != compare.Regressed || index.NBase != 5 || index.RunsNeeded != nil {
		t.Errorf("index is %+v", index)
	}
}

func TestAShortCurveIsComparedPointByPoint(t *testing.T) {
	if result := judged(t, curves(map[string][]float64{"index": {1, 2, 3, 4}}), compare.Options{X: "n"}); len(result.Comparisons) != 4 {
		t.Errorf("%d comparisons, want 4", len(result.Comparisons))
	}
}

func TestATimeoutIsNotAveragedAndNotHidden(t *testing.T) {
	set := curves(map[string][]float64{"index": {2, 2, 2, 2, 2, 2}})
	set.Series[11].Runs[0] = measure.Sample{Value: -1, Excluded: "missing"}
	result := judged(t, set, compare.Options{X: "n"})
	if c := result.Comparisons[0]; c.NBase != 5 || math.Abs(*c.ChangePct-100) > 1e-9 || !hasNote(result, "curve-gaps") {
		t.Errorf("%+v", c)
	}
}

func TestEachValueOfAFactorGetsItsMean(t *testing.T) {
	result := judged(t, curves(map[string][]float64{"bitmap": {2, 8, 4}, "index": {1, 1, 1}}), compare.Options{})
	means := map[string]float64{}
	for _, s := range result.Summaries {
		means[s.Factor+"="+s.Value] = *s.ChangePct
	}
	near(t, "overall", means["="], 100)
	near(t, "bitmap", means["scan=bitmap"], 300)
}
