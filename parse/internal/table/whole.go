package table

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Whole returns the table that makes up most of a file, whatever its columns are
// called and whether they have names; or nil. Blank lines, rules and comments do not count.
func Whole(doc *text.Doc) *Table {
	var lines []int
	for i, line := range doc.Lines {
		if !IsFiller(line.Text) && !isCommentLine(line.Text) {
			lines = append(lines, i)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	fills := func(t *Table) bool { return t != nil && len(t.Rows) > 0 && 2*(len(t.Rows)+1) > len(lines) }
	if middle := doc.Lines[lines[len(lines)/2]].Text; strings.ContainsAny(middle, ",;\t|│") {
		if t := longestDelimited(doc); fills(t) && !splitsDecimals(middle, t) {
			return t
		}
	}
	if t := dominantSpaced(doc, lines); fills(t) {
		return t
	}
	return nil
}

// splitsDecimals reports whether t was cut at decimal commas: "master 12,5 3,1" is no CSV of three cells.
func splitsDecimals(line string, t *Table) bool {
	withComma := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return !strings.Contains(word, ",") })
	return len(strings.Fields(line)) > 1 && len(withComma) == t.Width-1 &&
		!slices.ContainsFunc(withComma, func(word string) bool { return !HoldsNumber(word) })
}

func longestDelimited(doc *text.Doc) *Table {
	tables := Find(doc, Wanted{Header: func([]Column) bool { return false }, FirstRow: func(cells []string) bool { return len(cells) > 1 }})
	if len(tables) == 0 {
		return nil
	}
	longest := slices.MaxFunc(tables, func(x, y *Table) int { return len(x.Rows) - len(y.Rows) })
	longest.promoteHeader()
	return longest
}

// promoteHeader makes a first row without numbers the header, and drops its repetitions.
func (t *Table) promoteHeader() {
	if len(t.Rows) == 0 || slices.ContainsFunc(t.Rows[0].Cells, HoldsNumber) {
		return
	}
	header := t.Rows[0].Cells
	t.Columns = columnsOf(header)
	t.Rows = slices.DeleteFunc(t.Rows, func(row Row) bool { return slices.Equal(row.Cells, header) })
}

// dominantSpaced reads a table that spaces separate, as wide as most of the
// lines. The line above its first row is the header, if that is as wide.
func dominantSpaced(doc *text.Doc, lines []int) *Table {
	widths, width := map[int]int{}, 0
	for at := 0; at < len(lines); at += len(lines)/50 + 1 {
		n := len(splitWords(doc.Lines[lines[at]].Text))
		widths[n]++
		if widths[n] >= widths[width] {
			width = n
		}
	}
	start := slices.IndexFunc(lines, func(i int) bool {
		cells := splitWords(doc.Lines[i].Text)
		return !doc.Lines[i].Claimed && slices.ContainsFunc(cells, HoldsNumber) && (len(cells) == width || mostlyNumbers(cells))
	})
	if start < 0 {
		return nil
	}
	t := newTable(doc, lines[start], nil)
	t.Width = width
	if start > 0 && !doc.Lines[lines[start-1]].Claimed {
		if cells := headerCells(doc.Lines[lines[start-1]].Text, splitWords); len(cells) == width {
			t.Columns, t.First = columnsOf(cells), lines[start-1]
		}
	}
	t.readSpaced(lines[start], len(doc.Lines), splitWords)
	return t
}
