package latency

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

const (
	// majorShare is the part of a run's logged time from which a statement is compared. It bounds the comparisons of a log with thousands.
	majorShare = 0.01
	// enoughCalls is what every run needs for a statement to move the answer.
	enoughCalls = 10
)

// Logged makes series of the statements in server logs that every variant ran, and that took a part of the time
// worth comparing. If they are decisive, since nothing else was measured, their means move the answer.
func Logged(distributions []measure.Distribution, decisive bool) []measure.Series {
	used := group.Filter(distributions, func(d measure.Distribution) bool { return metric.IsLogged(d.Metric) && d.Mean != nil })
	variants := func(all []measure.Distribution) int {
		return len(group.By(all, func(d measure.Distribution) string { return d.Labels[label.Variant] }))
	}
	wholes, sides := map[string]float64{}, variants(used)
	for _, d := range used {
		wholes[d.Run] += TimeTaken(d)
	}
	var all []measure.Series
	for _, statement := range group.By(used, func(d measure.Distribution) string { return d.Labels[metric.Query] }) {
		if variants(statement) < sides || statement[0].Labels[metric.Query] == incident.OtherStatements ||
			!slices.ContainsFunc(statement, func(d measure.Distribution) bool { return TimeTaken(d) >= majorShare*wholes[d.Run] }) {
			continue
		}
		role := measure.Detail
		if decisive && !slices.ContainsFunc(statement, func(d measure.Distribution) bool { return d.Count < enoughCalls }) {
			role = measure.Primary
		}
		for _, runs := range group.By(statement, distributionKey) {
			mean := metric.StatementMean.Derived(role, runs[0].Labels)
			mean.Runs = group.Map(runs, func(d measure.Distribution) measure.Sample {
				return measure.Sample{Value: *d.Mean, Origin: d.Origin, Run: d.Run, Excluded: d.Excluded}
			})
			all = append(all, mean)
			for _, percent := range hist.Percents(runs[0]) {
				all = append(all, percentileSeries(runs, hist.Name(percent)))
			}
		}
	}
	return all
}

// TimeTaken is the sum of a distribution's events, in milliseconds. It is 0 if their mean is not known.
func TimeTaken(d measure.Distribution) float64 { return float64(d.Count) * *cmp.Or(d.Mean, new(0.0)) }
