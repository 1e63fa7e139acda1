package table

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// maxTextLines bounds the lines of one cell of free text.
const maxTextLines = 2000

// freeText is the place of the one column whose cells may hold anything, among so many.
type freeText struct{ column, width int }

func (s *scanner) freeTextOf(columns []Column) *freeText {
	if s.wanted.FreeText == nil {
		return nil
	}
	if at := s.wanted.FreeText(columns); at >= 0 {
		return &freeText{column: at, width: len(columns)}
	}
	return nil
}

// rejoin gives the text the cells that a row has too many.
//
//	calls | query         | rows
//	    3 | select a || b |    3    five cells become three
func (f *freeText) rejoin(cells []string, separator string) []string {
	surplus := len(cells) - f.width
	if surplus <= 0 || separator == "" {
		return cells
	}
	end := f.column + surplus + 1
	return slices.Replace(cells, f.column, end, strings.Join(cells[f.column:end], separator))
}

// areFigures tells the cells of a row from pieces of its text: one is a number, and none is spaced as SQL is.
func areFigures(cells []string) bool {
	return slices.ContainsFunc(cells, lex.IsNumber) && !slices.ContainsFunc(cells, func(cell string) bool {
		return strings.HasPrefix(cell, " ") && !lex.IsNumber(strings.TrimSpace(cell))
	})
}

// joinBareBreaks joins the lines of an unaligned row, where nothing marks a break in the
// text. It returns the cells as they were if the lines below do not complete them.
//
//	3|select a
//	from t|12.5    3, "select a from t", 12.5
func (s *scanner) joinBareBreaks(i int, l layout, cells []string) (row []string, last int) {
	line, _ := s.line(i)
	switch {
	case l.isDelimited() && opensQuote(line, l.separator), l.boxed, len(cells) <= l.free.column:
		return cells, i
	case l.free.column == l.free.width-1:
		return s.joinLastCell(i, l, cells)
	case l.free.column > 0 && !slices.ContainsFunc(cells[:l.free.column], lex.IsNumber) && s.startsResult(i, l):
		return cells, i
	}
	after := l.free.width - l.free.column - 1
	var lines []string
	for last = i; last < i+maxTextLines; last++ {
		piece, ok := s.line(last)
		if _, atFooter := s.footerAt(last); !ok || atFooter || s.startsResult(last, l) {
			break
		}
		lines = append(lines, piece)
		own := l.cut(piece)
		ends := len(own) > after && areFigures(own[len(own)-after:])
		if last == i {
			ends = ends && len(own) >= l.free.width || l.free.column > 0 && isWhole(own, l)
		}
		if ends {
			return l.cells(strings.Join(lines, "\n")), last
		}
		if last > i && beginsRow(own, l) {
			break
		}
	}
	return cells, i
}

// isWhole knows a row that has only names or times after its text.
func isWhole(cells []string, l layout) bool {
	return len(cells) == l.free.width && !slices.ContainsFunc(cells[l.free.column+1:], func(cell string) bool { return strings.HasPrefix(cell, " ") })
}

func beginsRow(cells []string, l layout) bool {
	return len(cells) > l.free.column && areFigures(cells[:l.free.column])
}

// startsResult reports whether the line at index i is a header of the same form.
func (s *scanner) startsResult(i int, l layout) bool {
	line, _ := s.line(i)
	cells := l.cut(line)
	return len(cells) > 1 && !slices.ContainsFunc(cells, func(cell string) bool { return !bareName.MatchString(cell) }) && s.isHeader(cells)
}

var (
	bareName  = regexp.MustCompile(`^\w+$`)
	bareField = regexp.MustCompile(`^\w+\|([^|]|$)`)
)

// joinLastCell gives a text that ends its row the lines up to the next row or the footer.
// Without either, nothing tells the rest of a text from what follows the table.
func (s *scanner) joinLastCell(i int, l layout, cells []string) (row []string, last int) {
	lines := []string{cells[l.free.column]}
	for next := i + 1; next < i+maxTextLines && beginsRow(cells, l); next++ {
		piece, ok := s.line(next)
		_, atFooter := s.footerAt(next)
		if atFooter || ok && beginsRow(l.cut(piece), l) {
			cells[l.free.column] = strings.TrimSpace(strings.Join(lines, "\n"))
			return cells, next - 1
		}
		if isDamagedRow := lex.IsNumber(l.cut(piece)[0]); !ok || isDamagedRow || text.IsTiming(piece) || s.startsResult(next, l) {
			break
		}
		lines = append(lines, piece)
	}
	return cells, i
}

// freeFieldAt reads a field of free text in expanded output, and returns its last line.
//
//	query | select a || b+
//	      | from t            query, "select a || b from t"
func (s *scanner) freeFieldAt(i int, l layout) (name, value string, last int) {
	l.free = &freeText{column: 1, width: 2}
	line, _ := s.line(i)
	if l.isDelimited() {
		if cells, end := s.rowAt(i, l); len(cells) == 2 {
			return cells[0], cells[1], end
		}
		return "", "", i
	}
	first := l.split(line)
	name, pieces := strings.TrimSpace(first[0]), []string{first[1]}
	aligned := strings.HasSuffix(first[0], " ")
	for last = i; last < i+maxTextLines; last++ {
		below, ok := s.line(last + 1)
		if !aligned {
			if !ok || s.endsBareField(last+1) {
				break
			}
			pieces = append(pieces, "\n"+below)
			continue
		}
		if piece, goesOn := oldASCIIPiece(below, l); goesOn {
			pieces = append(pieces, piece)
			continue
		}
		cells := l.split(below)
		if !ok || len(cells) != 2 || !text.IsBlank(cells[0]) {
			break
		}
		above := &pieces[len(pieces)-1]
		if mark, size := lastMark(*above); size > 0 && strings.HasPrefix(cells[1], string(mark)) {
			*above, cells[1] = (*above)[:len(*above)-size], cells[1][size:]
		} else {
			*above = withoutBreakMark(*above) + "\n"
		}
		pieces = append(pieces, cells[1])
	}
	return name, strings.TrimSpace(strings.Join(pieces, "")), last
}

// oldASCIIPiece reads a line of the old-ascii style, which has a colon for a bar after a line break and a semicolon after a wrap.
func oldASCIIPiece(line string, l layout) (piece string, goesOn bool) {
	if l.boxed {
		line = strings.TrimSuffix(strings.TrimPrefix(line, "|"), " |")
	}
	mark := strings.TrimLeft(line, " ")
	if len(mark) == len(line) {
		return "", false
	}
	if piece, goesOn = strings.CutPrefix(mark, ":"); goesOn {
		return "\n" + piece, true
	}
	return strings.CutPrefix(mark, "; ")
}

// endsBareField reports whether the line at index i is another field, or the blank line after a record.
func (s *scanner) endsBareField(i int) bool {
	line, ok := s.line(s.skipBlank(i, 1))
	return !ok || bareField.MatchString(line) || text.IsTiming(line)
}

func withoutBreakMark(piece string) string {
	if mark, size := lastMark(piece); size > 0 && strings.ContainsRune(newlineMarks, mark) {
		return piece[:len(piece)-size]
	}
	return piece
}
