package lex

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

var amount = regexp.MustCompile(`(?i)^\d+( ?([km]|[kmgt]i?b)|e\d+)$`)

// IsRound reports an amount that someone may have chosen, such as 25, 96, 1250, 4096, 10GB or 1e6,
// unlike a process's id or a count that a run left.
func IsRound(text string) bool {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return amount.MatchString(text)
	}
	return n&(n-1) == 0 || n < 1000 && (n%5 == 0 || n%4 == 0) || n%50 == 0
}

// IsChosen is stricter, for figures that may as well be results: 0.5, 25, 96, 750 and 4096 pass, and 412 does not.
func IsChosen(cell string) bool {
	n, ok := ParseNumber(cell, '.')
	if !ok {
		return false
	}
	digits := strings.Trim(strings.Replace(strconv.FormatFloat(math.Abs(n.Value), 'f', -1, 64), ".", "", 1), "0")
	if len(digits) < 2 || len(digits) == 2 && digits[1] == '5' || digits == "125" {
		return true
	}
	whole := uint64(min(math.Abs(n.Value), 1<<62))
	return float64(whole) == n.Value && whole>>bits.TrailingZeros64(whole) <= 3
}
