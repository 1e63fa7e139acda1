package label

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// Compare orders strings as people do: "run2" before "run10", "0.25" before "0.5". It is a total order.
// Among other texts a number stands as a version would: "1.4.1", "1.5", "1.5-patched", "1.6", "1.10.0", "1kB".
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
		return compareToText(x, b)
	case bIsNumber && !aIsNumber:
		return -compareToText(y, a)
	}
	return compareParts(a, b)
}

// numberIn reads a text that is a number as a whole. "inf" and "nan" count as words.
func numberIn(text string) (float64, bool) {
	if text == "" || !isDigit(text[0]) && strings.IndexByte("+-.", text[0]) < 0 {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// compareToText sets a number against the start of a text that is none. Of the same start, the number comes first.
func compareToText(number float64, text string) int {
	major, minor := versionOf(text)
	if minor <= 9 { // it is then a count of tenths
		return cmp.Or(cmp.Compare(number, (10*major+minor)/10), -1)
	}
	return cmp.Or(cmp.Compare(math.Floor(number), major), -1)
}

// versionOf gives 17 and 2 for "17.2-patched". Where a text has no such figures, it gives those that keep to compareParts.
func versionOf(text string) (major, minor float64) {
	switch {
	case text == "" || text[0] < '0':
		return math.Inf(-1), 0
	case !isDigit(text[0]):
		return math.Inf(1), 0
	}
	digits, rest := nextPart(text)
	major, _ = strconv.ParseFloat(digits, 64) // too many make it infinite
	switch {
	case rest < ".":
		return major, 0
	case len(rest) < 2 || rest[0] != '.' || !isDigit(rest[1]):
		return major, math.Inf(1)
	}
	digits, _ = nextPart(rest[1:])
	minor, _ = strconv.ParseFloat(digits, 64)
	return major, minor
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
