package lex

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// Moment is a date, or a date with a time of day.
type Moment struct {
	// Time is in UTC. One that gives no offset is taken as if it were.
	time.Time
	// Absolute says that the text gave its offset, so that Time is on the one clock of all inputs.
	Absolute bool
	// Zone is the abbreviation that stood in place of an offset, such as CET or CST, if any.
	Zone string
}

// DayOrder says how to read a date such as 3/4/2026.
type DayOrder int

// The orders. Under UnknownOrder, such a date is not read.
const (
	UnknownOrder DayOrder = iota
	MonthFirst
	DayFirst
)

const (
	month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`
	zone  = `(?: ?(Z|[+-]\d\d(?::?\d\d)?|[A-Z]{3,5}))?`
)

var (
	// A year may follow the time of day, and a zone stand on either side of it, as date(1) and git have them.
	timeOfDay = regexp.MustCompile(`[T _](\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?)( [AP]M)?` + zone + `( \d{4})?` + zone + `$`)
	weekday   = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun),? `)
	compact   = regexp.MustCompile(`^(20\d{6})(?:[-_T ]?(\d{4})(\d\d)?Z?)?$`)
	yearFirst = regexp.MustCompile(`^\d{4}[-/._]\d\d?[-/._]\d\d?$`)
	dotted    = regexp.MustCompile(`^\d\d?\.\d\d?\.\d{4}$`)
	eitherWay = regexp.MustCompile(`^\d\d?[-/]\d\d?[-/]\d{2,4}\b`)
	named     = regexp.MustCompile(`(?i)^(\d{1,4}[-_. ]?)?` + month + `[a-z]*[-_., \d]+$`)
	dayPart   = regexp.MustCompile(`\d+|\pL+`)
)

// ParseDate reads a date, with or without a time of day, as programs and
// people write it: "2026-03-02T10:00:05+01", "2 Mar 2026", "20260302", "1772445605".
func ParseDate(text string, order DayOrder) (Moment, bool) {
	if len(text) < len("1/2/06") || len(text) > 64 {
		return Moment{}, false
	}
	if strings.Contains(text, ":") {
		return parseWithTime(text, order)
	}
	if m := compact.FindStringSubmatch(text); m != nil {
		at, err := time.Parse("20060102150405", m[1]+cmp.Or(m[2], "0000")+cmp.Or(m[3], "00"))
		return Moment{Time: at}, err == nil
	}
	if IsEpoch(text) {
		return ParseEpoch(text)
	}
	return parseDay(text, order)
}

// ParseTimestamp reads only a date with a time of day whose day cannot be mistaken for its month.
func ParseTimestamp(text string) (Moment, bool) {
	if len(text) < len("2006-01-02 15:04") || len(text) > 64 || !strings.Contains(text, ":") {
		return Moment{}, false
	}
	return parseWithTime(text, UnknownOrder)
}

func parseWithTime(text string, order DayOrder) (Moment, bool) {
	if at, ok := parseISO(text); ok {
		return at, true
	}
	return parseAnyTime(text, order)
}

// parseISO is a quick way for the form that programs write on every line.
func parseISO(text string) (Moment, bool) {
	if len(text) < len(time.DateTime) || text[4] != '-' || text[13] != ':' {
		return Moment{}, false
	}
	offset := strings.TrimLeft(text[len(time.DateTime):], ".0123456789")
	layouts := [...][2]string{
		0: {time.DateTime, "2006-01-02T15:04:05"}, len("Z"): {"2006-01-02 15:04:05Z07", "2006-01-02T15:04:05Z07"},
		len("+01"): {"2006-01-02 15:04:05Z07", "2006-01-02T15:04:05Z07"}, len("+01:00"): {"2006-01-02 15:04:05Z07:00", time.RFC3339},
	}
	gap := strings.IndexByte(" T", text[len(time.DateOnly)])
	if gap < 0 || len(offset) >= len(layouts) || offset != "" && !strings.ContainsAny(offset[:1], "Z+-") {
		return Moment{}, false
	}
	at, err := time.ParseInLocation(layouts[len(offset)][gap], text, time.UTC)
	return Moment{Time: at.UTC(), Absolute: offset != ""}, err == nil
}

