package phrase

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

var wordOrNumber = regexp.MustCompile(`\pL+|\d+`)

// Restating names the labels that the titles of some cases can do without, since the others say the same and keep them all apart.
//
//	c1, clients=1, threads=1    c8, clients=8, threads=2    the case and the threads
//	s1, scale=1                 s2, scale=10                none
func Restating(cases []measure.Labels) (names []string) {
	count := func(without ...string) int {
		return len(group.By(cases, group.Remember(func(labels measure.Labels) string { return label.Key(label.Without(labels, without...)) })))
	}
	staysApart := func(name string) bool { return count(append(names, name)...) == count() }
	if namesSayNothing(group.Filter(cases, func(labels measure.Labels) bool { return labels[label.Case] != "" })) && staysApart(label.Case) {
		names = append(names, label.Case)
	}
	if slices.ContainsFunc(cases, func(labels measure.Labels) bool { return labels[label.Threads] != "" && labels[label.Clients] != "" }) && staysApart(label.Threads) {
		names = append(names, label.Threads)
	}
	return names
}

// namesSayNothing reports whether cases have several names, which hold nothing but their other labels between the same signs.
func namesSayNothing(named []measure.Labels) bool {
	if !slices.ContainsFunc(named, func(labels measure.Labels) bool { return labels[label.Case] != named[0][label.Case] }) {
		return false
	}
	rest := beyondLabels(named[0])
	return !wordOrNumber.MatchString(rest) && !slices.ContainsFunc(named, func(labels measure.Labels) bool { return beyondLabels(labels) != rest })
}

// beyondLabels is a case's name without the values of its other labels, and without words that abbreviate their names.
func beyondLabels(labels measure.Labels) string {
	return wordOrNumber.ReplaceAllStringFunc(labels[label.Case], func(word string) string {
		for name, value := range labels {
			if name != label.Case && (value == word || strings.HasPrefix(name, word)) {
				return ""
			}
		}
		return word
	})
}
