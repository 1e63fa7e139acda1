package pgbench

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// skipStart replaces a summary's tps and mean latency by those of the time after
// --skip. It takes them from a whole log, else from the progress lines, else from
// an aggregate log. A log has left the skipped time out already.
func (l *Logs) skipStart(in *invocation) error {
	skip := l.skip.Seconds() * 1000
	if skip == 0 || in.block.Kind == block.Log {
		return nil
	}
	if run := in.block.Run; run != nil && run.Excluded == "" && run.Duration != nil && *run.Duration <= skip {
		return l.skipTooLongError(in.file.Source, *run.Duration)
	}
	in.trimProgress(skip)
	if in.block.Samples.Len() == 0 {
		return nil
	}
	origin := measure.Origin{Source: in.file.Source, Line: in.block.FirstLine}
	var from string
	switch {
	case in.log != nil && in.log.isComplete() && in.takeFromLog():
		from = "its log"
	case in.takeFromProgress():
		from = "its progress lines"
	case in.log != nil && in.log.Aggregate && !in.log.lacksClients() && in.takeFromLog():
		from = "its log"
	default:
		in.file.Notes = append(in.file.Notes, note.SkipNotApplied.
			Say("This run has neither a whole log nor progress lines after the skip, so its summary's figures still include the warm-up.").
			Advise("Run pgbench with -P 1 or -l, or sysbench with --report-interval=1.").At(origin))
		return nil
	}
	if in.block.Format != Format { // its lines have a percentile each, and those cannot be added up
		in.file.Notes = append(in.file.Notes, note.SkipNotApplied.Say("Only this run's tps leaves out the first %s. Its latencies still include that time.", l.skip).
			Advise("Run sysbench with --warmup-time, or with --report-checkpoints at that time.").At(origin))
		return nil
	}
	in.file.Notes = append(in.file.Notes, note.StartSkipped.Say("This run's tps and average latency leave out the first %s, and come from %s. "+
		"Its summary's other figures include that time.", l.skip, from).At(origin))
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

func (in *invocation) replaceFigure(m metric.Metric, value *float64, origin measure.Origin) {
	if at := in.placeOf(m); at >= 0 && value != nil {
		sample := in.block.Samples.At(at)
		sample.Value, sample.Resolution, sample.Origin = *value, 0, origin
		in.block.Samples.Set(at, sample)
	}
}

func (in *invocation) takeFromLog() bool {
	tps, known := in.log.Throughput()
	if known {
		in.replaceFigure(metric.TPS, &tps, in.log.origin())
		in.replaceFigure(metric.LatencyAvg, in.log.block().Distributions[0].Mean, in.log.origin())
	}
	return known
}

func (in *invocation) takeFromProgress() bool {
	tps, latency := timelineOf(in.progress, metric.TPS), timelineOf(in.progress, metric.LatencyAvg)
	steps := pace.FromTimeline(tps).Steps
	if len(steps) == 0 {
		return false
	}
	origin := measure.Origin{Source: tps.Source, Line: steps[0].Line}
	in.replaceFigure(metric.TPS, new(pace.Sum(steps).Rate()), origin)
	var count, time float64
	for i, point := range latency.Points {
		if point.Value != nil {
			weight := *tps.Points[i].Value * (point.End - point.Start)
			count, time = count+weight, time+weight**point.Value
		}
	}
	if count > 0 {
		in.replaceFigure(metric.LatencyAvg, new(time/count), origin)
	}
	return true
}

func (l *Logs) skipTooLongError(source string, length float64) error {
	return fmt.Errorf("%s: --skip %s leaves nothing of this run, which covers %s; skip less", source, l.skip, unit.Duration(length))
}
