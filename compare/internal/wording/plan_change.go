package wording

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/plandiff"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// PlanChange writes "its plan changed: HashAggregate -> Sort (external merge, 10.6 MB) + GroupAggregate", and how the work differs.
func PlanChange(c *plandiff.Change) string {
	var clauses []string
	if c.Reshaped() {
		clauses = append(clauses, "its plan changed: "+reshaping(c))
	}
	for _, found := range c.Findings {
		// A spill on one side only already stands beside the name of the node that came or went.
		isNamed := min(found.Base, found.Candidate) == 0 && slices.ContainsFunc(slices.Concat(c.Removed, c.Added), func(n *plandiff.Node) bool { return SpillOf(n) != "" })
		if found.Kind != plandiff.Spill || found.Row.Base != nil || !isNamed {
			clauses = append(clauses, workInWords(found))
		}
	}
	switch {
	case len(clauses) > 0:
		return strings.Join(clauses, "; ")
	case c.Base.WasRun() && c.Candidate.WasRun():
		return "its plan did the same work"
	}
	return "its plan is the same"
}

func reshaping(c *plandiff.Change) string {
	switch removed, added := nodesInWords(c.Removed), nodesInWords(c.Added); {
	case removed != "" && added != "":
		return removed + " -> " + added
	case added != "":
		return "it adds " + added
	case removed != "":
		return "it drops " + removed
	case slices.ContainsFunc(c.Base.Nodes, (*plandiff.Node).IsJoin):
		return "the same nodes are joined in another order"
	}
	return "the same nodes run in another order"
}

// nodesInWords counts the nodes of one kind where there are many, as with partitions. A Hash goes without saying beside its join.
func nodesInWords(nodes []*plandiff.Node) string {
	const mostNamed, mostKinds = 2, 4
	if slices.ContainsFunc(nodes, (*plandiff.Node).IsJoin) {
		nodes = group.Filter(nodes, func(n *plandiff.Node) bool { return n.Type != "Hash" || SpillOf(n) != "" })
	}
	var names []string
	for _, same := range group.By(nodes, (*plandiff.Node).Kind) {
		if len(same) > mostNamed || len(same) > 1 && same[0].Title() == same[1].Title() {
			names = append(names, fmt.Sprintf("%s x %s", unit.Grouped(int64(len(same))), same[0].Kind()))
			continue
		}
		for _, n := range same {
			names = append(names, strings.TrimSuffix(n.Title()+" ("+SpillOf(n)+")", " ()"))
		}
	}
	if more := len(names) - mostKinds; more > 1 {
		names = append(names[:mostKinds], fmt.Sprintf("%d more", more))
	}
	return strings.Join(names, " + ")
}

// SpillOf writes "external merge, 10.6 MB", or "" for a node that stayed in memory.
func SpillOf(n *plandiff.Node) string {
	bytes, did := n.Spilled()
	if !did {
		return ""
	}
	how := cmp.Or(n.Details[plans.SortMethod], "on disk")
	if batches := n.Values[plans.Batches]; batches > 1 {
		how = unit.Grouped(int64(batches)) + " batches"
	}
	if bytes == 0 {
		return how
	}
	return how + ", " + unit.Size(bytes)
}

func workInWords(f plandiff.Finding) string {
	count := func(value float64) string { return unit.Grouped(int64(math.Round(value))) }
	against := func(noun string) string {
		return fmt.Sprintf("%s %s%s, against %s", count(f.Candidate), noun, phrase.Agree(int(math.Round(f.Candidate)), "", "s"), count(f.Base))
	}
	switch node := cmp.Or(f.Row.Candidate, f.Row.Base); f.Kind {
	case plandiff.Spill:
		switch before, after := SpillOf(f.Row.Base), SpillOf(f.Row.Candidate); {
		case node == nil:
			return fmt.Sprintf("it spills %s to disk, against %s", unit.Size(f.Candidate), unit.Size(f.Base))
		case before == "":
			return fmt.Sprintf("its %s spills to disk (%s)", node.Title(), after)
		case after == "":
			return fmt.Sprintf("its %s no longer spills to disk (%s before)", node.Title(), before)
		}
		return fmt.Sprintf("its %s spills %s to disk, against %s", node.Title(), unit.Size(f.Candidate), unit.Size(f.Base))
	case plandiff.Reads:
		cache := map[bool]string{true: "colder", false: "warmer"}[f.Candidate > f.Base]
		return fmt.Sprintf("its cache was %s: it read %s of its blocks, against %s", cache, unit.Share(f.Candidate), unit.Share(f.Base))
	case plandiff.Workers:
		return "it launched " + against("worker")
	case plandiff.HeapFetches:
		return fmt.Sprintf("its %s went to the heap for %s", node.Title(), against("row"))
	case plandiff.Lossy:
		return fmt.Sprintf("its %s had %s", node.Title(), against("lossy block"))
	case plandiff.JIT:
		if f.Base+f.Candidate == 0 {
			return "JIT was used on one side only"
		}
		return fmt.Sprintf("JIT took %s, against %s", unit.Duration(f.Candidate), unit.Duration(f.Base))
	case plandiff.Rows:
		if f.Row.AskedAlike() {
			return fmt.Sprintf("its %s returned %s, so the data differ", node.Title(), against("row"))
		}
		return fmt.Sprintf("its %s returned %s", node.Title(), against("row"))
	case plandiff.Filter:
		return fmt.Sprintf("its %s filtered out %s", node.Title(), against("row"))
	case plandiff.Triggers:
		return fmt.Sprintf("its triggers took %s, against %s", unit.Duration(f.Candidate), unit.Duration(f.Base))
	default:
		return "it used " + against("buffer")
	}
}

// PlanRow says how the work of two nodes differs, or is empty. A spill stands beside the node.
func PlanRow(row plandiff.Row) string {
	var parts []string
	for _, f := range row.Findings {
		noun := map[plandiff.Kind]string{
			plandiff.Workers: "workers", plandiff.HeapFetches: "heap fetches", plandiff.Lossy: "lossy blocks", plandiff.Rows: "rows", plandiff.Filter: "rows removed",
		}[f.Kind]
		if noun != "" {
			parts = append(parts, fmt.Sprintf("%s: %s -> %s", noun, unit.Grouped(int64(math.Round(f.Base))), unit.Grouped(int64(math.Round(f.Candidate)))))
		}
	}
	return strings.Join(parts, "; ")
}
