package pgbench

import (
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// measureLog puts a run's distributions and timelines on its first file's block.
func (l *Logs) measureLog(run *loggedRun, points int) {
	b, percents, throttled := run.block(), l.percentiles, l.hasLag(run)
	b.Distributions = []measure.Distribution{run.Latency(percents)}
	if scripts := run.Scripts(); len(scripts) > 1 {
		for i, name := range run.scriptNames(scripts) {
			d := run.Script(scripts[i], percents)
			d.Labels[label.Script] = name
			b.Distributions = append(b.Distributions, d)
		}
	}
	if throttled && run.Columns > 6 {
		service, lag := run.Throttled(percents)
		b.Distributions = append(b.Distributions, service, lag)
	}
	b.Timelines = run.Timelines(points)
	for i := range b.Distributions {
		b.Distributions[i].Origin = run.origin()
	}
	for i := range b.Timelines {
		b.Timelines[i].Origin, b.Timelines[i].Start = run.origin(), instantAt(run.Start)
	}
	run.noteCoverage()
	run.noteUntimed(throttled)
	if run.summary == nil {
		run.deriveSummary(throttled)
	} else if summary := run.summary.block.Run; summary != nil {
		summary.Start = instantAt(run.Start)
		if summary.Date == nil && run.summary.file.Date == "" {
			summary.Date = dateOf(summary.Start)
		}
	}
}

// hasLag reports whether the run was under -R. A log's seventh column is the
// schedule lag under -R, but the retries under --max-tries. The summary decides,
// else --log-column, else a guess, which leaves a note.
func (l *Logs) hasLag(run *loggedRun) bool {
	lag, reason := run.HasLag()
	if !run.Ambiguous() {
		return lag
	}
	if run.summary != nil && run.summary.block.Run != nil {
		summary := run.summary.block
		if tries := summary.Labels[label.MaxTries]; summary.Run.RateLimited || summary.Run.Retried != nil || tries != "" {
			return summary.Run.RateLimited || tries == "1"
		}
	}
	if l.column != "" {
		return l.column == "lag"
	}
	taken, advice := "retries", "If the run was under -R, pass --log-column lag."
	if lag {
		taken, advice = "schedule lag", "If the run was under --max-tries, pass --log-column retries."
	}
	run.note(note.ColumnGuessed.Say("No summary says what column 7 is. It was taken for %s, since %s.", taken, reason).Advise(advice))
	return lag
}

// scriptNames names the scripts that a log numbers from 0. It takes the summary's
// names if they can be lined up with the numbers, and else "1", "2" and so on.
func (r *loggedRun) scriptNames(scripts []int) []string {
	var printed []string
	if r.summary != nil {
		for sample := range r.summary.block.Samples.All {
			if name := sample.Labels[label.Script]; name != "" && !slices.Contains(printed, name) {
				printed = append(printed, name)
			}
		}
	}
	if len(printed) == len(scripts) {
		return printed
	}
	names := make([]string, len(scripts))
	for i, number := range scripts {
		names[i] = strconv.Itoa(number + 1)
		if len(printed) > scripts[len(scripts)-1] {
			names[i] = printed[number]
		}
	}
	return names
}

// deriveSummary gives a log without a summary the run, the labels and the figures that one would have.
func (r *loggedRun) deriveSummary(throttled bool) {
	b := r.block()
	b.Labels = measure.Labels{}
	b.Run = &measure.Run{
		Origin: r.origin(), Start: instantAt(r.Start), Date: dateOf(instantAt(r.Start)),
		Duration: new(float64(r.End-r.Start) / 1000), RateLimited: throttled,
	}
	if throttled {
		b.Labels[label.RateLimited], b.Run.RateBounds = "yes", r.rate()
	}
	if !r.Sampled() {
		b.Run.Transactions, b.Run.Skipped = new(r.Whole.Succeeded), new(r.Whole.Skipped)
		// An aggregate log counts failures only under --failures-detailed.
		if !r.Aggregate || r.Whole.Failed > 0 {
			b.Run.Failed = new(r.Whole.Failed)
		}
		if len(r.Clients) > 0 {
			b.Labels[label.Clients] = strconv.Itoa(len(r.Clients))
		}
	}
	if r.summaryInDoubt {
		return // its summary's figures are counted already
	}
	tps, known := r.Throughput()
	tpsRole, latencyRole := rolesOf(known && !throttled)
	if known {
		b.Samples.Add(block.NewSample(metric.TPS, tpsRole, measure.Sample{Value: tps, Origin: r.origin()}))
	}
	if mean := b.Distributions[0].Mean; mean != nil {
		b.Samples.Add(block.NewSample(metric.LatencyAvg, latencyRole, measure.Sample{Value: *mean, Origin: r.origin()}))
	}
}
