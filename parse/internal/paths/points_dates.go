package paths

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
)

var (
	yearFolder = regexp.MustCompile(`^(?:19|20)\d\d(?:[-_.]?[01]\d)?$`)
	dayFolder  = regexp.MustCompile(`^\d\d?($|\D)`)
	looseDate  = regexp.MustCompile(`(?i)(?:^|\D)((?:19|20)\d\d[-_.]\d\d?[-_.]\d\d?|\d\d?[-_.]\d\d?[-_.](?:19|20)\d\d|` +
		`\d\d?[-_. ]?` + monthName + `[-_. ]?(?:19|20)\d\d|` + monthName + `[-_. ]?\d\d?[-_. ](?:19|20)\d\d|(?:19|20)\d\d[-_. ]?` + monthName + `[-_. ]?\d\d?)(?:$|\D)`)
	digitsOrLetters = regexp.MustCompile(`\d+|\pL{1,3}`)
)

const monthName = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`

// DateIn returns the outermost date in a path, or "".
func DateIn(file string) string {
	for _, component := range components(file) {
		if date := parseName(component, false).date; date != "" {
			return date
		}
	}
	return ""
}

func (n *name) rename(whole string) { *n = parseName(whole, n.side != Unpaired) }

// joinDateFolders makes one name of 2026/03/02 or 2026-03/02.
func (f *File) joinDateFolders() {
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
	if joined += "-" + f.names[day].whole; readDate(looseDateIn(joined), "2006 1 2") != "" {
		f.names[day].rename(joined)
		f.names = slices.Delete(f.names, at, day)
	}
}

func looseDateIn(text string) string {
	if m := looseDate.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

func readDate(spelling string, layouts ...string) string {
	for _, layout := range layouts {
		if at, err := time.Parse(layout, strings.Join(digitsOrLetters.FindAllString(spelling, -1), " ")); err == nil {
			return at.Format(time.DateOnly)
		}
	}
	return ""
}

// respellDates reads the dates that are not written as 2026-03-02. One whose day
// cannot be told from its month stays as it is, for the analysis to refuse.
func respellDates(files []*File) {
	const dayFirst, monthFirst = "2 1 2006", "1 2 2006"
	var undated []*name
	for _, file := range files {
		file.joinDateFolders()
		for i, n := range file.names {
			if n.date == "" && looseDateIn(n.whole) != "" {
				undated = append(undated, &file.names[i])
			}
		}
	}
	fitting := func(layout string) int {
		return len(group.Filter(undated, func(n *name) bool { return readDate(looseDateIn(n.whole), layout) != "" }))
	}
	lead := cmp.Compare(fitting(dayFirst), fitting(monthFirst))
	for _, n := range undated {
		spelling, order := looseDateIn(n.whole), dayFirst
		if lead < 0 {
			order = monthFirst
		}
		switch date := readDate(spelling, "2006 1 2", "2 Jan 2006", "Jan 2 2006", "2006 Jan 2", order); {
		case date == "":
		case lead == 0 && readDate(spelling, order) != "" && !strings.Contains(spelling, "."):
			n.rename(strings.Replace(n.whole, spelling, date, 1))
			n.date = strings.ReplaceAll(spelling, "_", "-")
		default:
			n.rename(strings.Replace(n.whole, spelling, date, 1))
		}
	}
}

// dropWeekday takes out the name of the day that the date falls on.
func (n *name) dropWeekday(date string) {
	at, err := time.Parse(time.DateOnly, date[:min(len(date), len(time.DateOnly))])
	if err != nil {
		return
	}
	n.words = letters.ReplaceAllStringFunc(n.words, func(word string) string {
		if day := at.Weekday().String(); strings.EqualFold(word, day) || strings.EqualFold(word, day[:3]) {
			return ""
		}
		return word
	})
	n.tidy()
}
