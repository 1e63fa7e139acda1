package compare

import (
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// describeSeries sums up each series that has a run to sum up, but for the
// lone points of curves, which can be very many.
func (a *analysis) describeSeries() {
	sides := slices.Collect(maps.Values(a.sides()))
	separating := map[metricKey][]string{}
	for i, series := range a.Series {
		kept := counted(series)
		if series.Role == measure.Setup || len(kept) == 0 || kept.open() || len(kept) == 1 && a.Sweep != nil && a.Sweep.Judged {
			continue
		}
		metric := metricKey{series.Metric, series.Unit}
		if separating[metric] == nil {
			separating[metric] = a.separating(metric, sides...)
		}
		values := slices.Sorted(slices.Values(kept.values()))
		d := Description{
			Series: i, Case: label.Only(series.Labels, separating[metric]...), N: len(values),
			Mean: stat.Mean(values), Min: values[0], Max: values[len(values)-1], Percentiles: map[string]float64{},
		}
		if kept.positive() {
			d.Geomean = kept.centre()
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
		a.Descriptions = append(a.Descriptions, d)
	}
}
