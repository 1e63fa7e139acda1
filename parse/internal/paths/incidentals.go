package paths

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

var archiveName = regexp.MustCompile(`(?i)\.(tar|tgz|zip)(\.|$)`)

// dropLeadingFolders passes over the folders by which one archive is deeper than another.
//
//	east.tar.gz/out/master/run1.txt
//	west.tar.gz/home/ci/out/master/run1.txt  home/ci is passed over
func dropLeadingFolders(files []*entry) {
	archiveAt := func(f *entry) int {
		return slices.IndexFunc(f.names[:len(f.names)-1], func(n name) bool { return archiveName.MatchString(n.extension) })
	}
	packed := group.Filter(files, func(f *entry) bool { return archiveAt(f) >= 0 })
	archives := group.By(packed, func(f *entry) string {
		return fmt.Sprint(f.Input, components(f.Path)[:min(archiveAt(f)+1, len(components(f.Path)))])
	})
	if len(archives) < 2 {
		return
	}
	depthOf := func(members []*entry) int {
		return slices.Min(group.Map(members, func(f *entry) int { return len(f.names) }))
	}
	least := depthOf(packed)
	for _, members := range archives {
		inside := archiveAt(members[0]) + 1
		for depthOf(members) > max(least, inside+1) && countDistinct(members, func(f *entry) string { return f.names[inside].whole }) == 1 {
			for _, file := range members {
				file.names = slices.Delete(file.names, inside, inside+1)
				file.names[inside-1].leading++
			}
		}
	}
}

// dropSideWords takes out the words that all files of one side have and no other, where the sides
// have no case in common with them. The label "file_name" keeps them in sight. A word for the load stays,
// and one that does not sound like a side's raises a doubt.
//
//	old/q1_heap.txt, old/q2_heap.txt
//	new/q1_queue.txt, new/q2_queue.txt  the cases q1 and q2
func (a *arrangement) dropSideWords() {
	files := a.files
	results := group.Filter(files, func(f *entry) bool { return f.isResults() && f.hasVariant() })
	sides := group.By(results, (*entry).variant)
	caseOf := func(f *entry) string { return f.own().words }
	paired := func(same []*entry) bool { return varies(same, (*entry).variant) }
	if len(sides) < 2 || slices.ContainsFunc(results, isStored) || slices.ContainsFunc(group.By(results, caseOf), paired) {
		return
	}
	partsOf := func(f *entry) []string { return piece.FindAllString(f.own().words, mostFields) }
	everywhere := wordCounts(group.Map(results, partsOf))
	// Sides that were picked from one folder by their names differ in just such words.
	picked := len(a.inputs) > 1 && countDistinct(a.inputs, func(in Input) string { return in.Path }) == 1
	var odd []string
	for _, side := range group.Filter(sides, func(side []*entry) bool { return varies(side, caseOf) }) {
		own := wordCounts(group.Map(side, partsOf))
		words := group.Filter(partsOf(side[0]), func(word string) bool { return own[word] == len(side) && everywhere[word] == len(side) })
		if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return caseWords.MatchString(word) || numeric.MatchString(word) }) {
			continue
		}
		odd = append(odd, group.Filter(words, func(word string) bool {
			return !picked && !changeWords.MatchString(word) && !lex.NamesSide(word) && !strings.Contains(side[0].variant(), word)
		})...)
		for _, file := range group.Filter(files, func(f *entry) bool { return f.variant() == side[0].variant() }) {
			for _, word := range words {
				if at, found := findWord(file.own().words, word); found {
					file.own().take(span{at.start, at.end, incidental})
				}
			}
			a.setLabel(&file.Labels, label.FileName, strings.Join(words, "_"))
		}
	}
	if len(odd) > 0 {
		a.doubts = append(a.doubts, doubt{source: results[0].Source,
			message: fmt.Sprintf("The sides were paired without the words %s in their names, which may be of different benchmarks.", phrase.Listed(odd, 4))})
	}
}
