package pgbench

import (
	"fmt"
	"maps"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// reconnectGap is how far the two old tps figures must differ to suggest -C.
const reconnectGap = 1.25

func (r *reader) blocks() []block.Block {
	var blocks []block.Block
	afterBare := false
	for _, run := range r.runs {
		run.checkTarget()
		block, usable := r.block(run)
		switch {
		case !usable:
			afterBare = afterBare && run.follows && run.bare()
			continue
		case afterBare && run.bare() && run.follows && maps.Equal(block.Labels, blocks[len(blocks)-1].Labels):
			last := &blocks[len(blocks)-1]
			last.Samples, last.LastLine = append(last.Samples, block.Samples...), block.LastLine
			last.Content = fmt.Sprintf("%d tps figures", len(last.Samples))
		default:
			blocks = append(blocks, block)
		}
		afterBare = run.bare()
	}
	return blocks
}

// block reports false if the run holds nothing to show.
func (r *reader) block(run *run) (block.Block, bool) {
	if run.rateLimited {
		run.labels["rate_limited"] = "yes"
	}
	r.checkFigures(run)
	block := block.Block{
		FirstLine: r.doc.Lines[run.first].Number, LastLine: r.doc.Lines[run.last].Number,
		Content: "1 run", Labels: run.labels, Samples: r.samples(run), Timelines: r.timelines(run),
	}
	if run.bare() {
		block.Content = "1 tps figure"
		return block, len(block.Samples) > 0
	}
	block.Run = &measure.Run{
		Origin: r.doc.Origin(run.first), Date: run.date(), Duration: run.duration(), RateLimited: run.rateLimited,
		Transactions: run.succeeded(), Failed: run.count(fieldFailed), Skipped: run.count(fieldSkipped),
		Retried: run.count(fieldRetried), Late: run.count(fieldLate),
	}
	switch {
	case run.aborted != "":
		block.Content, block.Run.Excluded = "1 aborted run", "aborted"
		for i := range block.Samples {
			block.Samples[i].Excluded = "aborted"
		}
		r.warn(run.abortedAt, "aborted-run", "This run did not finish ("+run.aborted+"), so its figures are left out.",
			"Look for the cause in pgbench's standard error, and repeat the run.")
	case len(block.Samples) > 0:
	case len(run.progress) > 0:
		block.Content, block.Run.Excluded = "1 interrupted run", "interrupted"
		r.warn(run.last, "truncated", "Progress lines end without a result, so this run is shown but not counted.",
			"Let pgbench finish, and save its standard output as well as its standard error.")
	default:
		r.withoutResult(run)
		return block, false
	}
	return block, true
}

// withoutResult deals with a run that has no figure. A few settings on their
// own are given back, since they may be the heading of what follows.
func (r *reader) withoutResult(run *run) {
	switch {
	case run.measured():
	case run.labels["pgbench_version"] != "" || run.has(fieldProcessed) || (run.has(fieldWorkload) && run.last == len(r.doc.Lines)-1):
		r.warn(run.last, "truncated", "The output of this run ends before its tps and latency, so it is not counted.",
			"Let pgbench finish, and save all of its standard output.")
	default:
		for f, index := range run.lines {
			r.doc.Lines[index].Claimed = f >= fieldProcessed
		}
	}
}

// checkFigures notes what makes a printed figure doubtful.
func (r *reader) checkFigures(run *run) {
	if tps := run.figures[fieldTPS]; run.including != nil && run.aborted == "" && tps.value > run.including.value*reconnectGap {
		r.doc.Note(tps.index, measure.Note{
			Code: "connection-time", Severity: measure.Warning,
			Message: fmt.Sprintf("This run made %.1f tps without connection time, which is the figure used, but %.1f with it, as happens under -C.",
				tps.value, run.including.value),
			Advice: `If the cost of connecting is what you measure, keep only the "including" lines.`,
		})
	}
	if tps, printed := run.figures[fieldTPS]; printed && run.including != nil && tps.index == run.including.index {
		r.doc.Note(tps.index, measure.Note{
			Code: "connection-time", Severity: measure.Info,
			Message: "Only the tps that includes connection time is given, so that one was used.",
			Advice:  `Take the same line from every run; the "excluding" one is the one to compare with version 14 and later.`,
		})
	}
	// Before 9.6, a run under -t printed 0 for a latency that it had not measured.
	if latency, printed := run.figures[fieldLatency]; printed && latency.value == 0 {
		delete(run.figures, fieldLatency)
		r.doc.Note(latency.index, measure.Note{
			Code: "zero-latency", Severity: measure.Info,
			Message: "An average latency of 0 means that pgbench did not measure it, so it was not used.",
		})
	}
}

func (r *reader) sample(metric string, role measure.Role, labels measure.Labels, f figure) block.Sample {
	sample := block.Sample{
		Metric: metric, Unit: "ms", Better: measure.Lower, Role: role, Labels: label.Merge(labels),
		Sample: measure.Sample{Value: f.value, Resolution: f.resolution, Origin: r.doc.Origin(f.index)},
	}
	if metric == "tps" {
		sample.Unit, sample.Better = "tps", measure.Higher
	}
	return sample
}

func (r *reader) samples(run *run) []block.Sample {
	tpsRole, latencyRole := measure.Primary, measure.Detail
	if run.rateLimited || !run.has(fieldTPS) {
		tpsRole, latencyRole = measure.Detail, measure.Primary
	}
	var samples []block.Sample
	add := func(figures map[field]figure, f field, metric string, role measure.Role, labels measure.Labels) {
		if got, printed := figures[f]; printed {
			samples = append(samples, r.sample(metric, role, labels, got))
		}
	}
	add(run.figures, fieldTPS, "tps", tpsRole, nil)
	add(run.figures, fieldLatency, "latency_avg", latencyRole, nil)
	add(run.figures, fieldStddev, "latency_stddev", measure.Detail, nil)
	add(run.figures, fieldLag, "lag_avg", measure.Detail, nil)
	add(run.figures, fieldAverageConnection, "connection_time", measure.Detail, nil)
	named := map[string]bool{}
	for _, s := range run.scripts {
		labels := measure.Labels{}
		if s.name != "" {
			labels[label.Script] = s.name
			if named[s.name] {
				labels[label.Script] += " (script " + s.number + ")"
			}
			named[s.name] = true
			add(s.figures, fieldTPS, "tps", measure.Detail, labels)
			add(s.figures, fieldLatency, "latency_avg", measure.Detail, labels)
		}
		samples = append(samples, r.statementSamples(s, labels)...)
	}
	return samples
}

func (r *reader) statementSamples(s *script, labels measure.Labels) []block.Sample {
	var samples []block.Sample
	for n, st := range s.statements {
		role := measure.Detail
		if strings.HasPrefix(st.text, `\`) {
			role = measure.Setup
		}
		sample := r.sample("statement_latency", role, labels, st.latency)
		sample.Labels[label.Statement] = fmt.Sprintf("%d: %s", n+1, st.text)
		samples = append(samples, sample)
	}
	return samples
}
