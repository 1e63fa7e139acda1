package group

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLongListsAreSortedAsShortOnesAre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float64{math.NaN(), math.Inf(-1), math.Inf(1), 0, math.Copysign(0, -1), math.SmallestNonzeroFloat64, -math.MaxFloat64, 1.5, -1.5}
	for _, length := range []int{0, 1, longList - 1, longList, 5000} {
		values, want := make([]float64, length), make([]int, length)
		for i := range values {
			if values[i], want[i] = random.NormFloat64()*math.Pow(10, float64(random.IntN(9)-4)), i; i%3 == 0 {
				values[i] = odd[random.IntN(len(odd))]
			}
		}
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
		if !slices.Equal(Ascending(values), want) {
			t.Errorf("%d values are in another order", length)
		}
		sorted := slices.Sorted(slices.Values(values))
		if SortFloats(values); slices.Compare(values, sorted) != 0 {
			t.Errorf("%d values are sorted otherwise", length)
		}
	}
}
