package paths

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/group"
)

var (
	lastNumber  = regexp.MustCompile(`^(.*[^-_ ])[-_ ](\d+)$|^(.*\D)\.(\d+)$`)
	firstNumber = regexp.MustCompile(`^(\d+)[-_ ](\D.*)$`)
	// A number after one of these words is a parameter, not a run.
	parameter = regexp.MustCompile(`(?i)(^|[-_. ])([qcjstnv]|query|queries|stmt|statement|test|case|tpch|tpcds|job|script|step|part|` +
		`partitions?|clients?|conns?|connections?|threads?|jobs|workers?|parallel|scale|sf|size|rows|level|depth|pg|version|patch|mem)$`)
)

// numbering is one occurrence of a number that may count runs.
type numbering struct {
	// family is equal for names that differ only in this number.
	family string
	digits string
	// strip takes the number out of the name.
	strip func()
	name  *name
}

func (f *entry) hasRunNumber() bool {
	return slices.ContainsFunc(f.names, func(n name) bool { return n.numbered })
}

// findLoneNumbers takes a name that is only a number for a repeat. Beside a
// run number, as in 1000/run2.txt, it must also count up.
func findLoneNumbers(files []*entry) {
	var doubtful []numbering
	for _, file := range files {
		for i := range file.names {
			if n := &file.names[i]; onlyNumber.MatchString(n.words) {
				number := numbering{strconv.Itoa(i), n.words, func() { n.words = "" }, n}
				if file.hasRunNumber() {
					doubtful = append(doubtful, number)
				} else {
					number.take()
				}
			}
		}
	}
	takeCounting(doubtful)
}

// findNumberedRepeats takes the number in "select-1", "1-select" or
// "clients=8-1" for the run number, if there is no other and it counts up.
func findNumberedRepeats(files []*entry) {
	var all []numbering
	for _, file := range files {
		if slices.ContainsFunc(file.names, func(n name) bool { return n.repeat != "" }) {
			continue
		}
		for i := len(file.names) - 1; i >= 0; i-- {
			if number, found := file.names[i].numbering(); found {
				all = append(all, number)
				break
			}
		}
	}
	takeCounting(all)
}

func (n *name) numbering() (numbering, bool) {
	if m := lastNumber.FindStringSubmatch(n.labels[n.lastKey]); m != nil && m[1] != "" {
		return numbering{n.lastKey + "=" + m[1], m[2], func() { n.labels[n.lastKey] = m[1] }, n}, true
	}
	if m := lastNumber.FindStringSubmatch(n.words); m != nil && !parameter.MatchString(m[1]+m[3]) {
		return numbering{m[1] + m[3], m[2] + m[4], func() { n.words = m[1] + m[3] }, n}, true
	}
	if m := firstNumber.FindStringSubmatch(n.words); m != nil && !parameter.MatchString(m[2]) {
		return numbering{m[2], m[1], func() { n.words = m[2] }, n}, true
	}
	return numbering{}, false
}

func (number numbering) take() {
	number.strip()
	number.name.addRepeat(number.digits)
}

func takeCounting(all []numbering) {
	for _, family := range group.By(all, func(n numbering) string { return n.family }) {
		seen := map[int]bool{}
		for _, number := range family {
			value, _ := strconv.Atoi(number.digits) // too long a number comes out huge
			seen[value] = true
		}
		if countsUp(slices.Sorted(maps.Keys(seen))) {
			for _, number := range family {
				number.take()
			}
		}
	}
}

// countsUp allows for one deleted run, but not in 1, 2, 4.
func countsUp(numbers []int) bool {
	missing := numbers[len(numbers)-1] - numbers[0] + 1 - len(numbers)
	return numbers[0] <= 1 && len(numbers) > 1 && (missing == 0 || missing == 1 && numbers[len(numbers)-1] > 4)
}
