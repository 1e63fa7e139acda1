package compare_test

import (
	"encoding/csv"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// inTurns deals a machine's runs to two sides in the order A B B A, as the rows of one file. The patch's are multiplied by a factor.
func inTurns(higherIsBetter bool, machine []float64, factor float64) *measure.Set {
	return inOrder("ABBA", higherIsBetter, machine, factor)
}

func inOrder(order string, higherIsBetter bool, machine []float64, factor float64) *measure.Set {
	set := twoSides(higherIsBetter, nil, nil)
	for i, value := range machine {
		side := order[i%len(order)] - 'A'
		run := measure.Sample{Value: value * slowerIf(side == 1, factor), Origin: measure.Origin{Source: "runs.csv", Line: i + 2}}
		set.Series[side].Runs = append(set.Series[side].Runs, run)
	}
	return set
}

// withoutOrder puts each side into a file of its own.
func withoutOrder(set *measure.Set) *measure.Set {
	for _, series := range set.Series {
		for i := range series.Runs {
			series.Runs[i].Source = series.Labels["variant"]
		}
	}
	return set
}

func differs(t *testing.T, set *measure.Set) bool {
	t.Helper()
	verdict := judged(t, set, compare.Options{}).Comparisons[0].Verdict
	return verdict == compare.Regressed || verdict == compare.Improved
}

func regresses(t *testing.T, set *measure.Set) bool {
	t.Helper()
	return judged(t, set, compare.Options{}).Comparisons[0].Verdict == compare.Regressed
}

func TestRatesOfIntervalsThatMissAfterChoosingATest(t *testing.T) {
	holdsRate(t, "missed", 4000, 7, 10, func(r *rand.Rand) bool {
		runs := make([]float64, 10)
		for i := range runs {
			runs[i] = noise(r, 0.01)
		}
		return *judged(t, inTurns(false, runs, 1), compare.Options{}).Comparisons[0].P < 0.05
	})
}

func TestRatesOfInterleavedRounds(t *testing.T) {
	for name, c := range map[string]struct {
		// machine gives the level at each of ten runs, the one before being known.
		machine      func(r *rand.Rand, run int, before float64, step int) float64
		alarms, most float64
		found        float64
	}{
		"steady":        {func(*rand.Rand, int, float64, int) float64 { return 1 }, 2, 5.5, 99},
		"wandering":     {func(r *rand.Rand, _ int, before float64, _ int) float64 { return before * noise(r, 0.02) }, 2, 7.5, 88},
		"slowing":       {func(_ *rand.Rand, run int, _ float64, _ int) float64 { return 1 + 0.1*float64(run)/9 }, 0.5, 3, 99},
		"slowing, ABAB": {func(_ *rand.Rand, run int, _ float64, _ int) float64 { return 1 + 0.1*float64(run)/9 }, 0, 4, 85},
		"stepping":      {func(_ *rand.Rand, run int, _ float64, step int) float64 { return slowerIf(run >= step, 1.2) }, 1.5, 4.5, 88},
		"disturbed":     {func(r *rand.Rand, _ int, _ float64, _ int) float64 { return sometimes(r, 1.2) }, 2, 5, 83},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			session := func(r *rand.Rand, factor float64) *measure.Set {
				runs, level, step := make([]float64, 10), 1.0, 1+r.IntN(9)
				for i := range runs {
					level = c.machine(r, i, level, step)
					runs[i] = level * noise(r, 0.01)
				}
				if strings.HasSuffix(name, "ABAB") {
					return inOrder("AB", false, runs, factor)
				}
				return inTurns(false, runs, factor)
			}
			holdsRate(t, "false alarms", 4000, c.alarms, c.most, func(r *rand.Rand) bool { return differs(t, session(r, 1)) })
			holdsRate(t, "found", 4000, c.found, 100, func(r *rand.Rand) bool { return regresses(t, session(r, 1.05)) })
			holdsRate(t, "false alarms, unpaired", 4000, 0, 5, func(r *rand.Rand) bool { return differs(t, withoutOrder(session(r, 1))) })
			holdsRate(t, "found, unpaired", 4000, 25, 100, func(r *rand.Rand) bool { return regresses(t, withoutOrder(session(r, 1.05))) })
		})
	}
}

// identicalRuns are the tps of 400 runs of one build, one after the other on an overloaded machine.
func identicalRuns(t *testing.T) []float64 {
	t.Helper()
	file, err := os.Open("../testdata/noise/identical-runs.csv")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var runs []float64
	for _, row := range rows[1:] {
		tps, err := strconv.ParseFloat(row[2], 64)
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, tps)
	}
	return runs
}

func TestRatesOnAnOverloadedMachine(t *testing.T) {
	runs := identicalRuns(t)
	for _, c := range []struct {
		what        string
		least, most float64
		trial       func(window []float64) bool
	}{
		{"false alarms", 1, 4, func(w []float64) bool { return differs(t, inTurns(true, w, 1)) }},
		{"found", 29, 100, func(w []float64) bool { return regresses(t, inTurns(true, w, 1/1.3)) }},
		{"false alarms, unpaired", 0, 2, func(w []float64) bool { return differs(t, withoutOrder(inTurns(true, w, 1))) }},
		{"found, unpaired", 8, 16, func(w []float64) bool { return regresses(t, withoutOrder(inTurns(true, w, 1/1.3))) }},
		{"false alarms, one side after the other", 40, 55, func(w []float64) bool { return differs(t, twoSides(true, w[:10], w[10:])) }},
	} {
		hits, windows := 0, len(runs)-19
		for i := range windows {
			if c.trial(runs[i : i+20]) {
				hits++
			}
		}
		holdsShare(t, c.what, hits, windows, c.least, c.most)
	}
}
