package record

import (
	"bytes"

	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
)

// Outcome is what became of an entry.
type Outcome int

// The outcomes.
const (
	Kept Outcome = iota
	// Passed is for a message that says nothing about speed, such as that of a new connection.
	Passed
	Damaged
	Translated
)

// starts has the kind of each message of the severity LOG that is known by its first words.
var starts = [...]struct {
	words string
	kind  Kind
}{
	{"temporary file: path ", TempFile},
	{"automatic vacuum ", Autovacuum}, {"automatic aggressive vacuum ", Autovacuum}, {"automatic analyze ", Autovacuum},
	{"checkpoint starting:", CheckpointBegins}, {"restartpoint starting:", CheckpointBegins},
	{"checkpoint complete:", CheckpointEnds}, {"restartpoint complete:", CheckpointEnds},
	{"received smart shutdown request", Shutdown}, {"received fast shutdown request", Shutdown}, {"received immediate shutdown request", Shutdown},
	{"terminating any other active server processes", Crash}, {"all server processes terminated; reinitializing", Crash},
	{"database system is shut down", Stopped},
	{"starting PostgreSQL ", Starting}, {"database system was shut down ", Starting},
	{"database system was interrupted", Recovering}, {"database system was not properly shut down", Recovering},
	{"database system is ready to accept connections", Ready}, {"database system is ready to accept read", ReadyToRead},
}

// Of fills a record from an entry, and returns the statement as it was logged. The record shares the entry's texts.
func (r *Record) Of(e *entry.Entry) (sql []byte, outcome Outcome) {
	// A detail may be a statement of any length, and only its start is ever read.
	const longestDetail = 4 << 10
	*r = Record{Time: e.Time, PID: e.PID, Severity: e.Severity, Message: e.Message}
	r.Line = e.Line
	switch e.Severity {
	case entry.Translated:
		return nil, Translated
	case entry.Error, entry.Fatal, entry.Panic:
		r.Kind, r.Message = Error, e.Message[:min(len(e.Message), longestDetail)]
		if bytes.HasPrefix(e.Message, []byte(DeadlockMessage)) {
			r.Detail = e.Detail[:min(len(e.Detail), longestDetail)]
		}
		return e.Statement, Kept
	}
	if rest, found := cutPrefix(e.Message, "duration: "); found {
		return r.ofDuration(rest)
	}
	if e.Severity != entry.Log {
		return nil, Passed
	}
	if kind, sql, found := cutStep(e.Message); found {
		return r.ofBeginning(kind, sql, e.Message)
	}
	for _, start := range &starts {
		if _, found := cutPrefix(e.Message, start.words); found {
			r.Kind = start.kind
			return e.Statement, Kept
		}
	}
	has := func(words string) bool { return bytes.Contains(e.Message[:min(len(e.Message), 256)], []byte(words)) }
	switch first, _, _ := bytes.Cut(e.Message, []byte(" ")); {
	case string(first) == "process" && has(" after ") && (has(" still waiting for ") || has(" acquired ") || has(" deadlock ")):
		r.Kind, r.Detail, r.Context = LockWait, e.Detail[:min(len(e.Detail), longestDetail)], e.Context[:min(len(e.Context), longestDetail)]
		return e.Statement, Kept
	case string(first) == "parameter" && (has(`" changed to "`) || has(`" removed from configuration file`)):
		r.Kind = Setting
	case has(" (PID ") && has(") was terminated by "):
		r.Kind = Crash
	// What a function logs, in whatever language, comes with its statement.
	case len(e.Statement)+len(e.Context) == 0 && isTranslated(first, e.Message):
		return nil, Translated
	default:
		return nil, Passed
	}
	return nil, Kept
}

// DeadlockMessage is that of the error.
const DeadlockMessage = "deadlock detected"

// ofDuration reads what follows "duration: ".
//
//	0.412 ms
//	0.412 ms  bind S_1/C_2: SELECT ...
//	0.412 ms  plan:
func (r *Record) ofDuration(text []byte) (sql []byte, outcome Outcome) {
	var valid bool
	if r.Duration, text, valid = CutMillis(text); !valid {
		return nil, Damaged
	}
	text = bytes.TrimLeft(text, " ")
	if plan, found := cutPrefix(text, "plan:"); found {
		r.Kind = Plan
		sql, r.Message = splitPlan(plan)
		return sql, Kept
	}
	if r.Kind, sql, valid = cutStep(text); valid {
		return sql, Kept
	}
	if len(text) > 0 {
		return nil, Damaged
	}
	r.Kind = Bare
	return nil, Kept
}

func (r *Record) ofBeginning(step Kind, sql, message []byte) ([]byte, Outcome) {
	switch {
	case step == Query:
		r.Kind = QueryBegins
	case step == Fetch:
		r.Kind = FetchBegins
	case step != Execute:
		return nil, Passed
	case bytes.HasPrefix(message, []byte("execute <unnamed>")):
		r.Kind = UnnamedBegins
	default:
		r.Kind = ExecuteBegins
	}
	return sql, Kept
}

var steps = [...]struct {
	words string
	kind  Kind
}{{"statement", Query}, {"bind ", Bind}, {"execute fetch from ", Fetch}, {"execute ", Execute}, {"parse ", Parse}}

// cutStep reads "statement: SQL", or a step with the name of a prepared statement before the colon.
func cutStep(text []byte) (kind Kind, sql []byte, found bool) {
	if _, found := cutPrefix(text, "fastpath function call: "); found {
		return Query, text, true
	}
	for _, step := range &steps {
		rest, found := cutPrefix(text, step.words)
		if !found {
			continue
		}
		name, sql, found := bytes.Cut(rest, []byte(": "))
		if !found {
			// An empty statement loses its last space to an editor or to syslog.
			name, found = bytes.CutSuffix(bytes.SplitN(rest, []byte("\n"), 2)[0], []byte(":"))
			sql = rest[min(len(rest), len(name)+1):]
		}
		return step.kind, sql, found && (step.kind != Query || len(name) == 0)
	}
	return 0, nil, false
}

// CutMillis reads "0.412 ms" as microseconds.
func CutMillis(text []byte) (micros int64, rest []byte, valid bool) {
	const mostDigits = 12
	i := 0
	for ; i < min(len(text), mostDigits) && text[i]-'0' < 10; i++ {
		micros = 10*micros + 1000*int64(text[i]-'0')
	}
	if i > 0 && i < len(text) && text[i] == '.' {
		i++
		for worth := int64(100); i < len(text) && text[i]-'0' < 10; i, worth = i+1, worth/10 {
			micros += worth * int64(text[i]-'0')
		}
	}
	rest, valid = cutPrefix(text[i:], " ms")
	return micros, rest, valid && i > 0
}

func cutPrefix(text []byte, start string) (rest []byte, found bool) {
	if len(text) < len(start) || string(text[:len(start)]) != start {
		return text, false
	}
	return text[len(start):], true
}
