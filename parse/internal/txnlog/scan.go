package txnlog

// This file is the hot loop. scan turns a chunk of text into records, on any
// core; fold then adds the records to their file's totals, chunk after chunk.

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// slack is the room behind a chunk's text, so that a word can be loaded from
// anywhere in a line's reach without a test for the end.
const slack = 128

// digits reads the number that a word of text begins with. It returns the
// value, the number of digits and the byte after them. The number of digits is
// 0 where there is none, or more than seven.
func digits(word uint64) (value int64, length int, next byte) {
	// Digits become 0 to 9; adding 0x76 to any other byte sets its top bit.
	x := word ^ 0x3030303030303030
	width := uint(bits.TrailingZeros64((x+0x7676767676767676|x)&0x8080808080808080)) & 56
	// Shifting drops what follows the number. Then pairs, fours and eights of digits are summed.
	x = (x << (-width & 63) & 0x0f0f0f0f0f0f0f0f) * (10<<8 + 1) >> 8
	x = (x & 0x00ff00ff00ff00ff) * (100<<16 + 1) >> 16
	return int64((x & 0x0000ffff0000ffff) * (10000<<32 + 1) >> 32), int(width >> 3), byte(word >> width)
}

// window is the text from the start of a line on. No line that the fast path takes is longer.
type window = [slack]byte

// load masks the position only to spare the compiler a bounds check.
func load(w *window, at int) uint64 { return binary.LittleEndian.Uint64(w[at&(slack/2-1):]) }

// scan reads the usual line a word at a time, and gives any other to parseLine.
func (c *chunk) scan(columns int) {
	var s stamp
	text := c.buffer[:c.length+slack]
	for at := 0; at < c.length; c.lines++ {
		c.records = append(c.records, record{line: int32(c.lines)})
		if length := s.scanLine((*window)(text[at:]), columns, &c.records[len(c.records)-1]); length > 0 {
			at += length
			continue
		}
		line := text[at : at+bytes.IndexByte(text[at:], '\n')]
		at += len(line) + 1
		c.records = c.records[:len(c.records)-1]
		if r, ok := parseLine(line, columns); ok {
			r.line = int32(c.lines)
			c.records = append(c.records, r)
		} else if !isBlank(line) {
			c.bad.add(flawAt(c.lines, line))
		}
	}
}

// stamp remembers column 5, which seldom changes from one line to the next.
type stamp struct {
	// front and back overlap, to cover ten digits and a space.
	front, back uint64
	time        int64
}

func (s *stamp) learn(text []byte) bool {
	seconds, ok := whole(text[:10])
	if ok = ok && text[10] == ' '; ok {
		*s = stamp{binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[3:]), seconds * second}
	}
	return ok
}

// scanLine returns the length of the line, or 0 if it is not of the usual form.
func (s *stamp) scanLine(w *window, columns int, r *record) int {
	client, n, next := digits(load(w, 0))
	if n == 0 || next != ' ' {
		return 0
	}
	at := n + 1
	word := load(w, at)
	number, n, next := digits(word)
	if n == 0 { // in a long run, eight digits or more
		if number, n, next = longNumber(w, at); n == 0 {
			return 0
		}
	}
	if next != ' ' {
		return 0
	}
	at += n + 1
	word = load(w, at)
	latency, n, next := digits(word)
	if n == 0 || next != ' ' {
		if string(w[at&63:][:8]) != "skipped " {
			return 0
		}
		latency, n = skipped, len("skipped")
	}
	at += n + 1
	word = load(w, at)
	script := byte(word) - '0'
	if script > 9 || byte(word>>8) != ' ' {
		return 0
	}
	at += 2
	if (load(w, at) != s.front || load(w, at+3) != s.back || s.time == 0) && !s.learn(w[at&63:]) {
		return 0
	}
	at += 11
	micros, n, next := digits(load(w, at))
	if n == 0 || micros >= second {
		return 0
	}
	at += n + 1
	r.client, r.number, r.latency, r.script, r.time = int32(client), number, latency, script, s.time+micros
	for column := 7; column <= columns; column++ {
		if next != ' ' {
			return 0
		}
		var value int64
		if value, n, next = digits(load(w, at)); n == 0 {
			return 0
		}
		if at += n + 1; column == 7 {
			r.seventh = value
		}
	}
	switch {
	case next == '\n':
		return at
	case next == '\r' && w[at] == '\n':
		return at + 1
	}
	return 0
}

// longNumber is digits for up to eleven of them.
func longNumber(w *window, at int) (value int64, length int, next byte) {
	for ; length < 11 && w[at+length]-'0' <= 9; length++ {
		value = value*10 + int64(w[at+length]-'0')
	}
	return value, length, w[at+length]
}

// fold adds records, whose lines count from firstLine.
func (t *transactions) fold(records []record, firstLine int) {
	for i := range records {
		r := &records[i]
		if int(r.client) >= len(t.next) || r.number != t.next[r.client] {
			t.renumber(r)
		} else {
			t.next[r.client]++
		}
		// Nearly every record is a success in the same stretch of time as the one before.
		if r.latency >= 0 && r.time >= t.clock.low && r.time < t.clock.high {
			t.clock.tick(r.time, r.latency)
		} else if !t.admit(r, firstLine) {
			continue
		}
		t.scripts[r.script%maxScripts].add(r.latency)
		if t.log.Columns > 6 {
			t.seventh.add(r.seventh)
			t.service.add(max(0, r.latency-r.seventh))
			t.log.notLag = t.log.notLag || r.seventh > r.latency
		}
	}
}

// tick counts a success between low and high.
func (c *clock) tick(time, latency int64) {
	c.beat.count++
	c.beat.first, c.beat.last = min(c.beat.first, time), max(c.beat.last, time)
	c.cell.max = max(c.cell.max, latency)
	c.cell.counts[coarseKey(latency)]++
}

// add counts a value.
func (c *counter) add(value int64) {
	if page := uint64(value) / pageSize; page < uint64(len(c.pages)) && value < exactBelow {
		if p := c.pages[page]; p != nil && p[value&(pageSize-1)] < 1<<16-1 {
			p[value&(pageSize-1)]++
			return
		}
	}
	c.addRare(value)
}
