package stat

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
)

// BenjaminiHochberg adjusts p-values so that, of those under a level, about
// that share are false discoveries (J. R. Stat. Soc. B 57, 1995).
func BenjaminiHochberg(p []float64) []float64 {
	adjusted := make([]float64, len(p))
	ceiling := 1.0
	for rank, index := range slices.Backward(group.Ascending(p)) {
		ceiling = min(ceiling, p[index]*float64(len(p))/float64(rank+1))
		adjusted[index] = ceiling
	}
	return adjusted
}

// Holm adjusts p-values so that the chance of any false one falling under a
// level is at most that level (Scand. J. Stat. 6, 1979).
func Holm(p []float64) []float64 {
	adjusted := make([]float64, len(p))
	floor := 0.0
	for rank, index := range group.Ascending(p) {
		floor = max(floor, min(1, p[index]*float64(len(p)-rank)))
		adjusted[index] = floor
	}
	return adjusted
}
