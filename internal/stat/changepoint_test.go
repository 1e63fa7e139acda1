package stat_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/internal/stat"
)

// nights has noise of 1%, of which a part carries over, and a step of 3% over some range.
func nights(random *rand.Rand, n int, carry, outliers float64, from, to int) []float64 {
	logs, noise := make([]float64, n), random.NormFloat64()
	for i := range logs {
		noise = carry*noise + math.Sqrt(1-carry*carry)*random.NormFloat64()
		if logs[i] = noise / 100; from <= i && i < to {
			logs[i] += math.Log(1.03)
		}
		if random.Float64() < outliers {
			logs[i] += 0.1 + 0.2*random.Float64()
		}
	}
	return logs
}

func cutNear(cuts []stat.Cut, at int) bool {
	return slices.ContainsFunc(cuts, func(c stat.Cut) bool { return at-2 <= c.At && c.At <= at+2 })
}

func TestChangePointsKeepTheirRatesOfFalseAlarmsAndDetection(t *testing.T) {
	const trials = 1000
	for _, c := range []struct {
		points                        int
		carry, outliers, alarm, found float64
	}{
		{50, 0, 0, 1.5, 95}, {200, 0, 0, 0.7, 97}, {500, 0, 0, 0.3, 97},
		{50, 0, 0.05, 2.2, 81}, {200, 0, 0.05, 0.7, 86},
		{50, 0.5, 0, 11.5, 85}, {200, 0.5, 0, 2, 89},
	} {
		random := rand.New(rand.NewPCG(1, uint64(c.points)))
		var alarm, found float64
		for range trials {
			if len(stat.ChangePoints(nights(random, c.points, c.carry, c.outliers, 0, 0), math.Log(1.02))) > 0 {
				alarm += 100.0 / trials
			}
			if cutNear(stat.ChangePoints(nights(random, c.points, c.carry, c.outliers, c.points/2, c.points), math.Log(1.02)), c.points/2) {
				found += 100.0 / trials
			}
		}
		if t.Logf("%+v: %.1f%% false alarms, %.1f%% found", c, alarm, found); alarm > c.alarm || found < c.found {
			t.Fail()
		}
	}
}

func TestARevertedChangeIsFoundInALongHistory(t *testing.T) {
	cuts := stat.ChangePoints(nights(rand.New(rand.NewPCG(2, 2)), 5000, 0, 0, 3000, 3200), math.Log(1.02))
	if len(cuts) != 2 || !cutNear(cuts, 3000) || !cutNear(cuts, 3200) {
		t.Errorf("cuts are %v, want 3000 and 3200", cuts)
	}
}

func TestAStepNeedsFivePointsASideAndHalfTheMargin(t *testing.T) {
	for _, c := range []struct {
		before, after int
		step          float64
		want          []stat.Cut
	}{{5, 5, 0.011, []stat.Cut{{At: 5}}}, {5, 4, 0.5, nil}, {20, 20, 0.009, nil}, {20, 20, 0, nil}} {
		logs := slices.Concat(make([]float64, c.before), slices.Repeat([]float64{c.step}, c.after))
		if got := stat.ChangePoints(logs, 0.02); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
