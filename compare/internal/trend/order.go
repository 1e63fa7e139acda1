package trend

import (
	"cmp"
	"fmt"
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
	"github.com/pgverdict/pgverdict/measure"
)

var (
	wholeNumber   = regexp.MustCompile(`\d+`)
	versionNumber = regexp.MustCompile(`\d+(\.\d+)*`)
)

// positions has a number for each spelling, or NaN for one that cannot be read. It is nil if they have no order, as commits have none.
func positions(x string, spellings []string) (position []float64, dated bool, err error) {
	if 2*group.Count(spellings, lex.LooksLikeDate) > len(spellings) {
		position, err = placeDates(spellings)
		return position, true, err
	}
	counter := wholeNumber
	if x == "" || lex.NamesBuild(x) { // 16.10 comes after 16.9
		counter = versionNumber
	}
	if differInOneNumber(spellings, counter) {
		return inOrder(spellings, slices.SortedFunc(slices.Values(spellings), compareVersions)), false, nil
	}
	var numbers []float64
	for _, spelling := range spellings {
		if number, err := strconv.ParseFloat(spelling, 64); err == nil && !math.IsNaN(number) {
			numbers = append(numbers, number)
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(numbers)))) == len(spellings) {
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

// inOrder tells where each spelling stands among the sorted ones.
func inOrder(spellings, sorted []string) []float64 {
	position := map[string]float64{}
	for i, spelling := range sorted {
		position[spelling] = float64(i)
	}
	return group.Map(spellings, func(spelling string) float64 { return position[spelling] })
}

// placeUnordered goes by each point's first date, or else by the input, and says which.
func (t *Trend) placeUnordered(x string, given []string, all []*place, earliest *measure.Sample) []float64 {
	spellings := slices.Clone(given)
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
	} else if earliest.When != "" {
		draft = say(note.DatesUnread, "as they stand in the input")
	}
	t.Notes = append(t.Notes, draft.In(earliest.Source))
	return inOrder(given, spellings)
}

func firstDates(all []*place) map[string]float64 {
	byDate := group.By(all, func(p *place) string { return p.when })
	dates, _ := placeDates(group.Map(byDate, func(same []*place) string { return same[0].when })) // unreadable dates place nothing
	first := map[string]float64{}
	for i, date := range dates {
		for _, p := range byDate[i] {
			if earlier, seen := first[p.at]; !math.IsNaN(date) && p.at != "" && (!seen || date < earlier) {
				first[p.at] = date
			}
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

// placeDates has NaN for a spelling that is no date.
func placeDates(spellings []string) ([]float64, error) {
	order := lex.OrderOf(group.Filter(spellings, lex.NeedsDayOrder))
	position := group.MapOnAllCores(spellings, func(spelling string) float64 {
		if at, known := lex.ParseDate(spelling, cmp.Or(order, lex.DayFirst)); known {
			return float64(at.UnixMicro())
		}
		return math.NaN()
	})
	switch at := slices.IndexFunc(spellings, lex.NeedsDayOrder); {
	case order != lex.UnknownOrder || at < 0:
		return position, nil
	case group.Count(position, math.IsNaN) == len(position):
		return nil, fmt.Errorf("%q cannot be read as a date; write it as 2026-03-02", spellings[at])
	default:
		return nil, fmt.Errorf("in dates such as %q the day cannot be told from the month; write them as 2026-03-02", spellings[at])
	}
}
