package cumulative

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

const latencyMetric = "io_latency"

func bucketsByKey(histograms []block.Histogram) map[string][]measure.Bucket {
	byKey := make(map[string][]measure.Bucket, len(histograms))
	for _, histogram := range histograms {
		byKey[label.Key(histogram.Labels)] = histogram.Buckets
	}
	return byKey
}

func fallenBucket(earlier, later []block.Histogram) string {
	before := bucketsByKey(earlier)
	for _, histogram := range later {
		if _, grew := hist.Subtract(histogram.Buckets, before[label.Key(histogram.Labels)]); !grew {
			if len(histogram.Labels) == 0 {
				return "a bucket's count fell"
			}
			return "a bucket's count fell in " + label.Title(histogram.Labels)
		}
	}
	return ""
}

// distributions subtracts first, if there is one, from last.
func distributions(first *block.Snapshot, last block.Snapshot, percents []float64) []measure.Distribution {
	var before map[string][]measure.Bucket
	if first != nil {
		before = bucketsByKey(first.Histograms)
	}
	var all []measure.Distribution
	for _, histogram := range last.Histograms {
		d := measure.Distribution{
			Metric: latencyMetric, Unit: unit.Milliseconds, Labels: histogram.Labels,
			Origin: measure.Origin{Source: last.Source, Line: histogram.Line}, Buckets: histogram.Buckets,
		}
		if difference, grew := hist.Subtract(histogram.Buckets, before[label.Key(histogram.Labels)]); grew {
			d.Buckets = difference
		}
		hist.Describe(&d, percents)
		all = append(all, d)
	}
	return all
}

// histogramTimelines counts each histogram's new events between snapshots.
func histogramTimelines(family []block.Snapshot) []measure.Timeline {
	points := intervals(family)
	if points == nil {
		return nil
	}
	readings := make([]map[string][]measure.Bucket, len(family))
	wasReset := make([]bool, len(family))
	for i, snapshot := range family {
		readings[i] = bucketsByKey(snapshot.Histograms)
		wasReset[i] = i > 0 && resetBetween(family[i-1], snapshot) != ""
	}
	var timelines []measure.Timeline
	for _, histogram := range family[len(family)-1].Histograms {
		key := label.Key(histogram.Labels)
		steps := make([][]measure.Bucket, len(points))
		for i := range steps {
			if !wasReset[i+1] {
				steps[i], _ = hist.Subtract(readings[i+1][key], readings[i][key])
			}
		}
		bands := hist.Contiguous(hist.Merge(steps...))
		if len(bands) == 0 {
			continue
		}
		timeline := measure.Timeline{
			Metric: latencyMetric, Unit: unit.Count, Labels: histogram.Labels, Origin: family[0].Origin, Points: slices.Clone(points),
		}
		for _, band := range bands {
			timeline.Bands = append(timeline.Bands, band.Bounds)
		}
		for i, step := range steps {
			if !wasReset[i+1] {
				timeline.Points[i].Value = new(float64(hist.Total(step)))
				timeline.Points[i].Counts = hist.CountsIn(timeline.Bands, step)
			}
		}
		timelines = append(timelines, timeline)
	}
	return timelines
}
