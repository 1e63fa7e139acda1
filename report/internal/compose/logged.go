package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// loggedStatements ranks the statements of a server's log by the time that they took, the variants side by side.
func (c *composer) loggedStatements() []doc.Block {
	logged := group.Filter(c.Latencies, func(l compare.Latency) bool { return metric.IsLogged(l.Pooled.Metric) })
	if len(logged) == 0 {
		return nil
	}
	variants := group.Unique(group.Map(logged, func(l compare.Latency) string { return l.Variant }))
	statements := group.By(logged, func(l compare.Latency) string {
		return label.Key(label.Merge(l.Case, label.Only(l.Pooled.Labels, metric.Query)))
	})
	slices.SortStableFunc(statements, func(x, y []compare.Latency) int { return cmp.Compare(mostTaken(y), mostTaken(x)) })
	brief := statementRoom{medium: doc.Brief, rows: 3, textRunes: 68}
	if !c.hasResults() && len(c.primary) == 0 { // they are the answer
		brief.rows = 6
	}
	var blocks []doc.Block
	for _, room := range []statementRoom{brief, {medium: doc.Page, rows: 250, textRunes: 240}} {
		shown := statements[:min(len(statements), room.rows)]
		blocks = append(blocks, doc.Block{Only: room.medium, Table: partOf(len(statements), c.loggedTable(shown[:min(len(shown), briefRows)], variants, room))})
		if len(shown) > briefRows {
			rest := c.loggedTable(shown[briefRows:], variants, room)
			rest.Caption, rest.Folded = "The next "+unit.Plural(len(rest.Rows), "statement"), true
			blocks = append(blocks, doc.Block{Only: room.medium, Table: rest})
		}
		var remarks []string
		if len(shown) < len(statements) {
			remarks = append(remarks, "Shown: "+shownOf(len(shown), len(statements))+".")
		}
		if slices.ContainsFunc(logged, func(l compare.Latency) bool { return l.Runs > 1 }) && room.medium == doc.Page {
			remarks = append(remarks, pooledRemark)
		}
		if len(remarks) > 0 {
			blocks = append(blocks, doc.Block{Only: room.medium, Paragraph: joined(" ", remarks...)})
		}
	}
	return blocks
}

func mostTaken(sides []compare.Latency) float64 {
	return slices.Max(group.Map(sides, func(l compare.Latency) float64 { return timeTaken(l.Pooled) }))
}

func (c *composer) loggedTable(statements [][]compare.Latency, variants []string, room statementRoom) *doc.Table {
	// The calls, beside them, tell which percentiles rest on few.
	bare := func(l compare.Latency, name string) doc.Cell {
		return percentileCell(compare.Latency{Pooled: l.Pooled}, name)
	}
	figures := []struct {
		title string
		of    func(compare.Latency) doc.Cell
		// inTail marks those that stand under a row between variants, where they would leave the statement no room.
		inTail bool
	}{
		{"runs", func(l compare.Latency) doc.Cell { return count(int64(l.Runs)) }, false},
		{"calls", func(l compare.Latency) doc.Cell { return count(l.Pooled.Count) }, false},
		{"total", func(l compare.Latency) doc.Cell { return quantity(new(timeTaken(l.Pooled)), unit.Milliseconds) }, false},
		{"mean", meanCell, false},
		{"p50", func(l compare.Latency) doc.Cell { return bare(l, "p50") }, true},
		{"p99", func(l compare.Latency) doc.Cell { return bare(l, "p99") }, true},
		{"max", func(l compare.Latency) doc.Cell { return quantity(l.Pooled.Max, unit.Milliseconds) }, true},
	}
	if !slices.ContainsFunc(slices.Concat(statements...), func(l compare.Latency) bool { return l.Runs > 1 }) {
		figures = figures[1:]
	}
	table, compared := &doc.Table{Caption: "Logged statements, by total time", Columns: []doc.Column{{}}}, len(variants) > 1
	if compared {
		table.Caption += ", " + strings.Join(variants, " -> ")
	}
	for _, figure := range figures {
		if !compared || !figure.inTail {
			table.Columns = append(table.Columns, doc.Column{Title: figure.title, Numeric: true})
		}
	}
	for _, sides := range statements {
		name := named(label.Without(sides[0].Case, metric.Query), statementText(measure.Labels{metric.Query: sides[0].Pooled.Labels[metric.Query]}, room.textRunes))
		row := doc.Row{Cells: []doc.Cell{{Text: name, Source: c.sourceAmong(sides[0].Pooled.Metric, sides[0].Case, label.Only(sides[0].Pooled.Labels, metric.Query))}}}
		for _, figure := range figures {
			cell := sideBySide(variants, func(variant string) doc.Cell {
				if at := slices.IndexFunc(sides, func(l compare.Latency) bool { return l.Variant == variant }); at >= 0 {
					return figure.of(sides[at])
				}
				return words(unknown)
			})
			switch {
			case !compared || !figure.inTail:
				row.Cells = append(row.Cells, cell)
			case room.medium == doc.Page && cell.Value != nil:
				row.Remark = joined(", ", row.Remark, figure.title+" "+cell.Text)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return dropEmptyColumns(table)
}
