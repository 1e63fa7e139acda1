package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// isLogged tells the durations of a logged statement, or one of their figures. One table shows all those.
func isLogged(name string) bool {
	whole, _ := metric.SplitFigure(name)
	return name == metric.StatementDuration.Name || whole == metric.StatementDuration.Name
}

// loggedStatements ranks the statements of a server's log by the time that they took, the variants side by side.
func (c *composer) loggedStatements() []doc.Block {
	logged := group.Filter(c.Latencies, func(l compare.Latency) bool { return isLogged(l.Pooled.Metric) })
	if len(logged) == 0 {
		return nil
	}
	variants := group.Unique(group.Map(logged, func(l compare.Latency) string { return l.Variant }))
	statements := group.By(logged, func(l compare.Latency) string {
		return label.Key(label.Merge(l.Case, label.Only(l.Pooled.Labels, metric.Query)))
	})
	slices.SortStableFunc(statements, func(x, y []compare.Latency) int { return cmp.Compare(mostTaken(y), mostTaken(x)) })
	brief := statementRoom{medium: doc.Brief, rows: 3, textRunes: 68}
	if len(c.results()) == 0 && len(c.primary) == 0 { // they are the answer
		brief.rows = 6
	}
	var blocks []doc.Block
	for _, room := range []statementRoom{brief, {medium: doc.Page, rows: 200, textRunes: 240}} {
		shown := statements[:min(len(statements), room.rows)]
		blocks = append(blocks, doc.Block{Only: room.medium, Table: loggedTable(shown, variants, room)})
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

func loggedTable(statements [][]compare.Latency, variants []string, room statementRoom) *doc.Table {
	// The calls, beside them, tell which percentiles rest on few.
	bare := func(l compare.Latency, name string) doc.Cell {
		return percentileCell(compare.Latency{Pooled: l.Pooled}, name)
	}
	figures := []func(compare.Latency) doc.Cell{
		func(l compare.Latency) doc.Cell { return count(int64(l.Runs)) },
		func(l compare.Latency) doc.Cell { return count(l.Pooled.Count) },
		func(l compare.Latency) doc.Cell { return quantity(new(timeTaken(l.Pooled)), unit.Milliseconds) },
		meanCell,
		func(l compare.Latency) doc.Cell { return bare(l, "p50") },
		func(l compare.Latency) doc.Cell { return bare(l, "p99") },
		func(l compare.Latency) doc.Cell { return quantity(l.Pooled.Max, unit.Milliseconds) },
	}
	table := &doc.Table{Caption: "Logged statements, by total time", Columns: numeric("runs", "calls", "total", "mean", "p50", "p99", "max")}
	table.Columns[0].Foldable = true
	if len(variants) > 1 {
		table.Caption += ", " + strings.Join(variants, " -> ")
		pageOnly(table.Columns[4:])
	}
	if !slices.ContainsFunc(slices.Concat(statements...), func(l compare.Latency) bool { return l.Runs > 1 }) {
		table.Columns, figures = table.Columns[1:], figures[1:]
	}
	table.Columns = slices.Insert(table.Columns, 0, doc.Column{})
	for _, sides := range statements {
		name := named(label.Without(sides[0].Case, metric.Query), statementText(measure.Labels{metric.Query: sides[0].Pooled.Labels[metric.Query]}, room.textRunes))
		row := doc.Row{Cells: []doc.Cell{{Text: name, Source: phrase.Place(sides[0].Pooled.Origin)}}}
		for _, figure := range figures {
			row.Cells = append(row.Cells, sideBySide(variants, func(variant string) doc.Cell {
				if at := slices.IndexFunc(sides, func(l compare.Latency) bool { return l.Variant == variant }); at >= 0 {
					return figure(sides[at])
				}
				return words(unknown)
			}))
		}
		table.Rows = append(table.Rows, row)
	}
	return dropEmptyColumns(table)
}
