package entry

import (
	"bytes"
	"cmp"
)

// stderrLayout is how the lines of one log in the plain format look.
type stderrLayout struct {
	// pattern is nil if the prefix is detected; pid is then its place.
	pattern *Pattern
	pid     place
	// gap follows the severity. A web page or a ticket may have left one space of the two.
	gap []byte
	// timed says that entries have a time, so that a line without is another program's, as psql's "ERROR:  " is.
	timed bool
	// spaced says that the tab before each further line of a text was turned into spaces.
	spaced bool
}

type stderrDecoder struct {
	stderrLayout
	times  *clock
	sink   Sink
	fields prefixFields
	open   Entry
	// text is the one that a further line continues. It is nil if no entry is open.
	text *[]byte
	// unused takes the texts that nothing reads, and astray says that the last entry's start is missing.
	unused []byte
	astray bool
}

func (d *stderrDecoder) take(l line) {
	if more, continues := d.continuation(l.text); continues && d.text != nil {
		d.open.extend(d.text, []byte("\n"))
		d.open.extend(d.text, more)
		return
	} else if continues && d.astray {
		d.sink.Damaged(l.number)
		return
	}
	m := findMark(l.text, d.gap)
	at, pid, fits := d.readPrefix(m)
	if at.Basis == NoTime {
		at = l.time
	}
	pid = cmp.Or(pid, l.pid)
	switch {
	case isBlank(l.text):
	case !fits || d.timed && at.Basis == NoTime || m.severity == Translated && at.Basis == NoTime || isClients(m.prefix):
		d.flush()
		d.sink.Foreign(l.number, l.text)
	case m.severity < detail:
		d.flush()
		d.open.reset(l.number)
		d.open.Time, d.open.PID, d.open.Severity, d.text = at, pid, m.severity, &d.open.Message
		d.open.extend(d.text, withoutCode(m.message))
	case d.text == nil || pid != d.open.PID:
		d.flush()
		d.astray = true
		d.sink.Damaged(l.number)
	default:
		d.text = d.textOf(m.severity)
		d.open.extend(d.text, m.message)
	}
}

// narrowTab is the fewest spaces that stand for a tab.
const narrowTab = "    "

func (d *stderrDecoder) continuation(text []byte) (more []byte, continues bool) {
	switch {
	case hasPrefix(text, "\t"):
		return text[1:], true
	case d.spaced && hasPrefix(text, narrowTab):
		return text[len(narrowTab):], true
	}
	return nil, false
}

func (d *stderrDecoder) readPrefix(m marked) (at Stamp, pid int, fits bool) {
	if m.severity == none {
		return Stamp{}, 0, false
	}
	if d.pattern != nil {
		found := match{times: d.times}
		if !found.rest(d.pattern.parts, m.prefix) {
			return Stamp{}, 0, false
		}
		d.times.prove(found.session, found.started)
		return found.time, cmp.Or(found.pid, found.session.pid), true
	}
	d.fields.find(m.prefix, d.times)
	logged := d.fields.logged()
	if d.fields.session.pid != 0 && len(d.fields.stamps) > 1 {
		d.times.prove(d.fields.session, d.fields.started(logged).Stamp)
	}
	return logged.Stamp, d.fields.process(d.pid).value, true
}

// isClients knows the errors that psql and pgbench pass on.
func isClients(prefix []byte) bool {
	return hasPrefix(prefix, "psql:") || hasPrefix(prefix, "pgbench: ")
}

func (d *stderrDecoder) textOf(s Severity) *[]byte {
	text := &d.unused
	switch s {
	case detail:
		text = &d.open.Detail
	case context:
		text = &d.open.Context
	case statement:
		text = &d.open.Statement
	}
	*text = (*text)[:0]
	return text
}

// withoutCode drops the SQLSTATE that log_error_verbosity = verbose puts first: "00000: duration: ...".
func withoutCode(message []byte) []byte {
	const length = len("00000")
	if len(message) < length+2 || message[length] != ':' || message[length+1] != ' ' || !isDigit(message[2]) && !isDigit(message[4]) {
		return message
	}
	return message[length+2:]
}

func (d *stderrDecoder) flush() {
	if d.text != nil {
		// The other formats have the position in a field of its own.
		if len(d.open.Statement) > 0 {
			if message, found := bytes.CutSuffix(bytes.TrimRight(d.open.Message, "0123456789"), []byte(" at character ")); found {
				d.open.Message = message
			}
		}
		d.sink.Entry(&d.open)
	}
	d.text, d.astray = nil, false
}
