package entry

import "bytes"

// The columns of csvlog that are read, from 0. Later versions only add columns at the end.
const (
	timeColumn      = 0
	pidColumn       = 3
	sessionColumn   = 5
	startColumn     = 8
	severityColumn  = 11
	messageColumn   = 13
	detailColumn    = 14
	contextColumn   = 18
	statementColumn = 19
	leastColumns    = 22
)

// csvDecoder reads a record line by line, since one may be of any length.
type csvDecoder struct {
	times *clock
	sink  Sink
	open  Entry
	// short has the columns up to the severity.
	short [severityColumn + 1][]byte
	// column is the one being read, and quoted says that a line ended within its quotes.
	column int
	quoted bool
}

func (d *csvDecoder) take(l line) {
	if d.quoted && startsRecord(l.text) {
		d.flush()
	}
	switch {
	case d.quoted:
		d.add([]byte("\n"))
	case isBlank(l.text):
		return
	case !startsRecord(l.text):
		d.sink.Foreign(l.number, l.text)
		return
	default:
		d.open.reset(l.number)
		d.column = 0
		for i := range d.short {
			d.short[i] = d.short[i][:0]
		}
	}
	if d.readColumns(l.text); !d.quoted {
		d.finish()
	}
}

// startsRecord tells a record from a line within a quoted text, where all quotes are doubled.
//
//	2026-03-02 10:00:05.120 CET,"bench","postgres",23985,...
func startsRecord(text []byte) bool {
	// A log that went through a table comes back with its time in quotes.
	text = bytes.TrimPrefix(text, []byte(`"`))
	if len(text) <= stampStart || text[4] != '-' || text[13] != ':' || !isDigit(text[0]) {
		return false
	}
	const longestZone, spareCommas = len(`.120000 +05:30"`), 4
	comma := bytes.IndexByte(text[stampStart:min(len(text), stampStart+longestZone+1)], ',')
	rest := text[stampStart+comma+1:]
	if comma < len("+01") || hasPrefix(rest, `""`) && !hasPrefix(rest, `"",`) {
		return false
	}
	for range sessionColumn + spareCommas {
		id := bytes.TrimPrefix(rest, []byte(`"`))
		if _, length := hexNumber(id); length == sessionDigits && hasPrefix(id[length:], ".") {
			return true
		}
		_, rest, _ = bytes.Cut(rest, []byte(","))
	}
	return false
}

func (d *csvDecoder) readColumns(text []byte) {
	for len(text) > 0 {
		switch {
		case d.quoted:
			end := bytes.IndexByte(text, '"')
			if end < 0 {
				d.add(text)
				return
			}
			if hasPrefix(text[end+1:], `"`) {
				end++
			} else {
				d.quoted = false
			}
			d.add(text[:end])
			text = text[end+1:]
		case text[0] == ',':
			d.column, text = d.column+1, text[1:]
		case text[0] == '"':
			d.quoted, text = true, text[1:]
		default:
			end := bytes.IndexByte(text, ',')
			if end < 0 {
				end = len(text)
			}
			d.add(text[:end])
			text = text[end:]
		}
	}
}

func (d *csvDecoder) add(piece []byte) {
	switch e := &d.open; d.column {
	case timeColumn, pidColumn, sessionColumn, startColumn, severityColumn:
		e.extend(&d.short[d.column], piece)
	case messageColumn:
		e.extend(&e.Message, piece)
	case detailColumn:
		e.extend(&e.Detail, piece)
	case contextColumn:
		e.extend(&e.Context, piece)
	case statementColumn:
		e.extend(&e.Statement, piece)
	}
}

func (d *csvDecoder) finish() {
	fields := headFields{d.short[timeColumn], d.short[pidColumn], d.short[sessionColumn], d.short[startColumn], d.short[severityColumn]}
	if d.column+1 >= leastColumns && fields.fill(&d.open, d.times) {
		d.sink.Entry(&d.open)
	} else {
		d.sink.Damaged(d.open.Line)
	}
}

func (d *csvDecoder) flush() {
	if d.quoted {
		d.sink.Damaged(d.open.Line)
	}
	d.quoted = false
}

// headFields are what csvlog and jsonlog have in place of a prefix.
type headFields struct{ time, pid, session, started, severity []byte }

func (h *headFields) fill(e *Entry, times *clock) (valid bool) {
	e.Time, _ = times.stamp(h.time)
	var digits int
	e.PID, digits = number(h.pid)
	e.Severity = severityOf(h.severity)
	if times.wantsProof(e.Time) {
		s, _ := readSession(h.session)
		started, _ := times.stamp(h.started)
		times.prove(s, started)
	}
	return e.Time.Basis != NoTime && e.Severity != none && digits == len(h.pid)
}
