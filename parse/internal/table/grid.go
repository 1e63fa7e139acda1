package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const usualRows = 128

// gridAt reads a table with a row to a line, if one begins at index i. It tries
// each separator that the line has, and then the widths of the rule below.
//
//	 object   | reads      object,reads      object   reads
//	----------+-------     relation,310      -------- -----
//	 relation |   310                        relation   310
func (s *scanner) gridAt(i int, line string) *Table {
	if text.IsRule(line) {
		return nil
	}
	layouts := layoutsOf(line)
	rule, _ := s.line(i + 1)
	ruled := text.IsRule(rule)
	if ruled && strings.TrimFunc(rule, func(r rune) bool { return text.IsDash(r) || r == ' ' }) == "" {
		layouts = append(layouts, layout{})
	}
	for _, l := range layouts {
		if ruled && !l.isDelimited() {
			l.widths, l.markdown = ruleWidths(rule), l.separator == "|" && strings.Contains(rule, "|")
		}
		if t := s.gridWithLayout(i, line, l, ruled); t != nil {
			return t
		}
	}
	return nil
}

// gridWithLayout reads the table at index i, if the line is a wanted header or first row when split by l.
func (s *scanner) gridWithLayout(i int, line string, l layout, ruled bool) *Table {
	var t *Table
	cells, start := l.cells(line), i
	switch {
	case s.isHeader(cells):
		t = newTable(s.doc, i, slices.Clone(s.columns))
		t.OneResult, l.free = ruled, s.freeTextOf(t.Columns)
		if ruled {
			t.Last++
		}
		start = t.Last + 1
	case s.wanted.FirstRow != nil && s.startsHeaderless(i, l):
		t = newTable(s.doc, i, nil)
		t.Width = len(cells)
	default:
		return nil
	}
	if l.boxed && s.ruleAt(i-1) {
		t.First--
	}
	t.Rows = slices.Grow(t.Rows, cmp.Or(s.rows, min(usualRows, len(s.doc.Lines)-start)))
	s.readRows(t, l, start)
	s.rows = len(t.Rows)
	t.pointOnly = l.separator == "," && !slices.ContainsFunc(t.Rows, func(row Row) bool {
		return (l.free != nil || mayHideSeparator(s.doc.Lines[row.Line].Text)) && hasCommaNumber(row)
	})
	return t
}

// startsHeaderless reports whether the line at index i is the first row of a
// wanted table without a header. The second line of a wrapped row never is, so
// that a long row is not joined again from each of its lines.
func (s *scanner) startsHeaderless(i int, l layout) bool {
	line, _ := s.line(i)
	if above, ok := s.line(i - 1); ok && l.hasBars() && s.continuationAt(i, l, l.split(above)) != nil {
		return false
	}
	if !l.hasBars() {
		return s.wanted.FirstRow(l.cells(line))
	}
	cells, _ := s.rowAt(i, l)
	return s.wanted.FirstRow(cells)
}

func hasCommaNumber(row Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.Contains(cell, ",") && lex.IsNumber(cell) })
}

// readRows adds the rows from index i on, up to the footer or the first line that is not t's.
func (s *scanner) readRows(t *Table, l layout, i int) {
	for ; ; i++ {
		line, ok := s.line(i)
		if !ok {
			return
		}
		if rows, found := s.footerAt(i); found {
			t.footerRows, t.Last, t.OneResult = rows, i, true
			return
		}
		if text.IsBlank(line) || text.IsRule(line) {
			next, goesOn := s.skipGap(t, l, i)
			if !goesOn {
				return
			}
			i = next - 1
			continue
		}
		cells, last := s.plainRowAt(i, line, l), i
		if cells == nil {
			cells, last = s.rowAt(i, l)
		}
		if l.free != nil && l.widths == nil && last == i {
			cells, last = s.joinBareBreaks(i, l, cells)
		}
		if !s.takeRow(t, l, Row{Line: i, Cells: cells}, last) {
			return
		}
		i, t.Last = last, last
	}
}

