package system

import (
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// mostStampWords is the length of "Fri 25 Dec 2026 08:30:19 AM UTC", and one to spare.
const mostStampWords = 8

// stamp is a time as a monitor's line has it. Only the whole file can settle a date such as
// 03/04/26, so it is kept under both orders. A reading that is impossible is zero.
type stamp struct {
	monthFirst, dayFirst lex.Moment
	// partial marks a time that lacks its year, or all of its date.
	partial bool
}

func (s stamp) isWhole() bool { return !s.monthFirst.IsZero() || !s.dayFirst.IsZero() }

func (s stamp) exists() bool { return s.isWhole() || s.partial }

var (
	// localStamp matches the forms of strftime's "%x %X" that lex does not know:
	// "25.12.26 08.30.19", "2026年12月25日 下午08时30分19秒", "25/12/26 08:30:19 pm".
	localStamp = regexp.MustCompile(`^(?:西元)?(\d{1,4})([-./年년]) ?(\d\d?)[-./月월] ?(\d{1,4})[.日일]? (?:\(.{1,3}\) )?` +
		`(上午|下午|午前|午後|오전|오후)? ?(\d\d?)[:.时時시] ?(\d\d)[:.分분] ?(\d\d)[秒초]?(?: ?((?i)[ap])\.? ?(?i:m)\.?)?( [A-Z]{3,5})?$`)
	partialStamp = regexp.MustCompile(`^(?:Time: |(?:\pL{3} )?\pL{3} \d\d? |\d\d[-/]\d\d )?` + lex.TimeOfDay + `(?: [AP]M)?$`)
	longWeekday  = regexp.MustCompile(`^[A-Z][a-z]{2,5}day,? `)
)

// stampOf reads the words as a time, and nothing else. It gives the zero stamp if they are not one.
func stampOf(words []string) stamp {
	if len(words) == 0 || len(words) > mostStampWords {
		return stamp{}
	}
	text := strings.Trim(strings.Join(words, " "), "[]:|,;#=*- ")
	if lex.IsEpoch(text) {
		at, _ := lex.ParseEpoch(text)
		return stamp{monthFirst: at, dayFirst: at}
	}
	const mostDottedWords = 4 // more are a row of decimals
	if len(text) < len("8:30:19") || !strings.ContainsAny(text, ":分분") && (len(words) > mostDottedWords || !strings.Contains(text, ".")) {
		return stamp{}
	}
	if s := underBothOrders(text); s.isWhole() {
		return s
	}
	if m := localStamp.FindStringSubmatch(text); m != nil {
		return underBothOrders(plainSpelling(m))
	}
	if weekday := longWeekday.FindString(text); weekday != "" {
		return underBothOrders(text[len(weekday):])
	}
	return stamp{partial: partialStamp.MatchString(text)}
}

func underBothOrders(text string) stamp {
	read := func(order lex.DayOrder) lex.Moment {
		if at, ok := lex.ParseDate(text, order); ok && strings.Contains(text, ":") {
			return at
		}
		return lex.Moment{}
	}
	s := stamp{monthFirst: read(lex.MonthFirst)}
	s.dayFirst = s.monthFirst
	if lex.NeedsDayOrder(text) {
		s.dayFirst = read(lex.DayFirst)
	}
	return s
}

// plainSpelling writes a match of localStamp as lex reads it.
func plainSpelling(m []string) string {
	day := m[1] + "/" + m[3] + "/" + m[4]
	if m[2] == "." && len(m[1]) <= 2 {
		day = m[1] + "." + m[3] + "." + "20"[:max(0, min(2, 4-len(m[4])))] + m[4]
	}
	half := ""
	switch m[5] + strings.ToLower(m[9]) {
	case "a", "上午", "午前", "오전":
		half = " AM"
	case "p", "下午", "午後", "오후":
		half = " PM"
	}
	return fmt.Sprintf("%s %s:%s:%s%s%s", day, m[6], m[7], m[8], half, m[10])
}

// settleOrder picks the order under which all dates exist and, if they pass midnight, lie closest together.
func settleOrder(stamps []stamp) (moments []lex.Moment, inDoubt bool) {
	var monthFirst, dayFirst []lex.Moment
	for _, s := range stamps {
		monthFirst, dayFirst = append(monthFirst, s.monthFirst), append(dayFirst, s.dayFirst)
	}
	knownByMonth, spanByMonth := extent(monthFirst)
	knownByDay, spanByDay := extent(dayFirst)
	switch {
	case knownByDay > knownByMonth, knownByDay == knownByMonth && spanByDay < spanByMonth:
		return dayFirst, false
	case knownByDay < knownByMonth, spanByDay > spanByMonth:
		return monthFirst, false
	}
	for _, s := range stamps {
		inDoubt = inDoubt || s.monthFirst != s.dayFirst
	}
	return monthFirst, inDoubt
}

// extent counts the moments that are not zero, and the seconds from the earliest to the latest.
func extent(moments []lex.Moment) (known int, seconds int64) {
	var first, last int64
	for _, at := range moments {
		if at.IsZero() {
			continue
		}
		if known == 0 {
			first, last = at.Unix(), at.Unix()
		}
		known, first, last = known+1, min(first, at.Unix()), max(last, at.Unix())
	}
	return known, last - first
}
