package pgstat

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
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
	// constant is a column that is kept, but is no counter.
	constant string
	// aliases map the names that queries often give a column to the view's own.
	aliases map[string]string
	// nameless stands for the name of a row that has NULL for it.
	nameless string
	// nameColumns is for a table without a header.
	nameColumns func(*table.Table) error
	// recognises tells a dump that no query names from a table of results.
	recognises func(reader, *table.Table) proof
	mayBeNull  func(counter string, labels measure.Labels) bool
	finish     func(values map[string]float64)
}

func readerOf(view *metric.View) reader {
	r := reader{View: view, quirks: quirks{recognises: reader.proofByColumns}}
	switch view {
	case metric.StatIO:
		r.quirks = ioQuirks
	case metric.StatWAL:
		r.recognises = reader.proofOfWAL
	case metric.StatStatements:
		r.quirks = statementQuirks
	case metric.StatDatabase:
		r.nameless, r.mayBeNull = "(shared objects)", nullOnlyIn("checksum_failures")
	case metric.StatTables:
		r.mayBeNull = nullOnlyIn("idx_scan", "idx_tup_fetch")
	}
	return r
}

func nullOnlyIn(counters ...string) func(string, measure.Labels) bool {
	return func(counter string, _ measure.Labels) bool { return slices.Contains(counters, counter) }
}

var prettySize = regexp.MustCompile(`^-?[\d.,]+ ?(bytes|[kKMGTP]i?B)$`)

// counterName is the counter that a column holds, also as total_reads or read_time_ms, or empty.
func (r reader) counterName(column string) string {
	own := func(name string) string {
		if counter, known := r.Counter(strings.TrimSuffix(name, "_ms")); known && counter.Quantity == metric.Duration {
			return counter.Column
		}
		if _, known := r.Counter(name); known || name == r.constant {
			return name
		}
		return ""
	}
	return own(withoutSumWords(column, func(name string) bool { return own(name) != "" }))
}

// withoutSumWords takes "total" and "sum" off either end of a name, until it is a counter's.
func withoutSumWords(column string, isCounter func(string) bool) string {
	for _, affix := range [...][2]string{{"total_", "_total"}, {"sum_", "_sum"}} {
		if bare := strings.TrimSuffix(strings.TrimPrefix(column, affix[0]), affix[1]); bare != column && !isCounter(column) {
			column = bare
		}
	}
	return column
}

// counterColumns returns the first column of each counter, unless pg_size_pretty has rounded it.
func (r reader) counterColumns(t *table.Table) []int {
	var columns []int
	seen := make(map[string]bool, len(t.Columns))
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
