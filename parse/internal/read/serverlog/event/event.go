// Package event joins a log's records into events, and chooses those that are kept.
package event

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/record"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/statement"
)

// Event is a measure.Event whose time may still be by the log's own clock.
type Event struct {
	measure.Event
	Start entry.Stamp
	// Micros is its length, or 0 if it has none.
	Micros int64
}

const (
	millisecond = 1000
	second      = 1000 * millisecond
	// unfinished is the key of a value that is 1 if the log lacks an event's end, so that its duration is only the least.
	unfinished = "unfinished"
)

func newEvent(kind string, r *record.Record) *Event {
	e := &Event{Event: measure.Event{Kind: kind, Origin: r.Origin, PID: r.PID}, Start: r.Time}
	if r.Statement != nil {
		e.Query = r.Statement.Text
	}
	return e
}

func (e *Event) lasts(micros int64) {
	e.Micros = max(0, micros)
	e.Duration = new(float64(e.Micros) / millisecond)
}

// lastsUntil does nothing for a time on another clock.
func (e *Event) lastsUntil(end entry.Stamp) {
	if micros, known := record.Between(e.Start, end); known {
		e.lasts(max(micros, e.Micros))
	}
}

// ended is for an event that was logged at its end.
func (e *Event) ended(micros int64) {
	e.Start = record.Before(e.Start, micros)
	e.lasts(micros)
}

func (e *Event) set(key string, value float64) {
	if e.Values == nil {
		e.Values = map[string]float64{}
	}
	e.Values[key] = value
}

// figure says where a message has a value, and what its unit is worth.
type figure struct {
	key, before, after string
	worth              float64
}

// in reads the first number that stands between the two texts, of which one may be empty.
func (f figure) in(message []byte) (value float64, found bool) {
	const numeric = "0123456789."
	var digits []byte
	if f.before != "" {
		_, message, _ = bytes.Cut(message, []byte(f.before))
	}
	if f.after == "" {
		digits = message[:len(message)-len(bytes.TrimLeft(message, numeric))]
	} else if message, _, found = bytes.Cut(message, []byte(f.after)); found {
		digits = message[len(bytes.TrimRight(message, numeric)):]
	}
	if len(digits) == 0 || len(digits) > len("1000000000000000") {
		return 0, false
	}
	value, err := strconv.ParseFloat(string(digits), 64)
	return math.Round(value * f.worth), err == nil
}

func (e *Event) read(message []byte, figures []figure) {
	for _, f := range figures {
		if value, found := f.in(message); found {
			e.set(f.key, value)
		}
	}
}

// line is the first line of a message, cut to what a report can show.
func line(message []byte) string {
	const longest = 300
	message, _, _ = bytes.Cut(message, []byte("\n"))
	if len(message) > longest {
		return strings.ToValidUTF8(string(message[:longest]), "") + "..."
	}
	return strings.ToValidUTF8(string(message), "\uFFFD")
}

// quoted is the text between the first two quotes.
func quoted(message []byte) string {
	_, rest, _ := bytes.Cut(message, []byte(`"`))
	text, _, _ := bytes.Cut(rest, []byte(`"`))
	return line(text)
}

var vacuumFigures = []figure{
	{"index_scans", "index scans: ", "", 1}, {"pages_removed", "pages: ", " removed", 1}, {"tuples_removed", "tuples: ", " removed", 1},
	{"tuples_remain", "tuples: ", " remain", 1}, {"tuples_not_removable", "tuples: ", " are dead but", 1}, {"wal_bytes", "WAL usage: ", " bytes", 1},
}

func autovacuum(r *record.Record) *Event {
	e := newEvent(incident.Autovacuum, r)
	if bytes.HasPrefix(r.Message, []byte("automatic analyze")) {
		e.Kind = incident.Autoanalyze
	}
	e.Subject = quoted(r.Message)
	what, _, _ := bytes.Cut(r.Message, []byte(` "`))
	e.Text = line(what) + " " + e.Subject
	e.read(r.Message, vacuumFigures)
	if micros, found := (figure{before: " elapsed", after: " s", worth: second}).in(r.Message); found {
		e.ended(int64(micros))
	}
	return e
}

func tempFile(r *record.Record) *Event {
	e := newEvent(incident.TempFile, r)
	e.Text = "temporary file"
	if size, found := (figure{before: `", size `, worth: 1}).in(r.Message); found {
		e.set("bytes", size)
		e.Text += " of " + strconv.FormatFloat(size, 'f', 0, 64) + " bytes"
	}
	return e
}

func setting(r *record.Record) *Event {
	e := newEvent(incident.Setting, r)
	e.Subject = quoted(r.Message)
	e.Text = e.Subject + " reset to its default"
	if _, value, found := bytes.Cut(r.Message, []byte(`" changed to "`)); found {
		// Before the text is cut, which may leave half a password without what marks it.
		shown := hide.Setting(e.Subject, strings.TrimSuffix(string(value), `"`))
		e.Text = e.Subject + ` changed to "` + line([]byte(shown)) + `"`
	}
	return e
}

func failure(r *record.Record) *Event {
	e := newEvent(incident.Error, r)
	e.Subject, e.Text = r.Severity.String(), line(r.Message)
	if bytes.HasPrefix(r.Message, []byte(record.DeadlockMessage)) {
		// The first line is about this process: "Process 41 waits for ShareLock on transaction 7; blocked by process 52."
		e.Kind, e.Subject = incident.Deadlock, ""
		if wait, holder, found := strings.Cut(line(r.Detail), "; blocked by process "); found {
			_, lock, _ := strings.Cut(wait, " waits for ")
			e.Subject, e.Holders = waitEvent(lock), processes(holder)
			e.Text += " while waiting for " + lock
		}
	}
	return e
}

// slow is the least duration that makes a statement an event, in microseconds.
const slow = second

// OfStatement returns nil for an execution that is no event.
func OfStatement(x *statement.Execution) *Event {
	if x.Duration < slow && (!x.Statement.Maintains() || x.Source == statement.Unexecuted) {
		return nil
	}
	e := &Event{Start: x.End}
	e.Event = measure.Event{Kind: incident.SlowStatement, Origin: x.Origin, PID: x.PID, Subject: x.Statement.Command, Query: x.Statement.Text}
	if x.Source != statement.Untimed {
		e.ended(x.Duration)
	}
	return e
}

// finished puts the time where the model has it.
func (e *Event) finished() measure.Event {
	done, at := e.Event, time.UnixMicro(e.Start.Micros).UTC()
	done.Labels = measure.Labels{}
	switch e.Start.Basis {
	case entry.Absolute:
		done.Time = measure.Instant(e.Start.Micros)
	case entry.Local:
		done.LocalTime = strings.TrimSpace(at.Format("2006-01-02 15:04:05.000 ") + e.Start.Zone)
	case entry.Yearless:
		done.LocalTime = at.Format("Jan 2 15:04:05.000")
	}
	return done
}
