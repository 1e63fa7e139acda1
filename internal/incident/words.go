// Package incident has the words by which all stages speak of events, stalls and waits.
package incident

import "github.com/pgverdict/pgverdict/measure"

// The kinds of a measure.Event.
const (
	Checkpoint    = "checkpoint"
	Autovacuum    = "autovacuum"
	Autoanalyze   = "autoanalyze"
	LockWait      = "lock_wait"
	Deadlock      = "deadlock"
	SlowStatement = "slow_statement"
	TempFile      = "temp_file"
	Error         = "error"
	Setting       = "setting"
	Restart       = "restart"
)

// Kinds lists them in the order in which reports show them.
func Kinds() []string {
	return []string{Restart, Setting, Checkpoint, Autovacuum, Autoanalyze, LockWait, Deadlock, Error, TempFile, SlowStatement}
}

// Noun names one event of a kind. A kind of a later release is its own name.
func Noun(kind string) string {
	switch kind {
	case LockWait:
		return "lock wait"
	case SlowStatement:
		return "slow statement"
	case TempFile:
		return "temporary file"
	case Setting:
		return "changed setting"
	}
	return kind
}

// Vacuum is the Subject of a slow statement that is a VACUUM.
const Vacuum = "VACUUM"

// FirstStart is the Subject of a restart of which the log has no shutdown or crash.
const FirstStart = "start"

// IsUpkeep reports a checkpoint or a vacuum, which are the usual suspects of a slow run.
func IsUpkeep(e measure.Event) bool { return UpkeepName(e) != "" }

// UpkeepName is "checkpoint", "autovacuum" or "VACUUM", and empty for any other event.
func UpkeepName(e measure.Event) string {
	switch {
	case e.Kind == Checkpoint || e.Kind == Autovacuum:
		return e.Kind
	case e.Kind == SlowStatement && e.Subject == Vacuum:
		return Vacuum
	}
	return ""
}

// OtherStatements is the query under which those of a log are folded that there was no room for.
const OtherStatements = "(other statements)"

// Count is the number of events that one stands for.
func Count(e measure.Event) int64 { return max(1, e.Folded) }

// The causes of a measure.Stall, besides Restart.
const (
	Lock        = "lock"
	Replication = "replication"
	WAL         = "wal"
	IO          = "io"
	CPU         = "cpu"
	Memory      = "memory"
)

// The bearings of measure.Evidence.
const (
	Cause    = "cause"
	Symptom  = "symptom"
	RuledOut = "ruled-out"
	Missing  = "missing"
)

// Running is the wait event, and its type, of a session that is at work and waits for nothing that the server knows of.
const Running = "CPU"
