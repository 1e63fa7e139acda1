// Package record has what is kept of a log's entries until the times of the runs are known.
package record

import (
	"strings"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
)

// Kind says which message an entry had.
type Kind uint8

// The kinds. Those up to Plan are about statements.
const (
	// Query is the duration of a statement of the simple protocol. The next four are steps of the extended one.
	Query Kind = iota
	Parse
	Bind
	Execute
	Fetch
	// Bare is a duration without a statement. The next four are statements without a duration.
	Bare
	QueryBegins
	ExecuteBegins
	UnnamedBegins
	FetchBegins
	Plan

	CheckpointBegins
	CheckpointEnds
	Autovacuum
	LockWait
	TempFile
	Error
	Setting
	// Shutdown to Ready are the stages of a restart. Stopped is the last before the server is down.
	Shutdown
	Crash
	Stopped
	Starting
	Recovering
	ReadyToRead
	Ready
)

// IsTimedStep reports a duration that the server gave for what a client sent.
func (k Kind) IsTimedStep() bool { return k <= Bare }

// HasTexts reports whether a record of the kind keeps its message.
func (k Kind) HasTexts() bool { return k >= Plan }

// ShowsEnglish reports a message that every version translates, and that was recognised by its words.
func (k Kind) ShowsEnglish() bool {
	return k != Plan && k != Error && k != CheckpointBegins && k != CheckpointEnds
}

// Record is one entry that matters.
type Record struct {
	Kind Kind
	measure.Origin
	Time     entry.Stamp
	PID      int
	Severity entry.Severity
	// Duration is in microseconds.
	Duration int64
	// Statement is nil if the entry had none.
	Statement                *Statement
	Message, Detail, Context []byte
	// LineStep is 1 if each line of a message is one of the file, and 0 if all stand on one, as in JSON.
	LineStep int
}

// Statement is a text with its constants folded.
type Statement struct {
	Text string
	// Command is its first word in capitals, or "CREATE INDEX".
	Command string
}

// NewStatement takes a folded text.
func NewStatement(text string) *Statement {
	const enough = len("CREATE UNIQUE INDEX ")
	start := strings.ToUpper(text[:min(len(text), enough)])
	command := strings.TrimLeft(start, "(")
	command = command[:len(command)-len(strings.TrimLeft(command, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))]
	switch {
	case strings.HasPrefix(start, "CREATE INDEX ") || start == "CREATE UNIQUE INDEX ":
		command = "CREATE INDEX"
	case command == "ANALYSE":
		command = "ANALYZE"
	}
	return &Statement{Text: text, Command: command}
}

// Maintains reports a command that is worth an event however short it was.
func (s *Statement) Maintains() bool {
	switch s.Command {
	case "VACUUM", "ANALYZE", "CHECKPOINT", "CLUSTER", "REINDEX", "CREATE INDEX":
		return true
	}
	return false
}

// Between gives the microseconds from one time to another, if they are on one clock.
func Between(from, to entry.Stamp) (micros int64, known bool) {
	return to.Micros - from.Micros, from.Basis != entry.NoTime && from.Basis == to.Basis && from.Zone == to.Zone
}

// Before gives the time so many microseconds earlier.
func Before(at entry.Stamp, micros int64) entry.Stamp {
	at.Micros -= micros
	return at
}
