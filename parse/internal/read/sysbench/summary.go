package sysbench

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// field is one line of a summary.
type field int

const (
	fieldReads field = iota
	fieldWrites
	fieldQueries
	fieldTransactions
	fieldErrors
	fieldReconnects
	fieldTime
	fieldEvents
	fieldAverage
	fieldMax
	fieldPercentile
	// fieldTPS and fieldQPS stand in the brackets after their counts.
	fieldTPS
	fieldQPS
	// fieldUnused only repeats or divides the others.
	fieldUnused
)

// summary is the report at the end of a run. Durations are in milliseconds.
type summary struct {
	// seen has the names of its lines, readable or not.
	seen    map[string]bool
	figures map[field]lex.Figure
	// percent is the rank of its one percentile.
	percent string
	// ofDatabase says that it counts transactions, and ended that its last line has come.
	ofDatabase, ended bool
}

func (s summary) isBegun() bool { return len(s.seen) > 0 }

func (s summary) count(f field) *int64 {
	if got, printed := s.figures[f]; printed {
		return new(int64(got.Value))
	}
	return nil
}

// wording describes a line of a summary by what follows its name.
type wording struct {
	field field
	value *regexp.Regexp
}

var (
	count    = regexp.MustCompile(`^(\d{1,18})$`)
	counted  = regexp.MustCompile(`^(\d{1,18}) ?\(` + lex.Decimal + ` per sec\.\)$`)
	duration = regexp.MustCompile(`^` + lex.Decimal + ` ?(m?s)?$`)
	anything = regexp.MustCompile(``)

	percentile = regexp.MustCompile(`^(?:approx\. )?(\d{1,3}(?:\.\d{1,3})?)(?:th)? percentile$`)
	// heading stands above a part of a summary.
	heading = regexp.MustCompile(`^(SQL statistics|OLTP test statistics|General statistics|Test execution summary|Throughput|` +
		`Latency \(ms\)|Latency statistics|Threads fairness|queries performed|response time|per-request statistics):$`)
	// histogram matches the lines of --histogram, which stand above the summary.
	histogram = regexp.MustCompile(`^(Latency histogram \(values are in milliseconds\)|value -+ distribution -+ count|\d+\.\d{3} \|\** ?\d+)$`)
)

const lastLine = "execution time (avg/stddev)"

func wordingOf(name string) (wording, bool) {
	switch name {
	case "read":
		return wording{fieldReads, count}, true
	case "write":
		return wording{fieldWrites, count}, true
	case "total":
		return wording{fieldQueries, count}, true
	case "transactions":
		return wording{fieldTransactions, counted}, true
	case "queries":
		return wording{fieldQueries, counted}, true
	case "ignored errors", "deadlocks":
		return wording{fieldErrors, counted}, true
	case "reconnects":
		return wording{fieldReconnects, counted}, true
	case "total time", "time elapsed":
		return wording{fieldTime, duration}, true
	case "total number of events":
		return wording{fieldEvents, count}, true
	case "avg":
		return wording{fieldAverage, duration}, true
	case "max":
		return wording{fieldMax, duration}, true
	case "other", "read/write requests", "other operations", "events/s (eps)", "total time taken by event execution", "min", "sum",
		"percentile stats", "events (avg/stddev)", lastLine, "Number of unfinished transactions on forced shutdown":
		return wording{fieldUnused, anything}, true
	}
	return wording{fieldPercentile, duration}, percentile.MatchString(name)
}

// readSummaryLine reads a line such as "transactions: 2529 (1260.98 per sec.)". Only that one, and the
// heading above it, are known by themselves; "avg: 1.58" is sysbench's only below other lines of it.
func (r *reader) readSummaryLine(i int, line string) bool {
	name, value, _ := strings.Cut(line, ":")
	value = strings.TrimSpace(value)
	w, isField := wordingOf(name)
	opens := line == "SQL statistics:" || line == "OLTP test statistics:"
	switch run := r.open; {
	case opens, name == "transactions" && (strings.Contains(value, "per sec") || run != nil && run.summary.ofDatabase && r.adjacent):
		r.runForSummary(i, name, opens).summary.ofDatabase = true
	case run == nil:
		return false
	case histogram.MatchString(line):
		return r.adjacent || run.announced
	case heading.MatchString(line) && (run.announced || run.summary.isBegun()):
		if run.summary.seen[name] {
			return false
		}
	case !isField || value == "" || !r.adjacent || !run.summary.isBegun() || run.summary.seen[name]:
		return false
	}
	s := &r.open.summary
	if !s.isBegun() {
		s.seen, s.figures = map[string]bool{}, map[field]lex.Figure{}
	}
	s.seen[name], s.ended = true, s.ended || name == lastLine
	if isField && w.field != fieldUnused && !r.readFigures(i, w, name, value) {
		r.noteUnreadable(i, line)
	}
	return true
}

// runForSummary returns the run whose summary a line belongs to. One that it already has starts
// the next run, unless that summary was only a checkpoint's.
func (r *reader) runForSummary(i int, name string, opens bool) *run {
	run := r.open
	switch {
	case run != nil && !run.summary.seen[name] && !run.summary.ended && (!opens || !run.summary.isBegun()):
		return run
	case run != nil && run.inCheckpoint:
		run.summary, run.inCheckpoint = summary{}, false
		return run
	}
	return r.startRun(i)
}

func (r *reader) readFigures(i int, w wording, name, value string) bool {
	m, s := w.value.FindStringSubmatch(value), &r.open.summary
	// sysbench goes on after each of these, and always gives a latency two decimals.
	if m == nil || r.isCutAt(i) && w.value != counted && (w.value == count || m[2] == "" && !strings.HasPrefix(value[max(0, len(value)-3):], ".")) {
		return false
	}
	got := lex.NewFigure(i, m[1])
	switch {
	case w.value == duration && m[2] == "s":
		got.Value, got.Resolution = got.Value*1000, got.Resolution*1000
	case name == "transactions":
		s.figures[fieldTPS] = lex.NewFigure(i, m[2])
	case name == "queries":
		s.figures[fieldQPS] = lex.NewFigure(i, m[2])
	}
	if rank := percentile.FindStringSubmatch(name); rank != nil {
		s.percent = rank[1]
	}
	s.figures[w.field] = got
	return true
}
