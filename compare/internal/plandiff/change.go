package plandiff

import (
	"cmp"
	"math"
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
	// Rarely are the nodes that its second commonest plan has, and the usual one lacks.
	Rarely []*Node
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
	// MovedMost indexes the row whose own time moved most, the way that the whole did. Where the
	// change is spread over many like nodes, it has all of those. It is empty where nothing stands out.
	MovedMost []int
	// Explains are the comparisons of the query's times.
	Explains []*judge.Comparison
	// ByPosition says that one of those is in another file, and that only its place and its time tie it to the plan.
	ByPosition bool
}

// Reshaped reports that nodes, join order, relations or indexes differ.
func (c *Change) Reshaped() bool { return c.Base.Shapes[0] != c.Candidate.Shapes[0] }

// Kinds is empty if the plans did the same work.
func (c *Change) Kinds() []Kind { return kindsOf(c.Reshaped(), c.Findings) }

// HasNewShape reports a run of the candidate whose plan the baseline never had.
func (c *Change) HasNewShape() bool {
	return slices.ContainsFunc(c.Candidate.Shapes, func(shape string) bool { return !slices.Contains(c.Base.Shapes, shape) })
}

func (r Row) moved() float64 {
	timeOf := func(n *Node) float64 {
		if n == nil || n.OwnTime == nil {
			return 0
		}
		return *n.OwnTime
	}
	return timeOf(r.Candidate) - timeOf(r.Base)
}

// sideOf takes indexes into the plans. It reports false if none of those is whole. Of two shapes
// that are equally common, the one that is not known is the news, and counts as the usual one.
func sideOf(all []measure.Plan, own []int, known []string) (Side, bool) {
	own = group.Filter(own, func(i int) bool { return !all[i].Incomplete && all[i].Excluded == "" })
	if len(own) == 0 {
		return Side{}, false
	}
	shapes := group.ByOnAllCores(own, func(i int) string { return shapeOf(all[i]) })
	slices.SortStableFunc(shapes, func(x, y []int) int {
		return cmp.Or(len(y)-len(x), slices.Index(known, shapeOf(all[x[0]]))-slices.Index(known, shapeOf(all[y[0]])))
	})
	usual := shapes[0]
	// A plain EXPLAIN beside others of the same shape has nothing to add to them.
	if run := group.Filter(usual, func(i int) bool { return all[i].Nodes[0].Values[plans.Loops] > 0 }); len(run) > 0 {
		usual = run
	}
	runs, last := group.Map(usual, func(i int) measure.Plan { return all[i] }), usual[len(usual)-1]
	side := Side{
		Plan: last, Labels: all[last].Labels, Origin: all[last].Origin, Nodes: treeOf(runs), Runs: len(own), Usual: len(shapes[0]),
		Values: medians(group.Map(runs, func(p measure.Plan) map[string]float64 { return p.Values })),
		Shapes: group.Map(shapes, func(same []int) string { return shapeOf(all[same[0]]) }),
	}
	if len(shapes) > 1 {
		side.Rarely = without(treeOfRun(all[shapes[1][0]]), side.Nodes)
	}
	return side, true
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
	if c.Base.Nodes[0].OwnTime != nil && c.Candidate.Nodes[0].OwnTime != nil {
		c.MovedMost = c.movedMost()
	}
}

// Moved sums the changes in the own time of some rows, in milliseconds.
func (c *Change) Moved(rows []int) (sum float64) {
	for _, i := range rows {
		sum += c.Rows[i].moved()
	}
	return sum
}

// movedMost looks for one row with a quarter of the whole change, and else for rows of one kind that have it together.
func (c *Change) movedMost() []int {
	all := group.Indexes(len(c.Rows))
	kindOf := func(n *Node) string {
		if n == nil {
			return ""
		}
		return n.Kind()
	}
	// Triggers and JIT take time outside all nodes.
	whole := c.Moved(all)
	if outside := c.Candidate.Values[plans.ExecutionTime] - c.Base.Values[plans.ExecutionTime]; math.Abs(outside) > math.Abs(whole) {
		whole = outside
	}
	for _, groups := range [][][]int{
		slices.Collect(slices.Chunk(all, 1)), group.By(all, func(i int) [2]string { return [2]string{kindOf(c.Rows[i].Base), kindOf(c.Rows[i].Candidate)} }),
	} {
		most := slices.MaxFunc(groups, func(x, y []int) int { return cmp.Compare(c.Moved(x)*whole, c.Moved(y)*whole) })
		if whole != 0 && c.Moved(most)/whole >= 0.25 {
			return most
		}
	}
	return nil
}
