package paths

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
)

// findCases turns what is left of the names into the label "case", if it
// differs within any variant.
func findCases(files []*File) {
	free := slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.Leader != nil || f.Kind == Settings })
	for _, family := range group.By(free, func(f *File) string { return fmt.Sprint(f.Kind) }) {
		sides := group.By(family, func(f *File) string { return f.Labels[label.Variant] })
		if !slices.ContainsFunc(sides, func(side []*File) bool { return len(group.By(side, (*File).caseName)) > 1 }) {
			nameSides(sides)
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

// nameSides labels the files of folders that each hold one case, if the cases'
// names differ, so that q1 is not compared with q2 without a word.
func nameSides(sides [][]*File) {
	names := group.Map(sides, func(side []*File) string {
		if side[0].Path == "" || side[0].Kind != Results {
			return ""
		}
		return strings.Join(slices.DeleteFunc(side[0].words(), kindWord.MatchString), "/")
	})
	if slices.Contains(names, "") || len(slices.Compact(slices.Clone(names))) == 1 {
		return
	}
	for i, side := range sides {
		for _, file := range side {
			file.Labels["file_name"] = names[i]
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
