package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

const maxProfiles = 12

// isIO reports a comparison of pg_stat_io's counters.
func (c *composer) isIO(x compare.Comparison) bool {
	counter := strings.TrimSuffix(x.Metric, "_per_txn")
	return c.Series[x.BaseSeries[0]].Derived && (counter == "io_time" || slices.Contains(measure.IOCounters(), counter))
}

// io sets the variants side by side, then shows where each one's I/O went.
func (c *composer) io() doc.Section {
	section := doc.Section{ID: "io", Title: "I/O"}
	compared := group.Filter(c.Comparisons, func(x compare.Comparison) bool { return c.isIO(x) && x.Better != measure.Neither })
	if len(c.IOProfiles) > 1 {
		section.Blocks = fitted(c.runTimeTable(), doc.Everywhere)
	}
	isRow := func(x compare.Comparison) bool { return x.Case[label.BackendType]+x.Case[label.Context] != "" }
	for _, pair := range byPair(compared) {
		pair = slices.Concat(group.By(pair, func(x compare.Comparison) string { return label.Key(x.Case) })...)
		leads := func(x compare.Comparison) bool { return !isRow(x) && x.ChangePct != nil }
		if totals := group.Filter(pair, leads); len(totals) > 0 {
			section.Blocks = append(section.Blocks, fitted(c.ioComparisonTable(totals, "In total"), doc.Everywhere)...)
		}
		if rows := group.Filter(pair, func(x compare.Comparison) bool { return !leads(x) }); len(rows) > 0 {
			table := c.ioComparisonTable(rows, "Row by row, and counters that were 0 in some run")
			table.Folded = true
			section.Blocks = append(section.Blocks, fitted(table, doc.Page)...)
		}
	}
	for i, profile := range c.IOProfiles[:min(len(c.IOProfiles), maxProfiles)] {
		medium := doc.Everywhere
		if len(compared) > 0 || i >= 3 {
			medium = doc.Page
		}
		section.Blocks = append(section.Blocks, profileBlocks(profile, medium)...)
	}
	if left := len(c.IOProfiles) - maxProfiles; left > 0 {
		section.Blocks = append(section.Blocks, doc.Block{Paragraph: "Not shown row by row: " + unit.Plural(left, "more case") + ". JSON has all."})
	}
	return section
}

func (c *composer) ioComparisonTable(comparisons []compare.Comparison, caption string) *doc.Table {
	waiting := slices.ContainsFunc(c.IOProfiles, func(p compare.IOProfile) bool { return p.ReadsWait })
	shown := slices.Clone(comparisons)
	for i := range shown {
		shown[i].Remark = "" // the same few, many times over
		if shown[i].ChangePct == nil {
			shown[i].Verdict = "no ratio"
		}
		shown[i].Metric = strings.TrimSuffix(shown[i].Metric, "_per_txn")
		if waiting && shown[i].Metric == "read_time" {
			shown[i].Metric = "read wait"
		}
	}
	table := c.comparisonTable(shown)
	table.Caption = caption
	if strings.HasSuffix(comparisons[0].Metric, "_per_txn") {
		table.Caption += ", per transaction"
	}
	return dropEmptyColumns(table)
}

func profileName(p compare.IOProfile) string { return joined(", ", p.Variant, label.Title(p.Case)) }

// runTimeTable puts run time beside I/O time.
func (c *composer) runTimeTable() *doc.Table {
	table := &doc.Table{Caption: "Mean of a run", Columns: append([]doc.Column{{}},
		numeric("runs", "run time", "I/O time", "read", "written", "hit ratio")...)}
	for _, p := range c.IOProfiles {
		name := doc.Cell{Text: profileName(p), Variant: p.Variant, Source: place(p.Origin)}
		table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{
			name, count(int64(p.Runs)), quantity(p.RunTime, unit.Milliseconds),
			figure(p.Total, "io_time"), figure(p.Total, "read_bytes"), figure(p.Total, "write_bytes"), figure(p.Total, "hit_ratio"),
		}})
	}
	return dropEmptyColumns(table)
}

