package trend

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

var (
	wholeNumber   = regexp.MustCompile(`\d+`)
	versionNumber = regexp.MustCompile(`\d+(\.\d+)*`)
)

// positions places points by their own spellings. It returns nil if those have no order, as commits have none.
func positions(x string, spellings []string) (position map[string]float64, dated bool, err error) {
	if 2*len(group.Filter(spellings, lex.LooksLikeDate)) > len(spellings) {
		position, err = placeDates(spellings)
		return position, true, err
	}
	counter := wholeNumber
	if x == "" || lex.NamesBuild(x) { // 16.10 comes after 16.9
		counter = versionNumber
	}
	if differInOneNumber(spellings, counter) {
		return inOrder(slices.SortedFunc(slices.Values(spellings), compareVersions)), false, nil
	}
	numbers := map[string]float64{}
	for _, spelling := range spellings {
		if number, err := strconv.ParseFloat(spelling, 64); err == nil && !math.IsNaN(number) {
			numbers[spelling] = number
		}
	}
	if len(slices.Compact(slices.Sorted(maps.Values(numbers)))) == len(spellings) {
		return numbers, false, nil
	}
	return nil, false, nil
}

// differInOneNumber holds for b9 and b10, but not for hashes or for dates in an unknown spelling.
func differInOneNumber(spellings []string, number *regexp.Regexp) bool {
	first, varying := number.FindAllString(spellings[0], -1), map[int]bool{}
	shape := number.ReplaceAllString(spellings[0], "0")
	for _, spelling := range spellings {
		if number.ReplaceAllString(spelling, "0") != shape {
			return false
		}
		for i, digits := range number.FindAllString(spelling, len(first)) {
			if digits != first[i] {
				varying[i] = true
			}
		}
	}
	return len(varying) <= 1 && (len(spellings) == 1 || shape[0] != '-')
}

// compareVersions keeps a dot from being taken for a decimal point.
func compareVersions(p, q string) int {
	return slices.CompareFunc(strings.Split(p, "."), strings.Split(q, "."), label.Compare)
}

func inOrder(spellings []string) map[string]float64 {
	position := map[string]float64{}
	for i, spelling := range spellings {
		position[spelling] = float64(i)
	}
	return position
}

// placeUnordered goes by each point's first date, or else by the input, and says which.
func (t *Trend) placeUnordered(x string, spellings []string, all []*observation) map[string]float64 {
	say := func(kind *note.Kind, how string) note.Draft {
		return kind.Say("The values of %s show no order, so they are taken %s, from %s to %s.", x, how, spellings[0], spellings[len(spellings)-1])
	}
	draft := say(note.PointOrder, "as they stand in the input")
	if first := firstDates(all); len(first) == len(spellings) {
		if first[spellings[0]] > first[spellings[len(spellings)-1]] { // newest first, and so within a day too
			slices.Reverse(spellings)
		}
		slices.SortStableFunc(spellings, func(p, q string) int { return cmp.Compare(first[p], first[q]) })
		draft = say(note.PointOrder, "in the order of their dates").Advise("")
	} else if all[0].sample.When != "" {
		draft = say(note.DatesUnread, "as they stand in the input")
	}
	t.Notes = append(t.Notes, draft.In(all[0].sample.Source))
	return inOrder(spellings)
}

func firstDates(all []*observation) map[string]float64 {
	dates, _ := placeDates(group.Map(group.By(all, func(o *observation) string { return o.when }), // unreadable dates place nothing
		func(same []*observation) string { return same[0].when }))
	first := map[string]float64{}
	for _, o := range all {
		date, known := dates[o.when]
		if earlier, seen := first[o.at]; known && o.at != "" && (!seen || date < earlier) {
			first[o.at] = date
		}
	}
	return first
}

func daysIn(dates []string) int {
	return len(group.By(dates, dayOf))
}

// dayOf returns what is no date as it is.
func dayOf(date string) string {
	if at, known := lex.ParseDate(date, lex.MonthFirst); known {
		return at.Format(time.DateOnly)
	}
	day, _, _ := strings.Cut(date, " ")
	return day
}

// placeDates gives no place to a spelling that is no date.
func placeDates(spellings []string) (map[string]float64, error) {
	order, position := lex.OrderOf(group.Filter(spellings, lex.NeedsDayOrder)), map[string]float64{}
	for _, spelling := range spellings {
		if at, known := lex.ParseDate(spelling, cmp.Or(order, lex.DayFirst)); known {
			position[spelling] = float64(at.UnixMicro())
		}
	}
	switch at := slices.IndexFunc(spellings, lex.NeedsDayOrder); {
	case order != lex.UnknownOrder || at < 0:
		return position, nil
	case len(position) == 0:
		return nil, fmt.Errorf("%q cannot be read as a date; write it as 2026-03-02", spellings[at])
	default:
		return nil, fmt.Errorf("in dates such as %q the day cannot be told from the month; write them as 2026-03-02", spellings[at])
	}
}
