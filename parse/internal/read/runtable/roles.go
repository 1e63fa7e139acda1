package runtable

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// role is the use that a column is put to.
type role int

const (
	unusedRole role = iota
	valueRole
	factorRole
	orderRole
)

const (
	// fewValues is the most that a column has if it is kept as a label in case it is wanted.
	fewValues = 100
	// enoughRows is the least in which a column without repeats is no accident.
	enoughRows = 6
)

var (
	timeOfDay = regexp.MustCompile(`^\d\d?:\d\d:\d\d(?:\.\d+)?$`)
	unitName  = wholeName(`(?:\w+_)?units?`)
	runLength = wholeName(`(?:run_?|test_|bench_)?(?:duration|time|elapsed|seconds|secs)(?:_(?:s|sec|secs|seconds|min|minutes))?`)
)

func isMoment(cell string) bool {
	return lex.LooksLikeDate(cell) && !lex.IsNumber(cell) || timeOfDay.MatchString(cell)
}

// checkNames fails if a flag names a column that is not there.
func (s *sheet) checkNames() error {
	if name := repeated(s.names(nil)); name != "" {
		return s.doc.At(s.first, fmt.Errorf("two columns are named %s; rename one, or name them all with --columns", name))
	}
	for _, flag := range []struct {
		name  string
		names []string
	}{{"--value", s.values}, {"--factors", s.factors}, {"--better", slices.Sorted(maps.Keys(s.better))}} {
		for _, name := range flag.names {
			if s.column(name) == nil && (name != "" || flag.name != "--better") {
				return s.unknown(flag.name, name)
			}
		}
	}
	return nil
}

func (s *sheet) isWanted(c *column) bool {
	return slices.Contains(s.factors, c.name) || slices.Contains(s.keep, c.name) ||
		s.history && c.kind == moment && c == s.columns[slices.IndexFunc(s.columns, func(c *column) bool { return c.kind == moment })]
}

func (s *sheet) assignRoles() {
	// Where a wanted label is no column, the message about it should be able to list them.
	inDoubt := slices.ContainsFunc(s.keep, func(name string) bool {
		return s.column(name) == nil && name != label.Variant && name != label.Case
	})
	for _, c := range s.columns {
		switch {
		case slices.Contains(s.values, c.name):
			c.role = valueRole
		case s.isWanted(c):
			c.role = factorRole
		case c.measured && !s.isRunLength(c):
			if len(s.values) == 0 {
				c.role = valueRole
			}
		case c.kind == repeat:
			c.role = orderRole
		case unitName.MatchString(c.name) && s.mostly(c, unit.IsTime):
		case c.kind == moment || c.kind == incidental && !s.namesCases(c):
		case len(s.factors) == 0 || c.name == label.Variant || inDoubt && s.distinct(c, fewValues+1) <= fewValues:
			c.role = factorRole
		}
	}
	for _, c := range s.columns {
		if c.role == factorRole && !s.isWanted(c) && (s.restates(c) || s.isOutput(c)) {
			c.role = unusedRole
		}
	}
}

// namesCases reports whether a column such as "id" holds names, or numbers that recur.
func (s *sheet) namesCases(c *column) bool {
	if !slices.Contains([]string{"id", "no", "nr", "idx"}, c.name) && c.name != fmt.Sprintf("c%d", c.index+1) {
		return false
	}
	return !s.mostly(c, table.HoldsNumber) && s.distinct(c, 2) > 1 || c.name == "id" && s.distinct(c, len(s.rows)) < len(s.rows)
}

// isRunLength reports whether a duration beside a throughput is how long the runs were told to last.
func (s *sheet) isRunLength(c *column) bool {
	if c.Quantity != metric.Duration || !runLength.MatchString(c.name) ||
		!slices.ContainsFunc(s.columns, func(c *column) bool { return c.measured && c.Quantity == metric.Rate }) {
		return false
	}
	round, tried := s.share(c, func(cell string) bool {
		n, ok := s.number(c, cell)
		return ok && n.Value == float64(int64(n.Value)/5*5)
	})
	return round == tried || s.distinct(c, 2) == 1 && (len(s.rows) > 1 || !strings.ContainsAny(s.cell(0, c), ".,"))
}

// restates reports whether a wanted label says all that the column does. Kept
// beside it, the column would cut a curve into its points.
func (s *sheet) restates(c *column) bool {
	return slices.ContainsFunc(s.columns, func(other *column) bool {
		if other.role != factorRole || !s.isWanted(other) {
			return false
		}
		if len(other.inputs) == 1 && other.inputs[0] == c {
			return true
		}
		for row := range s.rows {
			if s.cell(row, c) != s.cell(row, other) {
				return false
			}
		}
		return strings.Contains(c.name, other.name) || strings.Contains(other.name, c.name)
	})
}

// isOutput reports whether a column is new in nearly every row, where a
// factor's values would have to recur.
func (s *sheet) isOutput(c *column) bool {
	if c.kind == parameter || c.computed != nil || len(s.rows) < enoughRows || c.kind != identifier && !s.mostly(c, table.HoldsNumber) {
		return false
	}
	most := len(s.rows) * 4 / 5
	if s.distinct(c, most+1) <= most {
		return false
	}
	return slices.ContainsFunc(s.columns, func(other *column) bool {
		if other == c || s.distinct(other, 2) < 2 {
			return false
		}
		return other.role == orderRole || c.kind == identifier && other.kind == moment ||
			other.role == factorRole && (s.isWanted(other) || s.holdsBaseline(other))
	})
}

func (s *sheet) holdsBaseline(c *column) bool {
	passed, _ := s.share(c, lex.NamesBaseline)
	return passed > 0
}

func (s *sheet) withRole(r role) []*column {
	return slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool { return c.role != r })
}

func (s *sheet) noteRoles() {
	var parts []string
	for _, part := range []struct {
		role role
		says string
	}{{valueRole, "values"}, {factorRole, "factors"}, {orderRole, "order of the runs"}, {unusedRole, "not used"}} {
		if names := s.names(func(c *column) bool { return c.role == part.role }); names != nil {
			parts = append(parts, part.says+": "+strings.Join(names, ", "))
		}
	}
	replaced := ""
	if s.header != nil && s.renamed != nil {
		replaced = " This line was taken for a header, which --columns replaced."
	}
	s.doc.Note(s.first, note.ColumnRoles.Say("The table's columns were read as %s.%s", strings.Join(parts, "; "), replaced))
}
