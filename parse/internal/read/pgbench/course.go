package pgbench

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// sample is the whole run's figure for a metric, or nil.
func (in *invocation) sample(m metric.Metric) *block.Sample {
	i := slices.IndexFunc(in.block.Samples, func(s block.Sample) bool { return s.Metric == m.Name && len(s.Labels) == 0 })
	if i < 0 {
		return nil
	}
	return &in.block.Samples[i]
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

// notePace raises at most one stall and one warm-up for a run: from its log if
// that shows one, else from its progress lines.
func (in *invocation) notePace(skipped bool) {
	type witness struct {
		course  pace.Course
		latency measure.Timeline
		source  string
	}
	var witnesses []witness
	if in.log != nil {
		medians := timelineOf(in.log.block(), metric.TransactionLatency.Figure("p50"))
		witnesses = append(witnesses, witness{in.log.Course(), medians, in.log.origin().Source})
	}
	if tps := timelineOf(in.progress, metric.TPS); len(tps.Points) > 0 {
		witnesses = append(witnesses, witness{pace.FromTimeline(tps), timelineOf(in.progress, metric.LatencyAvg), tps.Source})
	}
	throttled := in.block.Run != nil && in.block.Run.RateLimited
	for _, w := range witnesses {
		if stalls := w.course.Stalls(); len(stalls) > 0 {
			unexplained := in.log != nil && w.source == in.log.origin().Source && in.log.hasUnexplainedPause(w.course.Pauses)
			in.file.Notes = append(in.file.Notes, pace.StallNote(stalls, w.source, throttled, unexplained))
			break
		}
	}
	for _, w := range witnesses {
		warmUp, found := w.course.WarmUp()
		if !found {
			warmUp, found = pace.LatencyWarmUp(w.latency)
		}
		if found {
			in.file.Notes = append(in.file.Notes, warmUp.Note(w.source, skipped))
			break
		}
	}
}

// hasUnexplainedPause reports whether a pause is over twice as long as the slowest
// transaction, in a log that holds them all. The server cannot have caused that.
func (r *loggedRun) hasUnexplainedPause(pauses []pace.Span) bool {
	longest := r.block().Distributions[0].Max
	return longest != nil && !r.Sampled() && r.Whole.Failed == 0 && r.Disordered == 0 &&
		slices.ContainsFunc(pauses, func(pause pace.Span) bool { return pause.Length() > 2**longest })
}
