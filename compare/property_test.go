package compare_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
)

// draw makes n runs with normal noise, of which a share is 20% slower.
func draw(r *rand.Rand, n int, mean, cv, slowShare float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = mean * (1 + cv*r.NormFloat64())
		if r.Float64() < slowShare {
			values[i] *= 1.2
		}
	}
	return values
}

// eachExperiment draws experiments that between them reach every verdict.
func eachExperiment(t *testing.T, property func(higher bool, base, candidate []float64, c compare.Comparison)) {
	seen := map[compare.Verdict]bool{}
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 2))
		higher, cv := r.IntN(2) == 0, 0.002+0.02*r.Float64()
		base, candidate := draw(r, 1+r.IntN(12), 100, cv, 0.05), draw(r, 1+r.IntN(12), 100+3*r.NormFloat64(), cv, 0.05)
		c := judged(t, twoSides(higher, base, candidate), compare.Options{}).Comparisons[0]
		seen[c.Verdict] = true
		if property(higher, base, candidate, c); t.Failed() {
			t.Fatalf("seed %d: %v against %v", seed, base, candidate)
		}
	}
	if len(seen) != 4 {
		t.Errorf("only these verdicts came up: %v", seen)
	}
}

func TestSwappingTheSidesInvertsTheRatioAndTheVerdict(t *testing.T) {
	opposite := map[compare.Verdict]compare.Verdict{
		compare.Regressed: compare.Improved, compare.Improved: compare.Regressed,
		compare.NoChange: compare.NoChange, compare.Inconclusive: compare.Inconclusive,
	}
	product := func(a, b float64) float64 { return (1 + a/100) * (1 + b/100) }
	eachExperiment(t, func(higher bool, base, candidate []float64, c compare.Comparison) {
		swapped := judged(t, twoSides(higher, candidate, base), compare.Options{}).Comparisons[0]
		near(t, "the product of the ratios", product(*c.ChangePct, *swapped.ChangePct), 1)
		if c.CIPct != nil {
			near(t, "the product of opposite ends", product(c.CIPct[0], swapped.CIPct[1]), 1)
			near(t, "p", *swapped.P, *c.P)
		}
		if swapped.Verdict != opposite[c.Verdict] || orZero(swapped.RunsNeeded) != orZero(c.RunsNeeded) {
			t.Errorf("%s (%s) became %s (%s)", c.Verdict, c.Remark, swapped.Verdict, swapped.Remark)
		}
	})
}

func TestAChangeOfUnitChangesNoVerdict(t *testing.T) {
	eachExperiment(t, func(higher bool, base, candidate []float64, c compare.Comparison) {
		for _, factor := range []float64{1e-6, 60e3} {
			scale := func(value float64) float64 { return value * factor }
			scaled := judged(t, twoSides(higher, group.Map(base, scale), group.Map(candidate, scale)), compare.Options{}).Comparisons[0]
			near(t, "change", *scaled.ChangePct, *c.ChangePct)
			if scaled.Verdict != c.Verdict || scaled.Method != c.Method || orZero(scaled.RunsNeeded) != orZero(c.RunsNeeded) {
				t.Errorf("times %v, %s (%s) became %s (%s)", factor, c.Verdict, c.Remark, scaled.Verdict, scaled.Remark)
			}
		}
	})
}

func TestFalseAlarmsAndPowerComeAtTheStatedRates(t *testing.T) {
	const trials, statedTrials = 2000, 10000
	for _, c := range []struct {
		name             string
		runs             int
		shift, slowShare float64
		// percent is keyed by verdict, and by "alarm" for p < 0.05.
		percent map[compare.Verdict]float64
	}{
		{"A/A, 3 runs", 3, 0, 0, map[compare.Verdict]float64{"alarm": 3.4}},
		{"A/A, 5 runs", 5, 0, 0, map[compare.Verdict]float64{"alarm": 5.5, compare.Regressed: 1.8, compare.NoChange: 54}},
		{"A/A, 10 runs", 10, 0, 0, map[compare.Verdict]float64{"alarm": 5.0, compare.Regressed: 0.8, compare.NoChange: 97}},
		{"A/A, outliers", 10, 0, 0.1, map[compare.Verdict]float64{"alarm": 4.7}},
		{"2% slower", 5, 2, 0, map[compare.Verdict]float64{"alarm": 76, compare.Regressed: 75}},
		{"5% slower, outliers", 5, 5, 0.1, map[compare.Verdict]float64{"alarm": 83}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r, counts := rand.New(rand.NewPCG(uint64(c.runs), 3)), map[compare.Verdict]float64{}
			for range trials {
				set := twoSides(false, draw(r, c.runs, 100, 0.01, c.slowShare), draw(r, c.runs, 100+c.shift, 0.01, c.slowShare))
				got := judged(t, set, compare.Options{}).Comparisons[0]
				if counts[got.Verdict]++; *got.P < 0.05 {
					counts["alarm"]++
				}
			}
			for outcome, want := range c.percent {
				// The stated rates come from simulations too, so both errors count.
				tolerance := 3 * math.Sqrt(want*(100-want)*(1.0/trials+1.0/statedTrials))
				if got := 100 * counts[outcome] / trials; math.Abs(got-want) > tolerance {
					t.Errorf("%s in %.2f%% of trials, want %v%% within %.2f", outcome, got, want, tolerance)
				}
			}
		})
	}
}
