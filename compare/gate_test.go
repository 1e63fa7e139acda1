package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// suite has 200 benchmarks of 5 runs at 1% noise; the first is slower by a factor in the patch.
func suite(r *rand.Rand, factor float64) *measure.Set {
	set := &measure.Set{Variants: []measure.Variant{{Name: "master", Baseline: true}, {Name: "patch"}}}
	for _, variant := range set.Variants {
		for i := range 200 {
			series := measure.Series{Metric: "time", Unit: "ms", Better: measure.Lower, Role: measure.Primary,
				Labels: measure.Labels{"variant": variant.Name, "case": fmt.Sprint("q", i)}}
			for line := range 5 {
				value := 100 + r.NormFloat64()
				if i == 0 && !variant.Baseline {
					value *= factor
				}
				series.Runs = append(series.Runs, measure.Sample{Value: value, Origin: measure.Origin{Source: variant.Name, Line: line + 1}})
			}
			set.Series = append(set.Series, series)
		}
	}
	return set
}

func gated(t *testing.T, set *measure.Set, options compare.Options) *compare.Gate {
	t.Helper()
	result, err := compare.Check(set, options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Gate
}

func TestAPassSaysWhatItCouldHaveMissed(t *testing.T) {
	gate := gated(t, suite(rand.New(rand.NewPCG(1, 2)), 1), compare.Options{})
	if gate.Outcome != compare.Passed || *gate.UnseenPct < 2 || len(gate.Suspects) == 0 || !strings.Contains(said(gate), "unseen") || !strings.Contains(said(gate), "again") {
		t.Errorf("%s, unseen %v, suspects %v: %s", gate.Outcome, *gate.UnseenPct, gate.Suspects, said(gate))
	}
}

func TestRulesChangeWhatFails(t *testing.T) {
	q0 := measure.Labels{"case": "q0"}
	for name, c := range map[string]struct {
		rule compare.Rule
		want compare.Outcome
	}{
		"a wider margin":       {compare.Rule{Labels: q0, MarginPct: 30}, compare.Passed},
		"another's margin":     {compare.Rule{Labels: measure.Labels{"case": "q1*"}, MarginPct: 30}, compare.Failed},
		"ignored":              {compare.Rule{Metric: "ti*", Labels: q0, Ignore: true}, compare.Passed},
		"everything ignored":   {compare.Rule{Ignore: true}, compare.Undecided},
		"accepted":             {compare.Rule{Labels: q0, Accept: "known", UpToPct: 25}, compare.Passed},
		"beyond the accepted":  {compare.Rule{Labels: q0, Accept: "known", UpToPct: 15}, compare.Failed},
		"a rule for no metric": {compare.Rule{Metric: "tps", Ignore: true}, compare.Failed},
	} {
		gate := gated(t, suite(rand.New(rand.NewPCG(1, 2)), 1.2), compare.Options{Rules: []compare.Rule{c.rule}})
		if idle := strings.Contains(strings.Join(gate.Reasons, " "), "matches nothing"); gate.Outcome != c.want || idle != (c.rule.Metric == "tps") {
			t.Errorf("%s: %s, want %s: %q", name, gate.Outcome, c.want, gate.Reasons)
		}
	}
}

func TestARiseInFailuresFailsWhateverTheThroughput(t *testing.T) {
	for _, c := range []struct {
		failed []int64
		want   compare.Outcome
	}{{[]int64{1500, 1400, 1600}, compare.Failed}, {[]int64{1, 0, 2}, compare.Passed}} {
		set := twoSides(true, []float64{1000, 1001, 999}, []float64{1100, 1101, 1099})
		for i, failed := range slices.Concat([]int64{0, 0, 0}, c.failed) {
			set.Runs = append(set.Runs, measure.Run{ID: fmt.Sprint(i), Labels: set.Series[i/3].Labels, Transactions: new(int64(100_000)), Failed: &failed})
		}
		if gate := gated(t, set, compare.Options{}); gate.Outcome != c.want {
			t.Errorf("%v failures: %s, want %s: %q", c.failed, gate.Outcome, c.want, gate.Reasons)
		}
	}
}
