package sysbench

import (
	"cmp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

var (
	stamped = regexp.MustCompile(`^\[ ?(\d{1,9})s ?\] (.+)$`)
	// progress matches "thds: 2 tps: 1664.54 qps: ..." of 1.x, and "threads: 2, tps: 1664.54, reads: ..." of 0.5.
	progress   = regexp.MustCompile(`^(?:thds|threads): (\d{1,9}),? tps: ` + lex.Decimal + `,? (?:qps|reads)`)
	newLatency = regexp.MustCompile(`lat \(ms,(\d{1,3})%\): ` + lex.Decimal + ` `)
	oldLatency = regexp.MustCompile(`response time: ` + lex.Decimal + `ms \((\d{1,3})%\)`)
	// progressCSV is the same under --report_csv: seconds, threads, tps, four rates of queries, the latency, errors and reconnects.
	progressCSV = regexp.MustCompile(`^(\d{1,9}),(\d{1,9}),` + lex.Decimal + `(?:,[\d.]+){4},` + lex.Decimal + `,[\d.]+,[\d.]+$`)
)

// interval is one progress line.
type interval struct {
	index int
	// end is in milliseconds since the start of the run.
	end, tps float64
	threads  string
	// latency is the percentile of the rank percent, in milliseconds. percent is empty if the line does not say.
	latency float64
	percent string
}

// readProgressLine reads what --report-interval and --report-checkpoints print. A time that goes back starts the next run.
func (r *reader) readProgressLine(i int, line string) bool {
	if m := progressCSV.FindStringSubmatch(line); m != nil && r.open != nil && r.open.interval > 0 {
		r.addInterval(interval{i, lex.NewFigure(i, m[1]).Value * 1000, lex.NewFigure(i, m[3]).Value, m[2], lex.NewFigure(i, m[4]).Value, ""})
		return true
	}
	stamp := stamped.FindStringSubmatch(line)
	if stamp == nil {
		return false
	}
	seconds, rest := lex.NewFigure(i, stamp[1]), stamp[2]
	switch m := progress.FindStringSubmatch(rest); {
	case m != nil:
		next := interval{index: i, end: seconds.Value * 1000, tps: lex.NewFigure(i, m[2]).Value, threads: m[1]}
		if m := newLatency.FindStringSubmatch(rest); m != nil {
			next.percent, next.latency = m[1], lex.NewFigure(i, m[2]).Value
		} else if m := oldLatency.FindStringSubmatch(rest); m != nil {
			next.percent, next.latency = m[2], lex.NewFigure(i, m[1]).Value
		}
		r.addInterval(next)
	case r.open == nil:
		return false
	case rest == "Checkpoint report:":
		r.open.checkpoint, r.open.inCheckpoint, r.open.summary = &seconds, true, summary{}
	case strings.HasPrefix(rest, "queue length: "):
		r.open.rate = cmp.Or(r.open.rate, unknownRate)
	case strings.Contains(rest, " tps") || r.isCutAt(i):
		r.noteUnreadable(i, line)
	default:
		return false
	}
	return true
}

// unknownRate marks a run under --rate whose first lines were trimmed off.
const unknownRate = "unknown"

func (r *reader) addInterval(next interval) {
	run := r.open
	// The last line can come late, in the middle of the summary.
	isLate := run != nil && len(run.progress) > 0 && next.end > run.progress[len(run.progress)-1].end && r.adjacent
	switch {
	case run == nil, run.summary.isBegun() && !run.inCheckpoint && !isLate,
		len(run.progress) > 0 && next.end < run.progress[len(run.progress)-1].end:
		run = r.startRun(next.index)
	}
	run.progress = append(run.progress, next)
}

// timelines has the throughput, and the percentile if its rank is known.
func (r *reader) timelines(run *run) []measure.Timeline {
	if len(run.progress) == 0 {
		return nil
	}
	first := run.progress[0]
	length := run.interval
	if length == 0 && len(run.progress) > 1 {
		length = run.progress[1].end - first.end
	}
	empty := func(m metric.Metric) measure.Timeline {
		return measure.Timeline{Metric: m.Name, Unit: m.Unit, Labels: measure.Labels{}, Origin: r.doc.Origin(first.index)}
	}
	percent := cmp.Or(first.percent, run.summary.percent, "0")
	tps, latency := empty(metric.TPS), empty(percentileOf(percent))
	start := 0.0
	for _, step := range run.progress {
		// People cut lines out of the middle, and a line tells only of its own interval.
		if length > 0 && step.end-start >= 2*length {
			start = step.end - length
		}
		point := measure.Point{Start: start, End: step.end, Value: &step.tps, Line: r.doc.Lines[step.index].Number}
		tps.Points = append(tps.Points, point)
		if point.Value = nil; step.latency > 0 {
			point.Value = &step.latency
		}
		latency.Points, start = append(latency.Points, point), step.end
	}
	if percent == "0" {
		return []measure.Timeline{tps}
	}
	return []measure.Timeline{tps, latency}
}

func percentileOf(percent string) metric.Metric {
	if strings.Contains(percent, ".") {
		percent = strings.TrimSuffix(strings.TrimRight(percent, "0"), ".")
	}
	return metric.TransactionLatency.Figure("p" + percent)
}
