package sets

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// OrderOf orders the values of one label. Where most are sizes, durations or counts, those go by amount, and any others
// follow. Without a unit among them, it is label.Compare.
//
//	64kB, 512MB, 1GB, default    200ms, 0.25s, 1min    500, 10k, 1M
func OrderOf(values []string) func(a, b string) int {
	values = group.Unique(values)
	most := map[string]float64{}
	for _, factorOf := range []func(string) float64{inDimension(unit.Volume), countFactor, timeFactor} {
		amounts, hasUnit := map[string]float64{}, false
		for _, value := range values {
			if number, word := cutNumber(value); word == "" && !math.IsNaN(number) {
				amounts[value] = number
			} else if amount := number * factorOf(word); !math.IsNaN(amount) {
				amounts[value], hasUnit = amount, true
			}
		}
		if hasUnit && len(amounts) > len(most) {
			most = amounts
		}
	}
	if 2*len(most) <= len(values) {
		return label.Compare
	}
	amountOf := func(value string) float64 {
		if amount, known := most[value]; known {
			return amount
		}
		return math.Inf(1)
	}
	return func(a, b string) int { return cmp.Or(cmp.Compare(amountOf(a), amountOf(b)), label.Compare(a, b)) }
}

// cutNumber gives NaN for a value that begins with none.
func cutNumber(value string) (number float64, word string) {
	word = strings.TrimLeft(value, "+-.0123456789")
	number, err := strconv.ParseFloat(value[:len(value)-len(word)], 64)
	if err != nil {
		number = math.NaN()
	}
	return number, strings.TrimSpace(word)
}

func inDimension(dimension unit.Dimension) func(string) float64 {
	return func(word string) float64 {
		if written := unit.Parse(word); written.Dimension == dimension {
			return written.ToBase(1)
		}
		return math.NaN()
	}
}

// timeFactor has its turn after countFactor, so an m is a minute only beside other durations.
func timeFactor(word string) float64 {
	return cmp.Or(map[string]float64{"m": 60e3, "d": 24 * 3600e3}[word], inDimension(unit.Time)(word))
}

// countFactor also serves for sizes as fio writes them, such as 4k and 1M.
func countFactor(word string) float64 {
	if at := strings.Index("kmgt", strings.ToLower(word)); len(word) == 1 && at >= 0 {
		return math.Pow(1000, float64(1+at))
	}
	return math.NaN()
}
