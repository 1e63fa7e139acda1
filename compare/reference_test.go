package compare_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// twoSides is a set with one series each for "master" and "patch".
func twoSides(higherIsBetter bool, base, candidate []float64) *measure.Set {
	set := &measure.Set{Variants: []measure.Variant{{Name: "master", Baseline: true}, {Name: "patch"}}}
	for i, values := range [][]float64{base, candidate} {
		name := set.Variants[i].Name
		series := measure.Series{Metric: "time", Unit: "ms", Better: measure.Lower, Role: measure.Primary, Labels: measure.Labels{"variant": name}}
		if higherIsBetter {
			series.Metric, series.Unit, series.Better = "tps", "tps", measure.Higher
		}
		for line, value := range values {
			series.Runs = append(series.Runs, measure.Sample{Value: value, Origin: measure.Origin{Source: name, Line: line + 1}})
		}
		set.Series = append(set.Series, series)
	}
	return set
}

func judged(t *testing.T, set *measure.Set, options compare.Options) *compare.Result {
	t.Helper()
	result, err := compare.Compare(set, options)
	if err != nil || len(result.Comparisons) == 0 {
		t.Fatalf("nothing was compared: %v", err)
	}
	return result
}

func hasNote(result *compare.Result, code string) bool {
	return slices.ContainsFunc(result.Notes, func(n measure.Note) bool { return n.Code == code })
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-6*math.Abs(want)+1e-13) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// nearNormal allows for 1.96 in place of the reference's 1.959964.
func nearNormal(t *testing.T, what string, gotPct, wantPct float64) {
	t.Helper()
	if !(math.Abs(gotPct-wantPct) <= 2e-5*max(10, math.Abs(wantPct))) {
		t.Errorf("%s = %v%%, want %v%%", what, gotPct, wantPct)
	}
}

func orZero(runs *int) int {
	if runs == nil {
		return 0
	}
	return *runs
}

type referenceCase struct {
	Name, Estimator string
	Base, Patch, P  float64
	N               [2]int
	Mean            [2]float64
	Verdict         compare.Verdict
	BaseSamples     []float64       `json:"base_samples"`
	PatchSamples    []float64       `json:"patch_samples"`
	HigherIsBetter  bool            `json:"higher_is_better"`
	CV              [2]float64      `json:"cv_pct"`
	Change          float64         `json:"change_pct"`
	CI              [2]float64      `json:"ci95_pct"`
	RunsNeeded      int             `json:"runs_needed_per_side"`
	TightVerdict    compare.Verdict `json:"verdict_margin_1pct"`
	TightRunsNeeded int             `json:"runs_needed_margin_1pct"`
	BreakEven       *float64        `json:"break_even_cv_pct"`
	Declared        *referenceCase  `json:"with_declared_cv_2pct"`
}

func referenceCases(t *testing.T, section string) []referenceCase {
	t.Helper()
	data, err := os.ReadFile("../testdata/reference-values.json")
	if err != nil {
		t.Fatal(err)
	}
	var sections map[string]json.RawMessage
	if err := json.Unmarshal(data, &sections); err != nil {
		t.Fatal(err)
	}
	var cases []referenceCase
	if err := json.Unmarshal(sections[section], &cases); err != nil || len(cases) == 0 {
		t.Fatalf("no %s: %v", section, err)
	}
	return cases
}

func TestComparisonsMatchTheReferenceValues(t *testing.T) {
	for _, want := range slices.Concat(referenceCases(t, "comparisons"), referenceCases(t, "synthetic_cases")) {
		t.Run(want.Name, func(t *testing.T) {
			set := twoSides(want.HigherIsBetter, want.BaseSamples, want.PatchSamples)
			result := judged(t, set, compare.Options{})
			c := result.Comparisons[0]
			near(t, "change", *c.ChangePct, want.Change)
			near(t, "centres", 100*(*c.CandidateValue / *c.BaseValue - 1), want.Change)
			near(t, "p", *c.P, want.P)
			for i := range 2 {
				near(t, "interval", c.CIPct[i], want.CI[i])
				near(t, "mean", result.Descriptions[i].Mean, want.Mean[i])
				near(t, "cv", *result.Descriptions[i].CVPct, want.CV[i])
			}
			if string(c.Method) != want.Estimator || [2]int{c.NBase, c.NCandidate} != want.N {
				t.Errorf("%s on %d v %d, want %s on %v", c.Method, c.NBase, c.NCandidate, want.Estimator, want.N)
			}
			if c.Verdict != want.Verdict || result.Answer.Verdict != want.Verdict || orZero(c.RunsNeeded) != want.RunsNeeded {
				t.Errorf("%s (answer: %s), needs %d runs; want %s, %d", c.Verdict, result.Answer.Verdict, orZero(c.RunsNeeded), want.Verdict, want.RunsNeeded)
			}
			c = judged(t, set, compare.Options{MarginPct: 1}).Comparisons[0]
			if c.Verdict != want.TightVerdict || orZero(c.RunsNeeded) != want.TightRunsNeeded {
				t.Errorf("at 1%%: %s, needs %d runs; want %s, %d", c.Verdict, orZero(c.RunsNeeded), want.TightVerdict, want.TightRunsNeeded)
			}
		})
	}
}

func TestSingleNumbersMatchTheReferenceValues(t *testing.T) {
	for _, want := range referenceCases(t, "single_number_comparisons") {
		t.Run(want.Name, func(t *testing.T) {
			set := twoSides(want.HigherIsBetter, []float64{want.Base}, []float64{want.Patch})
			result := judged(t, set, compare.Options{})
			c := result.Comparisons[0]
			near(t, "change", *c.ChangePct, want.Change)
			if c.Verdict != want.Verdict || c.P != nil || c.CIPct != nil || !hasNote(result, "single-run") {
				t.Errorf("want %s with a note, and no p or interval: %+v", want.Verdict, c)
			}
			if want.BreakEven != nil {
				nearNormal(t, "break-even cv", *c.BreakEvenPct, *want.BreakEven)
			}
			if want.Declared == nil {
				return
			}
			c = judged(t, set, compare.Options{NoisePct: 2}).Comparisons[0]
			nearNormal(t, "low", c.CIPct[0], want.Declared.CI[0])
			nearNormal(t, "high", c.CIPct[1], want.Declared.CI[1])
			if c.Verdict != want.Declared.Verdict || c.Method != compare.AssumedNoise {
				t.Errorf("with a declared cv: %s by %s, want %s", c.Verdict, c.Method, want.Declared.Verdict)
			}
		})
	}
}
