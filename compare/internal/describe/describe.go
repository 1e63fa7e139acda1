// Package describe sums up runs without comparing them.
package describe

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// Description sums up the runs of one series that count. compare.Description explains the fields.
type Description struct {
	Series      int
	Case        measure.Labels
	N           int
	Mean        float64
	Geomean     *float64
	CVPct       *float64
	Min, Max    float64
	Percentiles map[string]float64
}

// Series sums up each series that has at least so many runs to sum up.
func Series(all []measure.Series, caseOf func(measure.Series) measure.Labels, leastRuns int) []Description {
	var descriptions []Description
	for i, series := range all {
		if kept := sets.Counted(series); series.Role != measure.Setup && len(kept) >= leastRuns && !kept.Open() {
			descriptions = append(descriptions, Description{Series: i, Case: caseOf(series)})
		}
	}
	group.InParts(len(descriptions), func(from, to int) {
		for i := from; i < to; i++ {
			descriptions[i].sumUp(sets.Counted(all[descriptions[i].Series]))
		}
	})
	return descriptions
}

func (d *Description) sumUp(kept sets.Runs) {
	values := kept.Values()
	slices.Sort(values)
	d.N, d.Mean, d.Min, d.Max, d.Percentiles = len(values), stat.Mean(values), values[0], values[len(values)-1], map[string]float64{}
	if kept.Positive() {
		d.Geomean = judge.Centre(kept)
	}
	if d.N > 1 && d.Mean != 0 {
		d.CVPct = new(100 * stat.Stddev(values) / math.Abs(d.Mean))
	}
	for _, percent := range hist.DefaultPercentiles() {
		// A percentile says something only with a run beyond it.
		if percent == 50 || float64(d.N)*(100-percent) >= 100-1e-9 {
			d.Percentiles[hist.Name(percent)] = stat.Percentile(values, percent)
		}
	}
}
