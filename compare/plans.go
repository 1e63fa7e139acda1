package compare

import (
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/plandiff"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// PlanChange sets the usual plans of one query against each other.
type PlanChange struct {
	// Labels and Case are as in a Comparison.
	Labels    measure.Labels `json:"labels"`
	Case      measure.Labels `json:"case"`
	Base      string         `json:"base"`
	Candidate string         `json:"candidate"`
	// Kinds are the ways in which they differ, as docs/plans.md lists. It is empty if they did the same work.
	Kinds []string `json:"kinds"`
	// Removed and Added are the types of the nodes that only one side has, each once.
	Removed []string `json:"removed"`
	Added   []string `json:"added"`
	// Remark says how they differ, in words.
	Remark string `json:"remark"`
	// BasePlan and CandidatePlan index the result's Plans: the last run of each side that had its usual plan.
	BasePlan      int `json:"base_plan"`
	CandidatePlan int `json:"candidate_plan"`
	// BaseShapes and CandidateShapes count each side's different plans. Above 1, it flips.
	BaseShapes      int `json:"base_shapes"`
	CandidateShapes int `json:"candidate_shapes"`
	// Comparisons index those of the query's times in the result.
	Comparisons []int `json:"comparisons"`
	// Rows has the two trees side by side, each in its own order.
	Rows []PlanRow `json:"rows"`
}

// PlanRow is two nodes that do the same job. One is nil if that side has nothing like the other.
type PlanRow struct {
	Base      *PlanStep `json:"base"`
	Candidate *PlanStep `json:"candidate"`
	// Kinds are the ways in which they differ, and Remark gives the figures.
	Kinds  []string `json:"kinds,omitempty"`
	Remark string   `json:"remark,omitempty"`
	// MovedMost marks the row whose own time moved most, the way that the whole did, if it has a quarter of the change.
	MovedMost bool `json:"moved_most,omitempty"`
}

// PlanStep is what one node did by itself, as the median over the runs. A figure is nil if it was not printed.
type PlanStep struct {
	// Node indexes the nodes of that side's plan.
	Node int `json:"node"`
	// OwnTime, in milliseconds, and OwnBuffers leave out the nodes below. Rows takes in all loops.
	OwnTime    *float64 `json:"own_time"`
	OwnBuffers *float64 `json:"own_buffers"`
	Rows       *float64 `json:"rows"`
	// Spill says in words what it put on disk.
	Spill string `json:"spill,omitempty"`
}

func publicPlanChanges(found findings) []PlanChange {
	numbers := map[*judge.Comparison]int{}
	for i := 0; i < len(found.comparisons) && len(found.plans.Changes) > 0; i++ {
		numbers[found.comparisons[i]] = i
	}
	return group.Map(found.plans.Changes, func(c *plandiff.Change) PlanChange {
		change := PlanChange{
			Labels: c.Labels, Case: c.Case, Base: c.Pair.Base.Name, Candidate: c.Pair.Candidate.Name, Kinds: publicKinds(c.Kinds()), Remark: wording.PlanChange(c),
			Removed: group.Unique(group.Map(c.Removed, (*plandiff.Node).Kind)), Added: group.Unique(group.Map(c.Added, (*plandiff.Node).Kind)),
			BasePlan: c.Base.Plan, CandidatePlan: c.Candidate.Plan, BaseShapes: len(c.Base.Shapes), CandidateShapes: len(c.Candidate.Shapes),
			Comparisons: group.Map(c.Explains, func(x *judge.Comparison) int { return numbers[x] }),
		}
		for i, row := range c.Rows {
			change.Rows = append(change.Rows, PlanRow{publicStep(row.Base), publicStep(row.Candidate), publicKinds(row.Kinds()), wording.PlanRow(row), slices.Equal(c.MovedMost, []int{i})})
		}
		return change
	})
}

func publicKinds(kinds []plandiff.Kind) []string {
	return group.Map(kinds, func(kind plandiff.Kind) string { return string(kind) })
}

func publicStep(n *plandiff.Node) *PlanStep {
	if n == nil {
		return nil
	}
	return &PlanStep{Node: n.Number, OwnTime: n.OwnTime, OwnBuffers: n.OwnBuffers, Rows: n.TotalRows, Spill: wording.SpillOf(n)}
}
