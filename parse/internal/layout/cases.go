package layout

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
)

var (
	loneNumber = regexp.MustCompile(`^(.*[^-_ ])[-_ ](\d+)$|^(.*\D)\.(\d+)$`)
	// A number after one of these words is a parameter, not a run.
	parameter = regexp.MustCompile(`(?i)(^|[-_. ])([a-z]|query|queries|stmt|statement|test|case|tpch|tpcds|job|script|step|part|` +
		`clients?|conns?|connections?|threads?|jobs|workers?|parallel|scale|sf|size|rows|level|depth|pg|version|patch|mem)$`)
)

// findNumberedRepeats takes the number in "select-1", "select-2" for a run
// number, provided that the numbers count up from 0 or 1.
func findNumberedRepeats(files []*File) {
	type occurrence struct {
		name   *name
		number int
	}
	families := map[string][]occurrence{}
	for _, file := range files {
		for i := range file.names {
			m := loneNumber.FindStringSubmatch(file.names[i].words)
			if m == nil || parameter.MatchString(m[1]+m[3]) {
				continue
			}
			if number, err := strconv.Atoi(m[2] + m[4]); err == nil {
				families[m[1]+m[3]] = append(families[m[1]+m[3]], occurrence{&file.names[i], number})
			}
		}
	}
	for words, family := range families {
		var numbers []int
		for _, o := range family {
			numbers = append(numbers, o.number)
		}
		slices.Sort(numbers)
		numbers = slices.Compact(numbers)
		if numbers[0] > 1 || numbers[len(numbers)-1]-numbers[0] != len(numbers)-1 {
			continue
		}
		for _, o := range family {
			o.name.words = words
			o.name.addRepeat(strconv.Itoa(o.number))
		}
	}
}

// findCases turns what is left of the names into the label "case", if it
// differs within any variant.
func findCases(files []*File) {
	free := slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.Leader != nil || f.Kind == Settings })
	for _, family := range group.By(free, func(f *File) string { return fmt.Sprint(f.Kind) }) {
		sides := group.By(family, func(f *File) string { return f.Labels[label.Variant] })
		if !slices.ContainsFunc(sides, func(side []*File) bool { return len(group.By(side, (*File).caseName)) > 1 }) {
			continue
		}
		everywhere := wordCounts(family)
		for _, side := range sides {
			own := wordCounts(side)
			for _, file := range side {
				// A folder above all of a side's files tells nothing, unless other sides use it to tell cases apart.
				words := slices.DeleteFunc(file.words(), func(word string) bool {
					return everywhere[word] == len(family) || own[word] == len(side) && everywhere[word] == own[word]
				})
				if len(words) == 0 {
					words = file.words()
				}
				if len(words) > 0 {
					file.Labels[label.Case] = strings.Trim(file.Labels[label.Case]+"/"+strings.Join(words, "/"), "/")
				}
			}
		}
	}
}

func (f *File) words() []string {
	var words []string
	for _, n := range f.names {
		if n.words != "" {
			words = append(words, n.words)
		}
	}
	return words
}

func (f *File) caseName() string { return strings.Join(f.words(), "/") }

// wordCounts tells in how many of the files' paths each name occurs.
func wordCounts(files []*File) map[string]int {
	counts := map[string]int{}
	for _, file := range files {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(file.words()))) {
			counts[word]++
		}
	}
	return counts
}
