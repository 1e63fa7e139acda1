package label

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// Compare orders strings as people do: "run2" before "run10", "0.25" before "0.5". It is a total order.
// Among other texts a number goes by its whole part: "8", "8.5", "8kB", "9".
func Compare(a, b string) int {
	if a == b {
		return 0
	}
	x, aIsNumber := numberIn(a)
	y, bIsNumber := numberIn(b)
	switch {
	case aIsNumber && bIsNumber && x != y:
		return cmp.Compare(x, y)
	case aIsNumber && !bIsNumber:
		return cmp.Or(cmp.Compare(math.Floor(x), leadingNumber(b)), -1)
	case bIsNumber && !aIsNumber:
		return cmp.Or(cmp.Compare(leadingNumber(a), math.Floor(y)), 1)
	}
	return compareParts(a, b)
}

// numberIn reads a text that is a finite number as a whole.
func numberIn(text string) (float64, bool) {
	if text == "" || !isDigit(text[0]) && strings.IndexByte("+-.", text[0]) < 0 { // this spares most words the error that strconv would make
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsInf(number, 0)
}

// leadingNumber is infinite for a text that sorts before or after all digits.
func leadingNumber(text string) float64 {
	switch {
	case text == "" || text[0] < '0':
		return math.Inf(-1)
	case !isDigit(text[0]):
		return math.Inf(1)
	}
	digits, _ := nextPart(text)
	number, _ := strconv.ParseFloat(digits, 64) // too many make it infinite
	return number
}

func compareParts(a, b string) int {
	from := partOfDifference(a, b)
	restA, restB := a[from:], b[from:]
	for restA != "" && restB != "" {
		var partA, partB string
		partA, restA = nextPart(restA)
		partB, restB = nextPart(restB)
		if isDigit(partA[0]) && isDigit(partB[0]) {
			partA, partB = strings.TrimLeft(partA, "0"), strings.TrimLeft(partB, "0")
			if order := cmp.Compare(len(partA), len(partB)); order != 0 {
				return order
			}
		}
		if order := strings.Compare(partA, partB); order != 0 {
			return order
		}
	}
	return cmp.Or(cmp.Compare(len(restA), len(restB)), cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// nextPart cuts off the leading digits, or the leading non-digits.
func nextPart(s string) (part, rest string) {
	end := 1
	for end < len(s) && isDigit(s[end]) == isDigit(s[0]) {
		end++
	}
	return s[:end], s[end:]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// partOfDifference passes over a common start, such as a folder, up to the last of its letters or numbers.
func partOfDifference(a, b string) (from int) {
	for from < min(len(a), len(b)) && a[from] == b[from] {
		from++
	}
	for from = max(0, from-1); from > 0 && isDigit(a[from]) && isDigit(a[from-1]); {
		from--
	}
	return from
}
