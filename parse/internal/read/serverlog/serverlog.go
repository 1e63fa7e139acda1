// Package serverlog reads PostgreSQL's own log as events, durations of statements, and plans.
//
// A file can be read only once, and the times of the runs are known only when all files are.
// So [Reader.Read] keeps a short record of each entry that matters, and [Reader.Measure] replays them.
//
//	entry       lines to entries, in any format and wrapping
//	fold        a statement without its constants
//	record      entries to records, and their encoding
//	spool       where the records wait
//	event       records to events, and which are kept
//	statement   records to executions, and their distributions and plans
package serverlog

import (
	"fmt"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/fold"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/record"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/spool"
)

// Detect reports whether the first 64 KiB of a file are mostly a server's log, in any format and language.
func Detect(head []byte) bool { return entry.Detect(head) }

// Options say how logs are read.
type Options struct {
	// Prefix is a log_line_prefix that takes the place of the detected one.
	Prefix string
}

// Check tells what is wrong with the options.
func (o Options) Check() error {
	_, err := o.pattern()
	return err
}

// pattern is nil without a prefix.
func (o Options) pattern() (pattern *entry.Pattern, err error) {
	if o.Prefix != "" {
		if pattern, err = entry.ParsePattern(o.Prefix); err != nil {
			err = fmt.Errorf("--log-line-prefix: %w; give it as SHOW log_line_prefix prints it", err)
		}
	}
	return pattern, err
}

// Reader is shared by all logs of one call, so that its memory is bounded for all of them together.
type Reader struct {
	options Options
	records spool.Spool
	folder  fold.Folder
	// foreignBytes counts what all logs have kept of other programs' lines.
	foreignBytes int
}

// NewReader makes one, which must be closed.
func NewReader(options Options) *Reader { return &Reader{options: options} }

// Close removes any temporary file. Logs cannot be measured after it.
func (r *Reader) Close() { r.records.Close() }

// Log is one file that was read.
type Log struct {
	Block block.Block
	Notes []measure.Note
	// Foreign has the lines that are no part of the log, each with its line end, and ForeignLines their numbers.
	Foreign      []byte
	ForeignLines []int
	// Zones are the abbreviations without a known offset that its times carry; "" stands for none.
	Zones []string

	source    string
	stretches []record.Stretch
	records   int
	// offsets are those that it proves for its zones, in microseconds.
	offsets     map[string]int64
	first, last entry.Stamp
	// lineStep is as in record.Record.
	lineStep int
	// shortestStep is in microseconds, and -1 if the server timed no statement.
	shortestStep int64
}

// Span is a stretch of time, with both of its ends.
type Span struct{ From, To measure.Instant }

func (s Span) overlaps(other Span) bool { return s.From <= other.To && other.From <= s.To }

// Window is the time of a run.
type Window struct {
	Span
	// Focus has its stalls.
	Focus []Span
}
