package compare_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// The tests whose names begin with TestRates measure the figures of docs/method.md and docs/ci.md.

// holdsRate runs seeded trials, and checks the percentage that came true.
func holdsRate(t *testing.T, what string, trials int, least, most float64, trial func(*rand.Rand) bool) {
	t.Helper()
	r, hits := rand.New(rand.NewPCG(7, 11)), 0
	for range trials {
		if trial(r) {
			hits++
		}
	}
	holdsShare(t, what, hits, trials, least, most)
}

func holdsShare(t *testing.T, what string, hits, trials int, least, most float64) {
	t.Helper()
	rate := 100 * float64(hits) / float64(trials)
	t.Logf("%s: %.1f%% of %d", what, rate, trials)
	if rate < least || rate > most {
		t.Errorf("%s: want from %v%% to %v%%", what, least, most)
	}
}

// timings makes a suite in which nothing shows the order of the runs. Side 1 is the patch.
func timings(cases, runs int, value func(side, benchmark, run int) float64) *measure.Set {
	set := &measure.Set{Variants: []measure.Variant{{Name: "master", Baseline: true}, {Name: "patch"}}}
	for side, variant := range set.Variants {
		for i := range cases {
			series := measure.Series{
				Metric: "time", Unit: "ms", Better: measure.Lower, Role: measure.Primary,
				Labels: measure.Labels{"variant": variant.Name, "case": "q" + strconv.Itoa(i)},
			}
			for run := range runs {
				series.Runs = append(series.Runs, measure.Sample{Value: value(side, i, run), Origin: measure.Origin{Source: variant.Name, Line: run + 1}})
			}
			set.Series = append(set.Series, series)
		}
	}
	return set
}

func noise(r *rand.Rand, cv float64) float64 { return math.Exp(cv * r.NormFloat64()) }

// sometimes is the factor in one draw of ten, and otherwise 1.
func sometimes(r *rand.Rand, factor float64) float64 {
	if r.IntN(10) == 0 {
		return factor
	}
	return 1
}

// slowerIf is the factor where the condition holds, and otherwise 1.
func slowerIf(condition bool, factor float64) float64 {
	if condition {
		return factor
	}
	return 1
}

func TestRatesOfTheGateOnOneRegressionAmongMany(t *testing.T) {
	disturbed := func(r *rand.Rand, _ int) float64 { return noise(r, 0.01) * sometimes(r, 1.2) }
	for name, c := range map[string]struct {
		run      func(r *rand.Rand, benchmark int) float64
		inRounds bool
	}{
		"steady":               {run: func(r *rand.Rand, _ int) float64 { return noise(r, 0.01) }},
		"some noisy":           {run: func(r *rand.Rand, i int) float64 { return noise(r, slowerIf(i%20 == 19, 10)*0.01) }},
		"disturbed":            {run: disturbed},
		"disturbed, in rounds": {run: disturbed, inRounds: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			gate := func(r *rand.Rand, factor float64) *compare.Gate {
				set := timings(200, 5, func(side, i, _ int) float64 { return c.run(r, i) * slowerIf(side == 1 && i == 0, factor) })
				return gated(t, set, compare.Options{Interleaved: c.inRounds})
			}
			holdsRate(t, "unchanged builds that failed", 800, 0.1, 5, func(r *rand.Rand) bool { return gate(r, 1).Outcome != compare.Passed })
			// Only the regressed benchmark's own failure is a catch.
			holdsRate(t, "regressions caught", 200, 90, 100, func(r *rand.Rand) bool { return gate(r, 1.1).Checks[0].Outcome == compare.Failed })
		})
	}
}

func TestRatesOfTheGateOnALossInTheWholeSuite(t *testing.T) {
	for name, c := range map[string]struct{ shared, least float64 }{"own noise": {0, 90}, "1% of shared noise": {0.01, 80}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check := func(r *rand.Rand, factor float64) *compare.Result {
				var machine [2][5]float64
				for i := range 10 {
					machine[i/5][i%5] = noise(r, c.shared)
				}
				result, err := compare.Check(timings(50, 5, func(side, _, run int) float64 {
					return machine[side][run] * noise(r, 0.03) * slowerIf(side == 1, factor)
				}), compare.Options{})
				if err != nil {
					t.Fatal(err)
				}
				return result
			}
			holdsRate(t, "unchanged builds that failed", 800, 0.1, 4, func(r *rand.Rand) bool { return check(r, 1).Gate.Outcome != compare.Passed })
			holdsRate(t, "losses caught", 300, c.least, 100, func(r *rand.Rand) bool { return check(r, 1.03).Gate.Outcome == compare.Failed })
			holdsRate(t, "intervals of the mean that hold the truth", 300, 91, 98, func(r *rand.Rand) bool {
				interval := check(r, 1.03).Summaries[0].CIPct
				return interval[0] < 3 && 3 < interval[1]
			})
		})
	}
}
