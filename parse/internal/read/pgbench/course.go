package pgbench

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// placeOf is the index of the whole run's figure for a metric, or -1.
func (in *invocation) placeOf(m metric.Metric) int {
	return slices.IndexFunc(in.block.Samples.List(), func(s block.Sample) bool { return s.Metric == m.Name && len(s.Labels) == 0 })
}

// timelineOf is empty if the block is nil or has no such one.
func timelineOf(b *block.Block, m metric.Metric) measure.Timeline {
	if b != nil {
		if i := slices.IndexFunc(b.Timelines, func(t measure.Timeline) bool { return t.Metric == m.Name }); i >= 0 {
			return b.Timelines[i]
		}
	}
	return measure.Timeline{}
}

// view is the course of a run as one file shows it.
type view struct {
	pace.Run
	latency measure.Timeline
}

// views has that of the log before that of the progress lines.
func (in *invocation) views() []view {
	var views []view
	if log := in.log; log != nil {
		run := pace.Run{Course: log.Course(), Source: log.origin().Source, Start: instantAt(log.Start), Length: float64(log.End-log.Start) / 1000,
			Whole: log.isComplete() || log.Aggregate && !log.lacksClients()}
		if !log.Sampled() && log.Whole.Failed == 0 && log.Disordered == 0 {
			run.Slowest = log.block().Distributions[0].Max
		}
		views = append(views, view{run, timelineOf(log.block(), metric.TransactionLatency.Figure("p50"))})
	}
	if tps := timelineOf(in.progress, metric.TPS); len(tps.Points) > 0 {
		run := pace.Run{Course: pace.FromTimeline(tps), Source: tps.Source, Start: tps.Start, Length: tps.Points[len(tps.Points)-1].End, Whole: true}
		views = append(views, view{run, timelineOf(in.progress, metric.LatencyAvg)})
	}
	return views
}

// findPace gives the run its course, and notes a warm-up. Each comes from its log if that shows
// a stall or a warm-up, else from its progress lines.
func (in *invocation) findPace(skipped bool) {
	views := in.views()
	if len(views) == 0 {
		return
	}
	course := views[0].Run
	for _, v := range views {
		if v.Stalls = v.Course.Stalls(); len(v.Stalls) > 0 || v.Whole && !course.Whole {
			course = v.Run
		}
		if len(v.Stalls) > 0 {
			break
		}
	}
	course.Start, course.Length = cmp.Or(course.Start, views[0].Start), max(course.Length, views[0].Length)
	if run := in.block.Run; run != nil {
		run.Start = cmp.Or(run.Start, course.Start)
		if run.Duration != nil && run.Excluded == "" {
			course.Length = max(course.Length, *run.Duration)
		}
	}
	in.block.Pace = &course
	for _, v := range views {
		warmUp, found := v.WarmUp()
		if !found {
			warmUp, found = pace.LatencyWarmUp(v.latency)
		}
		if found {
			in.file.Notes = append(in.file.Notes, warmUp.Note(v.Source, skipped))
			break
		}
	}
}
