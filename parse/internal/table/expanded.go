package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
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

// expandedAt reads psql's expanded output (\x), if it begins at index i. Each
// record becomes a row. Under \t the records have no headings.
//
//	-[ RECORD 1 ]----
//	object | relation    the columns object and reads,
//	reads  | 310         and the row relation, 310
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
	if layouts := layoutsOf(line); len(layouts) > 0 && (layouts[0].hasBars() || !numbered) {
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

// readRecords adds the records from index i on. One that lacks fields is a
// fault, unless the file ends in it: then it was cut off.
func (s *scanner) readRecords(t *Table, l layout, header []string, i int) {
	for {
		names, row, next := s.readRecord(i, l, len(header))
		atEnd := s.skipBlank(next, 1) >= len(s.doc.Lines)-1
		switch {
		case slices.Equal(names, header) && (!s.lacksLineEnd(next-1) || !t.endsInCutTimestamp(row)):
			t.add(row)
			if s.lacksLineEnd(next-1) && lex.IsNumber(row.Cells[t.Width-1]) {
				t.unendedLine = next - 1
			}
		case !t.OneResult && (len(names) == 0 || names[0] != header[0]):
			return
		case atEnd:
			t.cutLine = min(i, len(s.doc.Lines)-1)
		default:
			t.fail(i-1, "the record below lacks some of the first record's %d fields; mend or remove it", len(header))
		}
		t.Last = max(t.Last, next-1)
		switch {
		case l.isDelimited() && next > i:
			i = next // CSV has nothing between records
		case s.recordFollows(t, l, next):
			i = next + 1
		default:
			return
		}
	}
}

// recordFollows reports whether the line at index i, right after a record, leads
// to another of t. "-[ RECORD 2 ]" does, and "-[ RECORD 1 ]" begins a new result.
// Without headings, a rule parts records, or in unaligned output a blank line.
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
	var lines []int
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
		names, row.Cells, lines = append(names, name), append(row.Cells, value), append(lines, i)
		row.lines, i = &lines, last+1
	}
	return names, row, i
}

// fieldAt reads a line such as "reads | 310", and returns the last line of a
// value that is wrapped. The name is empty if the line is no field.
func (s *scanner) fieldAt(i int, l layout, line string) (name, value string, last int) {
	if l.separator == "" {
		return s.borderlessFieldAt(i, line)
	}
	raw := l.split(line)
	if len(raw) > 1 && s.freeTextOf(columnsOf(raw[:1])) != nil {
		return s.freeFieldAt(i, l)
	}
	if len(raw) != 2 {
		return "", "", i
	}
	// The old-ascii style has no marks, and a semicolon for a bar where a value goes on.
	pieces := []string{raw[1]}
	for last = i; l.hasBars(); last++ {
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
//
//	backend_type client bac.
//	            .kend           backend_type, "client backend"
func (s *scanner) borderlessFieldAt(i int, line string) (name, value string, last int) {
	name, value, _ = strings.Cut(strings.TrimLeft(line, " "), " ")
	margin := strings.Repeat(" ", max(1, len(line)-len(strings.TrimLeft(value, " "))-1))
	pieces := []string{value}
	for last = i; value != ""; last++ {
		below, _ := s.line(last + 1)
		piece, goesOn := strings.CutPrefix(below, margin)
		if !goesOn || text.IsBlank(piece) && (piece == "" || withoutBreakMark(pieces[len(pieces)-1]) == pieces[len(pieces)-1]) {
			break
		}
		mark, size := utf8.DecodeRuneInString(piece)
		if above := &pieces[len(pieces)-1]; mark != ' ' {
			*above = strings.TrimSuffix(*above, string(mark))
		} else if s.freeTextOf(columnsOf([]string{name})) != nil {
			*above = withoutBreakMark(*above) + "\n"
		}
		pieces = append(pieces, piece[size:])
	}
	return name, strings.TrimSpace(joinPieces(pieces)), last
}
