package paths

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// subject is what may get a case: a file, or a raw file that a stored result remembers.
type subject struct {
	kind block.Kind
	// words has what is left of each component of its path.
	words []string
	// given says that it was an input by itself.
	given  bool
	labels measure.Labels
}

func (s subject) name() string { return strings.Join(s.words, "/") }

func (f *entry) words() []string {
	return group.Filter(group.Map(f.names, func(n name) string { return n.words }), func(words string) bool { return words != "" })
}

// findCases turns what is left of the names into the label "case", if it
// differs within any variant.
//
//	master/tpch/q1-run1.txt  case=q1
//	master/tpch/q2-run1.txt  case=q2
func findCases(files []*entry) {
	subjects := storedSubjects(files)
	for _, file := range files {
		if file.Stored == nil && file.leader == nil {
			subjects = append(subjects, subject{file.kind, file.words(), file.Path == "", file.Labels})
		}
	}
	subjects = group.Filter(subjects, func(s subject) bool { return s.kind != block.Settings })
	for _, family := range group.By(subjects, func(s subject) block.Kind { return s.kind }) {
		sides := group.By(family, func(s subject) string { return s.labels[label.Variant] })
		if !slices.ContainsFunc(sides, func(side []subject) bool { return len(group.By(side, subject.name)) > 1 }) {
			nameSides(sides)
			continue
		}
		everywhere := wordCounts(family)
		for _, side := range sides {
			own := wordCounts(side)
			for _, s := range side {
				// A folder above all of a side's files tells nothing, unless other sides use it to tell cases apart.
				words := slices.DeleteFunc(slices.Clone(s.words), func(word string) bool {
					return everywhere[word] == len(family) || own[word] == len(side) && everywhere[word] == own[word]
				})
				if len(words) == 0 {
					words = s.words
				}
				if len(words) > 0 {
					s.labels[label.Case] = strings.Trim(s.labels[label.Case]+"/"+strings.Join(words, "/"), "/")
				}
			}
		}
	}
}

// nameSides labels the files of folders that each hold one case, if the cases'
// names differ, so that master/q1.txt is not compared with patch/q2.txt without a word.
func nameSides(sides [][]subject) {
	names := group.Map(sides, func(side []subject) string {
		if side[0].given || side[0].kind != block.Results {
			return ""
		}
		return strings.Join(slices.DeleteFunc(slices.Clone(side[0].words), kindWord.MatchString), "/")
	})
	if slices.Contains(names, "") || len(group.Unique(names)) == 1 {
		return
	}
	for i, side := range sides {
		for _, s := range side {
			s.labels[label.FileName] = names[i]
		}
	}
}

// wordCounts tells in how many of the paths each name occurs.
func wordCounts(subjects []subject) map[string]int {
	counts := map[string]int{}
	for _, s := range subjects {
		for _, word := range group.Unique(s.words) {
			counts[word]++
		}
	}
	return counts
}
