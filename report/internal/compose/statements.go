package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// statementRoom is how much of the rankings a medium shows.
type statementRoom struct {
	medium                    doc.Medium
	rankings, rows, textRunes int
}

// statements shows the top of each ranking of pg_stat_statements.
func (c *composer) statements() doc.Section {
	section := doc.Section{ID: "statements", Title: "Statements"}
	brief := statementRoom{doc.Brief, 2, 4, 68}
	if len(c.Statements) == 1 && len(c.primary) == 0 && !c.hasResults() { // they are the answer
		brief.rows = 10
	}
	for _, room := range []statementRoom{brief, {doc.Page, maxProfiles, 50, 240}} {
		for _, r := range c.Statements[:min(len(c.Statements), room.rankings)] {
			section.Blocks = append(section.Blocks, c.rankingBlocks(r, room)...)
		}
		if left := len(c.Statements) - room.rankings; left > 0 {
			section.Blocks = append(section.Blocks, doc.Block{Only: room.medium, Paragraph: "Not shown: " + unit.Plural(left, "more ranking") + ". JSON has all."})
		}
	}
	others := withoutRestatedTotals(group.Filter(c.Comparisons, func(x *compare.Comparison) bool {
		return c.viewOf(x) == metric.StatStatements && x.Metric != metric.MeanExecTime.Name
	}))
	for _, pair := range byPair(copiesOf(others)) {
		for i := range pair {
			pair[i].Case = label.Merge(pair[i].Case, map[string]string{label.Statement: statementText(pair[i].Labels, 80)})
			delete(pair[i].Case, metric.Query)
		}
		table := c.counterTable(byCase(pair), "Other figures of the statements that weigh most")
		table.Folded = true
		section.Blocks = append(section.Blocks, fitToMedium(table, doc.Page)...)
	}
	return section
}

func (c *composer) rankingBlocks(r compare.Ranking, room statementRoom) []doc.Block {
	if len(r.Statements) == 0 {
		return []doc.Block{{Only: room.medium, Paragraph: joined(": ", rankingName(r), "No statement ran but the observer's own.")}}
	}
	shown, table := weightiest(r.Statements, room.rows), c.ownTable
	if r.BaseTime != nil {
		table = c.addedTable
	}
	blocks := []doc.Block{{Only: room.medium, Table: partOf(len(r.Statements), dropEmptyColumns(table(r, shown, room)))}}
	var rest []string
	for _, presence := range []compare.Presence{compare.New, compare.Gone} {
		only := group.Filter(r.Statements, func(s compare.Statement) bool { return s.Presence == presence })
		if len(only) == 0 {
			continue
		}
		rest = append(rest, fmt.Sprintf("%s %s %s.", unit.Grouped(int64(len(only))), phrase.Agree(len(only), "is", "are"), presence))
		if room.medium == doc.Page {
			list := dropEmptyColumns(c.addedTable(r, weightiest(only, room.rows), room))
			list.Caption, list.Folded = fmt.Sprintf("Those %s in %s: %s", presence, r.Variant, shownOf(len(list.Rows), len(only))), true
			blocks = append(blocks, doc.Block{Only: doc.Page, Table: list})
		}
	}
	summary := ""
	if len(shown) < len(r.Statements) || len(rest) > 0 {
		summary = joined(" ", append([]string{"Shown: " + shownOf(len(shown), len(r.Statements)) + "."}, rest...)...)
	}
	if r.SetAside > 0 && (room.medium == doc.Page || summary != "") {
		summary = joined(" ", summary, fmt.Sprintf("Set aside: %d that only observe or change settings.", r.SetAside))
	}
	if summary != "" {
		blocks = slices.Insert(blocks, 1, doc.Block{Only: room.medium, Paragraph: summary})
	}
	return blocks
}

func shownOf(shown, all int) string {
	if shown == all {
		return unit.Plural(all, "statement")
	}
	return fmt.Sprintf("%d of %s", shown, unit.Plural(all, "statement"))
}

// weightiest keeps, in their order, the statements that added or saved the most time.
func weightiest(all []compare.Statement, most int) []compare.Statement {
	weight := func(s compare.Statement) float64 {
		if s.AddedTime == nil {
			return 0
		}
		return math.Abs(*s.AddedTime)
	}
	top, bottom := 0, len(all)
	for range min(most, len(all)) {
		if weight(all[top]) >= weight(all[bottom-1]) {
			top++
		} else {
			bottom--
		}
	}
	return slices.Concat(all[:top], all[bottom:])
}

func rankingName(r compare.Ranking) string { return joined(", ", r.Variant, label.Title(r.Case)) }

func perWhat(r compare.Ranking) string {
	switch {
	case r.PerTransaction:
		return " per transaction"
	case r.SinceReset:
		return " since the last reset"
	}
	return " between the snapshots"
}

// perCall are the figures of a call beside its time, each with its column's title and its name in a remark.
var perCall = []struct {
	metric.Metric
	title, words string
}{
	{metric.MeanPlanTime, "planning", "planning"}, {metric.RowsPerCall, "rows", "rows"}, {metric.HitsPerCall, "hit", "blocks hit"},
	{metric.ReadsPerCall, "read", "blocks read"}, {metric.SpilledPerCall, "temp", "temporary blocks"}, {metric.WALPerCall, "WAL", "WAL"},
}

