package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// night makes one night's suite without variants. A label dates it, unless it is tonight.
func night(date string, cases int, value func(benchmark, run int) float64) *measure.Set {
	set := timings(cases, 5, func(_, i, run int) float64 { return value(i, run) })
	set.Variants, set.Series = nil, set.Series[:cases]
	for _, series := range set.Series {
		if delete(series.Labels, "variant"); date != "" {
			series.Labels["date"] = date
		}
		for i := range series.Runs {
			series.Runs[i].Source = date + ".csv"
		}
	}
	return set
}

func nights(count, cases int, value func(night, benchmark, run int) float64) *measure.Set {
	history := &measure.Set{}
	for n := range count {
		one := night(fmt.Sprintf("2026-03-%02d", n+1), cases, func(i, run int) float64 { return value(n, i, run) })
		history.Series = append(history.Series, one.Series...)
	}
	return history
}

func TestRatesAgainstAHistory(t *testing.T) {
	const cases = 20
	for _, c := range []struct {
		cv     float64
		alike  bool
		nights int
		// An unchanged build fails in a share of the trials between the first two, and the third is the least that is caught.
		least, most, caught float64
	}{
		{0.01, false, 1, 15, 60, 95}, {0.01, false, 10, 0.1, 3, 98}, {0.01, false, 20, 0.1, 3, 99},
		{0.01, true, 1, 15, 60, 95}, {0.01, true, 20, 0.1, 3, 99}, {0.02, false, 20, 0.1, 3, 65},
	} {
		t.Run(fmt.Sprintf("%v%%, alike %v, %d nights", 100*c.cv, c.alike, c.nights), func(t *testing.T) {
			t.Parallel()
			gate := func(r *rand.Rand, factor float64) *compare.Gate {
				shifts := make([][]float64, c.nights+1)
				for n := range shifts {
					shifts[n] = slices.Repeat([]float64{noise(r, c.cv)}, cases)
					for i := 0; i < cases && !c.alike; i++ {
						shifts[n][i] = noise(r, c.cv)
					}
				}
				run := func(n, i, _ int) float64 {
					return shifts[n][i] * noise(r, 0.01) * slowerIf(n == c.nights && i == 0, factor)
				}
				if c.nights == 1 { // one stored baseline
					return gated(t, timings(cases, 5, run), compare.Options{})
				}
				return gated(t, night("", cases, func(i, _ int) float64 { return run(c.nights, i, 0) }), compare.Options{History: nights(c.nights, cases, run)})
			}
			holdsRate(t, "unchanged builds that failed", 800, c.least, c.most, func(r *rand.Rand) bool { return gate(r, 1).Outcome != compare.Passed })
			holdsRate(t, "regressions caught", 150, c.caught, 100, func(r *rand.Rand) bool { return gate(r, 1.1).Checks[0].Outcome == compare.Failed })
		})
	}
}
