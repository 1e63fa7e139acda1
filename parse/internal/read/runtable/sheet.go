package runtable

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// missingMark leads a computed cell whose input was declared missing.
const missingMark = "\x00"

// sheet is a grid with named columns.
type sheet struct {
	*grid
	*request
	doc         *text.Doc
	columns     []*column
	decimalMark rune
	// statuses are the columns that say whether a run succeeded.
	statuses []*column
	// summaries are the rows that sum up the others.
	summaries []table.Row
}

type column struct {
	name  string
	index int
	meaning
	// measured says that it holds results, whether or not they are asked for.
	measured bool
	// chosen says that the input itself lists it among the settings.
	chosen bool
	// ofMachine says that it describes the machine that all rows were measured on.
	ofMachine bool
	role      role
	// computed has the cells of a derived column, and inputs the columns they come from.
	computed []string
	inputs   []*column
	encoded  *encoded
}

// newSheet gives the columns their names, and their kinds by name and content:
// a column "time" that holds 10:05:00 is a moment, not a measurement.
func newSheet(doc *text.Doc, g *grid, header []string, r *request) *sheet {
	s := &sheet{grid: g, request: r, doc: doc}
	for i, spelling := range header {
		c := &column{name: cmp.Or(lex.Identifier(spelling), fmt.Sprintf("c%d", i+1)), index: i, meaning: meaningOf(spelling)}
		if metric.IsShare(c.name) { // as a factor, it would make a new case wherever failures begin
			c.meaning = meaning{kind: measurement, Metric: metric.Of(c.name)}
		}
		switch {
		case slices.Contains(r.values, c.name):
			c.measured = true
		case c.kind != repeat && s.mostly(c, isMoment) || c.vague && s.mostly(c, lex.IsEpoch):
			c.kind = moment
		case c.kind == measurement:
			c.measured = s.hasAnyNumber(c)
		case c.kind == 0 && s.mostly(c, isChange):
			c.kind = incidental
		case c.kind != parameter && len(s.rows) > 1 && s.mostly(c, hasRateUnit):
			// Whatever its name, cells such as "tps = 812" say what the column holds.
			c.name, c.meaning, c.measured = s.nameByCells(c)
		}
		s.columns = append(s.columns, c)
	}
	for _, c := range s.columns {
		if c.Is(metric.Choosable) && !c.Is(metric.Relative) && s.turnsOutMeasured(c) {
			c.kind, c.measured = measurement, true
		}
	}
	return s
}

// turnsOutMeasured decides on a name that may be a setting or a result. The
// variants of an experiment would have a setting's values in common. A size,
// which is mostly a setting, must also be all that there is to compare.
//
//	build    size  memory
//	master   10    4120
//	patched  10    4385     size is chosen, memory is measured
func (s *sheet) turnsOutMeasured(c *column) bool {
	alone := !s.has(func(other *column) bool { return other.measured })
	return (c.kind != parameter || alone) && s.mostly(c, table.HoldsNumber) && s.isNewInMostRows(c) &&
		s.has(func(other *column) bool { return s.holdsBaseline(other) && s.countDistinct(other, 2) > 1 })
}

func (s *sheet) isNewInMostRows(c *column) bool {
	most := len(s.rows) * 4 / 5
	return len(s.rows) >= enoughRows && s.countDistinct(c, most+1) > most
}

func (s *sheet) cell(row int, c *column) string {
	if c.computed != nil {
		return c.computed[row]
	}
	if c.Quantity == metric.Share { // its unit is in its name already
		return strings.TrimRight(s.rows[row].Cells[c.index], "% ")
	}
	return s.rows[row].Cells[c.index]
}

func (s *sheet) has(test func(*column) bool) bool { return slices.ContainsFunc(s.columns, test) }

// find returns the first column that passes the test, or nil.
func (s *sheet) find(test func(*column) bool) *column {
	if i := slices.IndexFunc(s.columns, test); i >= 0 {
		return s.columns[i]
	}
	return nil
}

func (s *sheet) column(name string) *column {
	return s.find(func(c *column) bool { return c.name == name })
}

func (s *sheet) firstOfKind(k kind) *column {
	return s.find(func(c *column) bool { return c.kind == k })
}

func (s *sheet) names() []string { return namesOf(s.columns) }

func namesOf(columns []*column) []string {
	return group.Map(columns, func(c *column) string { return c.name })
}

// probe tests about a hundred of a column's filled cells, from all over the table.
func (s *sheet) probe(c *column, test func(string) bool) (passed, tried int) {
	for row := 0; row < len(s.rows); row++ {
		if cell := s.cell(row, c); !table.IsNull(cell) {
			tried++
			if test(cell) {
				passed++
			}
			row += len(s.rows) / 101
		}
	}
	return passed, tried
}

func (s *sheet) mostly(c *column, test func(string) bool) bool {
	passed, tried := s.probe(c, test)
	return 2*passed > tried
}

// hasAnyNumber reports whether a probed cell is a number or declared missing. One is
// enough, so that a "timeout" among times is reported and does not make the column a factor.
func (s *sheet) hasAnyNumber(c *column) bool {
	passed, _ := s.probe(c, func(cell string) bool { return holdsNumber(cell) || slices.Contains(s.missing, cell) })
	return passed > 0
}

// countDistinct counts a column's values, up to a limit.
func (s *sheet) countDistinct(c *column, limit int) int {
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
	return readNumber(cell, s.decimalMark)
}

// isMissing reports whether --missing names the cell. It compares numbers by value, so that -1 finds -1.000.
func (s *sheet) isMissing(c *column, cell string) bool {
	if c.computed != nil {
		return strings.HasPrefix(cell, missingMark)
	}
	return slices.ContainsFunc(s.missing, func(declared string) bool {
		if strings.EqualFold(declared, cell) {
			return true
		}
		want, isNumber := readNumber(declared, '.')
		got, ok := readNumber(cell, s.decimalMark)
		return isNumber && ok && got.Value == want.Value
	})
}

func (s *sheet) unknownColumnError(flag, name string) error {
	return s.doc.At(s.first, errors.New(unknownColumnMessage(flag, name, s.names())))
}

// isChange is true of "-12.5%", which an author worked out, and false of "25%", which may be a setting.
func isChange(cell string) bool {
	return strings.HasSuffix(cell, "%") && strings.ContainsAny(cell[:1], "+-") && lex.IsNumber(strings.TrimRight(cell, " %"))
}

func hasRateUnit(cell string) bool {
	_, word := cutUnit(cell)
	return unit.IsRate(word)
}

// nameByCells names a column after the unit of its cells, unless another has that name.
func (s *sheet) nameByCells(c *column) (name string, m meaning, measured bool) {
	word := ""
	s.probe(c, func(cell string) bool {
		_, own := cutUnit(cell)
		word = cmp.Or(word, own)
		return true
	})
	m, name = meaningOf(word), lex.Identifier(word)
	if m.kind = measurement; s.column(name) != nil || slices.Contains(identifiers(s.header), name) {
		name = c.name
	}
	return name, m, true
}
