package pgbench

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// reconnectGap is how far the two old tps figures must differ to suggest -C.
const reconnectGap = 1.25

// blocks makes a block of each run. Bare tps lines in a row, as grep leaves them,
// share one block.
func (r *reader) blocks() []block.Block {
	blocks := slices.Grow([]block.Block(nil), len(r.runs))
	afterBare := false
	for _, run := range r.runs {
		run.abortIfShortOfTarget()
		b, usable := r.makeBlock(run)
		switch {
		case !usable:
			afterBare = afterBare && run.follows && run.isBareTPS()
			continue
		case afterBare && run.isBareTPS() && run.follows && maps.Equal(b.Labels, blocks[len(blocks)-1].Labels):
			last := &blocks[len(blocks)-1]
			last.Samples.Add(b.Samples.List()...)
			last.LastLine, last.Content = b.LastLine, fmt.Sprintf("%d tps figures", last.Samples.Len())
		default:
			blocks = append(blocks, b)
		}
		afterBare = run.isBareTPS()
	}
	return blocks
}

// makeBlock reports false if the run holds nothing to show.
func (r *reader) makeBlock(run *run) (block.Block, bool) {
	if run.rateLimited {
		run.labels.Set(label.RateLimited, "yes")
	}
	if run.retriesWithoutLimit() {
		run.labels.Set(label.MaxTries, "0")
	}
	r.checkFigures(run)
	b := block.Block{
		FirstLine: r.doc.Lines[run.first].Number, LastLine: r.doc.Lines[run.last].Number,
		Content: "1 run", Labels: r.doc.Labels.Finish(run.labels), Samples: block.SamplesOf(r.samples(run)...), Timelines: r.timelines(run),
	}
	if run.isBareTPS() {
		b.Content, b.OtherRuns = "1 tps figure", true
		return b, b.Samples.Len() > 0
	}
	b.Run = &measure.Run{
		Origin: r.doc.Origin(run.first), Start: run.start(), Date: dateOf(run.start()),
		Duration: run.duration(), RateLimited: run.rateLimited, RateBounds: run.rate(),
		Transactions: run.succeeded(), Failed: run.count(fieldFailed), Skipped: run.count(fieldSkipped),
		Retried: run.count(fieldRetried), Late: run.count(fieldLate),
	}
	if b.Samples.Len() == 0 && len(run.labels) < 2 { // a rate limit shows in progress lines too; other labels need a summary
		b.Kind = block.Progress
	}
	switch {
	case run.aborted != "":
		b.Content, b.Run.Excluded = "1 aborted run", sets.Aborted
		b.Samples.Update(func(s *block.Sample) { s.Excluded = sets.Aborted })
		r.doc.Note(run.abortedAt, note.AbortedRun.Say("This run did not finish (%s), so its figures are left out.", run.aborted))
	case b.Samples.Len() > 0 && run.madeNone():
		b.Samples.Update(func(s *block.Sample) {
			if metric.Of(s.Metric).Is(metric.Latency) { // it is the time that failing took
				s.Excluded = sets.Failed
			}
		})
	case b.Samples.Len() > 0:
	case len(run.progress) > 0:
		b.Content, b.Run.Excluded = "1 interrupted run", sets.Interrupted
	default:
		r.dropEmptyRun(run)
		return b, false
	}
	return b, true
}

// dropEmptyRun deals with a run that has no figure. One that was cut short gets a
// note. A few settings on their own, such as "number of clients: 8", are unclaimed
// again, since they may be the heading of what follows.
func (r *reader) dropEmptyRun(run *run) {
	switch {
	case run.hasResults():
	case run.labels.Get("pgbench_version") != "" || run.has(fieldProcessed) || (run.has(fieldWorkload) && run.last == len(r.doc.Lines)-1):
		r.doc.Note(run.last, note.Truncated.Say("The output of this run ends before its tps and latency, so it is not counted.").
			Advise("Let pgbench finish, and save all of its standard output."))
	default:
		for f, index := range run.lines {
			if run.has(field(f)) {
				r.doc.Lines[index].Claimed = field(f) >= fieldProcessed
			}
		}
	}
}

