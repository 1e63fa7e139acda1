package plan

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/measure"
)

// nodeOf makes a node of its fields, which every format has by now spelled alike, but for the type.
func nodeOf(g *group, isText bool) measure.PlanNode {
	node := measure.PlanNode{Index: g.text("Index Name"), Values: valuesOf(g), Details: detailsOf(g)}
	if isText {
		node.Mode, node.Type = cutMode(g.text("Node Type"))
	} else {
		node.Mode, node.Type = modeOf(g), typeOf(g)
	}
	node.Relation = cmp.Or(g.text("Relation Name"), g.text("Function Name"), g.text("CTE Name"), g.text("Table Function Name"), g.text("Tuplestore Name"))
	if alias := g.text("Alias"); alias != node.Relation {
		node.Alias = alias
	}
	node.Subplan, _, _ = strings.Cut(g.text("Subplan Name"), " (returns ")
	return node
}

// cutMode makes "Parallel" and "Seq Scan" of "Parallel Seq Scan".
func cutMode(title string) (mode, kind string) {
	kind = title
	for _, word := range [...]string{"Parallel ", "Async ", "Partial ", "Finalize "} {
		kind = strings.TrimPrefix(kind, word)
	}
	return strings.TrimSpace(title[:len(title)-len(kind)]), kind
}

func modeOf(g *group) string {
	var words []string
	if g.text("Parallel Aware") == "true" {
		words = append(words, "Parallel")
	}
	if g.text("Async Capable") == "true" {
		words = append(words, "Async")
	}
	if mode := g.text("Partial Mode"); mode == "Partial" || mode == "Finalize" {
		words = append(words, mode)
	}
	return strings.Join(words, " ")
}

var strategies = map[string]string{"Sorted": "Group", "Hashed": "Hash", "Mixed": "Mixed"}

// typeOf puts a type together as the TEXT format does: "Hash Join" with the join type "Left" is "Hash Left Join".
func typeOf(g *group) string {
	kind, operation := g.text("Node Type"), g.text("Operation")
	switch join := g.text("Join Type"); {
	case join != "" && join != "Inner":
		return strings.TrimSuffix(kind, " Join") + " " + join + " Join"
	case kind == "Aggregate":
		return strategies[g.text("Strategy")] + kind
	case kind == "SetOp":
		return strings.TrimSpace(strings.TrimPrefix(strategies[g.text("Strategy")], "Group") + kind + " " + g.text("Command"))
	case kind == "ModifyTable":
		return cmp.Or(operation, kind)
	case kind == "Foreign Scan" && operation != "" && operation != "Select":
		return "Foreign " + operation
	case g.text("Custom Plan Provider") != "":
		return kind + " (" + g.text("Custom Plan Provider") + ")"
	case g.text("Scan Direction") == "Backward":
		return kind + " Backward"
	}
	return kind
}

// inputs is how many children a node can have, its subplans aside.
type inputs struct{ least, most int }

// inputsOf allows any number for a type that it does not know, such as an extension's.
func inputsOf(kind string) inputs {
	switch strings.TrimSuffix(kind, " Backward") {
	case "Seq Scan", "Sample Scan", "Index Scan", "Index Only Scan", "Bitmap Index Scan", "Tid Scan", "Tid Range Scan", "Function Scan",
		"Table Function Scan", "Values Scan", "CTE Scan", "Named Tuplestore Scan", "WorkTable Scan":
		return inputs{0, 0}
	case "Sort", "Incremental Sort", "Limit", "Hash", "Materialize", "Memoize", "Unique", "Group", "WindowAgg", "Gather", "Gather Merge", "LockRows",
		"ProjectSet", "Aggregate", "GroupAggregate", "HashAggregate", "MixedAggregate", "Bitmap Heap Scan", "Subquery Scan":
		return inputs{1, 1}
	case "Nested Loop", "Recursive Union":
		return inputs{2, 2}
	case "Insert", "Update", "Delete", "Merge", "BitmapAnd", "BitmapOr":
		return inputs{1, math.MaxInt}
	}
	if strings.HasSuffix(kind, " Join") {
		return inputs{2, 2}
	}
	return inputs{0, math.MaxInt}
}

var detailNames = []string{
	"Filter", "Join Filter", "One-Time Filter", "Conflict Filter", "Index Cond", "Recheck Cond", "Hash Cond", "Merge Cond", "TID Cond", "Run Condition",
	"Order By", "Sort Key", "Presorted Key", "Group Key", "Cache Key", "Cache Mode", "Window", "Function Call", "Remote SQL", "Conflict Resolution", plans.SortMethod,
}

func detailsOf(g *group) map[string]string {
	details := map[string]string{}
	// The leader of a parallel sort may have left all the work to the others.
	for _, holder := range append([]*group{g}, g.below("Workers")...) {
		for _, f := range holder.fields {
			if f.hasValue() && slices.Contains(detailNames, f.name) && details[f.name] == "" {
				details[f.name] = f.text()
			}
		}
	}
	// TEXT has a line for each grouping set, and the other formats nest them.
	if len(g.below("Grouping Sets")) > 0 || g.text("Hash Key") != "" || g.count("Group Key") > 1 {
		delete(details, "Group Key")
	}
	if len(details) == 0 {
		return nil
	}
	return details
}
