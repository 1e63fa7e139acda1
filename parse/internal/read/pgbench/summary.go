package pgbench

import (
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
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
	milliseconds = regexp.MustCompile(`^` + decimal + ` ?ms(?: \(including failures\))?$`)
	lag          = regexp.MustCompile(`^avg ` + decimal + ` \(max [\d.]+\) ms$`)
	throughput   = regexp.MustCompile(`^` + decimal + `(?: ?(\((?:including|excluding|without)[a-z ]*\)?))?$`)
	lateLine     = regexp.MustCompile(`^number of transactions above the ` + decimal + ` ms latency limit: (\d{1,18})\b`)
	breakdown    = regexp.MustCompile(`^(number of \w+ failures|total number of retries): \d`)
)

var wordings = [...]wording{
	{fieldWorkload, "transaction type", anyText, label.Workload},
	{fieldScale, "scaling factor", integer, label.Scale},
	{fieldPartitionMethod, "partition method", word, "partition_method"},
	{fieldPartitions, "partitions", integer, "partitions"},
	{fieldQueryMode, "query mode", word, "query_mode"},
	{fieldClients, "number of clients", integer, label.Clients},
	{fieldThreads, "number of threads", integer, "threads"},
	{fieldMaxTries, "maximum number of tries", integer, "max_tries"},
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

// findWording returns the line's wording and the text after its ":" or "=".
func findWording(line string) (wording, string, bool) {
	if at := strings.IndexAny(line, ":="); at >= 0 {
		for _, w := range wordings {
			if w.start == strings.TrimSpace(line[:at]) {
				return w, strings.TrimSpace(line[at+1:]), true
			}
		}
	}
	return wording{}, "", false
}

func (r *reader) summaryLine(i int, line string) bool {
	if m := lateLine.FindStringSubmatch(line); m != nil {
		run := r.summaryFor(i, fieldLate)
		run.labels["latency_limit"] = m[1] + "ms"
		run.figures[fieldLate] = newFigure(i, m[2])
		return true
	}
	if breakdown.MatchString(line) && r.open != nil {
		r.open.lines[fieldBreakdown], r.open.last = i, i
		return true
	}
	w, value, known := findWording(line)
	if !known {
		return false
	}
	m := w.value.FindStringSubmatch(value)
	switch {
	case w.field == fieldTPS:
		r.tpsLine(i, value, m)
	case m != nil:
		r.summaryFor(i, w.field).set(i, w, m)
	case w.label != "":
		return false
	default:
		r.summaryFor(i, w.field)
		r.unreadable(i)
	}
	return true
}

// summaryFor returns the run that a summary line belongs to. A line that the
// open run already has, or a setting after its results, starts the next.
func (r *reader) summaryFor(i int, f field) *run {
	run := r.open
	if run == nil || run.has(f) || len(run.scripts) > 0 || (f <= fieldProcessed && run.measured()) {
		run = r.start(i)
	}
	run.lines[f], run.last = i, i
	return run
}

func (r *run) set(i int, w wording, m []string) {
	switch w.field {
	case fieldWorkload:
		r.labels[w.label] = workloadName(m[1])
	case fieldDuration:
		r.labels[w.label] = m[1] + "s"
		r.figures[w.field] = newFigure(i, m[1])
	case fieldMaxTries:
		if m[1] != "1" {
			r.labels[w.label] = m[1]
		}
	default:
		if w.label != "" {
			r.labels[w.label] = m[1]
			return
		}
		r.figures[w.field] = newFigure(i, m[1])
	}
	switch {
	case w.field == fieldProcessed && m[2] != "":
		r.figures[fieldTarget] = newFigure(i, m[2])
	case w.field == fieldLag:
		r.rateLimited = true
	case w.field == fieldAverageConnection:
		r.labels["reconnect"] = "yes"
	}
}

// tpsLine reads the value of a tps line, of which m is the match or nil.
func (r *reader) tpsLine(i int, value string, m []string) {
	run := r.open
	second := run != nil && run.awaitsExcluding && (strings.Contains(value, "(e") || m == nil && r.cutAt(i))
	if second {
		run.last, run.awaitsExcluding = i, false
	} else {
		run = r.summaryFor(i, fieldTPS)
	}
	if m == nil || r.cutMidNumber(i, run, m) {
		delete(run.figures, fieldTPS)
		r.unreadable(i)
		return
	}
	tps := newFigure(i, m[1])
	run.figures[fieldTPS] = tps
	r.fullTPS = r.fullTPS || m[2] != "" || lex.Step(m[1]) <= tpsResolution
	switch {
	case strings.HasPrefix(m[2], "(including reconn"):
		run.labels["reconnect"] = "yes"
	case strings.HasPrefix(m[2], "(including"):
		run.including, run.awaitsExcluding = &tps, true
	}
}

// tpsResolution is a little over the step of pgbench's six decimals.
const tpsResolution = 1.5e-6

// cutMidNumber tells a file that was cut from one that was typed without a
// final line end: only the former has pgbench's own lines before the short one.
func (r *reader) cutMidNumber(i int, run *run, m []string) bool {
	verbatim := r.fullTPS || run.has(fieldWorkload) || run.has(fieldProcessed) || run.has(fieldInitialConnection)
	return r.cutAt(i) && verbatim && m[2] == "" && lex.Step(m[1]) > tpsResolution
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
