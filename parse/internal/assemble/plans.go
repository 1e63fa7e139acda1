package assemble

import (
	"maps"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// addPlan adds the plan that rides on a sample, with its settings and the blocks that it counted. All have the plan's origin.
func addPlan(set *measure.Set, pool *sets.Pool, s block.Sample, labels measure.Labels) {
	plan := s.Tree.Plan
	plan.Labels, plan.Run, plan.Excluded = label.Merge(labels), s.Run, s.Excluded
	set.Plans = append(set.Plans, plan)
	for _, n := range s.Tree.Notes {
		n.Labels = label.Only(labels, label.Variant, label.Case)
		set.Notes = append(set.Notes, n)
	}
	values := maps.Clone(s.Tree.Settings)
	maps.DeleteFunc(values, func(name, _ string) bool { return labels[name] != "" })
	if len(values) > 0 {
		set.Settings = append(set.Settings, measure.Settings{Labels: label.Merge(labels), Origin: plan.Origin, Values: values})
	}
	top := plan.Nodes[0].Values
	if _, counted := top[plans.SharedHit]; !counted || s.Metric == block.Untimed || !s.Counts() {
		return
	}
	add := func(m metric.Metric, blocks float64) {
		count := block.NewSample(m, measure.Detail, measure.Sample{Value: blocks, Origin: plan.Origin, Run: s.Run, Commit: s.Commit, Excluded: s.Excluded})
		count.Unechoed = s.Unechoed
		addRun(pool, count, label.Merge(labels))
	}
	read := top[plans.SharedRead] + top[plans.LocalRead]
	add(metric.Buffers, top[plans.SharedHit]+top[plans.LocalHit]+read)
	add(metric.BuffersRead, read)
	add(metric.TempBlocks, top[plans.TempWritten])
}

// addUntimed adds the plans without times that accompany results. They are of the run of their file, if it has one.
func addUntimed(set *measure.Set, files []*block.File) {
	for _, file := range files {
		for _, b := range file.Plain.Blocks {
			for _, s := range b.Samples {
				if file.Run != nil {
					s.Run, s.Excluded = file.Run.ID, file.Run.Excluded
				}
				addPlan(set, nil, s, file.Plain.LabelsAt(s.Line, b.Labels, s.Labels))
			}
		}
	}
}
