package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// maxFields bounds a record, and with it the cost of text that only looks like one.
const maxFields = 250

var recordHeading = regexp.MustCompile(`^\s*(?:[-+\x{2500}-\x{257f}]+\[ RECORD (\d+) \]|\* Record (\d+))`)

// recordAt returns the number in the heading of a record, if there is one at index i.
func (s *scanner) recordAt(i int) (number string, found bool) {
	line, _ := s.line(i)
	if !strings.Contains(line, "[ RECORD ") && !strings.Contains(line, "* Record ") {
		return "", false
	}
	match := recordHeading.FindStringSubmatch(line)
	if match == nil {
		return "", false
	}
	return match[1] + match[2], true
}

// expandedAt reads a table with a field to a line, if one begins at index i.
func (s *scanner) expandedAt(i int, line string) *Table {
	start := i
	_, numbered := s.recordAt(i)
	if numbered {
		start++
		line, _ = s.line(start)
	}
	if opensJSON(line) {
		return nil
	}
	var l layout
	if layouts := layoutsOf(line); len(layouts) > 0 && (layouts[0].barred() || !numbered) {
		l = layouts[0]
	}
	if above, _ := s.line(i - 1); !numbered && strings.Contains(above, l.separator) {
		return nil
	}
	names, _, _ := s.readRecord(start, l, maxFields)
	if len(names) == 0 || !numbered && len(names) < 2 || !s.wanted.Header(columnsOf(names)) {
		return nil
	}
	t := newTable(s.doc, i, columnsOf(names))
	t.OneResult, t.pointOnly = numbered, l.separator == ","
	if !numbered && l.boxed && s.ruleAt(i-1) {
		t.First--
	}
	s.readRecords(t, l, names, start)
	return t
}

func (s *scanner) readRecords(t *Table, l layout, header []string, i int) {
	for {
		names, row, next := s.readRecord(i, l, len(header))
		atEnd := s.skipBlank(next, 1) >= len(s.doc.Lines)-1
		switch {
		case slices.Equal(names, header) && (!s.endsCut(next-1) || !cutsTime(t, row)):
			t.add(row)
			if s.endsCut(next-1) && lex.IsNumber(row.Cells[t.Width-1]) {
				t.unended = next - 1
			}
		case !t.OneResult && (len(names) == 0 || names[0] != header[0]):
			return
		case atEnd:
			t.cut = min(i, len(s.doc.Lines)-1)
		default:
			t.fail(i-1, "the record below lacks some of the first record's %d fields; mend or remove it", len(header))
		}
		t.Last = max(t.Last, next-1)
		switch {
		case l.delimited() && next > i:
			i = next // CSV has nothing between records
		case s.recordFollows(t, l, next):
			i = next + 1
		default:
			return
		}
	}
}

func cutsTime(t *Table, row Row) bool {
	if len(t.Rows) == 0 {
		return false
	}
	cell, above := row.Cells[t.Width-1], t.Rows[len(t.Rows)-1].Cells[t.Width-1]
	_, isTime := lex.ParseTimestamp(above)
	return isTime && cell != above && strings.HasPrefix(above, cell)
}

// recordFollows reads the line after a record, and reports whether it leads to another.
func (s *scanner) recordFollows(t *Table, l layout, i int) bool {
	if number, found := s.recordAt(i); found {
		return number != "1"
	}
	line, ok := s.line(i)
	if text.IsRule(line) {
		t.Last = i
	}
	if t.OneResult {
		return false
	}
	padded := strings.Contains(s.doc.Lines[i-1].Text, " "+l.separator)
	return text.IsRule(line) || ok && text.IsBlank(line) && !padded
}

// readRecord reads at most limit fields from index i on, and returns the index after them.
func (s *scanner) readRecord(i int, l layout, limit int) (names []string, row Row, next int) {
	row.Line = i
	for len(names) < limit {
		line, ok := s.line(i)
		if _, isHeading := s.recordAt(i); !ok || isHeading || text.IsBlank(line) || text.IsRule(line) {
			break
		}
		name, value, last := s.fieldAt(i, l, line)
		if name == "" || len(names) > 0 && name == names[0] {
			break
		}
		names, row.Cells, row.lines = append(names, name), append(row.Cells, value), append(row.lines, i)
		i = last + 1
	}
	return names, row, i
}

func (s *scanner) fieldAt(i int, l layout, line string) (name, value string, last int) {
	if l.separator == "" {
		return s.borderlessFieldAt(i, line)
	}
	raw := l.split(line)
	if len(raw) != 2 {
		return "", "", i
	}
	// The old-ascii style has no marks, and a semicolon for a bar where a value goes on.
	pieces := []string{raw[1]}
	for last = i; l.barred(); last++ {
		below, _ := s.line(last + 1)
		piece, goesOn := strings.CutPrefix(strings.TrimLeft(below, " |"), "; ")
		if !goesOn {
			break
		}
		if l.boxed {
			pieces[len(pieces)-1] = strings.TrimSuffix(pieces[len(pieces)-1], " ")
		}
		pieces = append(pieces, strings.TrimSuffix(piece, "|"))
	}
	if last > i {
		return strings.TrimSpace(raw[0]), strings.TrimSpace(joinPieces(pieces)), last
	}
	cells, last := s.rowAt(i, l)
	if len(cells) != 2 { // a quote that goes on below took in the separator
		return "", "", i
	}
	return cells[0], cells[1], last
}

// borderlessFieldAt reads a field at border 0, where a wrapped value goes on in indented lines.
func (s *scanner) borderlessFieldAt(i int, line string) (name, value string, last int) {
	name, value, _ = strings.Cut(strings.TrimLeft(line, " "), " ")
	margin := strings.Repeat(" ", max(1, len(line)-len(strings.TrimLeft(value, " "))-1))
	pieces := []string{value}
	for last = i; value != ""; last++ {
		below, _ := s.line(last + 1)
		piece, goesOn := strings.CutPrefix(below, margin)
		if !goesOn || text.IsBlank(piece) {
			break
		}
		mark, size := utf8.DecodeRuneInString(piece)
		if above := &pieces[len(pieces)-1]; mark != ' ' {
			*above = strings.TrimSuffix(*above, string(mark))
		}
		pieces = append(pieces, piece[size:])
	}
	return name, strings.TrimSpace(joinPieces(pieces)), last
}
