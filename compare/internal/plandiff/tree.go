// Package plandiff sets the plans of two variants against each other. It counts work, and writes no sentence.
package plandiff

import (
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// Node is a step of a side's usual plan. Its Values are the medians over the runs that had that plan.
type Node struct {
	measure.PlanNode
	// Number indexes the plan's nodes.
	Number int
	// OwnTime and OwnBuffers leave out the nodes below, and TotalRows takes in all loops. Each is nil if it was not printed.
	OwnTime, OwnBuffers, TotalRows *float64

	parent   *Node
	children []*Node
	// processes run the node at once, and ownTemp counts the temporary blocks that it wrote itself.
	processes, ownTemp float64
}

// Kind is the type with its mode, as in "Parallel Seq Scan".
func (n *Node) Kind() string { return plans.Kind(n.PlanNode) }

// Title is as in the TEXT format, without the alias.
func (n *Node) Title() string { return plans.Title(n.PlanNode) }

// IsJoin holds for every method of joining.
func (n *Node) IsJoin() bool { return familyOf(n.Type) == "Join" }

func (n *Node) has(key string) bool {
	_, printed := n.Values[key]
	return printed
}

// shapeOf is equal for plans with the same nodes, join order, relations and indexes.
func shapeOf(plan measure.Plan) string {
	shape := make([]byte, 0, 256)
	for _, node := range plan.Nodes {
		subplan, _, _ := strings.Cut(node.Subplan, " ") // versions number them differently
		shape = append(strconv.AppendInt(shape, int64(node.Depth), 10), " "+subplan+" "+plans.Title(node)+"\n"...)
	}
	return string(shape)
}

// medians has the median of each value that at least half of the runs printed.
func medians(runs []map[string]float64) map[string]float64 {
	if len(runs) == 1 {
		return runs[0]
	}
	all := map[string]*[]float64{}
	for _, values := range runs {
		for key, value := range values {
			list := all[key]
			if list == nil {
				list = new(make([]float64, 0, len(runs)))
				all[key] = list
			}
			*list = append(*list, value)
		}
	}
	middle := map[string]float64{}
	for key, values := range all {
		if 2*len(*values) >= len(runs) {
			middle[key] = stat.Median(*values)
		}
	}
	return middle
}

// treeOf makes one tree of plans that have one shape. The details are those of the last, which is the least likely
// to be cold. Each run's own figures are worked out first, since medians do not add up.
func treeOf(runs []measure.Plan) []*Node {
	trees := group.MapOnAllCores(runs, treeOfRun)
	nodes := trees[len(trees)-1]
	return group.MapOnAllCores(group.Indexes(len(nodes)), func(i int) *Node {
		n := nodes[i]
		middle := func(figure func(*Node) *float64) *float64 {
			known := group.Filter(group.Map(trees, func(tree []*Node) *float64 { return figure(tree[i]) }), func(value *float64) bool { return value != nil })
			if len(known) == 0 {
				return nil
			}
			return new(stat.Median(group.Map(known, func(value *float64) float64 { return *value })))
		}
		n.OwnTime, n.OwnBuffers = middle(func(n *Node) *float64 { return n.OwnTime }), middle(func(n *Node) *float64 { return n.OwnBuffers })
		n.TotalRows, n.ownTemp = middle(func(n *Node) *float64 { return n.TotalRows }), *middle(func(n *Node) *float64 { return &n.ownTemp })
		n.Values = medians(group.Map(trees, func(tree []*Node) map[string]float64 { return tree[i].Values }))
		return n
	})
}

func treeOfRun(plan measure.Plan) []*Node {
	nodes, path := group.Pointers(make([]Node, len(plan.Nodes))), make([]*Node, 0, 16)
	for i, n := range nodes {
		*n = Node{PlanNode: plan.Nodes[i], Number: i, processes: 1}
		if path = path[:min(n.Depth, len(path))]; len(path) > 0 {
			n.attachTo(path[len(path)-1])
		}
		if n.has(plans.Loops) {
			n.TotalRows = new(n.Values[plans.Rows] * n.Values[plans.Loops])
		}
		path = append(path, n)
	}
	setOwnFigures(nodes)
	return nodes
}

// attachTo also counts the processes: below a Gather, each of them makes one loop for every loop of the Gather.
func (n *Node) attachTo(parent *Node) {
	n.parent, n.processes, parent.children = parent, parent.processes, append(parent.children, n)
	if parent.has(plans.WorkersLaunched) && n.Subplan == "" && parent.Values[plans.Loops] > 0 {
		n.processes = max(1, n.Values[plans.Loops]/parent.Values[plans.Loops])
	}
}

func (n *Node) buffers() float64 { return plans.Blocks(n.PlanNode) }