// skipGap steps over the rule or the blank lines at index i. It returns the next
// index, and whether a row or the footer of t stands there.
func (s *scanner) skipGap(t *Table, l layout, i int) (next int, goesOn bool) {
	if s.ruleAt(i) {
		if !l.boxed && !s.isRowOf(t, l, i+1) {
			return i, false
		}
		t.Last = i
		_, atFooter := s.footerAt(i + 1)
		return i + 1, atFooter || s.isRowOf(t, l, i+1)
	}
	next = s.skipBlank(i, 1)
	if _, atFooter := s.footerAt(next); atFooter {
		return next, true
	}
	// psql ends an aligned result with a blank line, so what follows is usually another.
	closed := t.Columns == nil && !l.isDelimited() || l.separator == "" || t.OneResult && len(t.Rows) > 0
	return next, s.isRowOf(t, l, next) && (!closed || s.continuesAfterBlank(t, l, next))
}

// continuesAfterBlank reports whether the rows from index i on belong to t despite
// a blank line: they end in a footer, or a mail has spaced out the earlier rows too.
//
//	 relation | 310
//
//	 wal      |  42    true
//	(2 rows)
func (s *scanner) continuesAfterBlank(t *Table, l layout, i int) bool {
	if t.Columns == nil {
		return false
	}
	if count := len(t.Rows); count == 0 || t.Rows[count-1].Line-t.First > 2*count {
		return true
	}
	for s.isRowOf(t, l, i) {
		i++
	}
	_, found := s.footerAt(i)
	return found
}

// isRowOf reports whether the line at index i is plainly a row of t: it has as many cells, and one begins with a digit.
func (s *scanner) isRowOf(t *Table, l layout, i int) bool {
	line, ok := s.line(i)
	cells := l.cells(line)
	return ok && len(cells) == t.Width && slices.ContainsFunc(cells, lex.StartsWithDigit) && !s.isHeader(cells)
}

// takeRow adds a row or records its damage. It reports false if the line is not t's.
func (s *scanner) takeRow(t *Table, l layout, row Row, last int) bool {
	cells := row.Cells
	hasNumber := slices.ContainsFunc(cells, lex.IsPlainNumber) || slices.ContainsFunc(cells, lex.IsNumber)
	switch {
	case allEmpty(cells) && l.isDelimited():
	case !hasNumber && (s.isHeader(cells) || !l.boxed && s.ruleAt(last+1)):
		return false
	case s.lacksLineEnd(last) && s.isCutRow(t, l, row):
		t.cutLine = row.Line
	case len(cells) == t.Width:
		if s.lacksLineEnd(last) && !l.boxed && l.widths == nil && lex.IsNumber(cells[len(cells)-1]) {
			t.unendedLine = last
		}
		t.add(row)
	case s.isDamaged(t, l, row, last):
		t.failWidth(row)
	default:
		return false
	}
	return true
}

// isDamaged tells a row with the wrong number of cells from the text after the table.
//
//	object,reads,writes
//	relation,310,42
//	wal,7                 damaged; "That is all, thanks." would end the table
func (s *scanner) isDamaged(t *Table, l layout, row Row, last int) bool {
	if len(row.Cells) == 1 && t.Columns == nil {
		return false
	}
	if s.resumesAt(t, l, last+1) {
		return true
	}
	if len(row.Cells) == 1 || l.separator == "" {
		return false
	}
	if slices.ContainsFunc(row.Cells, lex.IsNumber) {
		return true
	}
	return len(t.Rows) > 0 && row.Cells[0] == t.Rows[len(t.Rows)-1].Cells[0]
}

// maxStrayLines is how far past a stray line an aligned table's next row is looked for.
const maxStrayLines = 30

// resumesAt reports whether t's rows or footer go on at index i. In an aligned
// table they may be a little further down, since psql prints nothing else inside one.
func (s *scanner) resumesAt(t *Table, l layout, i int) bool {
	for end := i + maxStrayLines; i < end; i++ {
		if _, atFooter := s.footerAt(i); atFooter || s.isRowOf(t, l, i) {
			return true
		}
		line, _ := s.line(i)
		if l.widths == nil || text.IsBlank(line) || text.IsRule(line) || s.isHeader(l.cells(line)) {
			break
		}
	}
	return false
}
