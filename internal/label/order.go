package label

import (
	"cmp"
	"strconv"
	"strings"
)

// Compare orders strings as people do: "run2" before "run10", "0.25" before "0.5".
func Compare(a, b string) int {
	if a == b {
		return 0
	}
	if mayBeFloat(a) && mayBeFloat(b) {
		x, errA := strconv.ParseFloat(a, 64)
		y, errB := strconv.ParseFloat(b, 64)
		if errA == nil && errB == nil && x != y {
			return cmp.Compare(x, y)
		}
	}
	from := partOfDifference(a, b)
	for restA, restB := a[from:], b[from:]; restA != "" && restB != ""; {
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
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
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

// mayBeFloat spares most words the error that strconv would make.
func mayBeFloat(text string) bool {
	return text != "" && (isDigit(text[0]) || strings.IndexByte("+-.iInN", text[0]) >= 0)
}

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
