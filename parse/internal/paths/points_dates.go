package paths

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

var (
	yearFolder = regexp.MustCompile(`^(?:19|20)\d\d(?:[-_.]?[01]\d)?$`)
	dayFolder  = regexp.MustCompile(`^\d\d?($|\D)`)
)

// DateIn returns the outermost date in a path, or "".
func DateIn(file string) string {
	for _, component := range components(file) {
		if date := parseName(component, false).date; date != "" {
			return date
		}
	}
	return ""
}

// reparse starts over with another spelling of the component.
func (n *name) reparse(whole string) { *n = parseName(whole, n.side != block.Unpaired) }

// joinDateFolders makes one name of 2026/03/02 or 2026-03/02.
func (f *entry) joinDateFolders() {
	at := slices.IndexFunc(f.names, func(n name) bool { return yearFolder.MatchString(n.whole) })
	if at < 0 {
		return
	}
	joined, day := f.names[at].whole, at+1
	if len(joined) > len("2026") {
		joined = joined[:4] + "-" + joined[len(joined)-2:]
	} else if day < len(f.names) && onlyNumber.MatchString(f.names[day].whole) {
		joined, day = joined+"-"+f.names[day].whole, day+1
	}
	if day == len(f.names) || !dayFolder.MatchString(f.names[day].whole) {
		return
	}
	joined += "-" + f.names[day].whole
	if lex.LooksLikeDate(lex.FindDay(joined)) {
		f.names[day].reparse(joined)
		f.names = slices.Delete(f.names, at, day)
	}
}

// respellDates reads the dates that are not written as 2026-03-02. One whose day
// cannot be told from its month stays as it is, for the analysis to refuse.
//
//	2mar2026/                  2026-03-02
//	02-03-2026/, 25-03-2026/   2026-03-02, 2026-03-25
func respellDates(files []*entry) {
	var undated []*name
	for _, file := range files {
		file.joinDateFolders()
		for i, n := range file.names {
			if n.date == "" && lex.FindDay(n.whole) != "" {
				undated = append(undated, &file.names[i])
			}
		}
	}
	dayIn := func(n *name) string { return strings.ReplaceAll(lex.FindDay(n.whole), "_", "-") }
	order := lex.OrderOf(group.Map(undated, dayIn))
	for _, n := range undated {
		day := dayIn(n)
		if at, known := lex.ParseDate(day, cmp.Or(order, lex.DayFirst)); known {
			n.reparse(strings.Replace(n.whole, lex.FindDay(n.whole), at.Format(time.DateOnly), 1))
			if order == lex.UnknownOrder && lex.NeedsDayOrder(day) {
				n.date = day
			}
		}
	}
}

// dropWeekday takes out the name of the day that the date falls on: the "Mon" of "Mon-2026-03-02".
func (n *name) dropWeekday(date string) {
	at, err := time.Parse(time.DateOnly, date[:min(len(date), len(time.DateOnly))])
	if err != nil {
		return
	}
	for _, word := range letters.FindAllStringIndex(n.words, -1) {
		if text, day := n.words[word[0]:word[1]], at.Weekday().String(); strings.EqualFold(text, day) || strings.EqualFold(text, day[:3]) {
			n.take(span{word[0], word[1], incidental})
			return
		}
	}
}
