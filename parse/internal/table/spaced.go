package table

import (
	"errors"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// MaxColumns is the most that a table may have, as in PostgreSQL. A line of more words is no header.
const MaxColumns = 1600

// ErrTooWide refuses a table of more.
var ErrTooWide = errors.New("the line is over the limit of 1,600 columns in a table; give each run a row")

type splitter func(line string) []string

var (
	quotedWord = regexp.MustCompile(`"[^"]*"|\S+`)
	wideGap    = regexp.MustCompile(`\s{2,}`)
)

// splitWords cuts at every space outside quotes.
func splitWords(line string) []string {
	if !strings.Contains(line, `"`) {
		return strings.Fields(line)
	}
	cells := quotedWord.FindAllString(line, -1)
	for i, cell := range cells {
		cells[i] = strings.Trim(cell, `"`)
	}
	return cells
}

// splitAligned leaves single spaces inside the cells.
func splitAligned(line string) []string { return wideGap.Split(strings.TrimSpace(line), -1) }

// headerCells splits a header, which may be a comment: "# build time (ms)" gives "build" and "time (ms)".
func headerCells(line string, split splitter) []string {
	var cells []string
	for _, cell := range split(strings.TrimLeft(line, "# ")) {
		if n := len(cells); n > 0 && n < MaxColumns && cell != "" && (cell[0] == '(' || cell[0] == '[') {
			cells[n-1] += " " + cell
		} else {
			cells = append(cells, cell)
		}
	}
	return cells
}

// FindSpaced returns the tables that only spaces separate, between two line
// indexes. Each has a header and two rows at least.
//
//	# build  clients  time (ms)
//	master   8        12.5
//	master   8        12.7
func FindSpaced(doc *text.Doc, from, to int, isHeader func(cells []string) bool) []*Table {
	var tables []*Table
	for i := from; i < to; i++ {
		line := doc.Lines[i]
		if line.Claimed || line.Text == "" || lex.StartsWithDigit(line.Text) || strings.ContainsAny(line.Text, ",;|=:") ||
			!mayStartRows(doc, i+1) {
			continue
		}
		var best *Table
		for _, split := range []splitter{splitWords, splitAligned} {
			header := headerCells(line.Text, split)
			if !isHeader(header) {
				continue
			}
			t := newTable(doc, i, columnsOf(header))
			t.readSpaced(i+1, to, split)
			if len(t.Rows) > 1 && (best == nil || best.fault != nil && t.fault == nil && t.Last >= best.Last) {
				best = t
			}
		}
		if best != nil {
			tables, i = append(tables, best), best.Last
		}
	}
	return tables
}

// mayStartRows spares prose the splitting: under a header comes a blank line, a rule, or a row with a number.
func mayStartRows(doc *text.Doc, i int) bool {
	return i < len(doc.Lines) && (strings.ContainsAny(doc.Lines[i].Text, "0123456789") || IsFiller(doc.Lines[i].Text))
}

// IsFiller reports whether a line is blank or a rule.
func IsFiller(line string) bool { return strings.Trim(line, " \t-=+|:─") == "" }

func isCommentLine(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "--")
}

func mostlyNumbers(cells []string) bool {
	numbers := len(group.Filter(cells, HoldsNumber))
	return numbers > 0 && 2*numbers >= len(cells)
}

// readSpaced adds the rows between two line indexes, skipping rules, comments and
// repeats of the header. A line of another width is a fault if it stands among
// the rows or looks like one, and otherwise ends the table.
//
//	master  8  12.5
//	master  8           a fault; "That was all for today." would be the end
func (t *Table) readSpaced(from, to int, split splitter) {
	lines := t.doc.Lines
	fits := func(cells []string) bool { return len(cells) == t.Width && slices.ContainsFunc(cells, HoldsNumber) }
	for i := from; i < to && !lines[i].Claimed && lines[i].Quote == lines[t.First].Quote; i++ {
		line := lines[i].Text
		resumes := func() bool { return i+1 < to && fits(split(lines[i+1].Text)) }
		if IsFiller(line) || t.Columns != nil && len(t.Rows) > 0 && line == lines[t.First].Text {
			continue
		}
		if isCommentLine(line) {
			// Under a header, a comment may be the heading of the next table.
			if t.Columns != nil && (len(t.Rows) == 0 || i+1 < to && !resumes()) {
				return
			}
			continue
		}
		row, adjoins := Row{Line: i, Cells: split(line)}, len(t.Rows) > 0 && i == t.Last+1
		switch {
		case fits(row.Cells) || adjoins && len(row.Cells) == t.Width:
			t.add(row)
		case len(t.Rows) == 0 && !mostlyNumbers(row.Cells):
			return
		case !resumes() && (!adjoins || !mostlyNumbers(row.Cells) && row.Cells[0] != t.Rows[len(t.Rows)-1].Cells[0]):
			return
		case t.doc.CutShort && i == len(lines)-1 && len(row.Cells) < t.Width:
			t.cutLine = i
		default:
			t.failWidth(row)
		}
		t.Last = i
	}
}
