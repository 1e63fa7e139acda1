package pgbench

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// field is one line of a summary. Those before fieldProcessed are settings.
type field int

const (
	fieldWorkload field = iota
	fieldScale
	fieldPartitionMethod
	fieldPartitions
	fieldQueryMode
	fieldClients
	fieldThreads
	fieldMaxTries
	fieldDuration
	fieldPerClient
	fieldProcessed
	fieldTarget
	fieldFailed
	fieldRetried
	fieldSkipped
	fieldLate
	fieldBreakdown
	fieldLatency
	fieldStddev
	fieldLag
	fieldInitialConnection
	fieldAverageConnection
	fieldTPS
)

// wording describes a summary line: how it starts, and what must follow.
type wording struct {
	field field
	start string
	value *regexp.Regexp
	label string
}

var (
	anyText      = regexp.MustCompile(`^(.+)$`)
	word         = regexp.MustCompile(`^(\w+)$`)
	integer      = regexp.MustCompile(`^(\d{1,18})$`)
	seconds      = regexp.MustCompile(`^(\d{1,18}) ?s$`)
	counted      = regexp.MustCompile(`^(\d{1,18})(?:/(\d{1,18}))?(?: \(.*)?$`)
	milliseconds = regexp.MustCompile(`^` + lex.Decimal + ` ?ms(?: \(including failures\))?$`)
	lag          = regexp.MustCompile(`^avg ` + lex.Decimal + ` \(max [\d.]+\) ms$`)
	throughput   = regexp.MustCompile(`^` + lex.Decimal + `(?: ?(\((?:including|excluding|without)[a-z ]*\)?))?$`)
	lateLine     = regexp.MustCompile(`^number of transactions above the ` + lex.Decimal + ` ms latency limit: (\d{1,18})\b(/?)`)
	noNumber     = regexp.MustCompile(`(?i)^(avg )?-?(nan|inf|1\.#)`)
	breakdown    = regexp.MustCompile(`^(number of \w+ failures|total number of retries): \d`)
)

var wordings = [...]wording{
	{fieldWorkload, "transaction type", anyText, label.Workload},
	{fieldScale, "scaling factor", integer, label.Scale},
	{fieldPartitionMethod, "partition method", word, "partition_method"},
	{fieldPartitions, "partitions", integer, "partitions"},
	{fieldQueryMode, "query mode", word, label.QueryMode},
	{fieldClients, "number of clients", integer, label.Clients},
	{fieldThreads, "number of threads", integer, "threads"},
	{fieldMaxTries, "maximum number of tries", integer, label.MaxTries},
	{fieldDuration, "duration", seconds, "duration"},
	{fieldPerClient, "number of transactions per client", integer, "transactions_per_client"},
	{fieldProcessed, "number of transactions actually processed", counted, ""},
	{fieldFailed, "number of failed transactions", counted, ""},
	{fieldRetried, "number of transactions retried", counted, ""},
	{fieldSkipped, "number of transactions skipped", counted, ""},
	{fieldLatency, "latency average", milliseconds, ""},
	{fieldStddev, "latency stddev", milliseconds, ""},
	{fieldLag, "rate limit schedule lag", lag, ""},
	{fieldInitialConnection, "initial connection time", milliseconds, ""},
	{fieldAverageConnection, "average connection time", milliseconds, ""},
	{fieldTPS, "tps", throughput, ""},
}

var wordingByStart = func() map[string]*wording {
	byStart := map[string]*wording{}
	for i := range wordings {
		byStart[wordings[i].start] = &wordings[i]
	}
	return byStart
}()

// findWording returns the line's wording, or nil, and the text after its ":" or "=".
func findWording(line string) (*wording, string) {
	for at := range len(line) {
		if line[at] == ':' || line[at] == '=' {
			return wordingByStart[strings.TrimSpace(line[:at])], strings.TrimSpace(line[at+1:])
		}
	}
	return nil, ""
}

// readRareSummaryLine reads those that have no wording.
func (r *reader) readRareSummaryLine(i int, line string) bool {
	if m := lateLine.FindStringSubmatch(line); m != nil {
		run := r.runForSummary(i, fieldLate)
		run.labels.Set("latency_limit", m[1]+"ms")
		run.figures.set(fieldLate, lex.NewFigure(i, m[2]))
		run.skipsAsProcessed = m[3] == ""
		return true
	}
	if breakdown.MatchString(line) && r.open != nil {
		r.open.see(fieldBreakdown, i)
		return true
	}
	return false
}

