package entry

import (
	"bytes"
	"time"
)

// syslog reads the files of a syslog daemon, and the output of journalctl.
//
//	Mar  2 10:00:05 host postgres[41]: [7-1] LOG:  duration: 1.5 ms  statement: SELECT
//	Mar  2 10:00:05 host postgres[52]: [3-1] LOG:  checkpoint starting: time
//	Mar  2 10:00:05 host postgres[41]: [7-2] #011  FROM t
//	<134>1 2026-03-02T10:00:05.120+01:00 host postgres 41 - - [7-3] DETAIL: ...
//	2026-03-02T10:00:05+00:00 app[postgres.41]: [GREEN] [8-1] LOG: ...
//
// The server sends each line by itself, so that those of several processes mingle. The last messages are held until they are whole.
type syslog struct {
	decoder
	times clock
	// held is a ring, and next counts the messages so far.
	held [64]message
	next int
	// indent is the width of the last header, to which journalctl indents further lines.
	indent int
}

type message struct {
	pid, sequence int
	time          Stamp
	// text has a line for each of the numbers.
	text    []byte
	numbers []int
	// lastPiece is the length of the last piece of the last line.
	lastPiece int
}

func (s *syslog) take(l line) {
	whole := len(l.text)
	if s.readHeader(&l) {
		s.indent = whole - len(l.text)
	} else if s.indent > 0 && len(l.text) > s.indent && isBlank(l.text[:s.indent]) {
		l.text = append([]byte("\t"), bytes.TrimPrefix(l.text[s.indent:], []byte("\t"))...)
	}
	sequence, piece, text := cutSequence(l.text)
	if bytes.Contains(text, []byte("#01")) {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("#011"), []byte("\t")), []byte("#015"), nil)
		text = bytes.ReplaceAll(text, []byte("#012"), []byte("\n"))
	}
	for back := 1; piece > 1 && back <= min(s.next, len(s.held)); back++ {
		if m := &s.held[(s.next-back)%len(s.held)]; m.pid == l.pid && m.sequence == sequence && len(m.text) < MaxText/4 {
			m.add(l.number, text)
			return
		}
	}
	m := &s.held[s.next%len(s.held)]
	s.release(m)
	m.pid, m.sequence, m.time = l.pid, sequence, l.time
	m.add(l.number, text)
	s.next++
}

// add joins a line that the server cut at the last space before 900 bytes. Any other line starts with a tab or a prefix.
func (m *message) add(number int, text []byte) {
	const limit = 900
	word := bytes.IndexByte(text[min(1, len(text)):], ' ') + 1
	if word == 0 {
		word = len(text)
	}
	wasCut := m.lastPiece+word >= limit-4 && !hasPrefix(text, "\t") && findMark(text, []byte(":  ")).severity < detail
	if len(m.numbers) == 0 || !wasCut {
		m.text, m.numbers = append(m.text, '\n'), append(m.numbers, number)
	}
	for range bytes.Count(text, []byte("\n")) {
		m.numbers = append(m.numbers, number)
	}
	m.text, m.lastPiece = append(m.text, text...), len(text)
}

func (s *syslog) release(m *message) {
	rest := m.text[min(1, len(m.text)):]
	for _, number := range m.numbers {
		l := line{number: number, time: m.time, pid: m.pid}
		l.text, rest, _ = bytes.Cut(rest, []byte("\n"))
		s.decoder.take(l)
	}
	m.text, m.numbers = m.text[:0], m.numbers[:0]
}

func (s *syslog) flush() {
	for i := range s.held {
		s.release(&s.held[(s.next+i)%len(s.held)])
	}
	s.decoder.flush()
}

func (s *syslog) readHeader(l *line) (found bool) {
	text := l.text
	if _, length := number(text[min(1, len(text)):]); length > 0 && text[0] == '<' && hasPrefix(text[1+length:], ">") {
		text = bytes.TrimPrefix(text[length+2:], []byte("1 "))
	}
	at, length := s.times.stamp(text)
	if length == 0 || text[dayLength] != 'T' {
		at, length = yearless(text)
	}
	if length == 0 || !hasPrefix(text[length:], " ") {
		return false
	}
	space := []byte(" ")
	tag, text, _ := bytes.Cut(text[length+1:], space)
	if !bytes.HasSuffix(tag, []byte("]:")) { // it was the host
		tag, text, _ = bytes.Cut(text, space)
	}
	_, process, _ := bytes.Cut(tag, []byte("["))
	process, isHeroku := bytes.CutPrefix(process, []byte("postgres."))
	if isHeroku {
		_, text, _ = bytes.Cut(text, space)
	} else if !bytes.HasSuffix(tag, []byte(":")) {
		// RFC 5424 has the process, a message ID and structured data, which the server leaves empty.
		if process, text, found = bytes.Cut(text, []byte(" - - ")); !found || !isName(process) {
			return false
		}
		if hasPrefix(text, " [") {
			text = text[1:]
		}
	}
	l.pid, _ = number(process)
	l.time, l.text = at, text
	return true
}

func yearless(text []byte) (at Stamp, length int) {
	const start = len("Jan _2 ")
	if len(text) < len(time.Stamp) || text[start+2] != ':' || text[3] != ' ' {
		return Stamp{}, 0
	}
	month := bytes.Index([]byte("JanFebMarAprMayJunJulAugSepOctNovDec"), text[:3])
	day, _ := number(bytes.TrimLeft(text[4:start], " "))
	seconds, valid := timeOfDay(text[start:])
	if month%3 != 0 || day == 0 || !valid {
		return Stamp{}, 0
	}
	micros, digits := fraction(text[len(time.Stamp):])
	midnight := time.Date(YearlessYear, time.Month(1+month/3), day, 0, 0, 0, 0, time.UTC)
	return Stamp{Micros: midnight.UnixMicro() + seconds*second + micros, Basis: Yearless}, len(time.Stamp) + digits
}

// cutSequence takes off "[7-2] " or "[7] ". Both numbers are 0 if there is none.
func cutSequence(text []byte) (sequence, piece int, rest []byte) {
	if !hasPrefix(text, "[") {
		return 0, 0, text
	}
	sequence, length := number(text[1:])
	rest = text[1+length:]
	if hasPrefix(rest, "-") {
		var digits int
		piece, digits = number(rest[1:])
		rest = rest[1+digits:]
	}
	if length == 0 || !hasPrefix(rest, "] ") && string(rest) != "]" {
		return 0, 0, text
	}
	return sequence, piece, rest[min(len(rest), len("] ")):]
}
