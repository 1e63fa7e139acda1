package plan

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Flaw is a sign that a plan was cut or broken.
type Flaw struct {
	// Line is an index.
	Line   int
	Reason string
}

// The reasons that several grammars give.
const (
	linesLeftOut    = "lines were left out"
	endsEarly       = "it ends early"
	startMissing    = "its start is missing"
	indentationLost = "its indentation is lost"
)

// Tree is all that a plan says but its times.
type Tree struct {
	// Nodes are empty if none can be read. Subject is then nil.
	Nodes    []measure.PlanNode
	Values   map[string]float64
	Settings map[string]string
	Subject  *block.Plan
	// Flaw is nil for a plan that is whole.
	Flaw *Flaw
}

// Shrink lets go of the rows, after which Tree must not be called.
func (p *Plan) Shrink() { p.rows = nil }

// usualNodes and usualRows save most plans the growing of their lists.
const usualNodes, usualRows = 8, 16

// Tree reads the plan's nodes. It refuses a plan that is nested more deeply than plans.MaxDepth.
func (p *Plan) Tree(doc *text.Doc) (Tree, error) {
	read := p.grammar(p.rows)
	tree := Tree{Values: statementValues(read.top), Settings: map[string]string{}}
	for _, settings := range read.top.below("Settings") {
		for _, f := range settings.fields {
			tree.Settings[f.name] = f.text()
		}
	}
	groups := make([]*group, 0, usualNodes)
	nodes := make([]measure.PlanNode, 0, usualNodes)
	var walk func(g *group, depth int) error
	walk = func(g *group, depth int) error {
		if depth > plans.MaxDepth {
			return doc.At(g.line, fmt.Errorf("this plan is nested more than %d nodes deep, which is the limit", plans.MaxDepth))
		}
		node := nodeOf(g, read.isText)
		if node.Type == "" {
			read.flawed(g.line, "this node has no type")
			return nil
		}
		node.Depth, node.Line = depth, doc.Lines[g.line].Number
		nodes, groups = append(nodes, node), append(groups, g)
		children := g.below("Plans")
		for _, child := range children {
			if err := walk(child, depth+1); err != nil {
				return err
			}
		}
		checkInputs(&read, g, node.Type, children)
		return nil
	}
	if top := read.top.below("Plan"); len(top) > 0 {
		if err := walk(top[0], 0); err != nil {
			return Tree{}, err
		}
	}
	if len(nodes) > 0 {
		tree.Nodes = slices.Clone(nodes)
		p.checkEnd(doc, &read, tree.Nodes)
		fillBlocks(tree.Nodes)
		tree.Subject = subjectOf(groups, read.isText)
	}
	tree.Flaw = read.flaw
	return tree, nil
}

// checkInputs finds most cuts, and indentation that was changed, by a node with too few or too many children.
func checkInputs(read *parsed, g *group, kind string, children []*group) {
	count, allowed := 0, inputsOf(kind)
	for _, child := range children {
		if child.text("Subplan Name") == "" {
			count++
		}
	}
	switch {
	case count < allowed.least:
		read.flawed(g.line, "this "+kind+" lacks a node below it")
	case count > allowed.most || g.count("Node Type") > 1:
		read.flawed(g.line, "this "+kind+" has too many nodes below it")
	}
}

// checkEnd looks for the cuts that leave a sound tree. psql's footer counts the rows, and a plan that was timed ends in its times.
func (p *Plan) checkEnd(doc *text.Doc, read *parsed, nodes []measure.PlanNode) {
	count, hasFooter := text.RowCount(doc.Lines[p.Last].Text)
	_, wasTimed := nodes[0].Values[plans.Time]
	mayLackChildren := func(node measure.PlanNode) bool { return inputsOf(node.Type).most > 2 }
	switch {
	case hasFooter && read.isText && count > p.Last-p.rows[0].line && slices.ContainsFunc(nodes, mayLackChildren):
		read.flawed(p.Last, fmt.Sprintf("it has fewer than the %d rows that psql counted", count))
	case !hasFooter && wasTimed && len(p.Times) == 0 && p.EndsFile(doc):
		read.flawed(p.Last, endsEarly)
	}
}

// EndsFile reports whether nothing follows the plan.
func (p *Plan) EndsFile(doc *text.Doc) bool {
	return !slices.ContainsFunc(doc.Lines[p.Last+1:], func(line text.Line) bool { return !text.IsBlank(line.Text) })
}

// fillBlocks writes out the zeros that TEXT leaves out, if any node has buffers.
func fillBlocks(nodes []measure.PlanNode) {
	hasBlocks := func(node measure.PlanNode) bool {
		for _, key := range blockKeys {
			if _, has := node.Values[key]; has {
				return true
			}
		}
		return false
	}
	if !slices.ContainsFunc(nodes, hasBlocks) {
		return
	}
	for _, node := range nodes {
		for _, key := range blockKeys {
			node.Values[key] += 0
		}
	}
}
