package pgstat

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// reader reads one view.
type reader struct {
	*metric.View
	quirks
}

// quirks are what a view needs beyond its descriptor. Most need none, and each may be left out.
type quirks struct {
	// sources are other names under which a query may ask for the view.
	sources []string
	// constant is a column that is kept, but is no counter.
	constant string
	// A table without a header has one of the marks in a row that passes isBareRow.
	marks       []string
	isBareRow   func(cells []string) bool
	nameColumns func(*table.Table) error
	// recognises takes the place of the test by stats_reset.
	recognises func(*table.Table) bool
	mayBeNull  func(counter string, labels measure.Labels) bool
	finish     func(values map[string]float64)
}

var prettySize = regexp.MustCompile(`^-?[\d.,]+ ?(bytes|[kKMGTP]i?B)$`)

// counterName is the counter that a column holds, also as total_reads or read_time_ms, or empty.
func (r reader) counterName(column string) string {
	for _, affix := range [...]string{"total", "sum"} {
		if _, known := r.Counter(column); !known {
			column = strings.TrimSuffix(strings.TrimPrefix(column, affix+"_"), "_"+affix)
		}
	}
	if counter, known := r.Counter(strings.TrimSuffix(column, "_ms")); known && counter.Quantity == metric.Duration {
		return counter.Name
	}
	if _, known := r.Counter(column); known || column == r.constant {
		return column
	}
	return ""
}

func (r reader) hasCounter(columns []table.Column) bool {
	if len(columns) > 0 && strings.HasPrefix(columns[0].Name, "select_") {
		return false // the echoed query has commas and counters too
	}
	return slices.ContainsFunc(columns, func(c table.Column) bool { return r.counterName(c.Name) != "" })
}

// isOfView tells a dump from a table of results that has a column of the same name.
//
//	select wal_bytes from pg_stat_wal;    a dump, by its query
//	wal_bytes | stats_reset               a dump
//	wal_records | wal_bytes               a dump if that is all but for a clock, and nothing falls
//	variant | run | wal_bytes             results
func (r reader) isOfView(t *table.Table) bool {
	switch {
	case t.Columns == nil:
		return len(t.Rows) > 0
	case slices.ContainsFunc(t.Names(), func(name string) bool { return name == r.Name || slices.Contains(r.sources, name) }):
		return true
	case r.recognises != nil:
		return r.recognises(t)
	case slices.ContainsFunc(t.Names(), func(name string) bool { return strings.HasPrefix(name, "pg_stat_") && !strings.HasPrefix(name, r.Name) }),
		t.Index("calls") >= 0, t.Index("queryid") >= 0: // pg_stat_statements has the counters of WAL too
		return false
	}
	return r.holdsCounts(t) && (t.Index("stats_reset") >= 0 || r.holdsOnlyRunningTotals(t))
}

// holdsCounts is false for a manual's picture of the view, which has words where the figures would be.
func (r reader) holdsCounts(t *table.Table) bool {
	return len(t.Rows) == 0 || slices.ContainsFunc(t.Rows, func(row table.Row) bool {
		return slices.ContainsFunc(r.counterColumns(t), func(column int) bool { return lex.IsNumber(row.Cells[column]) })
	})
}

func (r reader) holdsOnlyRunningTotals(t *table.Table) bool {
	counters := r.counterColumns(t)
	clock := clockColumn(t, counters)
	for i, column := range t.Columns {
		if !slices.Contains(counters, i) && i != clock && !namesSnapshot(column.Name) && !isPretty(t, i) {
			return false
		}
	}
	falls := func(column int) bool {
		return !slices.IsSortedFunc(t.Rows, func(x, y table.Row) int {
			a, _ := lex.ParseNumber(x.Cells[column], '.')
			b, _ := lex.ParseNumber(y.Cells[column], '.')
			return cmp.Compare(a.Value, b.Value)
		})
	}
	return len(counters) > 1 && len(t.Rows) > 0 && !slices.ContainsFunc(counters, falls)
}

// counterColumns returns the first column of each counter, unless pg_size_pretty has rounded it.
func (r reader) counterColumns(t *table.Table) []int {
	var columns []int
	seen := map[string]bool{}
	for i, column := range t.Columns {
		if name := r.counterName(column.Name); name != "" && !seen[name] && !isPretty(t, i) {
			columns, seen[name] = append(columns, i), true
		}
	}
	return columns
}

func isPretty(t *table.Table, column int) bool {
	pretty := false
	for _, row := range t.Rows {
		if cell := row.Cells[column]; strings.ContainsAny(cell, "0123456789") {
			if pretty = prettySize.MatchString(cell); !pretty {
				break
			}
		}
	}
	return pretty
}
