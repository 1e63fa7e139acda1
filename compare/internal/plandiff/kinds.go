package plandiff

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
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
	Triggers    Kind = "triggers"
	Rows        Kind = "rows"
	Filter      Kind = "filter"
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
	likeForLike := !c.Reshaped() && (sameWorkers || len(x.children) == 0 && x.Mode == "Parallel")
	add(Rows, (likeForLike || x.Number+y.Number == 0) && doubled(*x.TotalRows, *y.TotalRows, 10), *x.TotalRows, *y.TotalRows)
	before, after = x.Values[plans.RowsRemoved]*x.Values[plans.Loops], y.Values[plans.RowsRemoved]*y.Values[plans.Loops]
	add(Filter, likeForLike && doubled(before, after, max(100, 0.1*max(*x.TotalRows, *y.TotalRows))), before, after)
	return found
}

// AskedAlike reports two nodes with the same conditions and loops, so that other rows mean other data.
func (r Row) AskedAlike() bool {
	conditions := func(n *Node) map[string]string { return label.Without(n.Details, plans.SortMethod) }
	return r.Base.Values[plans.Loops] == r.Candidate.Values[plans.Loops] && maps.Equal(conditions(r.Base), conditions(r.Candidate))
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
	// A node that came, went or moved has no like to be set against, so the whole plans' spills are.
	isLone := func(f Finding) bool { return f.Kind == Spill && !f.Row.isSame() }
	if before, after := c.Base.spilled(), c.Candidate.spilled(); slices.ContainsFunc(all, isLone) && doubled(before, after, 1) {
		all = append(slices.DeleteFunc(all, isLone), Finding{Kind: Spill, Base: before, Candidate: after})
	} else {
		all = slices.DeleteFunc(all, isLone)
	}
	all = append(all, c.wholePlanWork(len(all) > 0)...)
	for _, kind := range []Kind{Spill, Reads, Workers, HeapFetches, Lossy, JIT, Triggers, Rows, Filter, Buffers} {
		if same := group.Filter(all, func(f Finding) bool { return f.Kind == kind }); len(same) > 0 {
			c.Findings = append(c.Findings, slices.MaxFunc(same, func(x, y Finding) int { return cmp.Compare(math.Abs(x.Candidate-x.Base), math.Abs(y.Candidate-y.Base)) }))
		}
	}
}

// spilled sums the bytes on disk. A node whose amount is not known counts as 1.
func (s Side) spilled() (total float64) {
	for _, n := range s.Nodes {
		if bytes, did := n.Spilled(); did {
			total += max(1, bytes)
		}
	}
	return total
}

// wholePlanWork looks at the top node's buffers, at triggers and at JIT. More buffers are a finding only where nothing else explains them.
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
	least := max(1, 0.05*max(c.Base.Values[plans.ExecutionTime], c.Candidate.Values[plans.ExecutionTime]))
	if before, after := c.Base.Values[plans.TriggerTime], c.Candidate.Values[plans.TriggerTime]; doubled(before, after, least) {
		found = append(found, Finding{Kind: Triggers, Base: before, Candidate: after})
	}
	before, after := c.Base.Values[plans.JITTime], c.Candidate.Values[plans.JITTime]
	compiled := c.Base.Values[plans.JITFunctions] > 0 != (c.Candidate.Values[plans.JITFunctions] > 0)
	if doubled(before, after, least) || compiled && before+after == 0 {
		found = append(found, Finding{Kind: JIT, Base: before, Candidate: after})
	}
	return found
}
