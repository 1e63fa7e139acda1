package plan

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

var (
	timeRow   = regexp.MustCompile(`^(?:[|│*-] |-- )?"?(Planning [Tt]ime|Execution [Tt]ime|Total [Rr]untime) ?: ?(.*?)["+↵|│ ]*$`)
	timeField = regexp.MustCompile(`"(Planning Time|Execution Time|Total Runtime)"{1,2} ?: ?([^,} +↵]*)`)
)

// Time is the planning or the execution time of a statement.
type Time struct {
	Planning bool
	// Value is as it was printed: "12.480 ms", or "12.480" in the formats that have no units.
	Value string
	// Line is an index.
	Line int
	// Joined says that the line was put together from wrapped pieces.
	Joined bool
}

func newTime(r row, name, value string) Time {
	return Time{Planning: strings.HasPrefix(name, "Planning"), Value: value, Line: r.line, Joined: r.joined}
}

// textTime reads "Execution Time: 12.480 ms", which YAML spells alike.
func textTime(r row) (Time, bool) {
	if !strings.Contains(r.text, "ime") {
		return Time{}, false
	}
	m := timeRow.FindStringSubmatch(r.text)
	if m == nil {
		return Time{}, false
	}
	return newTime(r, m[1], m[2]), true
}

// TimesOn returns the times on a line that was picked out of a plan. Its white space must be folded.
//
//	Execution Time: 12.480 ms
//	"Execution Time": 12.480
func TimesOn(line string, index int) []Time {
	r := row{text: line, line: index}
	if time, found := textTime(r); found {
		return []Time{time}
	}
	if !strings.Contains(line, `ime"`) {
		return nil
	}
	var times []Time
	for _, m := range timeField.FindAllStringSubmatch(line, -1) {
		times = append(times, newTime(r, m[1], m[2]))
	}
	return times
}
