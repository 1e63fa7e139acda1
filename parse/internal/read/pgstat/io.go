package pgstat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// ioQuirks are what pg_stat_io has beyond its descriptor.
var ioQuirks = quirks{
	constant:    metric.OpBytes,
	nameColumns: nameBareColumns, recognises: proofOfIO, mayBeNull: mayBeNull, finish: deriveBytes,
}

// ioMarks are the words of which a row without a header has one.
var ioMarks = []string{"relation", "wal"}

// Opens knows the header of the whole view.
func Opens(line string) bool {
	return strings.Contains(line, label.BackendType) && strings.Contains(line, "evictions")
}

// isBareRow wants more cells than a row of pg_stat_io_histogram has.
func isBareRow(cells []string) bool { return len(cells) > 8 && KeysAt(cells) >= 0 }

func proofOfIO(_ reader, t *table.Table) proof { return sureIf(hasIOKeys(t)) }

// hasIOKeys tells the view from a table of results that has a column such as reads.
func hasIOKeys(t *table.Table) bool {
	if HasKey(t, label.BackendType) || t.Index(metric.OpBytes) >= 0 {
		return true
	}
	for i, column := range t.Columns {
		if len(t.Rows) == 0 {
			break
		}
		key, cell := keyName(column.Name), t.Rows[0].Cells[i]
		if key == label.Context && isContext(cell) || key == label.Object && (cell == "wal" || strings.HasSuffix(cell, "relation")) {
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
		counters = slices.Insert(counters, slices.Index(counters, "hits"), metric.OpBytes)
	case 20:
	default:
		return nil
	}
	return slices.Concat([]string{label.BackendType, label.Object, label.Context}, counters, []string{"stats_reset"})
}

// mayBeNull reports whether the view can have NULL for the counter in such a
// row. A label that was not selected may have any value.
func mayBeNull(counter string, labels measure.Labels) bool {
	mayBe := func(name string, values ...string) bool {
		return labels[name] == "" || slices.Contains(values, labels[name])
	}
	wal, temporary := mayBe(label.Object, "wal"), mayBe(label.Object, "temp relation")
	onlyWrites := mayBe(label.BackendType, "background writer", "checkpointer")
	switch counter {
	case "reads", "read_bytes", "read_time", "hits", "evictions":
		return wal || onlyWrites
	case "extends", "extend_bytes", "extend_time":
		return wal || onlyWrites || mayBe(label.Context, "bulkread") || mayBe(label.BackendType, "autovacuum launcher")
	case "writebacks", "writeback_time":
		return wal || temporary
	case "reuses":
		return mayBe(label.Context, "normal", "init")
	case "fsyncs", "fsync_time":
		return temporary || mayBe(label.Context, "bulkread", "bulkwrite", "vacuum")
	}
	return false
}

func nameBareColumns(t *table.Table) error {
	if NameColumns(t, bareColumns(t.Width-KeysAt(t.Rows[0].Cells))); len(t.Columns) != t.Width {
		return fmt.Errorf("this row of pg_stat_io has %d cells and no header, where the whole view has 18 or 20; save it with its header", t.Width)
	}
	return nil
}

// deriveBytes turns the block counts of PostgreSQL 16 and 17 into bytes.
func deriveBytes(values map[string]float64) {
	size := values[metric.OpBytes]
	if size == 0 {
		delete(values, metric.OpBytes)
		return
	}
	for _, operation := range metric.Operations() {
		count, counted := values[operation.Count]
		if _, given := values[operation.Bytes]; counted && !given && operation.Bytes != "" {
			values[operation.Bytes] = count * size
		}
	}
}
