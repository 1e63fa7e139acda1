package figure

import (
	"regexp"
	"strconv"
	"strings"
)

const (
	hours   = `(\d{1,4}) ?(?:h|hours?) ?`
	minutes = `(\d{1,4}) ?(?:m|mins?|minutes?)`
	seconds = ` ?(\d\d?)([.,]\d{1,9})? ?(?:s|secs?|seconds?)`
)

var compound = regexp.MustCompile(`(^|[^\w.,])(?:(?:` + hours + `)?` + minutes + seconds + `|` + hours + minutes + `)\b`)

// InOneUnit rewrites durations such as "1m20.5s" and "1 h 5 min" in their
// smallest unit, so that their first part is never taken for the whole.
func InOneUnit(text string) string {
	if !strings.Contains(text, "m") {
		return text
	}
	return compound.ReplaceAllStringFunc(text, func(match string) string {
		m := compound.FindStringSubmatch(match)
		part := func(i int) int {
			n, _ := strconv.Atoi(m[i]) // an absent part is 0
			return n
		}
		if m[4] == "" {
			return m[1] + strconv.Itoa(60*part(6)+part(7)) + " min"
		}
		return m[1] + strconv.Itoa(3600*part(2)+60*part(3)+part(4)) + m[5] + " s"
	})
}

// cutScale takes the k or M off a number such as 7.1k.
func cutScale(number string) (digits string, scale float64) {
	switch digits = strings.TrimRight(number, "kKM"); number[len(digits):] {
	case "k", "K":
		return digits, 1e3
	case "M":
		return digits, 1e6
	}
	return number, 1
}
