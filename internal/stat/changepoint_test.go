package stat_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/internal/stat"
)

// nights has noise of 1%, and a step of 3% over some range.
func nights(random *rand.Rand, n, from, to int) []float64 {
	logs := make([]float64, n)
	for i := range logs {
		if logs[i] = random.NormFloat64() / 100; from <= i && i < to {
			logs[i] += math.Log(1.03)
		}
	}
	return logs
}

func cutNear(cuts []stat.Cut, at int) bool {
	return slices.ContainsFunc(cuts, func(c stat.Cut) bool { return at-2 <= c.At && c.At <= at+2 })
}

func TestARevertedChangeIsFoundInALongHistory(t *testing.T) {
	cuts := stat.ChangePoints(nights(rand.New(rand.NewPCG(2, 2)), 5000, 3000, 3200), math.Log(1.02))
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
