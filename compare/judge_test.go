package compare_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/measure"
)

func TestNotesOnWeakEvidence(t *testing.T) {
	steady := []float64{100, 100.2, 99.9, 100.1, 99.8, 100}
	for _, c := range []struct {
		name   string
		higher bool
		values []float64
		want   []string
	}{
		{"steady", false, steady, nil},
		{"one far run", false, []float64{100, 100.2, 130, 100.1, 99.8}, []string{"outlier"}},
		{"first run takes longer", false, []float64{130, 100.2, 99.9, 100.1}, []string{"slow-first-run"}},
		{"first run has less throughput", true, []float64{70, 100.2, 99.9, 100.1}, []string{"slow-first-run"}},
		{"first run has more throughput", true, []float64{130, 100.2, 99.9, 100.1}, nil},
		{"a ramp", false, []float64{100, 101, 102.1, 103, 103.9, 105}, []string{"drift"}},
		{"two runs", false, steady[:2], []string{"two-runs"}},
	} {
		result := judged(t, twoSides(c.higher, steady, c.values), compare.Options{})
		for _, code := range []string{"outlier", "slow-first-run", "drift", "two-runs", "single-run"} {
			if got := hasNote(result, code); got != slices.Contains(c.want, code) {
				t.Errorf("%s: %s raised: %v", c.name, code, got)
			}
		}
	}
}

func TestRoundingDoesNotAverageOut(t *testing.T) {
	for resolution, want := range map[float64]compare.Verdict{0.001: compare.Inconclusive, 0.00001: compare.Regressed} {
		set := twoSides(false, slices.Repeat([]float64{0.020}, 5), slices.Repeat([]float64{0.021}, 5))
		for _, series := range set.Series {
			for i := range series.Runs {
				series.Runs[i].Resolution = resolution
			}
		}
		if c := judged(t, set, compare.Options{}).Comparisons[0]; c.Verdict != want || c.RunsNeeded != nil {
			t.Errorf("in steps of %v: %s (%s), want %s and no call for more runs", resolution, c.Verdict, c.Remark, want)
		}
	}
}

func TestValuesOfZeroOrLessGetNoRatio(t *testing.T) {
	for _, sides := range [][2][]float64{{{0, 0, 0}, {1, 2, 3}}, {{1, 2, 3}, {5, -1, 6}}, {{0}, {0}}} {
		result := judged(t, twoSides(false, sides[0], sides[1]), compare.Options{})
		if c := result.Comparisons[0]; c.ChangePct != nil || c.P != nil || c.Verdict != compare.Inconclusive || !hasNote(result, "no-ratio") {
			t.Errorf("%v: %+v", sides, c)
		}
	}
}

func TestExcludedRunsAreShownButDoNotCount(t *testing.T) {
	set := twoSides(false, []float64{99, 100, 101}, []float64{99, 100, 101, 900})
	set.Series[1].Runs[3].Excluded = "aborted"
	result := judged(t, set, compare.Options{})
	if c := result.Comparisons[0]; c.NCandidate != 3 || *c.ChangePct != 0 || len(result.Series[1].Runs) != 4 {
		t.Errorf("%d of %d runs gave %v%%", c.NCandidate, len(result.Series[1].Runs), *c.ChangePct)
	}
}

// manyCases compares each of the candidates with the same three runs near 100.
func manyCases(candidates ...[]float64) *measure.Set {
	set := &measure.Set{}
	for i, values := range candidates {
		one := twoSides(false, []float64{99, 100, 101}, values)
		for _, series := range one.Series {
			series.Labels["case"] = "q" + strconv.Itoa(i)
		}
		set.Variants, set.Series = one.Variants, append(set.Series, one.Series...)
	}
	return set
}

func TestAdjustedPMovesTheAnswerButNeverAVerdict(t *testing.T) {
	result := judged(t, manyCases(append(slices.Repeat([][]float64{{99, 100, 101}}, 9), []float64{102, 103, 104})...), compare.Options{})
	c := result.Comparisons[9]
	near(t, "adjusted p", *c.PAdjusted, *c.P*10)
	if c.Verdict != compare.Regressed || result.Answer.Verdict == compare.Regressed {
		t.Errorf("the case is %s and the answer %s", c.Verdict, result.Answer.Verdict)
	}
}

func TestSeveralCasesGetAGeometricMean(t *testing.T) {
	result := judged(t, manyCases([]float64{396, 400, 404}, []float64{99, 100, 101}), compare.Options{})
	if len(result.Summaries) != 1 || result.Summaries[0].Cases != 2 || result.Answer.Verdict != compare.Regressed {
		t.Fatalf("%s, with summaries %+v", result.Answer.Verdict, result.Summaries)
	}
	near(t, "geometric mean", *result.Summaries[0].ChangePct, 100)
}

// lognormal is a million events, in buckets that grow by a factor.
func lognormal(variant string, median, firstEdge, factor float64) measure.Distribution {
	d := measure.Distribution{Metric: "io_latency", Unit: "ms", Labels: measure.Labels{"variant": variant}}
	below := func(edge float64) int64 { return int64(math.Round(5e5 * math.Erfc(-math.Log(edge/median)/math.Sqrt2))) }
	for low, high := 0.0, firstEdge; below(low) < 1e6; low, high = high, high*factor {
		d.Buckets = append(d.Buckets, measure.Bucket{Bounds: measure.Bounds{Low: low, High: new(high)}, Count: below(high) - below(low)})
	}
	hist.Describe(&d, hist.DefaultPercentiles())
	return d
}

func TestOtherBucketEdgesInventNoDifferenceAndHideNoLargeOne(t *testing.T) {
	for _, c := range []struct{ median, firstEdge, factor float64 }{{1, 0.008, 4}, {1, 0.01, 3}, {20, 0.008, 4}, {20, 0.01, 3}} {
		set := &measure.Set{Variants: []measure.Variant{{Name: "master"}, {Name: "patch"}}}
		for run := range 3 {
			base, candidate := lognormal("master", 1, 0.008, 2), lognormal("patch", c.median, c.firstEdge, c.factor)
			base.Run, candidate.Run = "master"+strconv.Itoa(run), "patch"+strconv.Itoa(run)
			set.Distributions = append(set.Distributions, base, candidate)
		}
		result := judged(t, set, compare.Options{})
		for _, got := range result.Comparisons {
			if got.Verdict == compare.Improved || (got.Verdict == compare.Regressed) != (c.median > 1) || !hasNote(result, "edges-differ") {
				t.Errorf("%+v: %s is %s (%s)", c, got.Metric, got.Verdict, got.Remark)
			}
		}
	}
}

func TestInterlockingEdgesAreComparedOnTheirBounds(t *testing.T) {
	set := &measure.Set{
		Variants:      []measure.Variant{{Name: "master", Baseline: true}, {Name: "patch"}},
		Distributions: []measure.Distribution{lognormal("master", 0.3, 0.008, 2), lognormal("patch", 3, 0.008192, 2)},
	}
	if c := judged(t, set, compare.Options{}).Comparisons[0]; c.Method != compare.BucketBounds || !strings.Contains(c.Remark, "at least") {
		t.Errorf("%s by %s: %s", c.Metric, c.Method, c.Remark)
	}
}
