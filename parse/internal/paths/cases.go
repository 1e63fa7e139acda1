package paths

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// caseFile is what may get a case: a file, or a raw file that a stored result remembers.
type caseFile struct {
	kind block.Kind
	// words has what is left of each component of its path.
	words []string
	// given says that it was an input by itself.
	given  bool
	labels *measure.Labels
}

func (s *caseFile) name() string { return strings.Join(s.words, "/") }

// words returns what is left of the names, the empty ones aside.
func (f *entry) words() []string {
	return group.Filter(group.Map(f.names, func(n name) string { return n.words }), func(words string) bool { return words != "" })
}

// findCases turns what is left of the names into the label "case", if it
// differs within any variant.
//
//	master/tpch/q1-run1.txt  case=q1
//	master/tpch/q2-run1.txt  case=q2
func (a *arrangement) findCases() {
	all := slices.Grow(storedCaseFiles(a.files), len(a.files))
	for i, words := range byWords(a.files, (*entry).words) {
		if file := a.files[i]; file.Stored == nil && file.leader == nil {
			all = append(all, caseFile{file.kind, words, file.Path == "", &file.Labels})
		}
	}
	placed := group.Filter(group.Pointers(all), func(s *caseFile) bool { return s.kind != block.Settings })
	for _, family := range group.By(placed, func(s *caseFile) block.Kind { return s.kind }) {
		sides := group.By(family, func(s *caseFile) string { return (*s.labels)[label.Variant] })
		if !slices.ContainsFunc(sides, func(side []*caseFile) bool { return varies(side, (*caseFile).name) }) {
			a.labelFileNames(sides)
			continue
		}
		wordsOf := func(s *caseFile) []string { return s.words }
		everywhere := wordCounts(group.Map(family, wordsOf))
		for _, side := range sides {
			own := wordCounts(group.Map(side, wordsOf))
			// A folder above all of a side's files tells nothing, unless other sides use it to tell cases apart.
			tells := func(word string) bool {
				return everywhere[word] != len(family) && (own[word] != len(side) || everywhere[word] != own[word])
			}
			for _, s := range side {
				words := s.words
				if telling := group.Count(words, tells); telling > 0 && telling < len(words) {
					words = group.Filter(words, tells)
				}
				if len(words) > 0 {
					a.setLabel(s.labels, label.Case, strings.Trim((*s.labels)[label.Case]+"/"+strings.Join(words, "/"), "/"))
				}
			}
		}
	}
}

// labelFileNames keeps master/q1.txt from being compared with patch/q2.txt
// unnoticed. Where each side has a single case and their names differ, it gives
// them the label "file_name": here q1 and q2.
func (a *arrangement) labelFileNames(sides [][]*caseFile) {
	names := group.Map(sides, func(side []*caseFile) string {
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
			a.setLabel(s.labels, label.FileName, names[i])
		}
	}
}

// wordCounts tells in how many of the lists each word occurs.
func wordCounts(lists [][]string) map[string]int {
	counts := map[string]int{}
	for _, words := range lists {
		for i, word := range words {
			if !slices.Contains(words[:i], word) {
				counts[word]++
			}
		}
	}
	return counts
}
