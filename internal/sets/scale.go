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

// OrderOf orders the values of one label. Where all that begin with a number are sizes or counts, or all are durations,
// they go by amount, and words follow. Otherwise, and without a unit among them, it is label.Compare.
//
//	64kB, 512MB, 1GB, default    500, 10k, 1M    200ms, 0.25s, 1m    14a, 14b, 15
func OrderOf(values []string) func(a, b string) int {
	values = group.Unique(values)
	for _, factorOf := range []func(string) float64{sizeFactor, timeFactor} {
		if amounts := amountsOf(values, factorOf); amounts != nil {
			return func(a, b string) int { return cmp.Or(cmp.Compare(amounts[a], amounts[b]), label.Compare(a, b)) }
		}
	}
	return label.Compare
}

// amountsOf is nil if no value has a unit, or one has a unit whose factor is 0.
func amountsOf(values []string, factorOf func(string) float64) map[string]float64 {
	amounts, hasUnit := map[string]float64{}, false
	for _, value := range values {
		word := strings.TrimLeft(value, "+-.0123456789")
		number, err := strconv.ParseFloat(value[:len(value)-len(word)], 64)
		switch word = strings.TrimSpace(word); {
		case err != nil:
			amounts[value] = math.Inf(1)
		case word == "":
			amounts[value] = number
		case factorOf(word) == 0:
			return nil
		default:
			amounts[value], hasUnit = number*factorOf(word), true
		}
	}
	if !hasUnit {
		return nil
	}
	return amounts
}

// sizeFactor also takes 4k, 1M and 2Gi, and so serves for counts. A t is more often one of threads.
func sizeFactor(word string) float64 {
	if word == "t" {
		return 0
	}
	return cmp.Or(factorIn(unit.Volume, word), factorIn(unit.Volume, word+"B"))
}

// timeFactor has its turn after sizeFactor, so an m is a minute only beside other durations.
func timeFactor(word string) float64 {
	return cmp.Or(factorIn(unit.Time, word), map[string]float64{"m": 60e3, "d": 24 * 3600e3}[word])
}

func factorIn(dimension unit.Dimension, word string) float64 {
	if written := unit.Parse(word); written.Dimension == dimension {
		return written.ToBase(1)
	}
	return 0
}
