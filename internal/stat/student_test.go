package stat

import (
	"math"
	"testing"

	"github.com/aclements/go-moremath/stats"
)

func TestQuantilesAreThoseOfTheLibrary(t *testing.T) {
	for _, probability := range []float64{0.8, 0.975, 0.99375} {
		for df := 1.0; df < maxDF; df *= 1.37 {
			got, want := tQuantile(probability, df), stats.InvCDF(stats.TDist{V: df})(probability)
			if !(math.Abs(got/want-1) < 1e-9) {
				t.Errorf("t(%v, %v) = %v, want %v", probability, df, got, want)
			}
		}
	}
}
