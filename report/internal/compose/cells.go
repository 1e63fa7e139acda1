package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// The most that a brief and a page show of one list. JSON and CSV have everything.
const (
	briefRows = 20
	pageRows  = 1000
	maxCharts = 24
)

const unknown = "-"

func words(text string) doc.Cell { return doc.Cell{Text: text} }

func number(text string, value float64) doc.Cell { return doc.Cell{Text: text, Value: &value} }

func count(value int64) doc.Cell { return number(unit.Grouped(value), float64(value)) }

func variantCell(name string) doc.Cell { return doc.Cell{Text: name, Variant: name} }

func numeric(titles ...string) []doc.Column {
	columns := make([]doc.Column, len(titles))
	for i, title := range titles {
		columns[i] = doc.Column{Title: title, Numeric: true}
	}
	return columns
}

func pageOnly(columns []doc.Column) []doc.Column {
	for i := range columns {
		columns[i].PageOnly = true
	}
	return columns
}

// named puts a case in front of what was measured in it.
func named(labels measure.Labels, what string) string {
	return joined(": ", label.Title(labels), metric.Spoken(what))
}

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// sideBySide writes a figure of each variant, as "4 ms -> 180 ms". It sorts by the last that is known.
func sideBySide(variants []string, figure func(variant string) doc.Cell) doc.Cell {
	var cell doc.Cell
	var texts, sources []string
	for _, variant := range variants {
		own := figure(variant)
		if len(variants) == 1 {
			return own
		}
		if own.Value == nil { // a dash would run into the arrow
			own.Text = "n/a"
		}
		cell.Value, texts, sources = cmp.Or(own.Value, cell.Value), append(texts, own.Text), append(sources, own.Source)
	}
	if cell.Value == nil {
		return words(unknown)
	}
	cell.Text, cell.Source = strings.Join(texts, " -> "), joined(", ", sources...)
	return cell
}

// partOf marks a table as showing only some of so many rows.
func partOf(all int, table *doc.Table) *doc.Table {
	table.Unlisted = all - len(table.Rows)
	return table
}

// worthWording indexes the rows of these weights that some format has room for: the first, and those that a short report prefers.
func worthWording(weights []float64) []int {
	all := group.Indexes(len(weights))
	if len(all) <= pageRows {
		return all
	}
	heaviest := group.HeaviestFirst(all[pageRows:], func(i int) float64 { return weights[i] })
	return append(all[:pageRows], slices.Sorted(slices.Values(heaviest[:min(len(heaviest), briefRows)]))...)
}

// dropEmptyColumns removes the columns in which no row says anything.
func dropEmptyColumns(table *doc.Table) *doc.Table {
	for i := len(table.Columns) - 1; i > 0; i-- {
		if slices.ContainsFunc(table.Rows, func(row doc.Row) bool { return row.Cells[i].Text != unknown && row.Cells[i].Text != "" }) {
			continue
		}
		table.Columns = slices.Delete(slices.Clone(table.Columns), i, i+1)
		for r := range table.Rows {
			table.Rows[r].Cells = slices.Delete(table.Rows[r].Cells, i, i+1)
		}
	}
	return table
}

// fitToMedium gives each medium as much of a table as it has room for, and says what it left out.
func fitToMedium(table *doc.Table, only doc.Medium) []doc.Block {
	if len(table.Rows) == 0 {
		return nil
	}
	if len(table.Rows) <= briefRows+2 {
		return []doc.Block{{Only: only, Table: table}}
	}
	var blocks []doc.Block
	for medium, limit := range []int{doc.Page: pageRows, doc.Brief: briefRows} {
		if limit == 0 || only != doc.Everywhere && only != doc.Medium(medium) {
			continue
		}
		cut := table.Cut(limit)
		blocks = append(blocks, doc.Block{Only: doc.Medium(medium), Table: cut})
		if doc.Medium(medium) == doc.Page && len(cut.More)+cut.Unworded > 0 {
			blocks = append(blocks, doc.Block{Only: doc.Page, Paragraph: cut.Omitted()})
			cut.More, cut.Unworded = nil, 0
		}
	}
	return blocks
}

// charted shows the first charts on a page, and says how many it left out.
func charted(charts []doc.Chart) []doc.Block { return chartedOf(len(charts), firstCharts(charts)) }

// firstCharts has as many charts, or subjects of charts, as a page has room for.
func firstCharts[T any](all []T) []T { return all[:min(len(all), maxCharts)] }

// chartedOf is charted where only the first of so many were drawn.
func chartedOf(all int, first []doc.Chart) []doc.Block {
	if all == 0 {
		return nil
	}
	blocks := []doc.Block{{Only: doc.Page, Charts: first}}
	if left := all - len(first); left > 0 {
		blocks = append(blocks, doc.Block{Only: doc.Page, Paragraph: "Not shown: " + unit.Plural(left, "more chart") + ". Narrow the report with --where to see them."})
	}
	return blocks
}
