package runtable

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// missingMark leads a computed cell whose input was declared missing.
const missingMark = "\x00"

// sheet is a grid with named columns.
type sheet struct {
	*grid
	*request
	doc     *text.Doc
	columns []*column
	mark    rune
}

type column struct {
	name  string
	index int
	meaning
	// measured says that it holds results, whether or not they are asked for.
	measured bool
	role     role
	// computed has the cells of a derived column, and inputs the columns they come from.
	computed []string
	inputs   []*column
}

func newSheet(doc *text.Doc, g *grid, header []string, r *request) *sheet {
	s := &sheet{grid: g, request: r, doc: doc}
	for i, spelling := range header {
		c := &column{name: cmp.Or(lex.Identifier(spelling), fmt.Sprintf("c%d", i+1)), index: i, meaning: meaningOf(spelling)}
		switch {
		case slices.Contains(r.values, c.name):
			c.measured = true
		case c.kind != repeat && s.mostly(c, isMoment) || c.vague && s.mostly(c, lex.IsEpoch):
			c.kind = moment
		case c.kind == measurement:
			c.measured = s.holdsNumbers(c)
		}
		s.columns = append(s.columns, c)
	}
	return s
}

func (s *sheet) cell(row int, c *column) string {
	if c.computed != nil {
		return c.computed[row]
	}
	return s.rows[row].Cells[c.index]
}

func (s *sheet) column(name string) *column {
	if i := slices.IndexFunc(s.columns, func(c *column) bool { return c.name == name }); i >= 0 {
		return s.columns[i]
	}
	return nil
}

func (s *sheet) names(keep func(*column) bool) []string {
	var names []string
	for _, c := range s.columns {
		if keep == nil || keep(c) {
			names = append(names, c.name)
		}
	}
	return names
}

// share tests some hundred of a column's filled cells, from all over the table.
func (s *sheet) share(c *column, test func(string) bool) (passed, tried int) {
	for row := 0; row < len(s.rows); row++ {
		if cell := s.cell(row, c); !table.IsNull(cell) {
			if tried++; test(cell) {
				passed++
			}
			row += len(s.rows) / 101
		}
	}
	return passed, tried
}

func (s *sheet) mostly(c *column, test func(string) bool) bool {
	passed, tried := s.share(c, test)
	return 2*passed > tried
}

// holdsNumbers is true of a column with a single number, so that the words
// among them are reported and do not turn it into a factor.
func (s *sheet) holdsNumbers(c *column) bool {
	passed, _ := s.share(c, func(cell string) bool { return table.HoldsNumber(cell) || slices.Contains(s.missing, cell) })
	return passed > 0
}

// distinct counts a column's values, up to a limit.
func (s *sheet) distinct(c *column, limit int) int {
	seen := map[string]bool{}
	for row := 0; row < len(s.rows) && len(seen) < limit; row++ {
		seen[s.cell(row, c)] = true
	}
	return len(seen)
}

func (s *sheet) number(c *column, cell string) (number, bool) {
	if c.computed != nil {
		return readNumber(strings.TrimPrefix(cell, missingMark), '.')
	}
	return readNumber(cell, s.mark)
}

// isMissing compares numbers by value, so that -1 finds -1.000.
func (s *sheet) isMissing(c *column, cell string) bool {
	if c.computed != nil {
		return strings.HasPrefix(cell, missingMark)
	}
	return slices.ContainsFunc(s.missing, func(declared string) bool {
		if strings.EqualFold(declared, cell) {
			return true
		}
		want, isNumber := readNumber(declared, '.')
		got, ok := readNumber(cell, s.mark)
		return isNumber && ok && got.Value == want.Value
	})
}

func (s *sheet) notNumber(row int, c *column) error {
	cell := s.cell(row, c)
	problem := fmt.Sprintf("is not a number; correct it, or pass --missing %.40s if it marks a run without a result", label.ShellWord(cell))
	if table.HoldsNumber(cell) {
		problem = fmt.Sprintf("does not fit the table's decimal mark %q; write all numbers in one way", s.mark)
	}
	return s.doc.At(s.rows[row].LineOf(c.index), fmt.Errorf("%.40q in column %d (%s) %s", cell, c.index+1, c.name, problem))
}

func (s *sheet) unknown(flag, name string) error {
	return s.doc.At(s.first, fmt.Errorf("%s", unknownColumn(flag, name, s.names(nil))))
}

func unknownColumn(flag, name string, names []string) string {
	message := fmt.Sprintf("%s names %q, but the columns are %s", flag, name, strings.Join(names, ", "))
	if near := nearest(name, names); near != "" {
		message += fmt.Sprintf("; the nearest is %s", near)
	}
	return message
}
