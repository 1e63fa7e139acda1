package compare

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
)

var (
	slashDate   = regexp.MustCompile(`^\d\d?[/-]\d\d?[/-]\d{2,4}\b`)
	unixDate    = regexp.MustCompile(`^(1[4-9]\d{8})(\d{3})?(\.\d+)?$`)
	compactDate = regexp.MustCompile(`^(20\d{6})(?:[-_T ]?(\d{4})(\d\d)?Z?)?$`)
)

func daysIn(dates []string) int {
	return len(group.By(dates, dayOf))
}

// dayOf returns what is no date as it is.
func dayOf(date string) string {
	if at, known := parseDate(date, "1/2/"); known {
		return at.Format(time.DateOnly)
	}
	day, _, _ := strings.Cut(date, " ")
	return day
}

// placeDates gives no place to a spelling that is no date.
func placeDates(spellings []string) (map[string]float64, error) {
	monthFirst, dayFirst := datePositions(spellings, "1/2/"), datePositions(spellings, "2/1/")
	switch at := slices.IndexFunc(spellings, slashDate.MatchString); {
	case len(dayFirst) > len(monthFirst):
		return dayFirst, nil
	case len(dayFirst) < len(monthFirst) || at < 0:
		return monthFirst, nil
	case len(dayFirst) == 0:
		return nil, fmt.Errorf("%q cannot be read as a date; write it as 2026-03-02", spellings[at])
	default:
		return nil, fmt.Errorf("in dates such as %q the day cannot be told from the month; write them as 2026-03-02", spellings[at])
	}
}

func datePositions(spellings []string, slashOrder string) map[string]float64 {
	position := map[string]float64{}
	for _, spelling := range spellings {
		if at, known := parseDate(spelling, slashOrder); known {
			position[spelling] = float64(at.UnixMicro())
		}
	}
	return position
}

func looksLikeDate(text string) bool {
	_, known := parseDate(text, "1/2/")
	return known || slashDate.MatchString(text)
}

// parseDate takes a time without an offset to be in UTC.
func parseDate(text, slashOrder string) (time.Time, bool) {
	if m := unixDate.FindStringSubmatch(text); m != nil {
		seconds, _ := strconv.ParseFloat(m[1]+"."+m[2]+strings.TrimPrefix(m[3], "."), 64) // the pattern allows only digits
		return time.UnixMicro(int64(seconds * 1e6)), true
	}
	if m := compactDate.FindStringSubmatch(text); m != nil {
		at, err := time.Parse("20060102150405", m[1]+cmp.Or(m[2], "0000")+cmp.Or(m[3], "00"))
		return at, err == nil
	}
	if len(text) < len("1/2/06") || len(text) > 40 || !strings.ContainsAny(text, "0123456789") {
		return time.Time{}, false
	}
	if day := slashDate.FindString(text); day != "" {
		text = strings.ReplaceAll(day, "-", "/") + text[len(day):]
	}
	days := []string{"2006-1-2", "2006/1/2", "2.1.2006", slashOrder + "2006", slashOrder + "06", "2 Jan 2006", "Jan 2, 2006", "2-Jan-2006",
		"2006.1.2", "2006_01_02", "2-Jan-06", "Jan 2 2006", "January 2 2006", "January 2, 2006", "2 January 2006"}
	clocks := []string{""}
	if strings.Contains(text, ":") {
		days = append(days, "Mon Jan 2", "Mon, 2 Jan 2006", "Mon 2 Jan 2006")
		clocks = []string{"T15:04:05", " 15:04:05", "T15:04:05Z07:00", " 15:04:05Z07", " 15:04:05Z07:00", "T15:04:05Z0700", " 15:04:05 Z0700", " 15:04:05 MST",
			" 15:04", "T15:04", " 15:04:05 MST 2006", " 15:04:05 2006", " 15:04:05 2006 Z0700",
			" 3:04 PM", " 3:04:05 PM", " 3:04:05 PM MST 2006", " 3:04:05 PM MST", "T15:04Z07:00"}
	}
	for _, day := range days {
		for _, clock := range clocks {
			if at, err := time.ParseInLocation(day+clock, text, time.UTC); err == nil {
				return at, true
			}
		}
	}
	return time.Time{}, false
}
