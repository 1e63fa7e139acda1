// Package entry cuts a server's log into entries, alike for stderr, csvlog and jsonlog.
//
//	10:00:05.120 UTC [41] ERROR:  division by zero    one entry, with a time, a process,
//	10:00:05.120 UTC [41] STATEMENT:  select 1/0      a severity, a message and a statement
//
// A file's first lines decide its layout: what a log collector has wrapped around
// each line, the format within that, and where the prefix has the process ID.
package entry

import (
	"bufio"
	"bytes"
	"fmt"
)

// The formats, as inspect names them.
const (
	Stderr = "server-log"
	CSV    = "csvlog"
	JSON   = "jsonlog"
)

// MaxText is the most bytes that are kept of each text of an entry.
const MaxText = 1 << 20

// Entry is one message of the server, with the lines that belong to it.
type Entry struct {
	Line int
	Time Stamp
	// PID is 0 if the log does not say.
	PID      int
	Severity Severity
	// The texts have their own line ends, but not the tab that stderr puts after each.
	Message, Detail, Context, Statement []byte
	// Cut says that a text was longer than MaxText.
	Cut bool
}

func (e *Entry) reset(line int) {
	*e = Entry{Line: line, Message: e.Message[:0], Detail: e.Detail[:0], Context: e.Context[:0], Statement: e.Statement[:0]}
}

func (e *Entry) extend(text *[]byte, more []byte) {
	if room := MaxText - len(*text); len(more) > room {
		more, e.Cut = more[:room], true
	}
	*text = append(*text, more...)
}

// Sink takes all lines of a file, each in one of three ways. What it is given is valid only during the call.
type Sink interface {
	// NewestFirst is called before all others if the entries go back in time, as the exports of cloud consoles do.
	NewestFirst()
	Entry(*Entry)
	// Foreign takes a line that is no part of the log.
	Foreign(number int, line []byte)
	// Damaged takes a line that is, but cannot be read.
	Damaged(number int)
}

// Summary is what a whole file turned out to be.
type Summary struct {
	Format string
	// Wrapper names the log collector, if any. Prefix is the log_line_prefix, as far as it can be told.
	Wrapper, Prefix string
	Lines           int
	// Escaped says that all lines of an entry may stand on one line of the file, as in JSON.
	Escaped bool
	// CutShort says that the last line has no line end.
	CutShort bool
	// Offsets are those that the log proves for its zones, in microseconds east of UTC.
	Offsets map[string]int64
}

// decoder makes entries of the lines of one format.
type decoder interface {
	take(line)
	// flush hands over what is still open at the end.
	flush()
}

// Scan reads a log to its end. The prefix is nil if it is to be detected.
func Scan(content *bufio.Reader, prefix *Pattern, sink Sink) (Summary, error) {
	// An error comes again when the lines are read.
	head, _ := content.Peek(content.Size())
	l := layoutOf(head, prefix)
	const leastSteps = 3
	if l.trial.rising <= -leastSteps {
		sink.NewestFirst()
	}
	times := &clock{}
	lines := l.decoder(times, sink)
	summary := Summary{Format: l.format, Wrapper: l.wrapper.name, Prefix: l.shownPrefix, Escaped: l.format == JSON || l.wrapper.name == inJSON}
	var err error
	summary.Lines, summary.CutShort, err = eachLine(content, lines.take)
	if err != nil {
		return summary, fmt.Errorf("after line %d: %w", summary.Lines, err)
	}
	lines.flush()
	summary.Offsets = times.offsets
	return summary, nil
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isUpper(c &^ 0x20) }

// number reads the digits that a text starts with. It has no length if there are none, or too many.
func number(text []byte) (value, length int) {
	for ; length < len(text) && isDigit(text[length]); length++ {
		value = 10*value + int(text[length]-'0')
	}
	if length > 9 {
		return 0, 0
	}
	return value, length
}

func hasPrefix(text []byte, start string) bool {
	return len(text) >= len(start) && string(text[:len(start)]) == start
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }
