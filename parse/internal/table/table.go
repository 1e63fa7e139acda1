// Package table finds the tables in a text, in any form that psql prints or a
// script writes, and reads their numbers. It knows no particular view: the
// caller says which headers it is looking for.
//
// [Find] reads aligned, expanded, CSV and JSON output, [FindSpaced] columns that
// only spaces separate, and [Whole] a file that is one table. Tables that people
// type by hand, with ragged rows and two-line headers, are for package freeform.
package table

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	// MaxRows is the most that a table may have.
	MaxRows = text.MaxRows
	none    = -1
)

// ErrTooLong refuses a table of more than MaxRows.
var ErrTooLong = text.ErrTooLong

// Column is one cell of a header.
type Column struct {
	// Name is in lower case, with underscores between its words.
	Name string
	// Spelling is the name as the input has it.
	Spelling string
}

var runColumn = regexp.MustCompile(`^(` + lex.RunWords + `|variant|build|branch|commit|version|config|test|benchmark|case|clients|threads|scale)s?(_id|_no)?$`)

// NamesRuns reports whether a column of that Name says which run of a benchmark a row is of.
func NamesRuns(name string) bool { return runColumn.MatchString(name) }

// Row has one cell for each column. A blank cell, JSON's null and COPY's \N are empty.
type Row struct {
	// Line is the index of the row's first line.
	Line  int
	Cells []string
	// lines has each cell's line index where a row is printed downwards. Few are, and a table may have millions.
	lines *[]int
}

// LineOf is the index of the line that holds the cell in column.
func (r Row) LineOf(column int) int {
	if r.lines != nil && column < len(*r.lines) {
		return (*r.lines)[column]
	}
	return r.Line
}

// height counts the lines that begin its cells.
func (r Row) height() int {
	if r.lines == nil {
		return 1
	}
	return len(*r.lines)
}

// Table is a run of rows under one header, or under none.
type Table struct {
	// Columns is nil if there is no header.
	Columns []Column
	Width   int
	Rows    []Row
	// First and Last are line indexes, inclusive. They take in the echoed
	// query, the \watch heading and the footer.
	First, Last int
	// Query is the echoed query without its prompts, or empty.
	Query string
	// At is the time in the \watch heading, or zero.
	At lex.Moment
	// OneResult says that the form shows all rows to come from one query. In
	// CSV and its like, the rows of a later query may have been appended.
	OneResult bool
	// Continues says that its first rows were in the piece before, as EachPiece cuts them.
	Continues bool

	doc *text.Doc
	// pointOnly marks the forms that psql never localizes.
	pointOnly bool
	// footerRows is the count in a footer such as "(3 rows)", or none.
	footerRows int
	// cutLine is the index of an incomplete last row, and unendedLine that of
	// a last row which lacks its line end but may be whole. Either may be none.
	cutLine, unendedLine int
	// fault is the first reason why the rows cannot be trusted.
	fault error
	// damaged has the index of each line with a fault.
	damaged []int
}

func newTable(doc *text.Doc, first int, columns []Column) *Table {
	return &Table{
		doc: doc, Columns: columns, Width: len(columns), First: first, Last: first,
		footerRows: none, cutLine: none, unendedLine: none,
	}
}

// Index is the place of the first column that has one of the names, or -1.
func (t *Table) Index(names ...string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return slices.Contains(names, c.Name) })
}

// Accept claims the table's lines and notes what is missing from it. It fails
// if a row is damaged. Call it once the table is known to be the right kind.
func (t *Table) Accept() error {
	if t.fault != nil {
		return t.fault
	}
	t.doc.Claim(t.First, t.Last)
	switch {
	case t.cutLine != none:
		t.doc.Note(t.cutLine, note.Truncated.Say("The table is cut off here. An incomplete row was left out, and later rows may be missing."))
	case t.footerRows != none && t.footerRows != len(t.Rows):
		t.doc.Note(t.Last, note.Truncated.Say("The footer counts %s, but the table has %d.", unit.Plural(t.footerRows, "row"), len(t.Rows)))
	case t.unendedLine != none:
		t.doc.Note(t.unendedLine, note.NoLineEnd.Say("The last row has no line end. It was read as complete."))
	}
	return nil
}

// ReadAside lets a sound table be read while others are. read gets a copy of the text, on which it must only leave notes.
func (t *Table) ReadAside(read func(*text.Doc)) []measure.Note {
	if t.fault != nil {
		return nil
	}
	doc, aside := t.doc, *t.doc
	aside.Notes, t.doc = nil, &aside
	read(&aside)
	t.doc = doc
	return aside.Notes
}

func (t *Table) add(row Row) {
	if len(t.Rows) == MaxRows {
		t.fail(row.Line, "%w", ErrTooLong)
		return
	}
	const long = 1 << 16
	// A long table is likely to fill its file, and so is one at the head of a short file.
	if rest := len(t.doc.Lines) - row.Line; len(t.Rows) == long || len(t.Rows) == usualRows && t.First < usualRows && rest < long {
		t.Rows = slices.Grow(t.Rows, min(MaxRows, rest))
	}
	t.Rows = group.Append(t.Rows, row)
}

func (t *Table) fail(line int, format string, args ...any) {
	if t.fault == nil {
		t.fault = t.doc.At(line, fmt.Errorf(format, args...))
	}
	t.damaged = append(t.damaged, line)
}

func (t *Table) failWidth(row Row) {
	t.fail(row.Line, "the row has %d cells where the table has %d columns; mend or remove it: %.60q",
		len(row.Cells), t.Width, t.doc.Lines[row.Line].Text)
}

// Spellings returns the names of some columns as the input has them.
func Spellings(columns []Column) []string {
	return group.Map(columns, func(c Column) string { return c.Spelling })
}

func columnsOf(cells []string) []Column {
	columns := make([]Column, len(cells))
	for i, cell := range cells {
		columns[i] = Column{Name: lex.Identifier(cell), Spelling: cell}
	}
	return columns
}
