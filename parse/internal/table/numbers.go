package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

// NumberColumn is a column that should hold numbers.
type NumberColumn struct {
	Index   int
	Integer bool
	// MayBeNull reports whether the row can have NULL here. It is asked before
	// an unknown word is taken for NULL; if it is nil, none is.
	MayBeNull func(Row) bool
}

// Numbers reads the numbers of one table, all by one convention.
type Numbers struct {
	table    *Table
	decimal  rune
	nullWord string
}

// Numbers settles the table's decimal mark and its spelling of NULL, from all
// cells of the columns. It fails if the cells leave the mark in doubt.
func (t *Table) Numbers(columns []NumberColumn) (Numbers, error) {
	decimal, err := t.decimalMark(columns)
	if err != nil {
		return Numbers{}, err
	}
	return Numbers{table: t, decimal: decimal, nullWord: t.findNullWord(columns)}, nil
}

// IsNull reports whether a cell of this table is NULL.
func (n Numbers) IsNull(cell string) bool { return IsNull(cell) || cell == n.nullWord }

// IsNull reports whether a cell is empty or has a usual spelling of NULL.
func IsNull(cell string) bool {
	if cell != "" && cell[0] < utf8.RuneSelf && strings.IndexByte("nN()[]<>", cell[0]) < 0 {
		return false
	}
	return cell == "" || cell == "∅" || cell == "¤" || cell == "␀" || strings.EqualFold(strings.Trim(cell, "()[]<>"), "null")
}

// Value reads one cell; known is false for NULL. An error has the file and line.
func (n Numbers) Value(row Row, column NumberColumn) (value float64, known bool, err error) {
	cell := row.Cells[column.Index]
	if n.IsNull(cell) {
		return 0, false, nil
	}
	number, ok := lex.ParseNumber(cell, n.decimal)
	if ok && (!column.Integer || number.IsCount()) {
		return number.Value, true, nil
	}
	problem := "is not a number"
	if ok {
		problem = "is not an exact whole number"
	} else if lex.IsNumber(cell) {
		problem = fmt.Sprintf("does not fit the table's decimal mark %q", n.decimal)
	}
	return 0, false, n.table.CellError(row, column.Index, problem)
}

// CellError quotes a cell with its file, line and column. The problem is a
// predicate, such as "is negative".
func (t *Table) CellError(row Row, column int, problem string) error {
	name := fmt.Sprintf("column %d", column+1)
	if t.Columns != nil {
		name = t.Columns[column].Spelling
	}
	return t.doc.At(row.LineOf(column), fmt.Errorf("%.40q in %s %s; correct it, or save the output again", row.Cells[column], name, problem))
}

func (t *Table) decimalMark(columns []NumberColumn) (rune, error) {
	if t.pointOnly {
		return '.', nil
	}
	var e figure.Evidence
	for _, row := range t.Rows {
		for _, column := range columns {
			e.Weigh(figure.Written{Number: row.Cells[column.Index], Line: row.LineOf(column.Index)}, column.Integer)
		}
	}
	return e.Settle(t.doc)
}

// findNullWord finds and notes a spelling that was set with \pset null: the only
// stand-in for a number in the table, without a digit, and only where NULL is possible.
//
//	reads | fsyncs
//	  310 | nil       gives "nil"
//	    7 | 2
func (t *Table) findNullWord(columns []NumberColumn) string {
	word, line := "", 0
	for _, row := range t.Rows {
		for _, column := range columns {
			cell := row.Cells[column.Index]
			if lex.StartsWithDigit(cell) || strings.ContainsAny(cell, "0123456789") {
				continue
			}
			if word == "" {
				word, line = cell, row.LineOf(column.Index)
			}
			if IsNull(cell) || cell != word || column.MayBeNull == nil || !column.MayBeNull(row) {
				return ""
			}
		}
	}
	if word == "" || word[0] == '#' || slices.Contains([]string{"nan", "inf", "infinity"}, lex.Identifier(word)) {
		return ""
	}
	t.doc.Note(line, note.NullWord.Say("%.40q stands only where NULL can, and was read as NULL.", word))
	return word
}

// HoldsNumber reports whether the cell is a number under either decimal mark, perhaps with a unit of time.
func HoldsNumber(cell string) bool {
	digits, _ := unit.CutTime(cell)
	return lex.IsNumber(digits)
}
