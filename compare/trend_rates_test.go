package compare_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
)

// nightlyNoise has a standard deviation of 1%, of which a part carries over. An outlier is 10 to 26% slower.
type nightlyNoise struct {
	name            string
	carry, outliers float64
}

var (
	independentNights = nightlyNoise{name: "independent"}
	outlyingNights    = nightlyNoise{name: "outliers", outliers: 0.05}
	carryingNights    = nightlyNoise{name: "half carries over", carry: 0.5}
)

// historyShape gives each night's level, as a factor.
type historyShape struct {
	name   string
	points int
	level  func(night int) float64
}

// simulateHistories returns the percentage of the steps that were found within some
// points of their night, and that of the histories with a change point anywhere else.
func simulateHistories(t *testing.T, shape historyShape, noise nightlyNoise, trials, within int) (found, alarms float64) {
	t.Helper()
	random, steps := rand.New(rand.NewPCG(1, uint64(shape.points))), 0
	for range trials {
		values, deviation := make([]float64, shape.points), random.NormFloat64()
		for i := range values {
			deviation = noise.carry*deviation + math.Sqrt(1-noise.carry*noise.carry)*random.NormFloat64()
			values[i] = 1000 * shape.level(i) * math.Exp(deviation/100)
			if random.Float64() < noise.outliers {
				values[i] *= math.Exp(-0.1 - 0.2*random.Float64())
			}
		}
		changes := followNights(t, compare.Options{}, nightlySeries("tps", "", values)).ChangePoints
		for night := 1; night < shape.points; night++ {
			if shape.level(night) == shape.level(night-1) {
				continue
			}
			steps++
			if at := slices.IndexFunc(changes, func(c compare.ChangePoint) bool { return max(c.Point-night, night-c.Point) <= within }); at >= 0 {
				found, changes = found+1, slices.Delete(changes, at, at+1)
			}
		}
		if len(changes) > 0 {
			alarms++
		}
	}
	found, alarms = 100*found/float64(max(1, steps)), 100*alarms/float64(trials)
	t.Logf("%s, %d points, %s: %.1f%% found, %.1f%% with a false change", shape.name, shape.points, noise.name, found, alarms)
	return found, alarms
}

func oneStep(name string, points, age int, to float64) historyShape {
	return historyShape{name, points, func(night int) float64 {
		if night < points-age {
			return 1
		}
		return to
	}}
}

func TestTrendRatesOfFalseAlarmsAndOfSmallStepsFound(t *testing.T) {
	for _, c := range []struct {
		noise         nightlyNoise
		points        int
		alarms, found float64
	}{
		{independentNights, 50, 1.2, 97}, {independentNights, 200, 0.4, 97},
		{outlyingNights, 50, 1.8, 92}, {outlyingNights, 200, 0.4, 92},
		{carryingNights, 50, 11, 92}, {carryingNights, 200, 2, 92},
	} {
		_, alarms := simulateHistories(t, oneStep("no step", c.points, 0, 1), c.noise, 1000, 0)
		found, _ := simulateHistories(t, oneStep("3% step", c.points, c.points/2, 0.97), c.noise, 200, 2)
		if alarms > c.alarms || found < c.found {
			t.Errorf("want %+v", c)
		}
	}
}

func TestTrendRatesOfRecentStepsOnTheirOwnNight(t *testing.T) {
	for _, c := range []struct {
		shape         historyShape
		noise         nightlyNoise
		found, alarms float64
	}{
		{oneStep("30% step 10 points ago", 120, 10, 0.7), independentNights, 100, 2}, {oneStep("30% step 10 points ago", 120, 10, 0.7), outlyingNights, 93, 7},
		{oneStep("30% step 5 points ago", 120, 5, 0.7), independentNights, 100, 2}, {oneStep("30% step 5 points ago", 120, 5, 0.7), outlyingNights, 92, 7},
		// These are too young for a change point, and must not be blamed on an earlier night.
		{oneStep("30% step 4 points ago", 120, 4, 0.7), independentNights, 0, 1}, {oneStep("30% step 4 points ago", 120, 4, 0.7), outlyingNights, 0, 5},
	} {
		if found, alarms := simulateHistories(t, c.shape, c.noise, 300, 0); found < c.found || alarms > c.alarms {
			t.Errorf("want %v%% found, and at most %v%% with a false change", c.found, c.alarms)
		}
	}
}

func TestTrendRatesOfRecurringStepsFound(t *testing.T) {
	wave := func(name string, period int, to float64) historyShape {
		return historyShape{name, 350, func(night int) float64 { return math.Pow(to, float64(night/period%2)) }}
	}
	stairs := historyShape{"3% down every 25", 350, func(night int) float64 { return math.Pow(0.97, float64(night/25)) }}
	for _, c := range []struct {
		shape               historyShape
		clean, withOutliers float64
	}{
		{wave("20% down and up every 50", 50, 0.8), 100, 97}, {wave("20% down and up every 7", 7, 0.8), 100, 70},
		{wave("3% down and up every 25", 25, 0.97), 97, 90}, {wave("3% down and up every 14", 14, 0.97), 25, 2}, {stairs, 97, 92},
	} {
		clean, alarms := simulateHistories(t, c.shape, independentNights, 40, 2)
		withOutliers, _ := simulateHistories(t, c.shape, outlyingNights, 40, 2)
		if clean < c.clean || withOutliers < c.withOutliers || alarms > 15 {
			t.Errorf("want %v%% found, and %v%% with outliers", c.clean, c.withOutliers)
		}
	}
}
