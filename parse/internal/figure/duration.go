package figure

import (
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

const (
	hours   = `(\d{1,4}) ?(?:h|hours?) ?`
	minutes = `(\d{1,4}) ?(?:m|mins?|minutes?)`
	seconds = ` ?(\d\d?)([.,]\d{1,9})? ?(?:s|secs?|seconds?)`
)

var compoundDuration = regexp.MustCompile(`(^|[^\w.,])(?:(?:` + hours + `)?` + minutes + seconds + `|` + hours + minutes + `)\b`)

// FlattenDurations rewrites durations of several parts in their smallest unit,
// so that the first part is never taken for the whole.
//
//	master: 1m20.5s    master: 80.5 s
//	v2: 1 h 5 min      v2: 65 min
func FlattenDurations(text string) string {
	if !strings.Contains(text, "m") {
		return text
	}
	return compoundDuration.ReplaceAllStringFunc(text, func(match string) string {
		m := compoundDuration.FindStringSubmatch(match)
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
