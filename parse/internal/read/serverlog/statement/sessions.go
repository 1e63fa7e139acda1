// Package statement makes executions of a log's durations, and sums them up for each statement.
package statement

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/record"
)

// The labels of what has no text of its own.
const (
	Other    = incident.OtherStatements
	Unlogged = "(statement not logged)"
	Empty    = "(empty statement)"
)

// Source says what is known of an execution.
type Source uint8

// The sources.
const (
	// Timed is one that the server timed for a client.
	Timed Source = iota
	// Explained is one that auto_explain timed. It may be the same as a Timed one, or run within that.
	Explained
	// Unexecuted is a parse, a bind or a fetch without its execute.
	Unexecuted
	// Untimed has no duration, and its End is its start.
	Untimed
)

// Execution is one run of a statement.
type Execution struct {
	Source Source
	measure.Origin
	Statement *record.Statement
	PID       int
	End       entry.Stamp
	// Duration is in microseconds, as is shortestStep, the least of those that add up to it.
	Duration, shortestStep int64
	// Plan is set if it was Explained, and valid only during the call that passes it.
	Plan []byte
	// LineStep is 1 if each line of the plan is one of the file, and 0 if all stand on one, as in JSON.
	LineStep int
}

// mostSessions bounds those that are remembered. Half of them are forgotten at a time, and the other half is still above any usual max_connections.
const mostSessions = 10_000

// Sessions joins the steps of each process.
//
//	duration: 0.1 ms  parse <unnamed>: SELECT 1      duration: 0.1 ms
//	duration: 0.2 ms  bind <unnamed>: SELECT 1       duration: 0.2 ms
//	duration: 0.3 ms  execute <unnamed>: SELECT 1    execute <unnamed>: SELECT 1
//	                                                 duration: 0.3 ms
//
// Either side is one execution of 0.6 ms, as the simple protocol would have timed it.
type Sessions struct {
	emit            func(*Execution)
	cutOff          bool
	byPID           map[int]*session
	steps           int64
	unlogged, empty *record.Statement
}

type session struct {
	// open is the execution that later steps may add to. It has no Statement if there is none.
	open Execution
	step record.Kind
	// begun is a statement whose duration is still to come, as a step of the kind next.
	begun Execution
	next  record.Kind
	// bare are the last durations without a statement, and bareCount counts those since the last with one.
	bare      []Execution
	bareCount int
	pid       int
	lastUsed  int64
}

// NewSessions passes each execution to emit once it is whole, which is not in the order of time.
// cutOff says that the log has only the slow steps.
func NewSessions(cutOff bool, emit func(*Execution)) *Sessions {
	return &Sessions{cutOff: cutOff, emit: emit, byPID: map[int]*session{}, unlogged: &record.Statement{Text: Unlogged}, empty: &record.Statement{Text: Empty}}
}

// Add takes the records in the order of the log.
func (s *Sessions) Add(r *record.Record) {
	if r.Kind > record.Plan {
		// A statement that failed gets no duration.
		if r.Kind == record.Error && s.byPID[r.PID] != nil {
			s.endBegun(s.byPID[r.PID])
		}
		return
	}
	own := s.sessionOf(r.PID)
	e := Execution{Origin: r.Origin, Statement: cmp.Or(r.Statement, s.empty), PID: r.PID, End: r.Time, Duration: r.Duration, shortestStep: r.Duration}
	switch {
	case r.Kind == record.Plan:
		explained := e
		explained.Source, explained.Plan, explained.Statement = Explained, r.Message, cmp.Or(r.Statement, s.unlogged)
		explained.LineStep = r.LineStep
		s.emit(&explained)
	case r.Kind == record.Bare && own.begun.Statement != nil:
		e.Statement, own.begun.Statement = own.begun.Statement, nil
		s.addStep(own, own.next, e)
	case r.Kind == record.Bare:
		e.Statement = s.unlogged
		s.endBare(own, 1)
		own.bare, own.bareCount = append(own.bare, e), own.bareCount+1
	case r.Kind.IsTimedStep():
		s.endBegun(own)
		s.endBare(own, 0)
		s.addStep(own, r.Kind, e)
	default:
		s.begin(own, r.Kind, e)
	}
}

func (s *Sessions) begin(own *session, kind record.Kind, e Execution) {
	s.endBegun(own)
	own.begun, own.next = e, record.Execute
	own.begun.Source = Untimed
	// The last bare duration was the bind. The one before it was the parse, unless the statement was prepared earlier.
	preparing := 1
	switch {
	case kind == record.QueryBegins:
		own.next, preparing = record.Query, 0
	case kind == record.FetchBegins:
		own.next, preparing = record.Fetch, 0
	case kind == record.UnnamedBegins || own.bareCount == 2:
		preparing = 2
	}
	s.endBare(own, preparing)
	for i, step := range own.bare {
		step.Statement = e.Statement
		s.addStep(own, record.Bind-record.Kind(len(own.bare)-1-i), step)
	}
	own.bare, own.bareCount = own.bare[:0], 0
}

func (s *Sessions) addStep(own *session, step record.Kind, e Execution) {
	follows := own.step != record.Query && own.step < step && step != record.Fetch || step == record.Fetch && own.step >= record.Execute
	if open := &own.open; open.Statement != nil && follows && open.Statement.Text == e.Statement.Text && (!s.cutOff || step == record.Fetch || adjoins(open, &e)) {
		open.Duration, open.End, open.shortestStep = open.Duration+e.Duration, e.End, min(open.shortestStep, e.shortestStep)
	} else {
		s.endOpen(own)
		own.open = e
		own.open.Source = Unexecuted
	}
	if own.step = step; step == record.Query || step == record.Execute {
		own.open.Source, own.open.Origin = Timed, e.Origin
	}
}

// adjoins tells the execute of a slow bind from that of a later execution, whose bind was too fast to be logged.
func adjoins(earlier, later *Execution) bool {
	slack := int64(20 * millisecond)
	if earlier.End.Micros%second == 0 && later.End.Micros%second == 0 {
		slack += second
	}
	gap, known := record.Between(earlier.End, later.End)
	return !known || gap-later.Duration <= slack
}

func (s *Sessions) endOpen(own *session) {
	if own.open.Statement != nil {
		s.emit(&own.open)
		own.open.Statement = nil
	}
}

func (s *Sessions) endBegun(own *session) {
	if own.begun.Statement != nil {
		s.emit(&own.begun)
		own.begun.Statement = nil
	}
}

// endBare keeps only so many of the last bare durations.
func (s *Sessions) endBare(own *session, keep int) {
	for len(own.bare) > keep {
		s.emit(&own.bare[0])
		own.bare = slices.Delete(own.bare, 0, 1)
	}
}

func (s *Sessions) sessionOf(pid int) *session {
	own := s.byPID[pid]
	if own == nil {
		if len(s.byPID) >= mostSessions {
			s.endOldest(mostSessions / 2)
		}
		own = &session{pid: pid}
		s.byPID[pid] = own
	}
	s.steps++
	own.lastUsed = s.steps
	return own
}

// Close ends all sessions.
func (s *Sessions) Close() { s.endOldest(len(s.byPID)) }

func (s *Sessions) endOldest(count int) {
	byAge := slices.SortedFunc(maps.Values(s.byPID), func(a, b *session) int { return cmp.Compare(a.lastUsed, b.lastUsed) })
	for _, own := range byAge[:count] {
		s.endOpen(own)
		s.endBare(own, 0)
		s.endBegun(own)
		delete(s.byPID, own.pid)
	}
}
