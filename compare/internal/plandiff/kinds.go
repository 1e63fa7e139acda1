package plandiff

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/plans"
)

// Kind is a way in which two plans differ. Costs, estimates and times are none.
type Kind string

// The kinds, in the order in which they are reported. docs/plans.md has their rules.
const (
	Shape       Kind = "shape"
	Spill       Kind = "spill"
	Reads       Kind = "reads"
	Workers     Kind = "workers"
	HeapFetches Kind = "heap-fetches"
	Lossy       Kind = "lossy"
	JIT         Kind = "jit"
	Rows        Kind = "rows"
	Buffers     Kind = "buffers"
)

const blockSize = 8192

// Finding is one kind of difference, with the figures of both sides.
type Finding struct {
	Kind Kind
	// Row is where it shows most, or has no nodes if it is of the whole plan.
	Row             Row
	Base, Candidate float64
}

// Spilled returns the bytes that a node put on disk, which are 0 if only its batches tell that it did.
func (n *Node) Spilled() (bytes float64, did bool) {
	switch {
	case n == nil:
		return 0, false
	case n.Values[plans.Disk] > 0:
		return n.Values[plans.Disk], true
	case n.Values[plans.Batches] > 1:
		if n.Type == "Hash" && n.parent != nil { // its join writes the other side's batches
			return (n.ownTemp + n.parent.ownTemp) * blockSize, true
		}
		return n.ownTemp * blockSize, true
	}
	isOwn := !n.IsJoin() && !n.has(plans.WorkersLaunched)
	return n.ownTemp * blockSize, n.ownTemp > 0 && isOwn
}

// doubled reports a figure that appeared, vanished, or moved by a factor of two, and by at least so much.
func doubled(x, y, least float64) bool { return max(x, y) >= 2*min(x, y) && math.Abs(x-y) >= least }

// workOf lists how two nodes' work differs. Both plans were run.
func (c *Change) workOf(row Row, sameWorkers bool) (found []Finding) {
	add := func(kind Kind, differs bool, base, candidate float64) {
		if differs {
			found = append(found, Finding{kind, row, base, candidate})
		}
	}
	x, y := row.Base, row.Candidate
	before, did := x.Spilled()
	after, does := y.Spilled()
	add(Spill, did != does || did && x.has(plans.TempWritten) == y.has(plans.TempWritten) && doubled(before, after, 1), before, after)
	if !row.isSame() {
		return found
	}
	values := func(key string) (float64, float64) { return x.Values[key], y.Values[key] }
	before, after = values(plans.WorkersLaunched)
	add(Workers, before != after, before, after)
	before, after = values(plans.HeapFetches)
	add(HeapFetches, doubled(before, after, max(100, 0.01*max(*x.TotalRows, *y.TotalRows))), before, after)
	before, after = values(plans.LossyBlocks)
	add(Lossy, doubled(before, after, max(10, 0.05*max(before+x.Values[plans.ExactBlocks], after+y.Values[plans.ExactBlocks]))), before, after)
	// In another shape, or with other workers, the same data give a node other rows.
	isTop := x.Number == 0 && y.Number == 0
	if isTop || !c.Reshaped() && len(x.children) == 0 && (sameWorkers || x.Mode == "Parallel") {
		before, after = x.rowsHandled(isTop), y.rowsHandled(isTop)
		add(Rows, doubled(before, after, 10), before, after)
	}
	return found
}

// rowsHandled counts what a scan removed too, unless it is the top node, whose rows are the result.
func (n *Node) rowsHandled(isTop bool) float64 {
	if isTop {
		return *n.TotalRows
	}
	return *n.TotalRows + n.Values[plans.RowsRemoved]*n.Values[plans.Loops]
}

// findWork marks the rows, and keeps the largest finding of each kind.
func (c *Change) findWork() {
	before, after := c.Base.sum(plans.WorkersLaunched), c.Candidate.sum(plans.WorkersLaunched)
	var all []Finding
	for i, row := range c.Rows {
		c.Rows[i].Findings = c.workOf(row, before == after)
		all = append(all, c.Rows[i].Findings...)
	}
	if before != after {
		all = append(slices.DeleteFunc(all, func(f Finding) bool { return f.Kind == Workers }), Finding{Kind: Workers, Base: before, Candidate: after})
	}
	if c.spillOnlyMoved() {
		all = slices.DeleteFunc(all, func(f Finding) bool { return f.Kind == Spill && !f.Row.isSame() })
	}
	all = append(all, c.wholePlanWork(len(all) > 0)...)
	for _, kind := range []Kind{Spill, Reads, Workers, HeapFetches, Lossy, JIT, Rows, Buffers} {
		if same := group.Filter(all, func(f Finding) bool { return f.Kind == kind }); len(same) > 0 {
			c.Findings = append(c.Findings, slices.MaxFunc(same, func(x, y Finding) int { return cmp.Compare(math.Abs(x.Candidate-x.Base), math.Abs(y.Candidate-y.Base)) }))
		}
	}
}

// spillOnlyMoved reports two plans that put about as much on disk, be it in other nodes.
func (c *Change) spillOnlyMoved() bool {
	var totals [2]float64
	for side, nodes := range [][]*Node{c.Base.Nodes, c.Candidate.Nodes} {
		for _, n := range nodes {
			if bytes, did := n.Spilled(); did {
				totals[side] += max(1, bytes)
			}
		}
	}
	return !doubled(totals[0], totals[1], 1)
}

// wholePlanWork looks at the top node's buffers and at JIT. More buffers are a finding only where nothing else explains them.
func (c *Change) wholePlanWork(explained bool) (found []Finding) {
	x, y := c.Base.Nodes[0], c.Candidate.Nodes[0]
	if !c.Reshaped() && x.buffers() > 0 && y.buffers() > 0 {
		if before, after := plans.ReadShare(x.PlanNode), plans.ReadShare(y.PlanNode); math.Abs(after-before) >= plans.ColderBy {
			found = append(found, Finding{Kind: Reads, Base: before, Candidate: after})
		}
		if !explained && doubled(x.buffers(), y.buffers(), 100) {
			found = append(found, Finding{Kind: Buffers, Base: x.buffers(), Candidate: y.buffers()})
		}
	}
	before, after := c.Base.Values[plans.JITTime], c.Candidate.Values[plans.JITTime]
	compiled := c.Base.Values[plans.JITFunctions] > 0 != (c.Candidate.Values[plans.JITFunctions] > 0)
	if doubled(before, after, max(1, 0.05*max(c.Base.Values[plans.ExecutionTime], c.Candidate.Values[plans.ExecutionTime]))) || compiled && before+after == 0 {
		found = append(found, Finding{Kind: JIT, Base: before, Candidate: after})
	}
	return found
}
