package paths

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// field is one word or number of a name. "ro_pg15-3.2.80" has ro, pg, 15 and 3.2.80.
type field struct {
	span
	text string
	// glued says that no separator stands before it, as with the 15 of "pg15".
	glued bool
}

var (
	piece = regexp.MustCompile(`(?:\d+(?:\.\d+)+|[^-_. ,])+`)
	// inner cuts a piece where digits or a capital begin: "q1h2", "withIndex".
	inner = regexp.MustCompile(`\d+(?:\.\d+)*|\p{Lu}*[^\d\p{Lu}]+|\p{Lu}+`)
	// oneField is what it leaves whole most often.
	oneField = regexp.MustCompile(`^(\d+|[a-z]+)$`)
	dotted   = regexp.MustCompile(`(?i)^(?:\D*0\.\d+|(?:pg|postgres(?:ql)?|v|sf|linux|kernel)?\d{1,3}(?:\.\d{1,3})+)(?:\D[^.]*)?$`)
	numeric  = regexp.MustCompile(`^\d+(?:\.\d+)*$`)
)

// mostFields bounds the work on a name that is all separators.
const mostFields = 24

// fieldsOf keeps a hash, "HEAD~2" and "master+patch" in one piece. The result must not be changed.
func fieldsOf(words string) []field { return knownFields(words) }

var knownFields = group.Memo(cutIntoFields)

func cutIntoFields(words string) []field {
	fields := make([]field, 0, 4)
	for _, at := range piecesOf(words) {
		text := words[at[0]:at[1]]
		if oneField.MatchString(text) || hasHash(text) || strings.ContainsAny(text, "~^+") {
			fields = append(fields, field{span{start: at[0], end: at[1]}, text, false})
			continue
		}
		for _, c := range inner.FindAllStringIndex(text, -1) {
			fields = append(fields, field{span{start: at[0] + c[0], end: at[0] + c[1]}, text[c[0]:c[1]], c[0] > 0})
		}
	}
	return fields[:min(len(fields), mostFields)]
}

// piecesOf returns the stretches between separators. A dot between digits is one, unless it may be that of a version or a fraction.
//
//	pg9.6, 3.2.80, sf0.001  one piece
//	lz4.1, 16.40213         two
func piecesOf(words string) [][]int {
	var pieces [][]int
	for _, at := range piece.FindAllStringIndex(words, mostFields) {
		if text := words[at[0]:at[1]]; strings.Contains(text, ".") && !dotted.MatchString(text) {
			for part := range strings.SplitSeq(text, ".") {
				pieces, at[0] = append(pieces, []int{at[0], at[0] + len(part)}), at[0]+len(part)+1
			}
		} else {
			pieces = append(pieces, at)
		}
	}
	return pieces
}

func (f field) isNumber() bool { return numeric.MatchString(f.text) }

// spell writes fields alike whatever separates them. With anyNumber, all numbers and hashes are alike too.
func spell(fields []field, anyNumber bool) string {
	out := make([]byte, 0, usualName)
	for _, f := range fields {
		if !f.glued {
			out = append(out, ' ')
		}
		if anyNumber && (f.isNumber() || hasHash(f.text)) {
			out = append(out, '#')
		} else {
			out = append(out, f.text...)
		}
	}
	return string(out)
}

// findWord returns where a text stands in some words as whole fields, in any
// letter case: "master" stands in "q1_master2", but "pg1" not in "pg15".
func findWord(words, text string) (span, bool) {
	if text == "" || !strings.Contains(strings.ToLower(words), strings.ToLower(text)) {
		return span{}, false
	}
	fields := fieldsOf(words)
	for i, first := range fields {
		for _, last := range fields[i:] {
			if !first.glued && strings.EqualFold(words[first.start:last.end], text) {
				return span{start: first.start, end: last.end}, true
			}
		}
	}
	return span{}, false
}

// sharedEnds counts the fields that all names have at their start, and at their end.
// It leaves each name a field, and keeps "pg15" in one piece.
//
//	bench_pg15_out, bench_pg16_out  1 and 1
func sharedEnds(names [][]field) (first, last int) {
	shortest := len(slices.MinFunc(names, func(a, b []field) int { return len(a) - len(b) }))
	each := func(test func([]field) bool) bool {
		return !slices.ContainsFunc(names, func(fields []field) bool { return !test(fields) })
	}
	for first < shortest-1 && each(func(f []field) bool { return f[first].text == names[0][first].text }) {
		first++
	}
	for first > 0 && !each(func(f []field) bool { return !f[first].glued }) {
		first--
	}
	for first+last < shortest-1 && each(func(f []field) bool { return f[len(f)-1-last].text == names[0][len(names[0])-1-last].text }) {
		last++
	}
	for last > 0 && !each(func(f []field) bool { return !f[len(f)-last].glued }) {
		last--
	}
	return first, last
}

// cores returns some texts without the fields that they all share at either end.
func cores(texts []string) []string {
	names := group.Map(texts, fieldsOf)
	if slices.ContainsFunc(names, func(fields []field) bool { return len(fields) == 0 }) {
		return texts
	}
	first, last := sharedEnds(names)
	trimmed := make([]string, len(texts))
	for i, fields := range names {
		trimmed[i] = texts[i][fields[first].start:fields[len(fields)-1-last].end]
	}
	return trimmed
}

// separateAtDots finds the levels at which dotted numbers are two fields, since they fill a grid.
//
//	8.1, 8.2, 8.3, 32.1, 32.2, 32.3  two fields
//	9.4, 9.5, 9.6, 10.4              versions
func separateAtDots(files []*entry, base string) {
	const leastGrid = 6
	for depth := 0; len(files) > 0; depth++ {
		files = reachingLevel(files, depth)
		heads, tails, both := map[string]bool{}, map[string]bool{}, map[string]bool{}
		cutAlready := false
		for _, words := range group.Unique(group.Map(files, func(f *entry) string { return f.names[depth].words })) {
			if !strings.Contains(words, ".") {
				continue
			}
			fields := fieldsOf(words)
			for i, f := range fields {
				cutAlready = cutAlready || i > 0 && f.isNumber() && fields[i-1].isNumber() && words[f.start-1] == '.' && len(f.text) > 3
				if head, tail, cut := strings.Cut(f.text, "."); cut && f.isNumber() {
					heads[head], tails[tail], both[f.text] = true, true, true
				}
			}
		}
		isGrid := min(len(heads), len(tails)) > 1 && len(both) >= leastGrid && len(both) == len(heads)*len(tails)
		if (isGrid || cutAlready && len(both) > 0) && !both[base] {
			for _, file := range files {
				file.names[depth].dotsSeparate = true
				file.names[depth].gather()
			}
		}
	}
}
