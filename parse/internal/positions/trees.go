package positions

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// isCountOfPlan reports a series that takes its name from a plan, not from its own position.
func isCountOfPlan(series *measure.Series) bool {
	return series.Metric == metric.Buffers.Name || series.Metric == metric.BuffersRead.Name || series.Metric == metric.TempBlocks.Name
}

// leadersOf returns, for each unechoed plan, the series whose name it takes. That is its timing: the first
// with its labels between it and the next plan. A plan without one gets a stand-in, to be named by position too.
// It goes by lines, since those are all that ties a stored plan to its times.
func leadersOf(set *measure.Set) (leaders map[int]*measure.Series, standIns []*measure.Series) {
	if len(set.Plans) == 0 {
		return nil, nil
	}
	timings := map[string][]*measure.Series{}
	for i := range set.Series {
		if series := &set.Series[i]; series.Unechoed && !isCountOfPlan(series) {
			timings[series.Runs[0].Source] = append(timings[series.Runs[0].Source], series)
		}
	}
	starts := map[string][]int{}
	for _, plan := range set.Plans {
		starts[plan.Source] = append(starts[plan.Source], plan.Line)
	}
	for source, lines := range starts {
		slices.Sort(lines)
		slices.SortStableFunc(timings[source], func(x, y *measure.Series) int { return x.Runs[0].Line - y.Runs[0].Line })
	}
	leaders = map[int]*measure.Series{}
	for i, plan := range set.Plans {
		from := func(line int) int {
			at, _ := slices.BinarySearchFunc(timings[plan.Source], line, func(s *measure.Series, line int) int { return s.Runs[0].Line - line })
			return at
		}
		below := timings[plan.Source][from(plan.Line):]
		if next, _ := slices.BinarySearch(starts[plan.Source], plan.Line+1); next < len(starts[plan.Source]) {
			below = below[:from(starts[plan.Source][next])-from(plan.Line)]
		}
		if leader := timingOf(plan, below); leader != nil {
			leaders[i] = leader
		} else if name := positionPrefix.ReplaceAllString(plan.Labels[label.Benchmark], ""); name == planHeader || strings.HasPrefix(name, planPrefix) {
			leaders[i] = &measure.Series{Metric: block.Untimed, Labels: plan.Labels, Unechoed: true, Runs: []measure.Sample{{Origin: plan.Origin, Run: plan.Run}}}
			standIns = append(standIns, leaders[i])
		}
	}
	return leaders, standIns
}

func timingOf(plan measure.Plan, below []*measure.Series) *measure.Series {
	key := label.Key(plan.Labels)
	alike := group.Filter(below, func(s *measure.Series) bool { return s.Runs[0].Run == plan.Run && label.Key(s.Labels) == key })
	for _, m := range [...]metric.Metric{metric.ExecutionTime, metric.Time, metric.PlanningTime} {
		if at := slices.IndexFunc(alike, func(s *measure.Series) bool { return s.Metric == m.Name }); at >= 0 {
			return alike[at]
		}
	}
	return nil
}

// follow gives the plans the labels of their leaders, and with them their settings and their counts of blocks.
func follow(set *measure.Set, leaders map[int]*measure.Series) {
	type place struct {
		measure.Origin
		labels string
	}
	renamed := map[place]measure.Labels{}
	for i, leader := range leaders {
		plan := &set.Plans[i]
		renamed[place{plan.Origin, label.Key(plan.Labels)}], plan.Labels = leader.Labels, label.Merge(leader.Labels)
	}
	rename := func(origin measure.Origin, labels *measure.Labels) {
		if now := renamed[place{origin, label.Key(*labels)}]; now != nil {
			*labels = label.Merge(now)
		}
	}
	for i := range set.Settings {
		rename(set.Settings[i].Origin, &set.Settings[i].Labels)
	}
	for i := range set.Series {
		if series := &set.Series[i]; series.Unechoed && isCountOfPlan(series) {
			rename(series.Runs[0].Origin, &series.Labels)
		}
	}
}
