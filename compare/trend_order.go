package compare

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

var (
	wholeNumber   = regexp.MustCompile(`\d+`)
	versionNumber = regexp.MustCompile(`\d+(\.\d+)*`)
)

// positions places points by their own spellings. It returns nil if those have no order, as commits have none.
func positions(x string, spellings []string) (position map[string]float64, dated bool, err error) {
	if 2*len(group.Filter(spellings, looksLikeDate)) > len(spellings) {
		position, err = placeDates(spellings)
		return position, true, err
	}
	counter := wholeNumber
	if x == "" || namesBuild.MatchString(x) { // 16.10 comes after 16.9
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
func (a *analysis) placeUnordered(x string, spellings []string, all []observation) map[string]float64 {
	how, advice := "as they stand in the input", "If the newest does not come last, sort the rows or add a column of dates such as 2026-03-02."
	severity := measure.Info
	if first := firstDates(all); len(first) == len(spellings) {
		if first[spellings[0]] > first[spellings[len(spellings)-1]] { // newest first, and so within a day too
			slices.Reverse(spellings)
		}
		slices.SortStableFunc(spellings, func(p, q string) int { return cmp.Compare(first[p], first[q]) })
		how, advice = "in the order of their dates", ""
	} else if all[0].sample.When != "" { // dates that cannot be read
		severity = measure.Warning
	}
	a.note(measure.Note{Code: "point-order", Severity: severity, Origin: measure.Origin{Source: all[0].sample.Source}, Advice: advice,
		Message: fmt.Sprintf("The values of %s show no order, so they are taken %s, from %s to %s.", x, how, spellings[0], spellings[len(spellings)-1])})
	return inOrder(spellings)
}

func firstDates(all []observation) map[string]float64 {
	dates, _ := placeDates(group.Map(group.By(all, func(o observation) string { return o.when }), // unreadable dates place nothing
		func(same []observation) string { return same[0].when }))
	first := map[string]float64{}
	for _, o := range all {
		date, known := dates[o.when]
		if earlier, seen := first[o.at]; known && o.at != "" && (!seen || date < earlier) {
			first[o.at] = date
		}
	}
	return first
}
