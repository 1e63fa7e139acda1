package runtable

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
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
	// outcomeRole is that of a column that would be a factor, had the runs not produced it.
	outcomeRole
	// settingRole is that of a column that is saved with the runs, as the server's settings are.
	settingRole
	// commitRole is that of a column that only names the commit of each point of a history.
	commitRole
	// clockRole is that of the column that tells when each run was made.
	clockRole
)

const (
	// fewValues is the most that a column has if it is kept as a label in case it is wanted.
	fewValues = 100
	// enoughRows is the least in which a column without repeats is no accident.
	enoughRows = 6
)

var (
	timeOfDay = regexp.MustCompile(`^` + lex.TimeOfDay + `$`)
	revision  = regexp.MustCompile(`(?i)[0-9a-f]{6}|\d`)
	unitName  = wholeName(`(?:\w+_)?units?`)
	runLength = wholeName(`(?:run_?|test_|bench_)?(?:duration|time|elapsed|seconds|secs)(?:_(?:s|sec|secs|seconds|min|minutes))?`)
)

func isMoment(cell string) bool {
	return lex.LooksLikeDate(cell) && !lex.IsNumber(cell) || timeOfDay.MatchString(cell)
}

// checkNames fails if a flag names a column that is not there.
func (s *sheet) checkNames() error {
	if name := firstDuplicate(s.names()); name != "" {
		return s.doc.At(s.first, fmt.Errorf("two columns are named %s; rename one, or name them all with --columns", name))
	}
	for _, flag := range []struct {
		name  string
		names []string
	}{{"--value", s.values}, {"--factors", s.factors}, {"--better", slices.Sorted(maps.Keys(s.better))}} {
		for _, name := range flag.names {
			if s.column(name) == nil && (name != "" || flag.name != "--better") {
				return s.unknownColumnError(flag.name, name)
			}
		}
	}
	return nil
}

// isWantedLabel reports whether the call needs the column as a label: a flag names
// it, or it holds the dates of a history.
func (s *sheet) isWantedLabel(c *column) bool {
	return slices.Contains(s.factors, c.name) || slices.Contains(s.keep, c.name) ||
		s.history && c.kind == moment && c == s.firstOfKind(moment)
}

// assignRoles decides what each column is used for. Flags come first; what is
// neither a value nor known to be useless is a factor.
//
//	build   run    tps    started  pid
//	factor  order  value  unused   unused
func (s *sheet) assignRoles() {
	// A flag names a label that is no column. Keep the likely factors, so that the error can list them.
	inDoubt := slices.ContainsFunc(s.keep, func(name string) bool {
		return s.column(name) == nil && name != label.Variant && name != label.Case
	})
	for _, c := range s.columns {
		switch {
		case slices.Contains(s.values, c.name):
			c.role = valueRole
		case s.isWantedLabel(c):
			c.role = factorRole
		case c.measured && !s.isRunLength(c):
			if len(s.values) == 0 {
				c.role = valueRole
			}
		case c.ofMachine:
			c.role = settingRole
		case c.kind == repeat:
			c.role = orderRole
		case s.isStatus(c):
			c.role, s.statuses = outcomeRole, append(s.statuses, c)
		case unitName.MatchString(c.name) && s.mostly(c, unit.IsTime):
		case c.kind == moment || c.kind == incidental && !s.namesCases(c):
		case len(s.factors) == 0 || c.name == label.Variant || inDoubt && s.countDistinct(c, fewValues+1) <= fewValues:
			c.role = factorRole
		}
	}
	for _, c := range s.columns {
		if c.role == factorRole && !s.isWantedLabel(c) && (s.restates(c) || s.isOutput(c)) {
			c.role = unusedRole
		}
	}
	for _, c := range s.withRole(valueRole) {
		if len(s.values)+len(s.factors) == 0 && len(s.withRole(valueRole)) > 1 && s.isSwept(c) {
			c.role = factorRole
		}
	}
	s.findOutcomes()
	if c := s.commitColumn(); s.history && c != nil && c.role != factorRole {
		c.role = commitRole
	}
	if c := s.firstOfKind(moment); c != nil && c.role == unusedRole && s.mostly(c, lex.LooksLikeDate) {
		c.role = clockRole
	}
}

// commitColumn returns the column that names each run's commit, or nil. A "commit" of on and off is none.
func (s *sheet) commitColumn() *column {
	return s.find(func(c *column) bool {
		return c.role != valueRole && c.kind != moment && commitName.MatchString(c.name) && s.mostly(c, revision.MatchString)
	})
}