// figure writes one of a row's values in the unit that its name implies.
func figure(row compare.IOFigures, name string) doc.Cell {
	value, known := row.Values[name]
	counter := strings.TrimSuffix(strings.TrimSuffix(name, "_per_txn"), "_avg")
	switch base := unit.OfName(counter); {
	case !known || value == 0 && base == unit.Milliseconds:
		return words(unknown)
	case name == "hit_ratio" || name == "time_share":
		return number(unit.Share(value), value)
	case base == unit.Count && counter == name && value >= 1:
		return count(int64(value + 0.5))
	default:
		return quantity(&value, base)
	}
}

func profileBlocks(p compare.IOProfile, medium doc.Medium) []doc.Block {
	var blocks []doc.Block
	if name := profileName(p); name != "" {
		blocks = append(blocks, doc.Block{Only: medium, Subheading: name})
	}
	blocks = append(blocks, doc.Block{Only: medium, Paragraph: coverage(p)})
	blocks = append(blocks, fitted(operationTable(p), medium)...)
	blocks = append(blocks, fitted(bufferTable(p), medium)...)
	return append(blocks, fitted(transactionTable(p), medium)...)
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
	if p.RunTime != nil && p.Total.Values["io_time"] > 0 {
		text += fmt.Sprintf(" In %s of run time, all processes together spent %s on I/O.", unit.Duration(*p.RunTime), unit.Duration(p.Total.Values["io_time"]))
	}
	if p.ReadsWait && p.Total.Values["read_time"] > 0 {
		text += " From PostgreSQL 18 on, the time of reads is only the waiting for them."
	}
	return text + " Idle rows are not shown."
}

// operationTable has a line for each kind of operation of each row.
func operationTable(p compare.IOProfile) *doc.Table {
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
			fraction := time / p.Total.Values["io_time"]
			share = number(unit.Share(fraction), fraction)
		}
		doing := l.operation + "s"
		if l.operation == "read" && p.ReadsWait {
			doing = "read waits"
		}
		table.Rows = append(table.Rows, doc.Row{Total: total, Cells: []doc.Cell{
			{Text: joined(": ", name, doing), Source: place(l.row.Origin)}, figure(l.row, l.operation+"s"), figure(l.row, l.operation+"_bytes"),
			figure(l.row, l.operation+"_bytes_avg"), figure(l.row, l.operation+"_time"), figure(l.row, l.operation+"_time_avg"), share,
		}})
	}
	for _, l := range lines(p.Rows...) {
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
func figureTable(caption string, rows []compare.IOFigures, titles, names []string) *doc.Table {
	table := &doc.Table{Caption: caption, Columns: append([]doc.Column{{}}, numeric(titles...)...)}
	for _, row := range rows {
		if slices.ContainsFunc(names, func(name string) bool { return row.Values[name] > 0 }) {
			cells := []doc.Cell{{Text: cmp.Or(label.Title(row.Labels), "all"), Source: place(row.Origin)}}
			table.Rows = append(table.Rows, doc.Row{
				Cells: append(cells, group.Map(names, func(name string) doc.Cell { return figure(row, name) })...), Total: len(row.Labels) == 0,
			})
		}
	}
	return dropEmptyColumns(table)
}

func bufferTable(p compare.IOProfile) *doc.Table {
	rows := p.Rows
	if len(rows) > 1 {
		rows = append(slices.Clone(rows), p.Total)
	}
	return figureTable("Buffers", rows, []string{"hits", "hit ratio", "evictions", "reuses"}, []string{"hits", "hit_ratio", "evictions", "reuses"})
}

func transactionTable(p compare.IOProfile) *doc.Table {
	if p.Transactions == nil {
		return &doc.Table{}
	}
	return figureTable("Per transaction, of "+unit.Grouped(int64(*p.Transactions+0.5)), p.Objects,
		[]string{"I/O time", "reads", "read", "written", "fsyncs", "hits"},
		[]string{"io_time_per_txn", "reads_per_txn", "read_bytes_per_txn", "write_bytes_per_txn", "fsyncs_per_txn", "hits_per_txn"})
}
