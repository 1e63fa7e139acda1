package pgstat

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Read claims the tables of I/O statistics in doc and returns their snapshots.
func Read(doc *text.Doc) ([]block.Block, error) {
	tables := table.Find(doc, table.Wanted{Header: hasCounter, FirstRow: isBareRow, Marks: []string{"relation", "wal"}})
	tables = slices.DeleteFunc(tables, func(t *table.Table) bool { return !isIOTable(t) })
	return Blocks(doc, tables, "pg_stat_io", func(t *table.Table) ([]block.Snapshot, error) {
		return readTable(doc, t)
	})
}

func readTable(doc *text.Doc, t *table.Table) ([]block.Snapshot, error) {
	if t.Columns == nil {
		if NameColumns(t, bareColumns(t.Width-KeysAt(t.Rows[0].Cells))); len(t.Columns) != t.Width {
			return nil, doc.At(t.Rows[0].Line, fmt.Errorf(
				"this row of pg_stat_io has %d cells and no header, where the whole view has 18 or 20; save it with its header", t.Width))
		}
	}
	columns := counterColumns(t)
	keys := []string{label.BackendType, label.Object, label.Context}
	v := NewDump(doc, t, keys, columns, func(name string) bool { return counterName(name) != "" })
	rows, err := readRows(doc, v, columns)
	if err != nil {
		return nil, err
	}
	sequence := Sequence{Grew: func(earlier, later int) bool { return grew(rows[earlier], rows[later]) }}
	for _, row := range rows {
		sequence.Keys = append(sequence.Keys, label.Key(row.Labels))
	}
	readings, err := v.Readings(sequence)
	if err != nil {
		return nil, err
	}
	snapshots := make([]block.Snapshot, len(readings))
	for i, reading := range readings {
		snapshots[i] = block.Snapshot{
			Origin: doc.Origin(t.Rows[reading.Rows[0]].Line), At: reading.At,
			IO: sumByKey(rows, sequence.Keys, reading.Rows),
		}
	}
	return snapshots, nil
}

func readRows(doc *text.Doc, v *Dump, indexes []int) ([]block.IORow, error) {
	columns, names := make([]table.NumberColumn, len(indexes)), make([]string, len(indexes))
	for i, index := range indexes {
		names[i] = counterName(v.Columns[index].Name)
		columns[i] = table.NumberColumn{
			Index: index, Integer: !isTime(names[i]),
			MayBeNull: func(row table.Row) bool { return mayBeNull(names[i], v.Labels(row)) },
		}
	}
	numbers, err := v.Numbers(columns)
	if err != nil {
		return nil, err
	}
	rows := make([]block.IORow, len(v.Rows))
	for r, row := range v.Rows {
		if err := v.CheckLabels(row); err != nil {
			return nil, err
		}
		counters := map[string]float64{}
		for i, column := range columns {
			value, known, err := numbers.Value(row, column)
			switch {
			case err != nil:
				return nil, err
			case value < 0:
				return nil, v.CellError(row, column.Index, "is negative, which no counter can be")
			case known:
				counters[names[i]] = value
			}
		}
		rows[r] = block.IORow{Labels: v.Labels(row), Line: doc.Lines[row.Line].Number, Counters: counters, StatsReset: v.StatsReset(row)}
		deriveBytes(&rows[r])
	}
	return rows, nil
}

// deriveBytes turns the block counts of PostgreSQL 16 and 17 into bytes.
func deriveBytes(row *block.IORow) {
	row.OpBytes = row.Counters[opBytes]
	delete(row.Counters, opBytes)
	for _, operation := range [...]string{"read", "write", "extend"} {
		count, counted := row.Counters[operation+"s"]
		if _, given := row.Counters[operation+"_bytes"]; counted && !given && row.OpBytes > 0 {
			row.Counters[operation+"_bytes"] = count * row.OpBytes
		}
	}
}

func grew(earlier, later block.IORow) bool {
	for name, value := range earlier.Counters {
		if now, known := later.Counters[name]; !known || now < value {
			return false
		}
	}
	return len(earlier.Counters) == len(later.Counters)
}

func sumByKey(rows []block.IORow, keys []string, picked []int) []block.IORow {
	var sums []block.IORow
	places := map[string]int{}
	for _, i := range picked {
		place, seen := places[keys[i]]
		if !seen {
			places[keys[i]], sums = len(sums), append(sums, rows[i])
			continue
		}
		for name, value := range rows[i].Counters {
			sums[place].Counters[name] += value
		}
	}
	return sums
}