// isSwept reports whether a column that is named like a counter was set, not
// measured: under all other factors it takes the same few values, equally often.
//
//	build    instructions  run  tps
//	master   100           1    5120.4
//	master   1000          1    3011.0
//	patched  100           1    5377.9
//	patched  1000          1    3140.2
func (s *sheet) isSwept(c *column) bool {
	values := s.countDistinct(c, fewValues+1)
	if c.Quantity != metric.Amount || c.Is(metric.Unwanted) || values < 2 || values > fewValues {
		return false
	}
	byFactors, order := s.partition(s.withRole(factorRole)), s.withRole(orderRole)
	cases := byFactors.classes()
	// Run numbers that tell all rows apart leave nothing for it to do, and two pairs may agree by chance.
	if byFactors.with(order...).count() == len(s.rows) || len(order) == 0 && len(s.rows) < 3*len(cases) {
		return false
	}
	for _, rows := range cases {
		if often := slices.Collect(maps.Values(s.countValues(c, rows))); len(often) < values || slices.Min(often) != slices.Max(often) {
			return false
		}
	}
	return len(cases) > 1
}

// namesCases reports whether a column such as "id", or one without a name, is more
// than a serial number: "q1, q2, q3" name cases, and so does an id of "1, 2, 1, 2".
func (s *sheet) namesCases(c *column) bool {
	if !slices.Contains([]string{"id", "no", "nr", "idx"}, c.name) && c.name != fmt.Sprintf("c%d", c.index+1) {
		return false
	}
	return !s.mostly(c, table.HoldsNumber) && s.countDistinct(c, 2) > 1 || c.name == "id" && s.countDistinct(c, len(s.rows)) < len(s.rows)
}

// isRunLength reports whether a duration beside a throughput is how long the runs
// were told to last. It is if all are multiples of 5, or all the same.
//
//	tps     duration
//	5120.4  60
//	5098.1  300       a factor, not a result
func (s *sheet) isRunLength(c *column) bool {
	if c.Quantity != metric.Duration || !runLength.MatchString(c.name) ||
		!s.has(func(c *column) bool { return c.measured && c.Quantity == metric.Rate }) {
		return false
	}
	round, tried := s.probe(c, func(cell string) bool {
		n, ok := s.number(c, cell)
		return ok && n.Value == float64(int64(n.Value)/5*5)
	})
	return round == tried || s.countDistinct(c, 2) == 1 && (len(s.rows) > 1 || !strings.ContainsAny(s.cell(0, c), ".,"))
}

// restates reports whether a wanted label says all that the column does: it was
// derived from this column alone, as by "mb=bytes/1048576", or is a copy under a
// like name. Kept beside it, the column would cut a curve into its points.
func (s *sheet) restates(c *column) bool {
	return s.has(func(other *column) bool {
		if other.role != factorRole || !s.isWantedLabel(other) {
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

// isOutput reports whether a column of an unknown name is something that the runs
// produced. It is new in nearly every row, though another column shows repeats.
//
//	run  wal_segs  tps
//	1    412       5120.4
//	2    398       5098.1  as a factor, wal_segs would make each run a case
func (s *sheet) isOutput(c *column) bool {
	if c.kind == parameter || c.computed != nil || c.chosen || c.kind != identifier && !s.mostly(c, table.HoldsNumber) ||
		!s.isNewInMostRows(c) || s.holdsOnlyChoices(c) {
		return false
	}
	return s.has(func(other *column) bool {
		if other == c || s.countDistinct(other, 2) < 2 {
			return false
		}
		return other.role == orderRole || c.kind == identifier && other.kind == moment ||
			other.role == factorRole && (s.isWantedLabel(other) || s.holdsBaseline(other))
	})
}

func (s *sheet) holdsBaseline(c *column) bool {
	// A baseline that is a number could stand in any column.
	passed, _ := s.probe(c, func(cell string) bool { return lex.NamesBaseline(cell) || cell == s.base && !lex.IsNumber(cell) })
	return passed > 0
}

func (s *sheet) withRole(r role) []*column {
	return group.Filter(s.columns, func(c *column) bool { return c.role == r })
}

func (s *sheet) noteRoles() {
	var parts []string
	for _, part := range []struct {
		role role
		says string
	}{
		{valueRole, "values"}, {factorRole, "factors"}, {orderRole, "order of the runs"}, {clockRole, "time of each run"}, {commitRole, "commit of each run"},
		{outcomeRole, "outcomes of the runs, which tell no cases apart"}, {settingRole, "the machine"}, {unusedRole, "not used"},
	} {
		if names := namesOf(s.withRole(part.role)); len(names) > 0 {
			parts = append(parts, part.says+": "+strings.Join(names, ", "))
		}
	}
	replaced := ""
	if s.header != nil && s.givenHeader != nil {
		replaced = " This line was taken for a header, which --columns replaced."
	}
	s.doc.Note(s.first, note.ColumnRoles.Say("The table's columns were read as %s.%s", strings.Join(parts, "; "), replaced))
}
