package assemble

import (
	"fmt"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgbench/txnlog"
)

func (f *File) noteDamage(damage txnlog.Damage) {
	warn := func(flaw txnlog.Flaw, code, message, advice string) {
		if flaw.Count == 0 {
			return
		}
		if flaw.Count > 1 {
			message += fmt.Sprintf(" It is the first of %s such lines.", unit.Grouped(int64(flaw.Count)))
		}
		f.Notes = append(f.Notes, measure.Note{Code: code, Severity: measure.Warning, Message: message, Advice: advice,
			Origin: measure.Origin{Source: f.Source, Line: flaw.Line}})
	}
	warn(damage.Bad, "bad-lines", fmt.Sprintf("This line is not like the rest of the log, and was not used: %+q.", damage.Bad.Text),
		"Make sure that nothing else writes to the log's file.")
	warn(damage.Cut, "truncated", fmt.Sprintf("The log ends in the middle of a line, which was not used: %+q. The end of the run may be missing.", damage.Cut.Text),
		"Let pgbench finish before you copy its log, and check that the disk did not fill up.")
	warn(damage.Wild, "wild-timestamp", "This line's time is far from that of the lines around it. Its latency counts, but it is left off the timelines.",
		"Check the clock of the machine that ran pgbench.")
}

// noteInstant tells of latencies of 0, once they are enough to move a percentile.
func (r *loggedRun) noteInstant() {
	if count := r.Instant(); count > 0 && count*100 >= r.Kept.Succeeded {
		r.note(measure.Note{Code: "instant-transactions", Severity: measure.Info,
			Message: fmt.Sprintf("%s of this log's latencies are exactly 0.", unit.Share(float64(count)/float64(r.Kept.Succeeded))),
			Advice:  "No round trip is that short. They count as logged and pull the low percentiles down, so rely on tps for very short scripts."})
	}
}

// complete reports whether the log is known to hold every transaction of its run.
func (r *loggedRun) complete() bool {
	if r.summary != nil {
		if _, known := r.summary.processed(); known {
			return countsAgree(r, r.summary)
		}
	}
	return !r.Aggregate && !r.Sampled() && !r.lacksClients() && r.shortThread == nil
}

// lacksClients tells that a thread's file is missing. Clients are numbered from 0.
func (r *loggedRun) lacksClients() bool {
	if r.Aggregate {
		return r.summary != nil && len(r.files) < r.summary.count("threads")
	}
	n := len(r.Clients)
	return n > 0 && (int(r.Clients[n-1]) >= n || r.summary != nil && n < r.summary.count(label.Clients))
}

// count is a number that the summary printed, or 0.
func (in *invocation) count(name string) int {
	number, _ := strconv.Atoi(in.block.Labels[name])
	return number
}

// noteCoverage says where the log is not the whole of one run.
func (r *loggedRun) noteCoverage() {
	if r.unplaced {
		r.note(measure.Note{Code: "unmatched-log", Severity: measure.Warning,
			Message: "It cannot be told which summary this log belongs to, so its latencies stand apart, and its throughput is not counted again.",
			Advice:  "Give each run a folder, or name its log after its summary with --log-prefix."})
	}
	if r.Restarts > 0 {
		r.note(measure.Note{Code: "mixed-runs", Severity: measure.Warning,
			Message: "Transaction numbers start again in this log, so it seems to hold several runs. They are counted as one, with the time between them.",
			Advice:  "Keep each run's log in files of its own."})
	}
	held, compared := unit.Plural(int(r.Whole.Succeeded), "transaction"), false
	if r.summary != nil {
		var count int64
		if count, compared = r.summary.processed(); compared {
			held += fmt.Sprintf(", where %s has %s", r.summary.file.Source, unit.Grouped(count))
		}
	}
	note := measure.Note{Code: "log-differs", Severity: measure.Warning, Message: "This log holds " + held + ". "}
	switch {
	case r.complete():
		return
	case compared && !couldBePart(r, r.summary):
		note.Message += "They may be of different runs."
		note.Advice = "Give each run a folder of its own."
	case r.Sampled():
		note.Code, note.Severity = "sampled-log", measure.Info
		note.Message += "Its transaction numbers leap, as under --sampling-rate, so its percentiles are those of a sample, and it tells no throughput."
	case r.lacksClients():
		note.Message += "Some of the run's clients are not in it, so a thread's file may be missing."
		note.Advice = "pgbench writes a file for each thread; keep them together."
	case r.shortThread != nil:
		note.Message += r.shortThread.Source + " ends long before the run's other files, so it may have been cut, or its clients aborted."
		note.Advice = "Copy the logs again, and look for errors in pgbench's output."
	case r.Aggregate:
		note.Code, note.Severity = "aggregate-log", measure.Info
		note.Message += "An aggregate log lacks its last interval, and gives no percentiles."
		note.Advice = "For percentiles, log without --aggregate-interval."
	default:
		note.Message += "It may have been cut or sampled, so its percentiles may not be the run's."
		note.Advice = "Let pgbench finish before you copy its log."
	}
	r.note(note)
}

// noteCopiedLogs warns of a log that is there twice, as when it lies beside its compressed copy.
func noteCopiedLogs(runs []*loggedRun) {
	type identity struct {
		variant    string
		start, end int64
		txnlog.Outcomes
		mean float64
	}
	first := map[identity]*loggedRun{}
	for _, run := range runs {
		mean := run.block().Distributions[0].Mean
		if mean == nil {
			continue
		}
		id := identity{run.files[0].Labels[label.Variant], run.Start, run.End, run.Whole, *mean}
		if first[id] == nil {
			first[id] = run
			continue
		}
		run.note(measure.Note{Code: "duplicate-file", Severity: measure.Warning,
			Message: fmt.Sprintf("This log holds the same run as %s. Both are counted, which makes the runs look steadier than they are.", first[id].files[0].Source),
			Advice:  "Remove one of them if it is a copy."})
	}
}
