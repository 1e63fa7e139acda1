package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

func (c *composer) profileBlocks(p compare.IOProfile, medium doc.Medium) []doc.Block {
	var blocks []doc.Block
	if name := profileName(p); name != "" {
		blocks = append(blocks, doc.Block{Only: medium, Subheading: name})
	}
	blocks = append(blocks, doc.Block{Only: medium, Paragraph: coverage(p)})
	for _, table := range []*doc.Table{c.backendTable(p), c.operationTable(p), c.bufferTable(p), c.transactionTable(p)} {
		blocks = append(blocks, fitToMedium(table, medium)...)
	}
	return blocks
}

// ioSource names the rows, in all runs, that some figures sum up.
func (c *composer) ioSource(p compare.IOProfile, row compare.IOFigures) string {
	return c.sourceAmong("io", ofVariant(p.Variant), p.Case, row.Labels)
}

// backendTable says whose the I/O was. It is empty if the dump does not tell.
func (c *composer) backendTable(p compare.IOProfile) *doc.Table {
	titles := []string{"time", "share", "in reads", "in writes", "in fsyncs", "read", "written"}
	names := []string{"io_time", "time_share", "read_time", "write_time", "fsync_time", "read_bytes", "write_bytes"}
	rows := group.Filter(p.Backends, func(row compare.IOFigures) bool { return row.Labels[label.BackendType] != "" })
	if len(rows) > 1 {
		rows = append(rows, p.Total)
	}
	table := c.figureTable("By backend type", p, rows, titles, names)
	for i, column := range table.Columns {
		table.Columns[i].PageOnly = strings.HasPrefix(column.Title, "in ")
	}
	return table
}

func coverage(p compare.IOProfile) string {
	text := "What was counted between the snapshots"
	if p.SinceReset {
		text = "What was counted since the statistics were last reset"
	}
	if p.Runs > 1 {
		text += fmt.Sprintf(", as the mean of %d runs", p.Runs)
	}
	text += "."
	if len(p.Rows) == 0 {
		return text + " No counter moved."
	}
	if p.RunTime != nil && p.Total.Values[metric.IOTime.Name] > 0 {
		text += fmt.Sprintf(" In %s, all processes together spent %s on I/O.", unit.Duration(*p.RunTime), unit.Duration(p.Total.Values[metric.IOTime.Name]))
	}
	if p.ReadsWait && p.Total.Values["read_time"] > 0 {
		text += " From PostgreSQL 18 on, the time of reads is only the waiting for them."
	}
	if writesWAL(p) {
		text += " The bytes written of WAL include rewrites of pages as they fill; its volume is in pg_stat_wal."
	}
	return text + " Idle rows are not shown."
}

// operationTable has a line for each kind of operation of each row, the busiest backend type's first.
func (c *composer) operationTable(p compare.IOProfile) *doc.Table {
	type line struct {
		row       compare.IOFigures
		operation string
	}
	lines := func(rows ...compare.IOFigures) []line {
		var all []line
		for _, row := range rows {
			operations := group.Filter([]string{"read", "write", "writeback", "extend", "fsync"}, func(operation string) bool {
				return row.Values[operation+"s"]+row.Values[operation+"_time"]+row.Values[operation+"_bytes"] > 0
			})
			slices.SortStableFunc(operations, func(x, y string) int { return cmp.Compare(row.Values[y+"_time"], row.Values[x+"_time"]) })
			all = append(all, group.Map(operations, func(operation string) line { return line{row, operation} })...)
		}
		return all
	}
	table := &doc.Table{Caption: "Where the I/O time went", Columns: append([]doc.Column{{}}, numeric("count", "bytes", "size/op", "time", "time/op", "share")...)}
	add := func(name string, l line, total bool) {
		share := words(unknown)
		if time := l.row.Values[l.operation+"_time"]; time > 0 {
			fraction := time / p.Total.Values[metric.IOTime.Name]
			share = number(unit.Share(fraction), fraction)
		}
		doing := l.operation + "s"
		if l.operation == "read" && p.ReadsWait {
			doing = "read waits"
		}
		table.Rows = append(table.Rows, doc.Row{Total: total, Cells: []doc.Cell{
			{Text: joined(": ", name, doing), Source: c.ioSource(p, l.row)}, figure(l.row, l.operation+"s"), figure(l.row, l.operation+"_bytes"),
			figure(l.row, l.operation+"_bytes_avg"), figure(l.row, l.operation+"_time"), figure(l.row, l.operation+"_time_avg"), share,
		}})
	}
	rankOf := func(row compare.IOFigures) int {
		return slices.IndexFunc(p.Backends, func(b compare.IOFigures) bool { return label.Contains(row.Labels, b.Labels) })
	}
	for _, l := range lines(slices.SortedStableFunc(slices.Values(p.Rows), func(x, y compare.IOFigures) int { return rankOf(x) - rankOf(y) })...) {
		add(label.Title(l.row.Labels), l, false)
	}
	if len(p.Rows) > len(p.Objects) {
		for _, l := range lines(p.Objects...) {
			add(joined(" ", "all", label.Title(l.row.Labels)), l, true)
		}
	}
	return dropEmptyColumns(table)
}

// figureTable lists some figures of some rows.
func (c *composer) figureTable(caption string, p compare.IOProfile, rows []compare.IOFigures, titles, names []string) *doc.Table {
	table := &doc.Table{Caption: caption, Columns: append([]doc.Column{{}}, numeric(titles...)...)}
	for _, row := range rows {
		if slices.ContainsFunc(names, func(name string) bool { return row.Values[name] > 0 }) {
			cells := []doc.Cell{{Text: cmp.Or(label.Title(row.Labels), "all"), Source: c.ioSource(p, row)}}
			table.Rows = append(table.Rows, doc.Row{
				Cells: append(cells, group.Map(names, func(name string) doc.Cell { return figure(row, name) })...), Total: len(row.Labels) == 0,
			})
		}
	}
	return dropEmptyColumns(table)
}

func (c *composer) bufferTable(p compare.IOProfile) *doc.Table {
	rows := p.Rows
	if len(rows) > 1 {
		rows = append(slices.Clone(rows), p.Total)
	}
	return c.figureTable("Buffers", p, rows, []string{"hits", "hit ratio", "evictions", "reuses"}, []string{"hits", "hit_ratio", "evictions", "reuses"})
}

func (c *composer) transactionTable(p compare.IOProfile) *doc.Table {
	if p.Transactions == nil {
		return &doc.Table{}
	}
	return c.figureTable("Per transaction, of "+unit.Grouped(int64(*p.Transactions+0.5)), p, p.Objects,
		[]string{"I/O time", "reads", "read", "written", "fsyncs", "hits"},
		[]string{"io_time_per_txn", "reads_per_txn", "read_bytes_per_txn", "write_bytes_per_txn", "fsyncs_per_txn", "hits_per_txn"})
}
