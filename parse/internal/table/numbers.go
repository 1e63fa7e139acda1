package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/measure"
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
	return Numbers{table: t, decimal: decimal, nullWord: t.nullWord(columns)}, nil
}

// IsNull reports whether a cell of this table is NULL.
func (n Numbers) IsNull(cell string) bool { return IsNull(cell) || cell == n.nullWord }

// IsNull reports whether a cell is empty or has a usual spelling of NULL.
func IsNull(cell string) bool {
	return cell == "" || cell == "∅" || cell == "¤" || cell == "␀" || strings.EqualFold(strings.Trim(cell, "()[]<>"), "null")
}

// Value reads one cell; known is false for NULL. An error has the file and line.
func (n Numbers) Value(row Row, column NumberColumn) (value float64, known bool, err error) {
	cell := row.Cells[column.Index]
	if n.IsNull(cell) {
		return 0, false, nil
	}
	if value, ok := parseNumber(cell, n.decimal, column.Integer); ok {
		return value, true, nil
	}
	problem := "is not a number"
	if _, ok := parseNumber(cell, n.decimal, false); ok {
		problem = "is not an exact whole number"
	} else if isNumeric(cell) {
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

// evidence is what a table's cells say about its decimal mark.
type evidence struct {
	// points and commas count the cells that can be read in one way only.
	points, commas int
	// ungrouped says that a long number has neither mark between its thousands.
	ungrouped bool
	// doubtful has, by mark, the first cell such as 1,234 that reads both ways.
	doubtful map[rune]place
}

type place struct {
	line int
	cell string
}

func (e *evidence) weigh(cell string, line int, integer bool) {
	whole := cell
	at := strings.IndexAny(cell, ".,")
	if at >= 0 {
		whole = cell[:at]
	}
	if !e.ungrouped && (len(whole) > 4 && allDigits(whole) || strings.ContainsAny(whole, spaceMarks) && isNumeric(cell)) {
		e.ungrouped = true
	}
	if at < 0 {
		return
	}
	_, point := parseNumber(cell, '.', integer)
	_, comma := parseNumber(cell, ',', integer)
	switch mark := rune(cell[at]); {
	case point && comma:
		if _, seen := e.doubtful[mark]; !seen {
			e.doubtful[mark] = place{line, cell}
		}
	case point:
		e.points++
	case comma:
		e.commas++
	}
}

func (t *Table) decimalMark(columns []NumberColumn) (rune, error) {
	if t.pointOnly {
		return '.', nil
	}
	e := evidence{doubtful: map[rune]place{}}
	for _, row := range t.Rows {
		for _, column := range columns {
			e.weigh(row.Cells[column.Index], row.LineOf(column.Index), column.Integer)
		}
	}
	point, hasPoint := e.doubtful['.']
	comma, hasComma := e.doubtful[',']
	switch {
	case e.commas > e.points:
		return ',', nil
	case e.points > 0 || !hasPoint && !hasComma:
		return '.', nil
	case t.doc.Decimal != 0:
		return t.doc.Decimal, nil
	case hasComma && !hasPoint && e.ungrouped:
		return ',', nil
	case hasComma:
		return 0, t.doc.At(comma.line, fmt.Errorf(
			"the comma in %q may mark thousands or decimals, and no other cell of the table tells which; pass --decimal point or --decimal comma", comma.cell))
	case !e.ungrouped:
		// With no comma anywhere, this is what psql prints unless told otherwise.
		t.doc.Note(point.line, measure.Note{
			Code: "decimal-assumed", Severity: measure.Info,
			Message: fmt.Sprintf("The point in %q was read as a decimal point.", point.cell),
			Advice:  "If it marks thousands, pass --decimal comma.",
		})
	}
	return '.', nil
}

// nullWord finds a \pset null spelling: the table's only stand-in for a
// number, with no digit in it, and only where NULL is possible.
func (t *Table) nullWord(columns []NumberColumn) string {
	var word place
	for _, row := range t.Rows {
		for _, column := range columns {
			cell := row.Cells[column.Index]
			if strings.ContainsAny(cell, "0123456789") {
				continue
			}
			if word.cell == "" {
				word = place{row.LineOf(column.Index), cell}
			}
			if IsNull(cell) || cell != word.cell || column.MayBeNull == nil || !column.MayBeNull(row) {
				return ""
			}
		}
	}
	if word.cell == "" || word.cell[0] == '#' || slices.Contains([]string{"nan", "inf", "infinity"}, normalize(word.cell)) {
		return ""
	}
	t.doc.Note(word.line, measure.Note{
		Code: "null-word", Severity: measure.Info,
		Message: fmt.Sprintf("%.40q stands only where NULL can, and was read as NULL.", word.cell),
	})
	return word.cell
}