func parseAnyTime(text string, order DayOrder) (Moment, bool) {
	text = strings.Join(strings.Fields(text), " ")
	m := timeOfDay.FindStringSubmatch(text)
	if m == nil {
		return Moment{}, false
	}
	day, isDay := parseDay(weekday.ReplaceAllString(strings.TrimSuffix(text, m[0]), "")+m[4], order)
	clock, isClock := firstFit(m[1]+m[2], "15:04:05", "15:04", "3:04:05 PM", "3:04 PM")
	at := Moment{Time: day.Add(clock.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)))}
	// An abbreviation such as CST or IST means several things, and so gives no offset.
	if name := cmp.Or(m[3], m[5]); name == "UTC" || name == "GMT" {
		at.Absolute = true
	} else if zoned, known := firstFit(name, "Z07", "Z07:00", "Z0700"); known {
		_, offset := zoned.Zone()
		at = Moment{Time: at.Add(-time.Duration(offset) * time.Second), Absolute: true}
	} else {
		at.Zone = name
	}
	return at, isDay && isClock
}

func parseDay(text string, order DayOrder) (Moment, bool) {
	var layouts []string
	switch {
	case yearFirst.MatchString(text):
		layouts = []string{"2006 1 2"}
	case dotted.MatchString(text):
		layouts = []string{"2 1 2006"}
	case eitherWay.MatchString(text) && order == DayFirst:
		layouts = []string{"2 1 2006", "2 1 06"}
	case eitherWay.MatchString(text) && order == MonthFirst:
		layouts = []string{"1 2 2006", "1 2 06"}
	case named.MatchString(text):
		layouts = []string{"2 Jan 2006", "Jan 2 2006", "2006 Jan 2", "2 Jan 06", "2 January 2006", "January 2 2006"}
	default:
		return Moment{}, false
	}
	at, ok := firstFit(strings.Join(dayPart.FindAllString(text, -1), " "), layouts...)
	return Moment{Time: at}, ok
}

func firstFit(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		// A fixed location keeps the machine's own zone out of the result.
		if at, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

// LooksLikeDate reports whether the text is a date, or has the form of one such as 3/4/2026.
func LooksLikeDate(text string) bool {
	_, known := ParseDate(text, UnknownOrder)
	return known || NeedsDayOrder(text)
}

// NeedsDayOrder reports whether a date has the form 3/4/2026.
func NeedsDayOrder(text string) bool { return eitherWay.MatchString(text) }

// OrderOf returns the order under which more of the dates can be read: one
// 25/3/2026 settles all. It is UnknownOrder if both serve equally.
func OrderOf(dates []string) DayOrder {
	lead := 0
	for _, date := range dates {
		if _, ok := ParseDate(date, DayFirst); ok {
			lead++
		}
		if _, ok := ParseDate(date, MonthFirst); ok {
			lead--
		}
	}
	return [...]DayOrder{MonthFirst, UnknownOrder, DayFirst}[1+cmp.Compare(lead, 0)]
}

// ParseEpoch reads seconds, or a thousandth, millionth or billionth of them,
// since 1970. It knows the unit by the size, for dates from 2001 to 2286.
func ParseEpoch(text string) (Moment, bool) {
	value, err := strconv.ParseFloat(text, 64)
	for _, perSecond := range [...]float64{1, 1e3, 1e6, 1e9} {
		if seconds := value / perSecond; err == nil && seconds >= 1e9 && seconds < 1e10 {
			return Moment{Time: time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC(), Absolute: true}, true
		}
	}
	return Moment{}, false
}

// IsEpoch is for a number that nothing calls a time. It takes only those of
// mid-2014 to mid-2033, since sizes and durations can be that large too.
func IsEpoch(text string) bool {
	at, ok := ParseEpoch(text)
	return ok && at.Unix() >= 1.4e9 && at.Unix() < 2e9
}