func perCallColumns() []doc.Column {
	var columns []doc.Column
	for _, figure := range perCall {
		columns = append(columns, doc.Column{Title: figure.title + "/call", Numeric: true, PageOnly: true})
	}
	return columns
}

// perCallRemark stands under a row, where two figures for each would make the columns too wide.
func perCallRemark(s compare.Statement) string {
	var parts []string
	for _, figure := range perCall {
		if s.Base[figure.Name] > 0 || s.Figures[figure.Name] > 0 {
			parts = append(parts, figure.words+" "+beforeAndAfter(s, figure.Metric).Text)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "per call: " + joined(", ", parts...)
}

// ownTable lists statements by the time that they took.
func (c *composer) ownTable(r compare.Ranking, statements []compare.Statement, room statementRoom) *doc.Table {
	table := &doc.Table{Caption: joined(": ", rankingName(r), "By time"+perWhat(r)), Columns: slices.Concat([]doc.Column{{}}, numeric("time", "share", "calls", "mean"), perCallColumns())}
	for _, s := range statements {
		share := words(unknown)
		if fraction, known := s.Figures[compare.StatementTimeShare]; known {
			share = number(unit.Share(fraction), fraction)
		}
		cells := []doc.Cell{c.statementCell(r, s, room), statementFigure(s.Figures, compare.StatementTime, unit.Milliseconds), share,
			statementFigure(s.Figures, metric.Calls.Name, unit.Count), statementFigure(s.Figures, metric.MeanExecTime.Name, unit.Milliseconds)}
		for _, figure := range perCall {
			cell := words(unknown) // a column in which nothing was counted goes
			if s.Figures[figure.Name] > 0 {
				cell = statementFigure(s.Figures, figure.Name, figure.Unit)
			}
			cells = append(cells, cell)
		}
		table.Rows = append(table.Rows, doc.Row{Cells: cells})
	}
	return table
}

// addedTable lists statements by the time that they added, with each figure before and after.
func (c *composer) addedTable(r compare.Ranking, statements []compare.Statement, room statementRoom) *doc.Table {
	table := &doc.Table{
		Caption: joined(": ", label.Title(r.Case), fmt.Sprintf("By time added%s, %s -> %s", perWhat(r), r.Base, r.Variant)),
		Columns: slices.Concat([]doc.Column{{}}, numeric("added", "calls", "mean time"),
			[]doc.Column{{Title: "change", Numeric: true, PageOnly: true}, {Title: c.intervalName(), Numeric: true, Under: true, PageOnly: true}, {}}),
	}
	if !slices.ContainsFunc(r.Statements, func(s compare.Statement) bool { return s.AddedTime != nil }) {
		table.Caption = joined(": ", label.Title(r.Case), fmt.Sprintf("For each call, %s -> %s", r.Base, r.Variant))
	}
	for _, s := range statements {
		added, change, verdict := words(unknown), compare.Change{}, words(string(s.Presence))
		if s.AddedTime != nil {
			added = signed(quantity(s.AddedTime, unit.Milliseconds))
		}
		if s.Comparison != nil {
			change, verdict = c.Comparisons[*s.Comparison].Change, verdictCell(c.Comparisons[*s.Comparison].Standing())
		}
		cells := slices.Concat([]doc.Cell{c.statementCell(r, s, room), added, beforeAndAfter(s, metric.Calls), beforeAndAfter(s, metric.MeanExecTime)}, changeCells(change))
		row := doc.Row{Cells: append(cells, verdict)}
		if room.medium == doc.Page || verdict.Tone == doc.Bad || verdict.Tone == doc.Good {
			row.Remark = perCallRemark(s)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (c *composer) statementCell(r compare.Ranking, s compare.Statement, room statementRoom) doc.Cell {
	variant := ofVariant(r.Variant)
	if r.BaseTime != nil { // the figures are of both sides
		variant = nil
	}
	return doc.Cell{Text: statementText(s.Labels, room.textRunes), Source: cmp.Or(c.sourceAmong(metric.StatStatements.Name, variant, r.Case, s.Labels), phrase.Place(s.Origin))}
}

func statementText(labels map[string]string, most int) string {
	text := cmp.Or(labels[metric.Query], label.Pairs(label.Only(labels, metric.StatStatements.Keys...)), "(all statements)")
	if labels[metric.TopLevel] != "" {
		text = "(nested) " + text
	}
	return doc.ClipTo(text, most)
}

func statementFigure(figures map[string]float64, name, base string) doc.Cell {
	value, known := figures[name]
	switch {
	case !known:
		return words(unknown)
	case base == unit.Count && value >= 100:
		return count(int64(value + 0.5))
	}
	return quantity(&value, base)
}

// beforeAndAfter writes "4 -> 180", or one figure where the two read alike or only one side has it.
func beforeAndAfter(s compare.Statement, m metric.Metric) doc.Cell {
	before, after := statementFigure(s.Base, m.Name, m.Unit), statementFigure(s.Figures, m.Name, m.Unit)
	switch {
	case s.Presence == "" && (before.Value == nil) != (after.Value == nil):
		return words(before.Text + " -> " + after.Text)
	case after.Value == nil:
		return before
	case before.Value != nil && before.Text != after.Text:
		return number(before.Text+" -> "+after.Text, *after.Value)
	}
	return after
}
