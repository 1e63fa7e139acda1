package plans

import (
	"strings"

	"github.com/pgverdict/pgverdict/measure"
)

// Kind is a node's type with its mode, as in "Parallel Seq Scan".
func Kind(n measure.PlanNode) string { return strings.TrimSpace(n.Mode + " " + n.Type) }

// Title writes "Index Scan using orders_pkey on orders". It leaves out the alias, which is numbered anew with every partition.
func Title(n measure.PlanNode) string {
	switch {
	case n.Index != "" && n.Relation != "":
		return Kind(n) + " using " + n.Index + " on " + n.Relation
	case n.Index+n.Relation != "":
		return Kind(n) + " on " + n.Index + n.Relation
	}
	return Kind(n)
}

// Blocks counts those that a node and the nodes below it hit or read.
func Blocks(n measure.PlanNode) float64 {
	return n.Values[SharedHit] + n.Values[SharedRead] + n.Values[LocalHit] + n.Values[LocalRead]
}

// ReadShare is the part of those that were not in PostgreSQL's buffers; 0 if there are none.
func ReadShare(n measure.PlanNode) float64 {
	return (n.Values[SharedRead] + n.Values[LocalRead]) / max(1, Blocks(n))
}

// ColderBy is the rise in that share from which a run counts as colder.
const ColderBy = 0.2

// ShapeMetric is the name by which a rule gates the shape of plans.
const ShapeMetric = "plan_shape"
