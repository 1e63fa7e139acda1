// Package stat takes numbers and returns numbers. It is the only importer of
// statistics libraries. docs/method.md explains the choice of each test.
package stat

import (
	"math"

	"github.com/montanaflynn/stats"

	"github.com/pgverdict/pgverdict/internal/group"
)

// Mean is the arithmetic mean; NaN for no values.
func Mean(values []float64) float64 { return orNaN(stats.Mean(values)) }

// Median is the 50th percentile; NaN for no values, or if one is NaN.
func Median(values []float64) float64 {
	return sortToMedian(append(make([]float64, 0, usualLength), values...))
}

// normalMAD turns the median distance from the centre into a standard deviation, for normal data.
const normalMAD = 1.4826

func medianDistance(values []float64, centre float64) float64 {
	distances := make([]float64, 0, usualLength)
	for _, value := range values {
		distances = append(distances, math.Abs(value-centre))
	}
	return sortToMedian(distances)
}

// usualLength is the room that a list starts with. Up to that it stays on the stack, and leaves no garbage.
const usualLength = 512

func sortToMedian(values []float64) float64 {
	if group.SortFloats(values); len(values) == 0 || math.IsNaN(values[0]) {
		return math.NaN()
	}
	if middle := len(values) / 2; len(values)%2 == 0 {
		return values[middle-1]/2 + values[middle]/2
	}
	return values[len(values)/2]
}

// Stddev is the sample standard deviation; NaN for fewer than two values.
func Stddev(values []float64) float64 { return orNaN(stats.StandardDeviationSample(values)) }

// Percentile equals PostgreSQL's percentile_cont(percent/100); NaN for no values.
func Percentile(values []float64, percent float64) float64 {
	if percent == 0 { // which the library refuses
		return orNaN(stats.Min(values))
	}
	return orNaN(stats.Percentile(values, percent))
}

// Logs returns the natural logarithms of positive values.
func Logs(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, value := range values {
		logs[i] = math.Log(value)
	}
	return logs
}

func orNaN(value float64, err error) float64 {
	if err != nil {
		return math.NaN()
	}
	return value
}
