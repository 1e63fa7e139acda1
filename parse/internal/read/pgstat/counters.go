package pgstat

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// doubtResets notes a call of pg_stat_reset between two dumps that do not show
// stats_reset. If the later counts happen to be higher, nothing else gives it away.
func (r reader) doubtResets(doc *text.Doc, tables []*table.Table) {
	for i := 1; i < len(tables); i++ {
		for line := tables[i-1].Last + 1; line < tables[i].First && tables[i].Index(metric.StatsReset, metric.StatsSince) < 0; line++ {
			if strings.Contains(strings.ToLower(doc.Lines[line].Text), r.resetFunction()) {
				doc.Note(line, note.MaybeReset.Say("Statistics are reset here, between two snapshots of %s. If that view's are among them, their difference means nothing.", r.Name))
				return
			}
		}
	}
}

func (r reader) resetFunction() string {
	if r.View == metric.StatStatements {
		return "pg_stat_statements_reset"
	}
	return "pg_stat_reset"
}

func (r reader) readTable(doc *text.Doc, t *table.Table) ([]block.Snapshot, error) {
	if t.Columns == nil {
		if err := r.nameColumns(t); err != nil {
			return nil, doc.At(t.Rows[0].Line, err)
		}
	}
	r.resolveAliases(t)
	columns := r.counterColumns(t)
	v := r.newDump(doc, t, columns)
	rows, err := r.readRows(doc, v, columns)
	if err == nil && r.View == metric.StatStatements {
		noteUnprivileged(doc, t)
		err = addTotalsOfMeans(doc, t, rows)
	}
	if err != nil {
		return nil, err
	}
	sequence := Sequence{Grew: func(earlier, later int) bool { return grew(rows[earlier], rows[later]) }}
	sequence.Keys = make([]string, len(rows))
	for i := range rows {
		sequence.Keys[i] = rows[i].Key()
	}
	readings, err := v.Readings(sequence)
	if err != nil {
		return nil, err
	}
	snapshots := make([]block.Snapshot, len(readings))
	for i, reading := range readings {
		first, count := reading.Rows[0], len(reading.Rows)
		snapshots[i] = block.Snapshot{Origin: doc.Origin(t.Rows[first].Line), View: r.View, At: reading.At}
		if !v.hasParts && reading.Rows[count-1] == first+count-1 && slices.IsSorted(reading.Rows) {
			snapshots[i].Rows = rows[first : first+count : first+count]
		} else {
			snapshots[i].Rows = sumByKey(rows, sequence.Keys, reading.Rows)
		}
	}
	return snapshots, nil
}

func (r reader) readRows(doc *text.Doc, v *Dump, indexes []int) ([]block.Row, error) {
	columns, names := make([]table.NumberColumn, len(indexes)), make([]string, len(indexes))
	for i, index := range indexes {
		names[i] = r.counterName(v.Columns[index].Name)
		counter, _ := r.Counter(names[i])
		if columns[i] = (table.NumberColumn{Index: index, Integer: counter.Quantity != metric.Duration}); r.mayBeNull != nil {
			columns[i].MayBeNull = func(row table.Row) bool { return r.mayBeNull(names[i], v.Labels(row)) }
		}
	}
	numbers, err := v.Numbers(columns)
	if err != nil {
		return nil, err
	}
	rows, cache := make([]block.Row, len(v.Rows)), r.cacheOf(v, indexes, names)
	for at, row := range v.Rows {
		if err := v.CheckLabels(row); err != nil {
			return nil, err
		}
		like, isIdle := cache.find(row)
		if like.Values != nil {
			like.Line, like.StatsReset = doc.Lines[row.Line].Number, v.StatsReset(row)
			rows[at] = like
			continue
		}
		counters := make(map[string]float64, len(columns))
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
		if r.finish != nil {
			r.finish(counters)
		}
		if like.Labels == nil {
			if like.SetLabels(doc.Labels.FinishKeyed(v.draftOf(row))); isIdle {
				like.Values = counters
			}
			cache.keep(like)
		}
		like.Line, like.Values, like.StatsReset = doc.Lines[row.Line].Number, counters, v.StatsReset(row)
		rows[at] = like
	}
	return rows, nil
}

func grew(earlier, later block.Row) bool {
	for name, value := range earlier.Values {
		if now, known := later.Values[name]; !known || now < value {
			return false
		}
	}
	return len(earlier.Values) == len(later.Values)
}

func sumByKey(rows []block.Row, keys []string, picked []int) []block.Row {
	sums, places := make([]block.Row, 0, len(picked)), make(map[string]int, len(picked))
	for _, i := range picked {
		place, seen := places[keys[i]]
		if !seen {
			places[keys[i]], sums = len(sums), append(sums, rows[i])
			continue
		}
		sums[place].Values = sets.Sum([]measure.Counters{{Values: sums[place].Values}, {Values: rows[i].Values}})
	}
	return sums
}
