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
	cases = group.Map(group.By(cases, group.Remember(label.Key)), func(same []measure.Labels) measure.Labels { return same[0] })
	staysApart := func(name string) bool {
		return len(group.By(cases, func(labels measure.Labels) string { return label.Key(label.Without(labels, append(names, name)...)) })) == len(cases)
	}
	named := group.Filter(cases, func(labels measure.Labels) bool { return labels[label.Case] != "" })
	rests := group.Unique(group.Map(named, beyondLabels))
	if len(rests) == 1 && !wordOrNumber.MatchString(rests[0]) && len(group.By(named, func(labels measure.Labels) string { return labels[label.Case] })) > 1 && staysApart(label.Case) {
		names = append(names, label.Case)
	}
	if slices.ContainsFunc(cases, func(labels measure.Labels) bool { return labels[label.Threads] != "" && labels[label.Clients] != "" }) && staysApart(label.Threads) {
		names = append(names, label.Threads)
	}
	return names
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
