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
	block, percents, throttled := run.block(), l.percentiles, l.hasLag(run)
	block.Distributions = []measure.Distribution{run.Latency(percents)}
	if scripts := run.Scripts(); len(scripts) > 1 {
		for i, name := range run.scriptNames(scripts) {
			d := run.Script(scripts[i], percents)
			d.Labels[label.Script] = name
			block.Distributions = append(block.Distributions, d)
		}
	}
	if throttled && run.Columns > 6 {
		service, lag := run.Throttled(percents)
		block.Distributions = append(block.Distributions, service, lag)
	}
	block.Timelines = run.Timelines(points)
	for i := range block.Distributions {
		block.Distributions[i].Origin = run.origin()
	}
	for i := range block.Timelines {
		block.Timelines[i].Origin, block.Timelines[i].Start = run.origin(), instant(run.Start)
	}
	run.noteCoverage()
	run.noteInstant()
	if run.summary == nil {
		run.standAlone(throttled)
	} else if summary := run.summary.block.Run; summary != nil {
		if summary.Start = instant(run.Start); summary.Date == nil && run.summary.file.Date == "" {
			summary.Date = dateOf(summary.Start)
		}
	}
}

// hasLag tells whether the run was under -R: by its summary, else by the user's word, else by a guess.
func (l *Logs) hasLag(run *loggedRun) bool {
	lag, reason := run.HasLag()
	if !run.Ambiguous() {
		return lag
	}
	if run.summary != nil && run.summary.block.Run != nil {
		summary := run.summary.block
		if tries := summary.Labels["max_tries"]; summary.Run.RateLimited || summary.Run.Retried != nil || tries != "" {
			return summary.Run.RateLimited || tries == "1"
		}
	}
	if column := l.column; column != "" {
		return column == "lag"
	}
	taken, advice := "retries", "If the run was under -R, pass --log-column lag."
	if lag {
		taken, advice = "schedule lag", "If the run was under --max-tries, pass --log-column retries."
	}
	run.note(note.ColumnGuessed.Say("No summary says what column 7 is. It was taken for %s, since %s.", taken, reason).Advise(advice))
	return lag
}

// scriptNames takes the summary's names, if they can be lined up with the log's numbers.
func (r *loggedRun) scriptNames(scripts []int) []string {
	var printed []string
	if r.summary != nil {
		for _, sample := range r.summary.block.Samples {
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
		if names[i] = strconv.Itoa(number + 1); len(printed) > scripts[len(scripts)-1] {
			names[i] = printed[number]
		}
	}
	return names
}

// standAlone gives a log what its summary would have said.
func (r *loggedRun) standAlone(throttled bool) {
	b := r.block()
	b.Labels = measure.Labels{}
	b.Run = &measure.Run{Origin: r.origin(), Start: instant(r.Start), Date: dateOf(instant(r.Start)), Duration: new(float64(r.End-r.Start) / 1000), RateLimited: throttled}
	if throttled {
		b.Labels[label.RateLimited] = "yes"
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
	if r.unplaced {
		return // its summary's figures are counted already
	}
	tps, known := r.Throughput()
	tpsRole, latencyRole := rolesOf(known && !throttled)
	if known {
		b.Samples = append(b.Samples, block.NewSample(metric.TPS, tpsRole, measure.Sample{Value: tps, Origin: r.origin()}))
	}
	if mean := b.Distributions[0].Mean; mean != nil {
		b.Samples = append(b.Samples, block.NewSample(metric.LatencyAvg, latencyRole, measure.Sample{Value: *mean, Origin: r.origin()}))
	}
}
