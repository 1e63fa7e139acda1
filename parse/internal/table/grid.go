package table

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// gridAt reads a table with a row to a line, if one begins at index i.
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
		if ruled && !l.delimited() {
			l.widths, l.markdown = ruleWidths(rule), l.separator == "|" && strings.Contains(rule, "|")
		}
		if t := s.gridIn(i, line, l, ruled); t != nil {
			return t
		}
	}
	return nil
}

func (s *scanner) gridIn(i int, line string, l layout, ruled bool) *Table {
	var t *Table
	cells, start := l.cells(line), i
	switch {
	case s.isHeader(cells):
		t = newTable(s.doc, i, columnsOf(cells))
		if t.OneResult = ruled; ruled {
			t.Last++
		}
		start = t.Last + 1
	case s.wanted.FirstRow != nil && s.opensRows(i, l):
		t = newTable(s.doc, i, nil)
		t.Width = len(cells)
	default:
		return nil
	}
	if l.boxed && s.ruleAt(i-1) {
		t.First--
	}
	s.readRows(t, l, start)
	t.pointOnly = l.separator == "," && !slices.ContainsFunc(t.Rows, hasCommaNumber)
	return t
}

// opensRows looks at one line where it can, so that a long wrapped row is not
// joined again from each of its lines.
func (s *scanner) opensRows(i int, l layout) bool {
	line, _ := s.line(i)
	if above, ok := s.line(i - 1); ok && l.barred() && s.continuation(i, l, l.split(above)) != nil {
		return false
	}
	if !l.barred() {
		return s.wanted.FirstRow(l.cells(line))
	}
	cells, _ := s.rowAt(i, l)
	return s.wanted.FirstRow(cells)
}

func hasCommaNumber(row Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.Contains(cell, ",") && lex.IsNumber(cell) })
}

func (s *scanner) readRows(t *Table, l layout, i int) {
	for ; ; i++ {
		line, ok := s.line(i)
		if !ok {
			return
		}
		if rows, found := s.footerAt(i); found {
			t.stated, t.Last, t.OneResult = rows, i, true
			return
		}
		if text.IsBlank(line) || text.IsRule(line) {
			next, goesOn := s.passGap(t, l, i)
			if !goesOn {
				return
			}
			i = next - 1
			continue
		}
		cells, last := s.rowAt(i, l)
		if !s.takeRow(t, l, Row{Line: i, Cells: cells}, last) {
			return
		}
		i, t.Last = last, last
	}
}

// passGap steps over blank lines or a rule, and reports whether the table goes on.
func (s *scanner) passGap(t *Table, l layout, i int) (next int, goesOn bool) {
	if s.ruleAt(i) {
		if !l.boxed && !s.fits(t, l, i+1) {
			return i, false
		}
		t.Last = i
		_, atFooter := s.footerAt(i + 1)
		return i + 1, atFooter || s.fits(t, l, i+1)
	}
	next = s.skipBlank(i, 1)
	if _, atFooter := s.footerAt(next); atFooter {
		return next, true
	}
	// psql ends an aligned result with a blank line, so what follows is another.
	closed := t.Columns == nil && !l.delimited() || l.separator == "" || t.OneResult && len(t.Rows) > 0
	return next, s.fits(t, l, next) && (!closed || s.footerFollows(t, l, next))
}

// footerFollows reports whether the rows from index i on end in a footer, or
// are spaced out as those before them, as happens in mail.
func (s *scanner) footerFollows(t *Table, l layout, i int) bool {
	if t.Columns == nil {
		return false
	}
	if count := len(t.Rows); count == 0 || t.Rows[count-1].Line-t.First > 2*count {
		return true
	}
	for s.fits(t, l, i) {
		i++
	}
	_, found := s.footerAt(i)
	return found
}

// fits reports whether the line at index i is plainly a row of t.
func (s *scanner) fits(t *Table, l layout, i int) bool {
	line, ok := s.line(i)
	cells := l.cells(line)
	return ok && len(cells) == t.Width && slices.ContainsFunc(cells, lex.StartsWithDigit) && !s.isHeader(cells)
}

// takeRow adds a row or records its damage. It reports false if the line is not t's.
func (s *scanner) takeRow(t *Table, l layout, row Row, last int) bool {
	cells := row.Cells
	hasNumber := slices.ContainsFunc(cells, lex.IsNumber)
	switch {
	case allEmpty(cells) && l.delimited():
	case !hasNumber && (s.isHeader(cells) || !l.boxed && s.ruleAt(last+1)):
		return false
	case s.endsCut(last) && s.isCut(t, l, row):
		t.cut = row.Line
	case len(cells) == t.Width:
		if s.endsCut(last) && !l.boxed && l.widths == nil && lex.IsNumber(cells[len(cells)-1]) {
			t.unended = last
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
func (s *scanner) isDamaged(t *Table, l layout, row Row, last int) bool {
	if len(row.Cells) == 1 && t.Columns == nil {
		return false
	}
	if s.resumes(t, l, last+1) {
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

// resumes reports whether t's rows or footer go on at index i or, since psql
// prints nothing else inside an aligned table, a little further down.
func (s *scanner) resumes(t *Table, l layout, i int) bool {
	for end := i + maxStrayLines; i < end; i++ {
		if _, atFooter := s.footerAt(i); atFooter || s.fits(t, l, i) {
			return true
		}
		if line, _ := s.line(i); l.widths == nil || text.IsBlank(line) || text.IsRule(line) || s.isHeader(l.cells(line)) {
			break
		}
	}
	return false
}

// isCut judges a last line that has no line end.
func (s *scanner) isCut(t *Table, l layout, row Row) bool {
	if len(row.Cells) != t.Width || len(t.Rows) == 0 {
		return len(row.Cells) < t.Width
	}
	above := t.Rows[len(t.Rows)-1]
	cell, cellAbove := row.Cells[t.Width-1], above.Cells[t.Width-1]
	if _, isTime := lex.ParseTimestamp(cellAbove); isTime {
		return cell != cellAbove && strings.HasPrefix(cellAbove, cell)
	}
	if !lex.IsNumber(cellAbove) {
		return false
	}
	// Aligned numbers end in one place, unless the padding was squeezed out.
	line, lineAbove := s.doc.Lines[row.Line].Text, strings.TrimRight(s.doc.Lines[above.Line].Text, " ")
	padded := !l.delimited() && !l.markdown && strings.Contains(lineAbove, "  ")
	return cell == "" || padded && uniseg.StringWidth(line) < uniseg.StringWidth(lineAbove)
}
