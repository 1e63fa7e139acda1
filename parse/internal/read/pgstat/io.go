package pgstat

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

const opBytes = "op_bytes"

var (
	ioSource   = regexp.MustCompile(`(?i)\b(pg_stat_io|pg_stat_get_io|pg_stat_get_backend_io)\b`)
	prettySize = regexp.MustCompile(`^-?[\d.,]+ ?(bytes|[kKMGTP]i?B)$`)
)

// counterName is the counter that a column holds, also as total_reads or read_time_ms, or empty.
func counterName(column string) string {
	for _, affix := range [...]string{"total", "sum"} {
		column = strings.TrimSuffix(strings.TrimPrefix(column, affix+"_"), "_"+affix)
	}
	if strings.HasSuffix(column, "_time_ms") {
		column = strings.TrimSuffix(column, "_ms")
	}
	if column == opBytes || slices.Contains(measure.IOCounters(), column) {
		return column
	}
	return ""
}

func isTime(counter string) bool { return strings.HasSuffix(counter, "_time") }

func hasCounter(columns []table.Column) bool {
	if len(columns) > 0 && strings.HasPrefix(columns[0].Name, "select_") {
		return false // the echoed query has commas and counters too
	}
	return slices.ContainsFunc(columns, func(c table.Column) bool { return counterName(c.Name) != "" })
}

// isBareRow wants more cells than a row of pg_stat_io_histogram has.
func isBareRow(cells []string) bool { return len(cells) > 8 && KeysAt(cells) >= 0 }

// isIOTable tells the view from a table of results that has a column such as reads.
func isIOTable(t *table.Table) bool {
	if t.Columns == nil {
		return len(t.Rows) > 0
	}
	if ioSource.MatchString(t.Query) || HasKey(t, label.BackendType) || t.Index(opBytes) >= 0 {
		return true
	}
	for i, column := range t.Columns {
		if len(t.Rows) == 0 {
			break
		}
		key, cell := KeyName(column.Name), t.Rows[0].Cells[i]
		if key == label.Context && IsContext(cell) || key == label.Object && (cell == "wal" || strings.HasSuffix(cell, "relation")) {
			return true
		}
	}
	return false
}

// bareColumns lists the columns of the version whose view is so wide, or nil.
func bareColumns(width int) []string {
	counters := measure.IOCounters()
	switch width {
	case 18:
		counters = slices.DeleteFunc(counters, func(name string) bool { return strings.HasSuffix(name, "_bytes") })
		counters = slices.Insert(counters, slices.Index(counters, "hits"), opBytes)
	case 20:
	default:
		return nil
	}
	return slices.Concat([]string{label.BackendType, label.Object, label.Context}, counters, []string{"stats_reset"})
}

// counterColumns returns the first column of each counter, unless pg_size_pretty has rounded it.
func counterColumns(t *table.Table) []int {
	var columns []int
	seen := map[string]bool{}
	for i, column := range t.Columns {
		if name := counterName(column.Name); name != "" && !seen[name] && !isPretty(t, i) {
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

// mayBeNull reports whether the view can have NULL for the counter in such a
// row. A label that was not selected may have any value.
func mayBeNull(counter string, labels measure.Labels) bool {
	mayBe := func(name string, values ...string) bool {
		return labels[name] == "" || slices.Contains(values, labels[name])
	}
	wal, temporary := mayBe(label.Object, "wal"), mayBe(label.Object, "temp relation")
	onlyWrites := mayBe(label.BackendType, "background writer", "checkpointer")
	operation, _, _ := strings.Cut(counter, "_")
	switch strings.TrimSuffix(operation, "s") {
	case "read", "hit", "eviction":
		return wal || onlyWrites
	case "extend":
		return wal || onlyWrites || mayBe(label.Context, "bulkread") || mayBe(label.BackendType, "autovacuum launcher")
	case "writeback":
		return wal || temporary
	case "reuse":
		return mayBe(label.Context, "normal", "init")
	case "fsync":
		return temporary || mayBe(label.Context, "bulkread", "bulkwrite", "vacuum")
	}
	return false
}
