package paths

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
)

var (
	lastNumber  = regexp.MustCompile(`^(.*[^-_ ])[-_ ](\d+)$|^(.*\D)\.(\d+)$`)
	firstNumber = regexp.MustCompile(`^(\d+)[-_ ](\D.*)$`)
	// A number after one of these words is a parameter, not a run.
	parameter = regexp.MustCompile(`(?i)(^|[-_. ])([qcjstnv]|query|queries|stmt|statement|test|case|tpch|tpcds|job|script|step|part|` +
		lex.FactorWords + `|conn|worker|parallel|sf|rows|level|depth|pg|version|patch)$`)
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
	return slices.ContainsFunc(f.names, func(n name) bool { return n.hasRunWord })
}

// findLoneNumbers takes a name that is only a number for a repeat. Beside a
// marked run number, it must also count up.
//
//	q1/7.txt, q1/12.txt          two runs
//	1/run1.txt, 2/run1.txt       two runs
//	100/run1.txt, 1000/run1.txt  two cases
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
	takeIfCountingUp(doubtful)
}

// findNumberedRepeats takes a number at either end of a name for the run's, if
// the path has no other and it counts up.
//
//	select-1, select-2    two runs; likewise 1-select and clients=8-1
//	select-8, select-16   two cases
//	query-1, query-2      two cases, since "query" takes a parameter
func findNumberedRepeats(files []*entry) {
	var all []numbering
	for _, file := range files {
		if slices.ContainsFunc(file.names, func(n name) bool { return n.repeat != "" }) {
			continue
		}
		for i := len(file.names) - 1; i >= 0; i-- {
			if number, found := file.names[i].findNumbering(); found {
				all = append(all, number)
				break
			}
		}
	}
	takeIfCountingUp(all)
}

func (n *name) findNumbering() (numbering, bool) {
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

// takeIfCountingUp makes repeats of the numbers of each family that counts up.
func takeIfCountingUp(all []numbering) {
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

// countsUp reports whether ascending numbers start at 0 or 1 and go up by one.
// One run may have been deleted, as in 1, 2, 4, 5; but 1, 2, 4 is a doubling.
func countsUp(numbers []int) bool {
	missing := numbers[len(numbers)-1] - numbers[0] + 1 - len(numbers)
	return numbers[0] <= 1 && len(numbers) > 1 && (missing == 0 || missing == 1 && numbers[len(numbers)-1] > 4)
}
