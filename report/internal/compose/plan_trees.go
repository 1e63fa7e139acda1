package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

const (
	// pageTreeRows is the most nodes that a page holds, and foldedRows the most behind one fold.
	pageTreeRows = 4000
	foldedRows   = 250
	// openTrees is how many queries are open when the page loads.
	openTrees = 8
)

// treesOf draws one query's plans, and takes the rows that it used from room.
func (c *composer) treesOf(change compare.PlanChange, room *int) *doc.Trees {
	trees := &doc.Trees{Caption: joined(": ", c.planName(change), change.Remark), Variants: [2]string{change.Base, change.Candidate}}
	for side, shapes := range []int{change.BaseShapes, change.CandidateShapes} {
		if shapes > 1 {
			trees.Caption += fmt.Sprintf("; %s flips between %d plans", trees.Variants[side], shapes)
		}
	}
	figures := figuresIn(change.Rows)
	trees.Figures = group.Map(figures, func(f stepFigure) string { return f.title })
	longest, shown := longerTime(heaviest(change.Rows, 1)[0]), c.rowsToShow(change)
	for first, end := 0, 0; first < len(shown); first = end {
		for end = first + 1; end < len(shown) && shown[end] == shown[first]; {
			end++
		}
		part, rows := doc.TreePart{}, change.Rows[first:end]
		if !shown[first] && len(rows) > 2 {
			if part.Summary = foldInWords(rows, change); len(rows) > foldedRows {
				part.Summary += fmt.Sprintf("; the %d with the most time are here", foldedRows)
				rows = heaviest(rows, foldedRows)
			}
		}
		part.Rows = group.Map(rows, func(row compare.PlanRow) doc.TreeRow { return c.treeRow(change, row, figures, longest) })
		trees.Parts, *room = append(trees.Parts, part), *room-len(rows)
	}
	return trees
}

// rowsToShow picks those that differ or take the most time, and the nodes above them. Of
// many that differ alike, as the scans of partitions do, it picks the first few.
func (c *composer) rowsToShow(change compare.PlanChange) []bool {
	const small, mostAlike, mostDiffering, slowest = 16, 3, 80, 3
	shown := make([]bool, len(change.Rows))
	heavy, alike, differing := heaviest(change.Rows, slowest), map[string]int{}, 0
	var above [2][]int
	for i, row := range change.Rows {
		nodes, pattern := c.nodesOf(change, row), fmt.Sprint(row.Kinds)
		for side, node := range nodes {
			if node != nil {
				above[side] = append(above[side][:node.Depth], i)
				pattern += fmt.Sprint(side, node.Depth, node.Type)
			}
		}
		if len(row.Kinds) > 0 {
			alike[pattern]++
		}
		differs := len(row.Kinds) > 0 && alike[pattern] <= mostAlike && differing < mostDiffering
		if differs {
			differing++
		}
		isHeavy := longerTime(row) > 0 && slices.ContainsFunc(heavy, func(other compare.PlanRow) bool { return other.Base == row.Base && other.Candidate == row.Candidate })
		for side, node := range nodes {
			if node != nil && (len(shown) <= small || node.Depth == 0 || differs || row.MovedMost || isHeavy) {
				for _, ancestor := range above[side] {
					shown[ancestor] = true
				}
			}
		}
	}
	return shown
}

func foldInWords(rows []compare.PlanRow, change compare.PlanChange) string {
	summary := unit.Plural(len(rows), "node") + " that are alike on both sides"
	if differing := len(group.Filter(rows, func(row compare.PlanRow) bool { return len(row.Kinds) > 0 })); differing > 0 {
		summary = fmt.Sprintf("%s, of which %s differ", unit.Plural(len(rows), "more node"), unit.Grouped(int64(differing)))
		if differing == len(rows) {
			summary = unit.Plural(len(rows), "more node") + " that differ"
		}
	}
	var before, after float64
	for _, row := range rows {
		before, after = before+*cmp.Or(ownTime(row.Base), new(0.0)), after+*cmp.Or(ownTime(row.Candidate), new(0.0))
	}
	if before+after == 0 {
		return summary
	}
	return fmt.Sprintf("%s: %s in %s, %s in %s", summary, unit.Duration(before), change.Base, unit.Duration(after), change.Candidate)
}

// stepFigure is a column beside each node.
type stepFigure struct {
	title, unit string
	of          func(*compare.PlanStep) *float64
}

// figuresIn leaves out the columns that neither plan printed.
func figuresIn(rows []compare.PlanRow) []stepFigure {
	return group.Filter([]stepFigure{
		{"time", unit.Milliseconds, ownTime},
		{"rows", "", func(s *compare.PlanStep) *float64 { return s.Rows }},
		{"buffers", "", func(s *compare.PlanStep) *float64 { return s.OwnBuffers }},
	}, func(f stepFigure) bool {
		return slices.ContainsFunc(rows, func(row compare.PlanRow) bool {
			return row.Base != nil && f.of(row.Base) != nil || row.Candidate != nil && f.of(row.Candidate) != nil
		})
	})
}

func (f stepFigure) inWords(step *compare.PlanStep) string {
	switch value := f.of(step); {
	case value == nil:
		return unknown
	case f.unit == unit.Milliseconds:
		return unit.Duration(*value)
	default:
		return unit.Grouped(int64(min(math.Round(*value), 1e18)))
	}
}

func (c *composer) treeRow(change compare.PlanChange, row compare.PlanRow, figures []stepFigure, longest float64) doc.TreeRow {
	drawn, nodes := doc.TreeRow{Differs: len(row.Kinds) > 0, Remark: row.Remark}, c.nodesOf(change, row)
	if row.MovedMost && len(change.Kinds) > 0 {
		drawn.Remark = joined("; ", drawn.Remark, "its time moved most")
	}
	for side, step := range []*compare.PlanStep{row.Base, row.Candidate} {
		if step == nil {
			continue
		}
		node, plan := nodes[side], c.Plans[[2]int{change.BasePlan, change.CandidatePlan}[side]]
		drawn.Nodes[side] = &doc.TreeNode{
			Depth: node.Depth, Title: joined(": ", node.Subplan, plans.Title(*node)), Detail: joined("; ", step.Spill, conditionOf(*node)),
			Source:  phrase.Place(measure.Origin{Source: plan.Source, Line: node.Line}),
			Figures: group.Map(figures, func(f stepFigure) string { return f.inWords(step) }),
		}
		if other := nodes[1-side]; other == nil || plans.Title(*other) != plans.Title(*node) {
			drawn.Nodes[side].Sign = [2]string{"-", "+"}[side]
		}
		if step.OwnTime != nil && longest > 0 {
			drawn.Nodes[side].SharePct = int(math.Round(100 * *step.OwnTime / longest))
		}
	}
	return drawn
}

// conditionOf is the one detail that best tells a node from its like.
func conditionOf(node measure.PlanNode) string {
	const longest = 100
	for _, key := range []string{"Index Cond", "Hash Cond", "Merge Cond", "Recheck Cond", "Join Filter", "Filter", "Sort Key", "Group Key"} {
		if text := []rune(node.Details[key]); len(text) > longest {
			return key + ": " + string(text[:longest-3]) + "..."
		} else if len(text) > 0 {
			return key + ": " + string(text)
		}
	}
	return ""
}
