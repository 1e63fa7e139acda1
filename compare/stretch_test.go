package compare_test

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

func TestAStretchEndsWhereTheCurvesCross(t *testing.T) {
	for name, c := range map[string]struct {
		ratios   []float64
		from, to string
		pct      float64
	}{
		"at the end":     {[]float64{0.5, 0.5, 0.5, 0.5, 1.2, 1.15}, "5", "6", 15},
		"at the start":   {[]float64{1.15, 1.2, 0.5, 0.5, 0.5, 0.5}, "1", "2", 15},
		"around a gain":  {[]float64{0.9, 0.9, 1.4, 0.8, 1.3, 0.9}, "5", "5", 30},
		"past one spike": {[]float64{0.9, 3, 0.9, 0.9, 1.1, 1.2, 1.1}, "5", "7", 10},
	} {
		// What is the worst for a time is the best for a throughput.
		for _, better := range []measure.Direction{measure.Lower, measure.Higher} {
			set := curves(map[string][]float64{"index": c.ratios})
			for i := range set.Series {
				set.Series[i].Better = better
			}
			curve := judged(t, set, compare.Options{X: "n"}).Comparisons[0]
			got := map[measure.Direction]*compare.Stretch{measure.Lower: curve.Worst, measure.Higher: curve.Best}[better]
			if got.From != c.from || got.To != c.to {
				t.Errorf("%s, where %s is better: %s..%s, want %s..%s", name, better, got.From, got.To, c.from, c.to)
			}
			near(t, name, got.ChangePct, c.pct)
		}
	}
}

func TestNoPointOfAStretchGoesAgainstItsFigure(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		ratios := rapid.SliceOfN(rapid.SampledFrom([]float64{0.25, 0.5, 0.9, 1, 1.1, 2, 4}), 5, 12).Draw(r, "ratios")
		curve := judged(t, curves(map[string][]float64{"index": ratios}), compare.Options{X: "n"}).Comparisons[0]
		for _, stretch := range []*compare.Stretch{curve.Worst, curve.Best} {
			from, _ := strconv.Atoi(stretch.From)
			to, _ := strconv.Atoi(stretch.To)
			for _, ratio := range ratios[from-1 : to] {
				if (ratio-1)*stretch.ChangePct < 0 {
					r.Fatalf("%+v holds the ratio %v", stretch, ratio)
				}
			}
		}
	})
}
