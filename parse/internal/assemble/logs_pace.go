package assemble

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgbench/pace"
)

// sample is the whole run's figure for a metric, or nil.
func (in *invocation) sample(metric string) *block.Sample {
	i := slices.IndexFunc(in.block.Samples, func(s block.Sample) bool { return s.Metric == metric && len(s.Labels) == 0 })
	if i < 0 {
		return nil
	}
	return &in.block.Samples[i]
}

// timeline is empty if the block is nil or has no such one.
func (b *Block) timeline(metric string) measure.Timeline {
	if b != nil {
		if i := slices.IndexFunc(b.Timelines, func(t measure.Timeline) bool { return t.Metric == metric }); i >= 0 {
			return b.Timelines[i]
		}
	}
	return measure.Timeline{}
}

// notePace raises at most one stall and one warm-up for a run: from its log if that shows one, else from its progress lines.
func (in *invocation) notePace(skipped bool) {
	type witness struct {
		course  pace.Course
		latency measure.Timeline
		source  string
	}
	var witnesses []witness
	if in.log != nil {
		witnesses = append(witnesses, witness{in.log.Course(), in.log.block().timeline("latency_p50"), in.log.origin().Source})
	}
	if tps := in.progress.timeline("tps"); len(tps.Points) > 0 {
		witnesses = append(witnesses, witness{pace.FromTimeline(tps), in.progress.timeline("latency_avg"), tps.Source})
	}
	throttled := in.block.Run != nil && in.block.Run.RateLimited
	for _, w := range witnesses {
		if stalls := w.course.Stalls(); len(stalls) > 0 {
			note := pace.StallNote(stalls, w.source, throttled)
			if in.log != nil && w.source == in.log.origin().Source && in.log.hasUnexplained(w.course.Pauses) && !throttled {
				note.Advice = "No transaction took that long, so look at the client first: it may have waited to connect, or its clock was set. The log's tps counts that time."
			}
			in.file.Notes = append(in.file.Notes, note)
			break
		}
	}
	for _, w := range witnesses {
		warmUp, found := w.course.WarmUp()
		if !found {
			warmUp, found = pace.LatencyWarmUp(w.latency)
		}
		if found {
			note := warmUp.Note(w.source)
			if skipped {
				note.Message = "The skip is too short. " + note.Message
			}
			in.file.Notes = append(in.file.Notes, note)
			break
		}
	}
}

// hasUnexplained reports whether a pause is far longer than any transaction, in a log that would show one.
func (r *loggedRun) hasUnexplained(pauses []pace.Span) bool {
	longest := r.block().Distributions[0].Max
	return longest != nil && !r.Sampled() && r.Whole.Failed == 0 && r.Restarts == 0 &&
		slices.ContainsFunc(pauses, func(pause pace.Span) bool { return pause.Length() > 2**longest })
}

// skipStart replaces a summary's figures by those of the time after the skip.
// A log has left that time out already.
func (a *assembly) skipStart(in *invocation) error {
	skip := a.options.Logs.Skip.Seconds() * 1000
	if skip == 0 || in.file.log != nil {
		return nil
	}
	if run := in.block.Run; run != nil && run.Excluded == "" && run.Duration != nil && *run.Duration <= skip {
		return a.skipTooLong(in.file.Source, *run.Duration)
	}
	in.trimProgress(skip)
	if len(in.block.Samples) == 0 {
		return nil
	}
	note := measure.Note{Code: "start-skipped", Severity: measure.Info, Origin: measure.Origin{Source: in.file.Source, Line: in.block.FirstLine}}
	var from string
	switch {
	case in.log != nil && in.log.complete() && in.takeFromLog():
		from = "its log"
	case in.takeFromProgress():
		from = "its progress lines"
	case in.log != nil && in.log.Aggregate && !in.log.lacksClients() && in.takeFromLog():
		from = "its log"
	default:
		note.Code, note.Severity = "skip-not-applied", measure.Warning
		note.Message = "This run has neither a whole log nor progress lines after the skip, so its summary's figures still include the warm-up."
		note.Advice = "Run pgbench with -P 1 or -l."
	}
	note.Message = cmp.Or(note.Message, fmt.Sprintf("This run's tps and average latency leave out the first %s, and come from %s. Its summary's other figures include that time.",
		a.options.Logs.Skip, from))
	in.file.Notes = append(in.file.Notes, note)
	return nil
}

// trimProgress drops the intervals that begin within the skip.
func (in *invocation) trimProgress(skip float64) {
	const jitter = 100 // ms; pgbench prints tenths of a second
	if in.progress == nil {
		return
	}
	for i := range in.progress.Timelines {
		t := &in.progress.Timelines[i]
		t.Points = slices.DeleteFunc(t.Points, func(p measure.Point) bool { return p.Start < skip-min(jitter, skip/2) })
	}
}

func (in *invocation) replace(metric string, value *float64, origin measure.Origin) {
	if sample := in.sample(metric); sample != nil && value != nil {
		sample.Value, sample.Resolution, sample.Origin = *value, 0, origin
	}
}

func (in *invocation) takeFromLog() bool {
	tps, known := in.log.Throughput()
	if known {
		in.replace("tps", &tps, in.log.origin())
		in.replace("latency_avg", in.log.block().Distributions[0].Mean, in.log.origin())
	}
	return known
}

func (in *invocation) takeFromProgress() bool {
	tps, latency := in.progress.timeline("tps"), in.progress.timeline("latency_avg")
	steps := pace.FromTimeline(tps).Steps
	if len(steps) == 0 {
		return false
	}
	origin := measure.Origin{Source: tps.Source, Line: steps[0].Line}
	in.replace("tps", new(pace.Sum(steps).Rate()), origin)
	var count, time float64
	for i, point := range latency.Points {
		if point.Value != nil {
			weight := *tps.Points[i].Value * (point.End - point.Start)
			count, time = count+weight, time+weight**point.Value
		}
	}
	if count > 0 {
		in.replace("latency_avg", new(time/count), origin)
	}
	return true
}

func (a *assembly) noteUnusedSkip(invocations int) {
	if a.options.Logs.Skip > 0 && invocations == 0 {
		a.set.Notes = append(a.set.Notes, measure.Note{Code: "skip-not-applied", Severity: measure.Warning,
			Message: "--skip changed nothing: it applies to pgbench's logs and progress lines, and the input has none."})
	}
}