// readSummaryLine reads a line such as "number of clients: 8" or "latency average = 1.562 ms".
func (r *reader) readSummaryLine(i int, line string, w *wording, value string) bool {
	if r.open != nil && strings.HasPrefix(line, "latency average:") { // 9.5, which counted as later versions do
		r.open.skipsAsProcessed = false
	}
	m := w.value.AppendSubmatches(r.room[:0], value)
	switch {
	case w.field == fieldTPS:
		r.readTPS(i, value, m)
	case m != nil:
		r.runForSummary(i, w.field).setField(i, w, m)
	case w.label != "":
		return false
	default:
		// An average over no transactions is printed as NaN.
		if run := r.runForSummary(i, w.field); !noNumber.MatchString(value) || !run.madeNone() {
			r.noteUnreadable(i)
		}
	}
	return true
}

// runForSummary returns the run that a summary line belongs to. A line that the
// open run already has, or a setting after its results, starts the next.
func (r *reader) runForSummary(i int, f field) *run {
	run := r.open
	if run == nil || run.has(f) || len(run.scripts) > 0 || (f <= fieldProcessed && run.hasResults()) {
		run = r.startRun(i)
	}
	run.see(f, i)
	run.rateLimited = run.rateLimited || f == fieldLag
	return run
}

func (r *run) setField(i int, w *wording, m []string) {
	switch w.field {
	case fieldWorkload:
		r.labels.Set(w.label, workloadName(m[1]))
	case fieldDuration:
		r.labels.Set(w.label, m[1]+"s")
		r.figures.set(w.field, lex.NewFigure(i, m[1]))
	case fieldMaxTries:
		if m[1] != "1" {
			r.labels.Set(w.label, m[1])
		}
	default:
		if w.label != "" {
			r.labels.Set(w.label, m[1])
			return
		}
		r.figures.set(w.field, lex.NewFigure(i, m[1]))
	}
	switch {
	case w.field == fieldProcessed && m[2] != "":
		r.figures.set(fieldTarget, lex.NewFigure(i, m[2]))
	case w.field == fieldAverageConnection:
		r.labels.Set("reconnect", "yes")
	}
}

// readTPS reads the value of a tps line, of which m is the match or nil. Up to
// version 13 a run has two, and the second replaces the first.
//
//	tps = 5101.220871 (including connections establishing)
//	tps = 5120.403312 (excluding connections establishing)
func (r *reader) readTPS(i int, value string, m []string) {
	run := r.open
	second := run != nil && run.awaitsExcluding && (strings.Contains(value, "(e") || m == nil && r.isCutAt(i))
	if second {
		run.last, run.awaitsExcluding = i, false
	} else {
		run = r.runForSummary(i, fieldTPS)
	}
	if m == nil || r.isCutMidNumber(i, run, m) {
		run.figures.drop(fieldTPS)
		r.noteUnreadable(i)
		return
	}
	tps := lex.NewFigure(i, m[1])
	run.figures.set(fieldTPS, tps)
	r.fullTPS = r.fullTPS || m[2] != "" || lex.Step(m[1]) <= tpsResolution
	switch {
	case strings.HasPrefix(m[2], "(including reconn"):
		run.labels.Set("reconnect", "yes")
	case strings.HasPrefix(m[2], "(including"):
		run.including, run.awaitsExcluding = &tps, true
	}
}

// tpsResolution is a little over the step of pgbench's six decimals.
const tpsResolution = 1.5e-6

// isCutMidNumber reports whether a last line such as "tps = 51", without a line end,
// lost digits. It did if pgbench's own lines precede it; otherwise someone typed it so.
func (r *reader) isCutMidNumber(i int, run *run, m []string) bool {
	verbatim := r.fullTPS || run.has(fieldWorkload) || run.has(fieldProcessed) || run.has(fieldInitialConnection)
	return r.isCutAt(i) && verbatim && m[2] == "" && lex.Step(m[1]) > tpsResolution
}

// workloadName gives each built-in script one name in all versions.
func workloadName(printed string) string {
	switch strings.TrimSuffix(strings.TrimPrefix(printed, "<builtin: "), ">") {
	case "TPC-B (sort of)":
		return "builtin: tpcb-like"
	case "select only", "SELECT only":
		return "builtin: select-only"
	case "simple update", "Update only pgbench_accounts":
		return "builtin: simple-update"
	}
	return printed
}
