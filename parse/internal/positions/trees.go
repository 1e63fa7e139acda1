package positions

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// isCountOfPlan reports a metric whose runs take their name from a plan, not from their own position.
func isCountOfPlan(name string) bool {
	return name == metric.Buffers.Name || name == metric.BuffersRead.Name || name == metric.TempBlocks.Name
}

// lined is the place of a run among all, and its line.
type lined struct{ at, line int }

// leadersOf returns, for each unechoed plan, the place of the run whose name it takes. That is its timing: the first
// with its labels between it and the next plan. A plan without one adds a stand-in to the runs, to be named by position too.
// It goes by lines, since those are all that ties a stored plan to its times.
func leadersOf(plans []measure.Plan, runs *block.Samples) map[int]int {
	if len(plans) == 0 {
		return nil
	}
	timings := map[string][]lined{}
	for i := range runs.Len() {
		if run := runs.At(i); !isCountOfPlan(run.Metric) {
			timings[run.Source] = append(timings[run.Source], lined{i, run.Line})
		}
	}
	starts := map[string][]int{}
	for _, plan := range plans {
		starts[plan.Source] = append(starts[plan.Source], plan.Line)
	}
	for source, lines := range starts {
		slices.Sort(lines)
		slices.SortStableFunc(timings[source], func(x, y lined) int { return x.line - y.line })
	}
	leaders := map[int]int{}
	for i, plan := range plans {
		from := func(line int) int {
			at, _ := slices.BinarySearchFunc(timings[plan.Source], line, func(t lined, line int) int { return t.line - line })
			return at
		}
		below := timings[plan.Source][from(plan.Line):]
		if next, _ := slices.BinarySearch(starts[plan.Source], plan.Line+1); next < len(starts[plan.Source]) {
			below = below[:from(starts[plan.Source][next])-from(plan.Line)]
		}
		if leader := timingOf(plan, *runs, below); leader >= 0 {
			leaders[i] = leader
		} else if name := positionPrefix.ReplaceAllString(plan.Labels[label.Benchmark], ""); name == planHeader || strings.HasPrefix(name, planPrefix) {
			leaders[i] = runs.Len()
			runs.Add(block.Sample{Traits: block.Traits{Metric: block.Untimed}, Labels: plan.Labels, Sample: measure.Sample{Origin: plan.Origin, Run: plan.Run}})
		}
	}
	return leaders
}

// timingOf returns -1 if there is none.
func timingOf(plan measure.Plan, runs block.Samples, below []lined) int {
	for _, m := range [...]*metric.Metric{&metric.ExecutionTime, &metric.Time, &metric.PlanningTime} {
		for _, t := range below {
			if run := runs.At(t.at); run.Metric == m.Name && run.Run == plan.Run && label.Same(run.Labels, plan.Labels) {
				return t.at
			}
		}
	}
	return -1
}

// follow gives the plans the labels of their leaders, and with them their settings and their counts of blocks.
func follow(set *measure.Set, runs block.Samples, leaders map[int]int) {
	if len(leaders) == 0 {
		return
	}
	type place struct {
		measure.Origin
		labels string
	}
	renamed := map[place]measure.Labels{}
	for i, leader := range leaders {
		plan, now := &set.Plans[i], runs.At(leader).Labels
		renamed[place{plan.Origin, label.Key(plan.Labels)}], plan.Labels = now, label.Merge(now)
	}
	for i, settings := range set.Settings {
		if now := renamed[place{settings.Origin, label.Key(settings.Labels)}]; now != nil {
			set.Settings[i].Labels = label.Merge(now)
		}
	}
	for i := range runs.Len() {
		if run := runs.At(i); isCountOfPlan(run.Metric) {
			if now := renamed[place{run.Origin, label.Key(run.Labels)}]; now != nil {
				runs.Relabel(i, now)
			}
		}
	}
}
