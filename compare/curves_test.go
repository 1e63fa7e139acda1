package compare_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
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

func TestAStretchIsOfNeighboursByAmount(t *testing.T) {
	for _, scale := range []string{
		"64kB 128MB 256MB 512MB 1GB 2GB 16GB", "0 500us 2ms 0.125s 0.25s 0.5s 1min", "50 900 2k 100k 1M 20M 1G", "1e-3 0.01 0.1 1 10 1e2 1e3",
		"10s 30s 1m 5m 30m 2h 1d", "1 10 100000 1m 2m 10m 100m", "64kB 128MB 256MB 512MB 1GB 2GB default", "3 14a 14b 23a 23b 24 99", "1t 2t 4t 8t 16 32 64", "512B 4k 64K 1M 512Mi 1GB 2G",
		"v1 v2 v3 v10 v11 v20 v100",
	} {
		values, set := strings.Fields(scale), curves(map[string][]float64{"index": {1, 1, 1, 2, 2, 2, 1}})
		for i, series := range set.Series {
			series.Labels["n"] = values[i/2]
		}
		slices.Reverse(set.Series)
		if s := judged(t, set, compare.Options{X: "n"}).Comparisons[0].Worst; !slices.Contains(values[3:5], s.From) || !slices.Contains(values[4:6], s.To) || s.ChangePct < 99 {
			t.Errorf("of %s, the worst stretch is %+v", scale, s)
		}
	}
}
