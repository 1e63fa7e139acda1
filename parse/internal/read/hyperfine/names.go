package hyperfine

import (
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// commandNames gives each benchmark its command as it was typed, so that the parameters alone tell its cases apart.
// hyperfine runs the same commands in the same order under each set of parameters.
//
//	psql -p 5432 -f q1.sql   port=5432 q=q1
//	psql -p 5433 -f q1.sql   port=5433 q=q1    both are "psql -p {port} -f {q}.sql"
func commandNames(benchmarks []benchmark) []string {
	names, seen := make([]string, len(benchmarks)), map[string]int{}
	var byPlace [][]int
	for i, b := range benchmarks {
		key := label.Key(b.parameters)
		if seen[key] == len(byPlace) {
			byPlace = append(byPlace, nil)
		}
		byPlace[seen[key]], names[i] = append(byPlace[seen[key]], i), b.command
		seen[key]++
	}
	for _, same := range byPlace {
		if template, found := sharedTemplate(benchmarks, same); found {
			for _, i := range same {
				names[i] = template
			}
		}
	}
	return names
}

// sharedTemplate tries each benchmark's own, since a value such as 1 may also stand where no parameter did.
func sharedTemplate(benchmarks []benchmark, same []int) (string, bool) {
	const mostTries = 20
	for _, tried := range same[:min(len(same), mostTries)] {
		for _, boundary := range []string{`\b`, ""} {
			template := benchmarks[tried].template(boundary)
			if !slices.ContainsFunc(same, func(i int) bool { return benchmarks[i].fill(template) != benchmarks[i].command }) {
				return template, true
			}
		}
	}
	return "", false
}

// template puts each parameter's name where its value stands, the longest values first.
func (b benchmark) template(boundary string) string {
	nameOf := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(b.parameters)) {
		nameOf[b.parameters[name]] = name
	}
	delete(nameOf, "")
	var choices []string
	for _, value := range slices.SortedFunc(maps.Keys(nameOf), func(x, y string) int { return 2*(len(y)-len(x)) + strings.Compare(x, y) }) {
		choices = append(choices, regexp.QuoteMeta(value))
	}
	values, err := regexp.Compile(boundary + "(?:" + strings.Join(choices, "|") + ")" + boundary)
	if len(choices) == 0 || err != nil {
		return b.command
	}
	return values.ReplaceAllStringFunc(b.command, func(value string) string { return "{" + nameOf[value] + "}" })
}

func (b benchmark) fill(template string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(b.parameters)) {
		pairs = append(pairs, "{"+name+"}", b.parameters[name])
	}
	return strings.NewReplacer(pairs...).Replace(template)
}
