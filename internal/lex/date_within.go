package lex

import (
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

const year = `(?:19|20)\d\d`

var (
	dateInName = regexp.MustCompile(`(^|\D)(` + year + `)[-_.]?([01]\d)[-_.]?([0-3]\d)` +
		`(?:[-T_ .]?([0-2]\d)[-_:.]?([0-5]\d)(?:[-_:.]?([0-5]\d))?Z?)?($|\D)`)
	dayInName   = regexp.MustCompile(`(^|\D)(` + year + `)[-_.]?([01]\d)[-_.]?([0-3]\d)()()()($|\D)`)
	epochInName = regexp.MustCompile(`(^|\D)(1[4-9]\d{8})(?:\d{3})?($|\D)`)
	looseDate   = regexp.MustCompile(`(?i)(?:^|\D)(` + year + `[-_.]\d\d?[-_.]\d\d?|\d\d?[-_.]\d\d?[-_.]` + year + `|` +
		`\d\d?[-_. ]?` + month + `[-_. ]?` + year + `|` + month + `[-_. ]?\d\d?[-_. ]` + year + `|` + year + `[-_. ]?` + month + `[-_. ]?\d\d?)(?:$|\D)`)
	isoDate = regexp.MustCompile(`\b(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d:\d\d))?`)
	mention = regexp.MustCompile(`\b` + TimeOfDay + `|\b\d{1,4}[-/]\d\d[-/]\d{2,4}|(?i)\b(mon|tue|wed|thu|fri|sat|sun) \w{3} +\d+`)
)

// CutDate takes a date that begins with its year, or a Unix time, out of a
// file's name: "run_20260302-1005" gives "2026-03-02T10:05:00" and "run_".
func CutDate(name string) (iso, rest string) {
	if m := epochInName.FindStringSubmatch(name); m != nil {
		at, _ := ParseEpoch(m[2]) // the pattern allows only what it reads
		return at.Format("2006-01-02T15:04:05"), strings.Replace(name, m[0], m[1]+m[3], 1)
	}
	m := dateInName.FindStringSubmatch(name)
	// In "2026-03-02-0716d970" the digits after the day begin a commit's hash.
	if m != nil && (m[5] > "23" || m[5] != "" && m[8] >= "a" && m[8] <= "f" && !strings.Contains(name, m[0]+"m")) {
		m = dayInName.FindStringSubmatch(name)
	}
	if m == nil {
		return "", name
	}
	iso = m[2] + "-" + m[3] + "-" + m[4]
	if _, err := time.Parse(time.DateOnly, iso); err != nil {
		return "", name
	}
	if m[5] != "" {
		iso += "T" + m[5] + ":" + m[6] + ":" + max(m[7], "00")
	}
	return iso, strings.Replace(name, m[0], strings.TrimSuffix(m[1], "=")+m[8], 1)
}

// FindDay returns a day in any spelling from a file's name, such as "2mar2026" or "2_3_2026", or "".
func FindDay(name string) string {
	if m := looseDate.FindStringSubmatch(name); m != nil {
		return m[1]
	}
	return ""
}

// FindISODate returns "2026-03-02T10:05:00" for "started 2026-03-02 10:05:00 CET", or "".
func FindISODate(line string) string {
	if m := isoDate.FindStringSubmatch(line); m != nil {
		return strings.TrimSuffix(m[1]+"T"+m[2], "T")
	}
	return ""
}

// MentionsMoment reports whether a date or a time of day stands anywhere in the text.
func MentionsMoment(text string) bool { return mention.MatchString(text) }
