package psql

import (
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// span is a duration in one or more units, such as "1 secs 234 msec", or on a clock, as in "01:05 minutes".
const span = `(\d\d:\d\d minutes|\d\d:\d\d:\d\d hours|(?:\d[\d.,]{0,18} ?(?:hr|h|min|m|secs?|s|msec|ms)\b ?){1,4}?)`

var (
	// otherClock matches the line with which pgAdmin 3, pgAdmin 4 or DataGrip ends a statement.
	otherClock = regexp.MustCompile(`^(?:-- ?)?(?:` +
		`(?:Successfully run\. )?Total query runtime: ` + span + `\.?(?: (?:-- )?` + rowsDone + `)?|` +
		`(?:[A-Z][A-Z \d]+ )?Query returned successfully(?: with no result)? in ` + span + `\.?|` +
		`Query returned successfully: \w+ rows? (?:with OID \d+ )?\w+, ` + span + ` execution time\.?|` +
		`(?:\[[-\d :]+\] )?[\d,]+ rows? (?:retrieved starting from \d+|affected) in ` + span + `(?: \(execution: .*\))?)$`)
	clockWords = regexp.MustCompile(`(?:Total query runtime:|Query returned successfully in) \d`)
	rowCount   = regexp.MustCompile(`^(?:-- ?)?(?:Successfully run\.|` + rowsDone + `)$`)
	spanPart   = regexp.MustCompile(decimal + ` ?(\pL+) ?`)
)

const rowsDone = `\d+ rows? (?:retrieved|affected)\.?`

var clockSigns = regexp.AnyOf("query runtime: ", "returned successfully", " retrieved starting ", " affected in ")

// readOtherClock reads another client's counterpart of \timing, with the count of rows below it.
//
//	Total query runtime: 1 secs 234 msec.    1234 ms
//	5200 rows affected.
func (r *reader) readOtherClock(i int) (int, bool) {
	if !clockSigns.MatchString(r.lines[i]) {
		return i, false
	}
	m := otherClock.FindStringSubmatch(r.lines[i])
	if m == nil {
		isDamaged := clockWords.MatchString(r.lines[i])
		if isDamaged {
			r.noteUnreadable(i)
		}
		return i, isDamaged
	}
	last := i
	if r.isFree(i+1) && rowCount.MatchString(r.lines[i+1]) {
		last++
	}
	r.take(i, last)
	time, readable := parseSpan(i, strings.TrimSpace(strings.Join(m[1:], "")))
	if !readable {
		r.noteUnreadable(i)
	}
	// These clients time no statement that failed.
	r.addOutput("").time = time
	r.endResult()
	return last, true
}

// parseSpan adds up the parts of a duration. It is as exact as its last part.
func parseSpan(index int, written string) (*figure, bool) {
	sum := figure{index: index, resolution: 1000}
	if clock, _, _ := strings.Cut(written, " "); strings.Contains(clock, ":") {
		for part := range strings.SplitSeq(clock, ":") {
			count, _ := strconv.Atoi(part) // span has matched its digits
			sum.value = 60*sum.value + 1000*float64(count)
		}
		return &sum, true
	}
	// These clients write no decimal comma, so "4,210 ms" is not theirs to read as 4.21.
	if strings.Contains(written, ",") || spanPart.ReplaceAllString(written, "") != "" {
		return nil, false
	}
	for _, m := range spanPart.FindAllStringSubmatch(written, -1) {
		name := m[2]
		switch name {
		case "hr":
			name = "h"
		case "m":
			name = "min"
		}
		part, known := newFigure(index, m[1], name)
		if !known {
			return nil, false
		}
		sum.value, sum.resolution = sum.value+part.value, part.resolution
	}
	return &sum, true
}
