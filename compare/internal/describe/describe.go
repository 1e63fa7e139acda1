// Package describe sums up runs without comparing them.
package describe

import (
	"math"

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

// Series sums up each series that has at least so many runs to sum up. With shareMaps, lone runs of one value share their percentiles.
func Series(all []measure.Series, caseOf func(measure.Series) measure.Labels, leastRuns int, shareMaps bool) []Description {
	described := group.Filter(group.Indexes(len(all)), func(i int) bool {
		kept := sets.Counted(all[i])
		return all[i].Role != measure.Setup && len(kept) >= leastRuns && !kept.Open()
	})
	descriptions := group.MapOnAllCores(described, func(i int) Description {
		d := Description{Series: i, Case: caseOf(all[i])}
		d.sumUp(sets.Counted(all[i]))
		return d
	})
	ofLone := map[uint64]map[string]float64{}
	for i := range descriptions {
		if d := &descriptions[i]; d.N == 1 {
			value := math.Float64bits(d.Min)
			if d.Percentiles = ofLone[value]; d.Percentiles == nil {
				d.Percentiles = percentilesOf([]float64{d.Min})
			}
			if shareMaps {
				ofLone[value] = d.Percentiles
			}
		}
	}
	return descriptions
}

// sumUp leaves out the percentiles of a lone run.
func (d *Description) sumUp(kept sets.Runs) {
	values := kept.Values()
	group.SortFloats(values)
	d.N, d.Mean, d.Min, d.Max = len(values), stat.Mean(values), values[0], values[len(values)-1]
	if kept.Positive() {
		d.Geomean = judge.Centre(kept)
	}
	if d.N == 1 {
		return
	}
	if d.Percentiles = percentilesOf(values); d.Mean != 0 {
		d.CVPct = new(100 * stat.Stddev(values) / math.Abs(d.Mean))
	}
}

func percentilesOf(sorted []float64) map[string]float64 {
	percentiles := map[string]float64{}
	for _, percent := range hist.DefaultPercentiles() {
		// A percentile says something only with a run beyond it.
		if percent == 50 || float64(len(sorted))*(100-percent) >= 100-1e-9 {
			percentiles[hist.Name(percent)] = stat.Percentile(sorted, percent)
		}
	}
	return percentiles
}
