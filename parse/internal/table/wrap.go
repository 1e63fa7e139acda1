package table

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/pgverdict/pgverdict/internal/lex"
)

// The marks that psql puts in a cell's margin where it goes on in the next line.
const (
	wrapMarks    = ".…"
	newlineMarks = "+↵"
)

// rowAt reads the row that begins at index i, and returns its last line too.
// It joins the cells that psql wrapped:
//
//	 client bac.| 310    "client backend", "310"
//	.kend       |
func (s *scanner) rowAt(i int, l layout) (cells []string, last int) {
	line, _ := s.line(i)
	if l.isDelimited() {
		line, i = s.joinQuotedBreaks(i, line, l)
	}
	raw := l.split(line)
	if l.isDelimited() || l.markdown {
		return l.clean(raw), i
	}
	var pieces [][]string
	for ; ; i++ {
		next := s.continuationAt(i+1, l, raw)
		if next == nil && pieces == nil {
			return l.clean(raw), i
		}
		if pieces == nil {
			pieces = make([][]string, len(raw))
		}
		for c, cell := range raw {
			pieces[c] = append(pieces[c], l.trimMargins(c, cell, next))
		}
		if next == nil {
			break
		}
		raw = next
	}
	for c := range raw {
		raw[c] = joinPieces(pieces[c])
	}
	return l.clean(raw), i
}

// joinQuotedBreaks joins the lines of a CSV row whose quoted cell has line
// breaks, and returns the index of the last.
//
//	"select 1
//	from t",12.5    "select 1 from t",12.5
func (s *scanner) joinQuotedBreaks(i int, line string, l layout) (string, int) {
	if strings.Count(line, `"`)%2 == 0 || !opensQuote(line, l.separator) {
		return line, i
	}
	whole, most, between := []string{line}, maxStrayLines, " "
	if l.free != nil { // a comment in it may end with its line
		most, between = maxTextLines, "\n"
	}
	for last := i + 1; last <= i+most; last++ {
		next, ok := s.line(last)
		if !ok {
			break
		}
		whole = append(whole, next)
		if strings.Count(next, `"`)%2 == 1 {
			if !strings.HasSuffix(next, `"`) && !strings.Contains(next, `"`+l.separator) {
				break
			}
			return strings.Join(whole, between), last
		}
	}
	return line, i
}

func opensQuote(line, separator string) bool {
	return strings.HasPrefix(line, `"`) || strings.Contains(line, separator+`"`)
}

// continuationAt returns the cells at index i if they carry on those above, or nil.
func (s *scanner) continuationAt(i int, l layout, above []string) []string {
	var next []string
	for c, cell := range above {
		if !endsInMark(cell) {
			continue
		}
		if next == nil {
			line, ok := s.line(i)
			next = l.split(line)
			if !ok || len(next) != len(above) {
				return nil
			}
		}
		if l.isContinued(c, cell, next[c]) {
			return next
		}
	}
	return nil
}

func endsInMark(cell string) bool {
	if strings.HasSuffix(cell, " ") { // as nearly all do
		return false
	}
	_, size := lastMark(cell)
	return size > 0
}

func lastMark(cell string) (mark rune, size int) {
	mark, size = utf8.DecodeLastRuneInString(cell)
	if !strings.ContainsRune(wrapMarks+newlineMarks, mark) {
		return 0, 0
	}
	return mark, size
}

// isContinued tells psql's mark from a value that ends in "." or "+". A wrap mark
// is repeated at the start of the cell below; any other mark stands in the margin.
func (l layout) isContinued(column int, cell, below string) bool {
	mark, size := lastMark(cell)
	if size == 0 {
		return false
	}
	if l.separator != "" && strings.ContainsRune(wrapMarks, mark) {
		return strings.HasPrefix(below, string(mark))
	}
	if column >= len(l.widths) {
		return mark == '↵'
	}
	width := l.widths[column]
	if l.separator == "" {
		width += 2
	}
	return uniseg.StringWidth(cell) == width
}

// trimMargins returns one line of a cell without its marks. A mark for a line break becomes "\n".
func (l layout) trimMargins(column int, cell string, below []string) string {
	mark, size := lastMark(cell)
	goesOn := below != nil && l.isContinued(column, cell, below[column])
	if goesOn {
		cell = cell[:len(cell)-size]
	}
	if first, size := utf8.DecodeRuneInString(cell); strings.ContainsRune(" "+wrapMarks, first) {
		cell = cell[size:]
	}
	if goesOn && strings.ContainsRune(newlineMarks, mark) {
		return strings.TrimRight(cell, " ") + "\n"
	}
	return cell
}

// joinPieces joins the lines of a cell. The last piece of a number is set flush
// right, so "12345" and "   67" give "1234567".
func joinPieces(pieces []string) string {
	joined := strings.Join(pieces, "")
	if packed := strings.ReplaceAll(joined, " ", ""); lex.IsNumber(packed) {
		return packed
	}
	return joined
}
