package compose

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// plans has a table of the nodes that changed for a brief, and the whole trees for a page.
func (c *composer) plans() doc.Section {
	section := doc.Section{ID: "plans", Title: "Plans"}
	changed := group.Filter(c.PlanChanges, func(p compare.PlanChange) bool { return len(p.Kinds) > 0 })
	section.Blocks = c.changedNodes(changed)
	if len(c.PlanChanges) == 0 || c.options.Brief {
		return section
	}
	room := pageTreeRows
	for i, change := range c.PlanChanges {
		if room <= 0 {
			section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Paragraph: "Not shown: the plans of " +
				unit.Grouped(int64(len(c.PlanChanges)-i)) + " more. Narrow the report with --where to see them."})
			break
		}
		trees := c.treesOf(change, &room)
		trees.Folded = i >= openTrees || len(change.Kinds) == 0 && len(c.PlanChanges) > 1
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Trees: trees})
	}
	section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Paragraph: "Each side shows its usual plan, and the medians of the runs that had it. " +
		"A node's time and buffers are its own, without those of the nodes below it; its rows are those of all loops."})
	return section
}

// planName also names the timings in other files that the plan explains.
func (c *composer) planName(change compare.PlanChange) string {
	name := label.Title(change.Case)
	if len(c.Variants) > 2 {
		name = label.Title(label.Merge(change.Case, measure.Labels{label.Variant: change.Candidate}))
	}
	for _, i := range change.Comparisons {
		if timed := label.Title(c.Comparisons[i].Case); timed != label.Title(change.Case) {
			name += " = " + timed
		}
	}
	return name
}

// nodesOf returns the printed nodes of a row, and nil for a side that has none.
func (c *composer) nodesOf(change compare.PlanChange, row compare.PlanRow) (nodes [2]*measure.PlanNode) {
	if row.Base != nil {
		nodes[0] = &c.Plans[change.BasePlan].Nodes[row.Base.Node]
	}
	if row.Candidate != nil {
		nodes[1] = &c.Plans[change.CandidatePlan].Nodes[row.Candidate.Node]
	}
	return nodes
}

// changedNodes lists each query's differing nodes, those with the most time first if they are many.
func (c *composer) changedNodes(changed []compare.PlanChange) []doc.Block {
	const mostQueries, mostNodes = 8, 6
	var blocks []doc.Block
	for _, change := range changed[:min(len(changed), mostQueries)] {
		rows := group.Filter(change.Rows, func(row compare.PlanRow) bool { return len(row.Kinds) > 0 })
		table := &doc.Table{Caption: cmp.Or(c.planName(change), "Changed nodes"), Columns: []doc.Column{
			{Title: "own time"}, {Title: change.Base, Short: "base", Variant: change.Base, Numeric: true}, {Title: change.Candidate, Short: "new", Variant: change.Candidate, Numeric: true},
		}}
		for _, row := range heaviest(rows, mostNodes) {
			table.Rows = append(table.Rows, c.changedNode(change, row))
		}
		if len(rows) == 0 || len(change.Kinds) > len(group.Unique(slices.Concat(group.Map(rows, func(row compare.PlanRow) []string { return row.Kinds })...))) {
			// Some of it is of the whole plan, and has no node.
			blocks = append(blocks, doc.Block{Only: doc.Brief, Paragraph: joined(": ", c.planName(change), change.Remark) + "."})
			table.Caption = ""
		}
		if len(rows) > 0 {
			if table = dropEmptyColumns(table); len(table.Columns) == 1 {
				table.Columns[0].Title = "node"
			}
			blocks = append(blocks, doc.Block{Only: doc.Brief, Table: table})
		}
		if more := len(rows) - mostNodes; more > 0 {
			table.Rows = append(table.Rows, doc.Row{Cells: append([]doc.Cell{words("and " + unit.Plural(more, "more node"))}, make([]doc.Cell, len(table.Columns)-1)...)})
		}
	}
	if more := len(changed) - mostQueries; more > 0 {
		blocks = append(blocks, doc.Block{Only: doc.Brief, Paragraph: "Not shown: " + unit.Plural(more, "more plan") + " that changed. The page and JSON have all."})
	}
	return blocks
}

func ownTime(step *compare.PlanStep) *float64 {
	if step == nil {
		return nil
	}
	return step.OwnTime
}

func longerTime(row compare.PlanRow) float64 {
	return max(*cmp.Or(ownTime(row.Base), new(0.0)), *cmp.Or(ownTime(row.Candidate), new(0.0)))
}

// heaviest keeps so many rows, in their order.
func heaviest(rows []compare.PlanRow, most int) []compare.PlanRow {
	order := group.Indexes(len(rows))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(longerTime(rows[j]), longerTime(rows[i])) })
	return group.Map(slices.Sorted(slices.Values(order[:min(most, len(order))])), func(i int) compare.PlanRow { return rows[i] })
}

func (c *composer) changedNode(change compare.PlanChange, row compare.PlanRow) doc.Row {
	var titles, spills [2]string
	for side, node := range c.nodesOf(change, row) {
		if node != nil {
			titles[side], spills[side] = plans.Title(*node), [2]*compare.PlanStep{row.Base, row.Candidate}[side].Spill
		}
	}
	name, spill := titles[0]+" -> "+titles[1], spills[0]+spills[1]
	switch {
	case titles[0] == "":
		name = "+ " + titles[1]
	case titles[1] == "":
		name = "- " + titles[0]
	case titles[0] == titles[1]:
		name = titles[0]
	}
	if row.Base != nil && row.Candidate != nil && spill != "" {
		spill = cmp.Or(spills[0], "in memory") + " -> " + cmp.Or(spills[1], "in memory")
	}
	return doc.Row{
		Cells:  []doc.Cell{words(name), quantity(ownTime(row.Base), unit.Milliseconds), quantity(ownTime(row.Candidate), unit.Milliseconds)},
		Remark: joined("; ", spill, row.Remark),
	}
}
