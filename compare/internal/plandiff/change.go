package plandiff

import (
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/measure"
)

// Side is one variant's plans of one query.
type Side struct {
	// Plan indexes, in the set, the last run that had the usual plan.
	Plan   int
	Labels measure.Labels
	Origin measure.Origin
	Nodes  []*Node
	Values map[string]float64
	// Runs counts the whole plans, and Usual those with the commonest shape.
	Runs, Usual int
	// Shapes are all that it had, the usual one first.
	Shapes []string
}

// WasRun reports a plan of EXPLAIN ANALYZE, which counts work.
func (s Side) WasRun() bool {
	return !slices.ContainsFunc(s.Nodes, func(n *Node) bool { return n.TotalRows == nil })
}

func (s Side) sum(key string) (total float64) {
	for _, n := range s.Nodes {
		total += n.Values[key]
	}
	return total
}

// Change is how one query's usual plans differ, if they do.
type Change struct {
	Labels, Case    measure.Labels
	Pair            scope.Pair
	Base, Candidate Side
	Rows            []Row
	// Removed and Added are in the order in which they run. Both are empty where only the order of the nodes changed.
	Removed, Added []*Node
	// Findings are of the work, one for each kind.
	Findings []Finding
	// Slowest indexes the row whose own time moved most, the way that the whole did; -1 without times.
	Slowest int
	// Explains are the comparisons of the query's times.
	Explains []*judge.Comparison
}

// Reshaped reports that nodes, join order, relations or indexes differ.
func (c *Change) Reshaped() bool { return c.Base.Shapes[0] != c.Candidate.Shapes[0] }

// Kinds is empty if the plans did the same work.
func (c *Change) Kinds() []Kind { return kindsOf(c.Reshaped(), c.Findings) }

// HasNewShape reports a run of the candidate whose plan the baseline never had.
func (c *Change) HasNewShape() bool {
	return slices.ContainsFunc(c.Candidate.Shapes, func(shape string) bool { return !slices.Contains(c.Base.Shapes, shape) })
}

// Moved is the change in a row's own time, in milliseconds.
func (r Row) Moved() float64 {
	timeOf := func(n *Node) float64 {
		if n == nil || n.OwnTime == nil {
			return 0
		}
		return *n.OwnTime
	}
	return timeOf(r.Candidate) - timeOf(r.Base)
}

// sideOf takes indexes into the plans. It reports false if none of those is whole.
func sideOf(all []measure.Plan, own []int) (Side, bool) {
	own = group.Filter(own, func(i int) bool { return !all[i].Incomplete && all[i].Excluded == "" })
	if len(own) == 0 {
		return Side{}, false
	}
	shapes := group.By(own, func(i int) string { return shapeOf(all[i]) })
	slices.SortStableFunc(shapes, func(x, y []int) int { return len(y) - len(x) })
	usual := shapes[0]
	// A plain EXPLAIN beside others of the same shape has nothing to add to them.
	if run := group.Filter(usual, func(i int) bool { return all[i].Nodes[0].Values[plans.Loops] > 0 }); len(run) > 0 {
		usual = run
	}
	runs, last := group.Map(usual, func(i int) measure.Plan { return all[i] }), usual[len(usual)-1]
	return Side{
		Plan: last, Labels: all[last].Labels, Origin: all[last].Origin, Nodes: treeOf(runs), Runs: len(own), Usual: len(shapes[0]),
		Values: medians(group.Map(runs, func(p measure.Plan) map[string]float64 { return p.Values })),
		Shapes: group.Map(shapes, func(same []int) string { return shapeOf(all[same[0]]) }),
	}, true
}

// diff fills in a change whose sides are set.
func (c *Change) diff() {
	if c.Reshaped() {
		c.Rows = align(c.Base.Nodes, c.Candidate.Nodes)
		c.Removed, c.Added = without(c.Base.Nodes, c.Candidate.Nodes), without(c.Candidate.Nodes, c.Base.Nodes)
	} else {
		c.Rows = group.Map(c.Base.Nodes, func(n *Node) Row { return Row{Base: n, Candidate: c.Candidate.Nodes[n.Number]} })
	}
	if c.Base.WasRun() && c.Candidate.WasRun() {
		c.findWork()
	}
	if c.Slowest = -1; c.Base.Nodes[0].OwnTime == nil || c.Candidate.Nodes[0].OwnTime == nil {
		return
	}
	whole, most := c.Candidate.Nodes[0].Values[plans.Time]-c.Base.Nodes[0].Values[plans.Time], 0.0
	for i, row := range c.Rows {
		if moved := row.Moved() * whole; moved > most {
			c.Slowest, most = i, moved
		}
	}
}