// checkFigures notes what makes a printed figure doubtful.
func (r *reader) checkFigures(run *run) {
	if tps, _ := run.figures.get(fieldTPS); run.including != nil && run.aborted == "" && tps.Value > run.including.Value*reconnectGap {
		r.doc.Note(tps.Index, note.ConnectionTime.Say("This run made %.1f tps without connection time, which is the figure used, but %.1f with it, as happens under -C.",
			tps.Value, run.including.Value))
	}
	if tps, printed := run.figures.get(fieldTPS); printed && run.including != nil && tps.Index == run.including.Index {
		r.doc.Note(tps.Index, note.ConnectionIncluded.Say("Only the tps that includes connection time is given, so that one was used."))
	}
	// Before 9.6, a run under -t printed 0 for a latency that it had not measured.
	if latency, printed := run.figures.get(fieldLatency); printed && latency.Value == 0 {
		run.figures.drop(fieldLatency)
		r.doc.Note(latency.Index, note.ZeroLatency.Say("An average latency of 0 means that pgbench did not measure it, so it was not used."))
	}
}

func (r *reader) sample(m metric.Metric, role measure.Role, labels measure.Labels, f lex.Figure) block.Sample {
	value := measure.Sample{Value: f.Value, Resolution: f.Resolution, Origin: r.doc.Origin(f.Index)}
	return block.Sample{Traits: block.TraitsOf(&m, role), Labels: labels, Sample: value}
}

// rolesOf makes the tps the result, and the mean latency, which only restates it, a
// detail. Where -R pins the throughput or it is unknown, they change places.
func rolesOf(freeThroughput bool) (tps, latency measure.Role) {
	if freeThroughput {
		return measure.Primary, measure.Detail
	}
	return measure.Detail, measure.Primary
}

func (r *reader) samples(run *run) []block.Sample {
	tpsRole, latencyRole := rolesOf(run.has(fieldTPS) && !run.rateLimited)
	samples := make([]block.Sample, 0, 2)
	add := func(figures figures, f field, m metric.Metric, role measure.Role, labels measure.Labels) {
		if got, printed := figures.get(f); printed {
			samples = append(samples, r.sample(m, role, labels, got))
		}
	}
	add(run.figures, fieldTPS, metric.TPS, tpsRole, nil)
	add(run.figures, fieldLatency, metric.LatencyAvg, latencyRole, nil)
	add(run.figures, fieldStddev, metric.LatencyStddev, measure.Detail, nil)
	add(run.figures, fieldLag, metric.LagAvg, measure.Detail, nil)
	add(run.figures, fieldAverageConnection, metric.ConnectionTime, measure.Detail, nil)
	named := map[string]bool{}
	for _, s := range run.scripts {
		labels := measure.Labels{}
		if s.name != "" {
			labels[label.Script] = s.name
			if named[s.name] {
				labels[label.Script] += " (script " + s.number + ")"
			}
			named[s.name] = true
			add(s.figures, fieldTPS, metric.TPS, measure.Detail, labels)
			add(s.figures, fieldLatency, metric.LatencyAvg, measure.Detail, labels)
		}
		samples = append(samples, r.statementSamples(s, labels)...)
	}
	return samples
}

// statementSamples labels each latency as in "2: SELECT 1;". A command such as \set is setup.
func (r *reader) statementSamples(s *script, labels measure.Labels) []block.Sample {
	var samples []block.Sample
	for n, st := range s.statements {
		role := measure.Detail
		if strings.HasPrefix(st.text, `\`) {
			role = measure.Setup
		}
		own := label.Merge(labels, measure.Labels{label.Statement: fmt.Sprintf("%d: %s", n+1, st.text)})
		samples = append(samples, r.sample(metric.StatementLatency, role, own, st.latency))
	}
	return samples
}
