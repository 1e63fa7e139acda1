package table

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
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
	fills := func(t *Table) bool {
		return t != nil && len(t.Rows) > 0 && 2*(len(t.Rows)*t.Rows[0].height()+1) > len(lines)
	}
	if middle := doc.Lines[lines[len(lines)/2]].Text; strings.ContainsAny(middle, ",;\t|│") || recordHeading.MatchString(middle) {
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

// longestDelimited takes a line for the header if it has no number, or if the form sets it off, as a rule or psql -x does.
func longestDelimited(doc *text.Doc) *Table {
	tables := Find(doc, Wanted{Header: func([]Column) bool { return false }, FirstRow: func(cells []string) bool { return len(cells) > 1 }})
	if slices.ContainsFunc(doc.Lines[:min(len(doc.Lines), maxHeaderLine)], func(l text.Line) bool { return text.IsRule(l.Text) || strings.HasPrefix(l.Text, "-[ RECORD") }) {
		setOff := func(t *Table) bool {
			return len(t.Rows) > 0 && (t.Rows[0].lines != nil || t.Rows[0].Line > 0 && text.IsRule(doc.Lines[t.Rows[0].Line-1].Text))
		}
		tables = append(group.Filter(Find(doc, Wanted{Header: func(columns []Column) bool { return len(columns) > 1 }}), setOff), tables...)
	}
	if len(tables) == 0 {
		return nil
	}
	longest := slices.MaxFunc(tables, func(x, y *Table) int { return x.Last - x.First - (y.Last - y.First) })
	if longest.Columns == nil {
		longest.promoteHeader()
	}
	return longest
}

// maxHeaderLine is how far down a file of one table has its header.
const maxHeaderLine = 20

// promoteHeader makes the header of a first row without numbers or with a rule of its own, and drops its repetitions.
func (t *Table) promoteHeader() {
	isRuled := func(row int) bool { return row+1 < len(t.Rows) && text.IsRule(t.doc.Lines[t.Rows[row+1].Line-1].Text) }
	if len(t.Rows) == 0 || slices.ContainsFunc(t.Rows[0].Cells, HoldsNumber) && (!isRuled(0) || isRuled(1)) {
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
