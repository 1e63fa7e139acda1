package block

import (
	"github.com/pgverdict/pgverdict/measure"
)

// Plan is what the output of EXPLAIN tells of its query.
type Plan struct {
	// Relations and Conditions are sorted, and mostly the same whatever the planner chose.
	Relations, Conditions []string
	// Shape has the types of the nodes, from the top, and Details their indexes, widths and keys.
	Shape, Details []string
}

// Tree is a whole plan. It rides on one sample, and so shares the labels, the run and the fate of its times.
type Tree struct {
	measure.Plan
	Settings map[string]string
	// Notes say where it was cut or broken.
	Notes []measure.Note
}

// Untimed is the metric of a sample that only carries a plan without times. It becomes no series.
const Untimed = "\x00plan"

// HasOnlyPlans reports a block of plans without times.
func (b *Block) HasOnlyPlans() bool { return b.Samples.Len() > 0 && b.Samples.At(0).Metric == Untimed }
