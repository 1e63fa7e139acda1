package table

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
)

// lookahead cuts the coming lines into cells on all cores, once many rows have had one layout. The zero value is ready to use.
type lookahead struct {
	separator string
	boxed     bool
	// streak counts the latest rows that had that layout, through any number of tables.
	streak int
	// cells are those of the lines from the index first on. They are nil where a line is not plain, or was taken.
	first int
	cells [][]string
}

// plainRowAt returns what rowAt would for a row that needs no other line, or else nil. It is for the rows of a table in their order.
func (s *scanner) plainRowAt(i int, line string, l layout) []string {
	const batch = 2048
	a := &s.ahead
	if l.separator != a.separator || l.boxed != a.boxed {
		*a = lookahead{separator: l.separator, boxed: l.boxed}
	}
	if a.streak++; a.streak < batch || l.separator == "" || l.markdown || l.free != nil || line != s.doc.Lines[i].Text {
		return nil
	}
	if i < a.first || i >= a.first+len(a.cells) {
		lines := s.doc.Lines[i:min(i+batch, len(s.doc.Lines))]
		a.first, a.cells = i, slices.Grow(a.cells[:0], batch)[:len(lines)]
		group.InParts(len(lines), func(from, to int) {
			for at := from; at < to; at++ {
				a.cells[at] = l.plainCells(lines[at].Text)
			}
		})
	}
	cells := a.cells[i-a.first]
	a.cells[i-a.first] = nil
	return cells
}

// plainCells is nil for a line that may go on in the next, and for one that is not worth the room.
func (l layout) plainCells(line string) []string {
	const longest = 2048
	if len(line) > longest || l.isDelimited() && strings.Count(line, `"`)%2 == 1 {
		return nil
	}
	cells := l.cut(line)
	if !l.isDelimited() && slices.ContainsFunc(cells, endsInMark) {
		return nil
	}
	return l.clean(cells)
}
