package assemble

import (
	"maps"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// addPlan adds the plan that rides on a sample, with its settings. Both have the plan's origin.
func addPlan(set *measure.Set, s block.Sample) {
	plan, labels := s.Tree.Plan, s.Labels
	plan.Labels, plan.Run, plan.Excluded = labels, s.Run, s.Excluded
	set.Plans = group.Append(set.Plans, plan)
	for _, n := range s.Tree.Notes {
		n.Labels = label.Only(labels, label.Variant, label.Case)
		set.Notes = append(set.Notes, n)
	}
	values := maps.Clone(s.Tree.Settings)
	maps.DeleteFunc(values, func(name, _ string) bool { return labels[name] != "" })
	if len(values) > 0 {
		set.Settings = append(set.Settings, measure.Settings{Labels: label.Merge(labels), Origin: plan.Origin, Values: values})
	}
}

// eachCount passes on the blocks that a sample's plan counted, as samples with the plan's origin.
func eachCount(s *block.Sample, take func(block.Sample)) {
	top := s.Tree.Nodes[0].Values
	if _, counted := top[plans.SharedHit]; !counted || s.Metric == block.Untimed || !s.Counts() {
		return
	}
	count := func(m *metric.Metric, blocks float64) {
		made := block.Sample{Traits: block.TraitsOf(m, measure.Detail), Labels: s.Labels}
		made.Unechoed, made.Sample = s.Unechoed, measure.Sample{Value: blocks, Origin: s.Tree.Origin, Run: s.Run, Commit: s.Commit, Excluded: s.Excluded}
		take(made)
	}
	read := top[plans.SharedRead] + top[plans.LocalRead]
	count(&metric.Buffers, top[plans.SharedHit]+top[plans.LocalHit]+read)
	count(&metric.BuffersRead, read)
	count(&metric.TempBlocks, top[plans.TempWritten])
}

// addUntimed adds the plans without times that accompany results. They are of the run of their file, if it has one.
func addUntimed(set *measure.Set, files []*block.File) {
	for _, file := range files {
		for _, b := range file.Plain.Blocks {
			for s := range b.Samples.All {
				if file.Run != nil {
					s.Run, s.Excluded = file.Run.ID, file.Run.Excluded
				}
				s.Labels = file.Plain.LabelsAt(s.Line, b.Labels, s.Labels)
				addPlan(set, s)
			}
		}
	}
}
