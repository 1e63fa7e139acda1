package runtable

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// wholeGrid returns the table that makes up most of a file, whatever its
// names are and whether it has any; or nil.
func wholeGrid(doc *text.Doc) *grid {
	var lines []int
	for i, line := range doc.Lines {
		if !isFiller(line.Text) && !isComment(line.Text) {
			lines = append(lines, i)
		}
	}
	fills := func(g *grid) bool { return g != nil && len(g.rows) > 0 && 2*(len(g.rows)+1) > len(lines) }
	if len(lines) == 0 {
		return nil
	}
	if middle := doc.Lines[lines[len(lines)/2]].Text; strings.ContainsAny(middle, ",;\t|│") {
		if g := delimitedWhole(doc); fills(g) && !splitsDecimals(middle, g) {
			return g
		}
	}
	if g := spacedWhole(doc, lines); fills(g) {
		return g
	}
	return nil
}

// splitsDecimals reports whether the commas that made the cells are those of
// numbers in a table that spaces separate.
func splitsDecimals(line string, g *grid) bool {
	withComma := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return !strings.Contains(word, ",") })
	return len(strings.Fields(line)) > 1 && len(withComma) == g.width()-1 &&
		!slices.ContainsFunc(withComma, func(word string) bool { return !isNumber(word) })
}

func delimitedWhole(doc *text.Doc) *grid {
	var g *grid
	for _, t := range table.Find(doc, table.Wanted{
		Header:   func([]table.Column) bool { return false },
		FirstRow: func(cells []string) bool { return len(cells) > 1 },
	}) {
		if len(t.Rows) > 0 && (g == nil || len(t.Rows) > len(g.rows)) {
			g = &grid{rows: t.Rows, first: t.First, last: t.Last, parts: []*table.Table{t}}
		}
	}
	if g != nil {
		g.takeHeader()
	}
	return g
}

// takeHeader makes a first row without numbers the header, and drops its repetitions.
func (g *grid) takeHeader() {
	if len(g.rows) == 0 || slices.ContainsFunc(g.rows[0].Cells, isNumber) {
		return
	}
	g.header = g.rows[0].Cells
	g.rows = slices.DeleteFunc(g.rows, func(row table.Row) bool { return slices.Equal(row.Cells, g.header) })
}

// spacedWhole reads the table that most of the lines belong to.
func spacedWhole(doc *text.Doc, lines []int) *grid {
	widths, width := map[int]int{}, 0
	for at := 0; at < len(lines); at += len(lines)/50 + 1 {
		n := len(splitWords(doc.Lines[lines[at]].Text))
		if widths[n]++; widths[n] >= widths[width] {
			width = n
		}
	}
	start := slices.IndexFunc(lines, func(i int) bool {
		cells := splitWords(doc.Lines[i].Text)
		return !doc.Lines[i].Claimed && slices.ContainsFunc(cells, isNumber) && (len(cells) == width || mostlyNumbers(cells))
	})
	if start < 0 {
		return nil
	}
	g := &grid{first: lines[start], last: lines[start]}
	if start > 0 && !doc.Lines[lines[start-1]].Claimed {
		if cells := headerCells(doc.Lines[lines[start-1]].Text, splitWords); len(cells) == width {
			g.header, g.first = cells, lines[start-1]
		}
	}
	g.readSpaced(doc, lines[start], len(doc.Lines), width, splitWords)
	return g
}
