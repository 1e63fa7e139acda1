package prose

import (
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// sidesOf tells the sides of some names that stand side by side. An everyday word
// counts amid other words if another name has its counterpart.
//
//	Before the index, After the index      a baseline and a candidate
//	-f lookup_old.sql, -f lookup_new.sql   the same
//	main query, subquery                   neither
func sidesOf(names []string) []side {
	sides := group.Map(names, func(name string) side { return findVariant(name).side })
	byWord := make([]side, len(names))
	for i, name := range names {
		switch byWord[i] = sides[i]; {
		case sides[i] != neither || !isShort(name) && !isCommand(name):
		case lex.NamesBaseline(name):
			byWord[i] = baseline
		case lex.NamesChange(name) || slices.ContainsFunc(lex.Words(name), lex.IsSideWord):
			byWord[i] = candidate
		}
	}
	if slices.Contains(byWord, baseline) && slices.Contains(byWord, candidate) && (!slices.Contains(sides, baseline) || !slices.Contains(sides, candidate)) {
		return byWord
	}
	return sides
}

func isCommand(line string) bool { return strings.Contains(line, " -") && len(line) <= maxBanner }

// nameByContrast names the variants of blocks whose headings do so only when set against each other.
func nameByContrast(doc *text.Doc, entries []*entry) {
	isSure := func(e *entry) bool { return e.heading.certain }
	if slices.ContainsFunc(entries, isSure) || len(entries) > maxSiblings {
		return
	}
	// A heading stands right above its block, or above a statement or a remark.
	var headed []*entry
	var names []string
	var lines [][]int
	for _, e := range entries {
		name, at := e.Heading, []int(nil)
		for _, i := range slices.Backward(e.headingLines(doc)) {
			if line := doc.Lines[i].Text; name == "" && headsSide(doc, i) {
				name, at = withoutDecoration(line), []int{i}
			}
		}
		if name != "" {
			headed, names, lines = append(headed, e), append(names, name), append(lines, at)
		}
	}
	short := differingWords(names)
	for n, side := range sidesOf(names) {
		if h := &headed[n].heading; side != neither && h.side == neither {
			if len(h.lines) == 0 || lines[n] == nil || h.lines[0] == lines[n][0] {
				h.subheading = ""
			}
			h.side, h.name, h.lines = side, fitToWidth(short[n], maxName), lines[n]
		}
	}
}

// headsSide reports a line that has a side's word and is set as a heading, unlike a script's "Removing old data".
func headsSide(doc *text.Doc, i int) bool {
	line := strings.TrimSpace(doc.Lines[i].Text)
	words := withoutDecoration(listMark.ReplaceAllString(line, ""))
	if !namesEitherSide(line) || statement.MatchString(line) || IsAssignment(line) || chatter.MatchString(words) || housekeeping.MatchString(words) {
		return false
	}
	if isCommand(words) {
		return strings.Contains(words, "pgbench") || strings.Contains(words, "psql")
	}
	return isShort(words) && (!level{marks: marksOf(doc, i)}.isWeak() || doc.Markdown || lex.IsSideWord(lex.Words(words)[0]))
}

func namesEitherSide(line string) bool { return slices.ContainsFunc(lex.Words(line), lex.IsSideWord) }

// maxSiblings is more blocks than a person gives headings to.
const maxSiblings = 200

// differingWords leaves of commands only the words that are not in all of them.
func differingWords(names []string) []string {
	return group.Map(names, func(name string) string {
		own := group.Filter(strings.Fields(name), func(word string) bool {
			return slices.ContainsFunc(names, func(other string) bool { return !slices.Contains(strings.Fields(other), word) })
		})
		if !isCommand(name) || len(own) == 0 {
			return name
		}
		return strings.Join(own, " ")
	})
}

// headingLines are the last few lines above a block that say something.
func (e *entry) headingLines(doc *text.Doc) []int {
	lines := group.Filter(e.above, func(i int) bool { return !doc.Lines[i].Claimed && withoutDecoration(doc.Lines[i].Text) != "" })
	return lines[max(0, len(lines)-lookUp):]
}

var namedCommand = regexp.MustCompile(`^\W?([\w-]+) = \pL+ \S`)

// formOf is equal for headings of one rank, and gives the name in the one at index i. It is empty for a sentence.
//
//	== lazy flush ==               ==
//	2) this branch                 0)
//	idea = EXPLAIN ANALYZE ...     =
func formOf(doc *text.Doc, i int) (form, name string) {
	line := strings.TrimSpace(doc.Lines[i].Text)
	if m := namedCommand.FindStringSubmatch(line); m != nil {
		return "=", m[1]
	}
	b, heads := readBanner(doc, i)
	if !heads || !isShort(line) || b.prepares || b.isChore || b.level.isWeak() && (b.level.marks != plainMarks || chatter.MatchString(line)) || IsAssignment(line) || runCount.MatchString(line) {
		return "", ""
	}
	return "marks " + b.level.marks + shapeOf(listMark.FindString(line)), caseName(listMark.ReplaceAllString(line, ""))
}

// adoptSiblings makes candidates of the blocks whose headings have the form of the baseline's,
// whatever they are called, unless a candidate is named. Far figures above the baseline more likely prepare it.
//
//	== lazy flush ==    a candidate
//	== master ==
func adoptSiblings(doc *text.Doc, entries []*entry) {
	at := slices.IndexFunc(entries, func(e *entry) bool { return e.heading.side == baseline })
	if at < 0 || len(entries[at].heading.lines) != 1 || len(entries) > maxSiblings {
		return
	}
	base := &entries[at].heading
	form, own := formOf(doc, base.lines[0])
	isPlain := form == "=" || marksOf(doc, base.lines[0]) == plainMarks
	if form == "" || slices.ContainsFunc(entries, func(e *entry) bool { return e.heading.side == candidate }) {
		return
	}
	found, names := map[*entry]int{}, map[*entry]string{}
	for n, e := range entries {
		if e.heading.side != neither || n > at && !isPlain || n < at && areFar(e, entries[at]) {
			continue
		}
		for _, i := range e.headingLines(doc) {
			if other, name := formOf(doc, i); other == form && name != "" && (names[e] == "" || base.subheading == "") {
				found[e], names[e] = i, name
			}
		}
		// A plain line is evidence only where every block has its own.
		if isPlain && names[e] == "" {
			return
		}
	}
	if isPlain && len(group.Unique(slices.Collect(maps.Values(names)))) < min(2, len(names)) {
		return
	}
	if form == "=" && len(found) > 0 {
		base.name, base.qualifier, base.settings = strings.ToLower(own), "", nil
	}
	for e, i := range found {
		if h := &e.heading; len(h.lines) == 0 || h.lines[0] == i {
			h.subheading = ""
		}
		e.heading.side, e.heading.name, e.heading.lines, e.heading.settings = candidate, fitToWidth(names[e], maxName), []int{i}, nil
	}
}

func areFar(a, b *entry) bool {
	const apart = 10
	x, y := a.firstRuns(1), b.firstRuns(1)
	return len(x) == 0 || len(y) == 0 || x[0].Unit != y[0].Unit || x[0].Value > apart*y[0].Value || y[0].Value > apart*x[0].Value
}
