// Package hist is arithmetic on latency histograms. Buckets are half-open,
// ascending and disjoint; a gap between two holds no events.
package hist

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/measure"
)

// DefaultPercentiles are those that a distribution carries unless others are asked for.
func DefaultPercentiles() []float64 { return []float64{50, 90, 95, 99, 99.9} }

// Name is the key of a percentile in a distribution: "p99.9".
func Name(percent float64) string { return "p" + strconv.FormatFloat(percent, 'f', -1, 64) }

// Percents returns the percentiles that a distribution carries, ascending.
func Percents(d measure.Distribution) []float64 {
	var percents []float64
	for name := range d.Percentiles {
		if percent, err := strconv.ParseFloat(strings.TrimPrefix(name, "p"), 64); err == nil {
			percents = append(percents, percent)
		}
	}
	slices.Sort(percents)
	return percents
}

// Total counts the events.
func Total(buckets []measure.Bucket) int64 {
	var total int64
	for _, bucket := range buckets {
		total += bucket.Count
	}
	return total
}

// Describe fills in all that follows from a distribution's buckets.
func Describe(d *measure.Distribution, percents []float64) {
	d.Count = Total(d.Buckets)
	d.Percentiles = map[string]measure.Estimate{}
	d.Modes = Modes(d.Buckets)
	if d.Count == 0 {
		return
	}
	for _, percent := range percents {
		d.Percentiles[Name(percent)] = Percentile(d.Buckets, percent)
	}
	low, high := totalTime(d.Buckets)
	mean := bounds(low/float64(d.Count), high/float64(d.Count))
	d.MeanBounds = &mean
}

// Percentile estimates a percentile of at least one event. Its bounds are
// those of the bucket that holds it.
func Percentile(buckets []measure.Bucket, percent float64) measure.Estimate {
	total := float64(Total(buckets))
	// The slack keeps 99.9% of 1,000 from rounding up into the next event.
	rank := percent * total / 100
	below := 0.0
	for _, bucket := range buckets {
		through := below + float64(bucket.Count)
		if bucket.Count > 0 && through >= rank*(1-1e-12) {
			return measure.Estimate{Value: interpolate(bucket.Bounds, below, min(rank, through), through, total), Bounds: bucket.Bounds}
		}
		below = through
	}
	return measure.Estimate{}
}

// interpolate places a rank within its bucket as if latencies were log-normal there.
func interpolate(bucket measure.Bounds, below, rank, through, total float64) *float64 {
	if bucket.High == nil {
		return nil
	}
	fraction := (rank - below) / (through - below)
	if bucket.Low == 0 {
		return new(fraction * *bucket.High)
	}
	probit := func(count float64) float64 {
		return math.Erfinv(2*min(max(count, 0.5), total-0.5)/total - 1)
	}
	if span := probit(through) - probit(below); span != 0 {
		fraction = (probit(rank) - probit(below)) / span
	}
	return new(min(*bucket.High, bucket.Low*math.Pow(*bucket.High/bucket.Low, fraction)))
}

// ShareAbove bounds the fraction of events that took limit or longer.
func ShareAbove(buckets []measure.Bucket, limit float64) (low, high float64) {
	for _, bucket := range buckets {
		if !before(bucket.Low, limit) {
			low += float64(bucket.Count)
		}
		if before(limit, upper(bucket.Bounds)) {
			high += float64(bucket.Count)
		}
	}
	total := float64(Total(buckets))
	return low / total, high / total
}

// totalTime bounds the sum of all latencies; high is infinite with events in an open bucket.
func totalTime(buckets []measure.Bucket) (low, high float64) {
	for _, bucket := range buckets {
		if bucket.Count > 0 {
			low += float64(bucket.Count) * bucket.Low
			high += float64(bucket.Count) * upper(bucket.Bounds)
		}
	}
	return low, high
}

func upper(b measure.Bounds) float64 {
	if b.High == nil {
		return math.Inf(1)
	}
	return *b.High
}

func bounds(low, high float64) measure.Bounds {
	if math.IsInf(high, 1) {
		return measure.Bounds{Low: low}
	}
	return measure.Bounds{Low: low, High: &high}
}

// before orders edges, allowing for the rounding that a change of unit brings.
func before(a, b float64) bool { return a < b*(1-1e-9) }
