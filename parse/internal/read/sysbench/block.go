package sysbench

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// From 1.0 on, a percentile is the edge of one of 1,024 buckets between 1 us and 100 s.
const (
	bucketWidth  = 0.0182
	longestValue = 100_000 // ms
)

func (r *reader) blocks() []block.Block {
	var blocks []block.Block
	for _, run := range r.runs {
		_, hasTPS := run.summary.figures[fieldTPS]
		switch {
		case hasTPS || len(run.progress) > 0 || run.announced && run.fatal != "":
			blocks = append(blocks, r.makeBlock(run))
		case run.summary.isBegun() && !run.summary.ofDatabase:
			r.doc.Claim(run.first, run.last)
			r.doc.Note(run.first, note.OtherTest.Say("This sysbench test made no transactions, as those of CPU, memory and files do not, so it was not used."))
		case run.announced || run.summary.isBegun():
			r.doc.Note(run.last, note.Truncated.Say("The output of this run has no count of its transactions, so it is not counted.").
				Advise("Let sysbench finish, and save all of its output."))
		case len(run.labels) == 0: // "Number of threads: 8" by itself may be a heading
			r.doc.Lines[run.first].Claimed = false
		}
	}
	return blocks
}

func (r *reader) makeBlock(run *run) block.Block {
	if run.inCheckpoint {
		run.summary = summary{}
	}
	s := run.summary
	b := block.Block{
		FirstLine: r.doc.Lines[run.first].Number, LastLine: r.doc.Lines[run.last].Number,
		Content: "1 run", Labels: run.allLabels(), Samples: block.SamplesOf(r.samples(run)...), Timelines: r.timelines(run),
		Run: &measure.Run{
			Origin: r.doc.Origin(run.first), Duration: s.duration(), RateLimited: run.rate != "",
			Transactions: s.count(fieldTransactions), Failed: s.count(fieldErrors),
		},
	}
	switch {
	case run.fatal != "":
		b.Content, b.Run.Excluded = "1 aborted run", sets.Aborted
		r.doc.Note(run.fatalAt, note.AbortedRun.Say("This run did not finish, so it is left out: %.160q.", run.fatal).Advise("Remove the cause, and repeat the run."))
	case b.Samples.Len() == 0:
		b.Content, b.Run.Excluded = "1 interrupted run", sets.Interrupted
	default:
		r.noteCaveats(run)
	}
	if b.Samples.Len() == 0 && !run.announced {
		b.Kind = block.Progress
	}
	return b
}

// duration is the time that the counts cover, which after a checkpoint is less than the total.
func (s summary) duration() *float64 {
	total, printed := s.figures[fieldTime]
	if count, tps := s.figures[fieldTransactions].Value, s.figures[fieldTPS].Value; count > 0 && tps > 0 && math.Abs(count/tps*1000-total.Value) > 0.05*total.Value {
		return new(count / tps * 1000)
	}
	if !printed {
		return nil
	}
	return &total.Value
}

// allLabels says what pgbench would: each thread is one client.
func (r *run) allLabels() measure.Labels {
	labels, threads := label.Merge(r.labels), r.threads
	if threads == "" && len(r.progress) > 0 { // threads start late and end early, so take the most
		threads = slices.MaxFunc(r.progress, func(a, b interval) int { return label.Compare(a.threads, b.threads) }).threads
	}
	if threads != "" {
		labels[label.Threads], labels[label.Clients] = threads, threads
	}
	if r.rate != "" {
		labels[label.RateLimited] = "yes"
	}
	if r.rate != "" && r.rate != unknownRate {
		labels[label.Rate] = r.rate
	}
	if workload := r.summary.workload(); workload != "" {
		labels[label.Workload] = label.SysbenchWorkload + workload
	}
	return labels
}

// workload stands in for the script's name, which sysbench does not print. It is
// coarse, so that no chance and no error changes it between the runs of one script.
func (s summary) workload() string {
	reads, hasReads := s.figures[fieldReads]
	writes, hasWrites := s.figures[fieldWrites]
	queries, hasQueries := s.figures[fieldQueries]
	attempts := s.figures[fieldTransactions].Value + s.figures[fieldErrors].Value
	if !hasReads || !hasWrites || !hasQueries || attempts == 0 {
		return ""
	}
	kind := "read-write"
	switch { // a write that finds no row counts as neither
	case reads.Value == 0:
		kind = "write-only"
	case writes.Value == 0:
		kind = "read-only"
	}
	if queries.Value < 1.5*attempts {
		return "one " + strings.TrimSuffix(kind, "-only")
	}
	return kind
}

func (r *reader) samples(run *run) []block.Sample {
	s := run.summary
	if _, printed := s.figures[fieldTPS]; !printed {
		return nil
	}
	tpsRole, averageRole := measure.Primary, measure.Detail
	if run.rate != "" {
		tpsRole, averageRole = averageRole, tpsRole
	}
	var samples []block.Sample
	add := func(f field, m metric.Metric, role measure.Role) {
		got, printed := s.figures[f]
		if !printed {
			return
		}
		if m.Is(metric.Latency) && got.Value == 0 {
			r.doc.Note(got.Index, note.ZeroLatency.Say("This latency is printed as 0, so it was not measured or is below 0.005 ms. It was not used."))
			return
		}
		value := measure.Sample{Value: got.Value, Resolution: got.Resolution, Origin: r.doc.Origin(got.Index)}
		if f == fieldPercentile && !strings.HasPrefix(run.labels["sysbench_version"], "0.") {
			if value.Resolution = max(value.Resolution, bucketWidth*got.Value); got.Value == longestValue {
				value.Bounds = &measure.Bounds{Low: longestValue / (1 + bucketWidth)}
				value.Value = value.Bounds.Low
			}
		}
		samples = append(samples, block.NewSample(m, role, value))
	}
	add(fieldTPS, metric.TPS, tpsRole)
	add(fieldQPS, metric.Of("qps"), measure.Detail)
	add(fieldAverage, metric.LatencyAvg, averageRole)
	add(fieldPercentile, percentileOf(cmp.Or(s.percent, "0")), measure.Primary)
	add(fieldMax, metric.TransactionLatency.Figure("max"), measure.Detail)
	return samples
}

// noteCaveats tells what the figures of a finished run do not show.
func (r *reader) noteCaveats(run *run) {
	s := run.summary
	if reconnects := s.figures[fieldReconnects]; reconnects.Value > 0 {
		r.doc.Note(reconnects.Index, note.Reconnects.Say("This run connected again %s, and its figures include that time.", unit.Plural(int(reconnects.Value), "time")))
	}
	if at := run.checkpoint; at != nil {
		r.doc.Note(at.Index, note.StartSkipped.Say("sysbench counts anew after each of its --report-checkpoints, so this run's figures leave out the first %s.",
			unit.Duration(at.Value*1000)))
	}
	// A paste may be trimmed on purpose, but a file that starts as sysbench wrote it should end so too.
	hasText := func(line text.Line) bool { return !text.IsBlank(line.Text) }
	if run.announced && !s.ended && s.percent == "" && !s.seen["percentile stats"] && !slices.ContainsFunc(r.doc.Lines[run.last+1:], hasText) {
		r.doc.Note(run.last, note.Truncated.Say("The output of this run ends before its percentile."))
	}
}
