package pgbench

import (
	"math"

	"github.com/pgverdict/pgverdict/measure"
)

// rateBounds bounds the rate of -R, which pgbench never prints, in transactions a second.
//
// The run dealt with count transactions, successful or not, in a time that is known to lie between
// shortest and longest. They arrive at random, so the count has a Poisson error. Those that were still
// waiting at the end are not in it; they cover no more than the longest latency, since that includes the wait.
// Times are in milliseconds.
func rateBounds(count int64, shortest, longest, longestLatency float64) *measure.Bounds {
	// The root of a Poisson count has a deviation of 1/2. Four of them keep false alarms
	// out of thousands of runs, and the slack covers pgbench's rounding of delays.
	const margin, slack = 4 * 0.5, 1.01
	if count <= 0 || shortest <= 0 {
		return nil
	}
	root := math.Sqrt(float64(count))
	least, most := max(0, root-margin), root+margin
	bounds := &measure.Bounds{Low: least * least * 1000 / longest / slack}
	if served := shortest - longestLatency; served > 0 {
		bounds.High = new(most * most * 1000 / served * slack)
	}
	return bounds
}

// rate is nil unless the run was under -R, and its summary has the counts and the tps.
func (r *run) rate() *measure.Bounds {
	processed, tps, succeeded := r.figures.value(fieldProcessed), r.figures.value(fieldTPS), r.succeeded()
	if !r.rateLimited || tps <= 0 || succeeded == nil || *succeeded <= 0 {
		return nil
	}
	shortest := processed / tps * 1000
	longest := shortest
	if r.including != nil && r.including.Value > 0 {
		longest = max(shortest, processed/r.including.Value*1000)
	}
	// A summary has no maximum, but no value lies further from the mean than this (Samuelson, 1968).
	longestLatency := math.Inf(1)
	mean, hasMean := r.figures.get(fieldLatency)
	if stddev, printed := r.figures.get(fieldStddev); printed && hasMean {
		longestLatency = mean.Value + (stddev.Value+stddev.Resolution)*math.Sqrt(float64(*succeeded-1))
	}
	return rateBounds(*succeeded+int64(r.figures.value(fieldFailed)+r.figures.value(fieldSkipped)), shortest, longest, longestLatency)
}

// rate is nil unless the log holds every transaction. An aggregate log may not count those that failed.
func (r *loggedRun) rate() *measure.Bounds {
	longestLatency, length := r.block().Distributions[0].Max, float64(r.End-r.Start)/1000
	if !r.isComplete() || longestLatency == nil || r.Whole != r.Kept {
		return nil
	}
	return rateBounds(r.Whole.Total(), length, length, *longestLatency)
}
