package pgstat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// proof is how surely a table is a dump of a view.
type proof int

const (
	none proof = iota
	// likely rests on the names of counters alone, and gets a note.
	likely
	sure
	queried
)

func sureIf(holds bool) proof {
	if holds {
		return sure
	}
	return none
}

// likeliest settles which view a table is of, since names recur: the one that its query names, or that has
// most of its columns. The keys of pg_stat_io leave no doubt, and are all that gives away a table without a header.
func likeliest(readers []reader, t *table.Table) (best reader, bestProof proof) {
	if t.Columns == nil {
		return readerOf(metric.StatIO), sureIf(len(t.Rows) > 0)
	}
	bestWeight := 0
	for _, r := range readers {
		if !slices.ContainsFunc(t.Columns, func(c table.Column) bool { return r.counterName(c.Name) != "" }) {
			continue
		}
		p, weight := r.proofOf(t), len(group.Filter(t.Columns, func(c table.Column) bool { return r.knows(c.Name) }))
		if p == queried {
			weight += len(t.Columns)
		}
		switch {
		case p != none && r.View == metric.StatIO:
			return r, p
		case p != none && weight > bestWeight:
			best, bestProof, bestWeight = r, p, weight
		}
	}
	return best, bestProof
}

func (r reader) knows(column string) bool {
	return r.Has(column) || r.counterName(column) != "" || r.aliases[column] != ""
}

// proofOf tells a dump from a table of results that has a column of the same name.
func (r reader) proofOf(t *table.Table) proof {
	names := t.Names()
	switch {
	case r.View != metric.StatIO && len(r.counterColumns(t)) == 0,
		r.View == metric.StatStatements && queryColumn(t.Columns) < 0 && t.Index("queryid", metric.Calls.Column, metric.TotalExecTime.Column) < 0:
		return none
	case slices.ContainsFunc(names, func(name string) bool { return name == r.Name || slices.Contains(r.Sources, name) }):
		if r.View != metric.StatIO && r.View != metric.StatWAL && !r.holdsCounts(t) {
			return none
		}
		return queried
	case r.View != metric.StatIO && slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "pg_stat_") }):
		return none
	}
	return r.recognises(r, t)
}

// proofOfWAL knows pg_stat_wal, whose counters pg_stat_statements has too.
//
//	wal_bytes | stats_reset       a dump
//	wal_records | wal_bytes       a dump if that is all but for a clock, and nothing falls
//	variant | run | wal_bytes     results
func (r reader) proofOfWAL(t *table.Table) proof {
	return sureIf(t.Index("calls", "queryid") < 0 && r.holdsCounts(t) &&
		(t.Index(metric.StatsReset) >= 0 || len(r.counterColumns(t)) > 1 && len(r.foreignColumns(t)) == 0 && r.onlyGrows(t)))
}

// proofByColumns knows a dump by a column that only a view has, or else by having little but the view's columns.
//
//	relname | seq_scan | size_mb          sure
//	run | now | blks_hit | stats_reset    sure: a polling loop
//	xact_commit | blks_hit                likely, if nothing falls
//	variant | run | datname | blks_read   results
//	clients | temp_bytes                  results
func (r reader) proofByColumns(t *table.Table) proof {
	if t.Index(metric.StatsReset) >= 0 && r.clockOf(t) >= 0 {
		return sureIf(r.holdsCounts(t))
	}
	foreign := r.foreignColumns(t)
	if !r.holdsCounts(t) || slices.ContainsFunc(foreign, func(column int) bool { return marksOtherTable(t.Columns[column].Name) }) ||
		len(foreign) > 0 && r.repeatsRows(t) {
		return none
	}
	marks := slices.DeleteFunc(append([]string{metric.StatsReset, metric.StatsSince}, r.Keys...), func(name string) bool { return name == metric.Query || !r.Has(name) })
	// A result table may well have "rows", "calls" or "sync_time".
	telling := slices.ContainsFunc(t.Columns, func(c table.Column) bool {
		return r.Has(c.Name) && strings.Contains(c.Name, "_") && (r.Entries && t.Index(r.Keys...) >= 0 || metric.OfHeading(c.Name).Quantity != metric.Duration)
	})
	switch {
	case t.Index(marks...) >= 0:
		return sure
	case telling && r.View == metric.StatStatements && !slices.ContainsFunc(foreign, func(column int) bool { return holdsWords(t, column) }),
		telling && len(foreign) == 0 && r.onlyGrows(t):
		return likely
	}
	return none
}

// marksOtherTable reports a column that says which run a row is of or how fast it was, or which index.
func marksOtherTable(column string) bool {
	m := metric.OfHeading(column)
	return table.NamesRuns(column) || m.Unit == metric.TPS.Unit || m.Is(metric.Latency) || strings.HasPrefix(column, "indexrel")
}

func holdsWords(t *table.Table, column int) bool {
	return !slices.Contains(ownerColumns, t.Columns[column].Name) && slices.ContainsFunc(t.Rows, func(row table.Row) bool {
		cell := row.Cells[column]
		return !table.IsNull(cell) && !lex.StartsWithDigit(strings.TrimLeft(cell, "-."))
	})
}

func (r reader) clockOf(t *table.Table) int {
	return clockColumn(t, append(r.levelColumns(t), r.counterColumns(t)...))
}

// foreignColumns are neither the view's, nor a clock, nor a rounded size.
func (r reader) foreignColumns(t *table.Table) []int {
	counters := r.counterColumns(t)
	clock := r.clockOf(t)
	var foreign []int
	for i, column := range t.Columns {
		own := slices.Contains(counters, i) || r.counterName(column.Name) == "" && r.knows(column.Name)
		if !own && i != clock && !namesSnapshot(column.Name) && !isPretty(t, i) {
			foreign = append(foreign, i)
		}
	}
	return foreign
}

// repeatsRows reports rows that only a foreign column tells apart, as a factor does those of results.
func (r reader) repeatsRows(t *table.Table) bool {
	clock := r.clockOf(t)
	seen := map[string]bool{}
	for _, row := range t.Rows {
		var key []string
		for i, column := range t.Columns {
			if i == clock || namesSnapshot(column.Name) || slices.Contains(r.Keys, cmp.Or(r.aliases[column.Name], column.Name)) || slices.Contains(ownerColumns, column.Name) {
				key = append(key, row.Cells[i])
			}
		}
		seen[strings.Join(key, "\x00")] = true
	}
	return 2*len(seen) <= len(t.Rows) && len(t.Rows) > 1 // one text may stand for a few entries
}

// holdsCounts is false for a manual's picture of the view, which has words where the figures would be.
func (r reader) holdsCounts(t *table.Table) bool {
	counters := r.counterColumns(t)
	return len(t.Rows) == 0 || slices.ContainsFunc(t.Rows, func(row table.Row) bool {
		return slices.ContainsFunc(counters, func(column int) bool { return lex.IsNumber(row.Cells[column]) })
	})
}

func (r reader) onlyGrows(t *table.Table) bool {
	falls := func(column int) bool {
		return !slices.IsSortedFunc(t.Rows, func(x, y table.Row) int {
			a, _ := lex.ParseNumber(x.Cells[column], '.')
			b, _ := lex.ParseNumber(y.Cells[column], '.')
			return cmp.Compare(a.Value, b.Value)
		})
	}
	return len(t.Rows) > 0 && !slices.ContainsFunc(r.counterColumns(t), falls)
}
