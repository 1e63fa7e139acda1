package table

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// ParseTime reads a timestamp as PostgreSQL, JSON or date(1) writes it, and
// returns it in UTC. One that gives no offset is taken to be in UTC.
func ParseTime(cell string) (time.Time, bool) {
	if len(cell) < len("2006-01-02 15:04") || len(cell) > 64 || !strings.Contains(cell, ":") {
		return time.Time{}, false
	}
	cell = strings.Join(strings.Fields(cell), " ")
	layouts := []string{
		"Mon Jan 2 15:04:05 2006", "Mon Jan 2 15:04:05 2006 MST", "Mon Jan 2 15:04:05 MST 2006",
		"Mon Jan 2 03:04:05 PM MST 2006", "Mon 2 Jan 2006 03:04:05 PM MST", "Mon 2 Jan 2006 15:04:05 MST",
		"Mon 2 Jan 2006 03:04:05 PM -07", "Mon 2 Jan 2006 15:04:05 -07", "Mon 2 Jan 15:04:05 2006",
	}
	if startsWithDigit(cell) {
		if cell[min(10, len(cell)-1)] == 'T' {
			cell = cell[:10] + " " + cell[11:]
		}
		const iso = "2006-01-02 15:04:05"
		layouts = []string{
			iso + "Z07", iso + "Z07:00", iso + "Z0700", iso, iso + " Z0700", iso + " Z07:00", iso + " MST",
			"2006-01-02 15:04", "02.01.2006 15:04:05 MST",
		}
	}
	for _, layout := range layouts {
		// A fixed location keeps the machine's own zone out of the result.
		if at, err := time.ParseInLocation(layout, cell, time.UTC); err == nil {
			return at.UTC(), true
		}
	}
	return time.Time{}, false
}

// ParseEpoch reads seconds, or a thousandth, millionth or billionth of them,
// since 1970. It knows the unit by the size, for dates from 2001 to 2286.
func ParseEpoch(cell string) (time.Time, bool) {
	value, err := strconv.ParseFloat(cell, 64)
	for _, perSecond := range [...]float64{1, 1e3, 1e6, 1e9} {
		if seconds := value / perSecond; err == nil && seconds >= 1e9 && seconds < 1e10 {
			return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC(), true
		}
	}
	return time.Time{}, false
}

// watchTime finds the time at the end of a \watch heading, after any title.
func watchTime(heading string) time.Time {
	words := strings.Fields(heading)
	for i := max(0, len(words)-7); i < len(words); i++ {
		if at, ok := ParseTime(strings.Join(words[i:], " ")); ok {
			return at
		}
	}
	return time.Time{}
}
