package entry

import (
	"bytes"
	"strconv"
	"time"
)

// Basis says what is known of a time.
type Basis uint8

// The bases.
const (
	NoTime Basis = iota
	// Absolute is in UTC, Local by the wall clock of its zone.
	Absolute
	Local
	// Yearless is a time of syslog, taken to be in YearlessYear.
	Yearless
)

// YearlessYear has a 29 February.
const YearlessYear = 2000

// Stamp is a time as a log gives it.
type Stamp struct {
	// Micros count from 1970.
	Micros int64
	Basis  Basis
	// Zone is the abbreviation of a Local time, if it has one.
	Zone string
}

const (
	second     = int64(1e6)
	dayLength  = len("2006-01-02")
	stampStart = len("2006-01-02 15:04:05")
)

// clock reads the times of one file. It remembers the last day and zone, which seldom change.
type clock struct {
	day       [dayLength]byte
	dayMicros int64
	zone      string
	offsets   map[string]int64
}

// stamp reads the time that a text starts with. It has no length if there is none.
//
//	2026-03-02 10:00:05.120 CET    2026-03-02 10:00:05 +0530    2026-03-02T10:00:05.120345+01:00
func (c *clock) stamp(text []byte) (at Stamp, length int) {
	if len(text) < stampStart || text[4] != '-' || text[13] != ':' || text[16] != ':' || text[10] != ' ' && text[10] != 'T' {
		return Stamp{}, 0
	}
	if [dayLength]byte(text) != c.day {
		day, err := time.Parse(time.DateOnly, string(text[:dayLength]))
		if err != nil || day.Year() < 1971 || day.Year() > 2999 {
			return Stamp{}, 0
		}
		c.day, c.dayMicros = [dayLength]byte(text), day.UnixMicro()
	}
	seconds, valid := timeOfDay(text[dayLength+1:])
	if !valid {
		return Stamp{}, 0
	}
	micros, digits := fraction(text[stampStart:])
	at, length = Stamp{Micros: c.dayMicros + seconds*second + micros, Basis: Local}, stampStart+digits
	return at, length + c.readZone(&at, text[length:])
}

func twoDigits(text []byte) (int64, bool) {
	if len(text) < 2 || !isDigit(text[0]) || !isDigit(text[1]) {
		return 0, false
	}
	return int64(text[0]-'0')*10 + int64(text[1]-'0'), true
}

func timeOfDay(text []byte) (seconds int64, valid bool) {
	h, isHour := twoDigits(text)
	m, isMinute := twoDigits(text[3:])
	s, isSecond := twoDigits(text[6:])
	return 3600*h + 60*m + s, isHour && isMinute && isSecond && h < 24 && m < 60 && s < 61
}

func fraction(text []byte) (micros int64, length int) {
	if len(text) < 2 || text[0] != '.' || !isDigit(text[1]) {
		return 0, 0
	}
	worth := second
	for length = 1; length < len(text) && isDigit(text[length]); length++ {
		worth /= 10
		micros += worth * int64(text[length]-'0')
	}
	return micros, length
}

func (c *clock) readZone(at *Stamp, text []byte) (length int) {
	if hasPrefix(text, " ") {
		length = 1
	}
	start := length
	if hours, isOffset := twoDigits(text[min(start+1, len(text)):]); isOffset && (text[start] == '+' || text[start] == '-') {
		length += 3
		// The server writes no colon, so that of "+03:10.0.0.1" belongs to the prefix.
		if start == 0 && hasPrefix(text[length:], ":") {
			length++
		}
		minutes, hasMinutes := twoDigits(text[length:])
		if hasMinutes {
			length += 2
		}
		offset := (3600*hours + 60*minutes) * second
		if text[start] == '-' {
			offset = -offset
		}
		at.Micros, at.Basis = at.Micros-offset, Absolute
		return length
	}
	for length < len(text) && isLetter(text[length]) {
		length++
	}
	switch name := text[start:length]; {
	case string(name) == "UTC" || string(name) == "GMT" || string(name) == "Z":
		at.Basis = Absolute
	case len(name) < 3 || len(name) > 5 || !isUpper(name[0]) || !isUpper(name[len(name)-1]):
		return 0
	default:
		if string(name) != c.zone {
			c.zone = string(name)
		}
		at.Zone = c.zone
	}
	return length
}

// epoch reads %n: "1772445605.120".
func epoch(text []byte) (at Stamp, length int) {
	const digits = len("1772445605")
	if len(text) < digits+4 || text[digits] != '.' || text[0] != '1' && text[0] != '2' {
		return Stamp{}, 0
	}
	seconds, err := strconv.ParseInt(string(text[:digits]), 10, 64)
	micros, places := fraction(text[digits:])
	if err != nil || places != len(".120") {
		return Stamp{}, 0
	}
	return Stamp{Micros: seconds*second + micros, Basis: Absolute}, digits + places
}

// session is %c, such as 6b2e29b7.5db1: when a process started, in seconds since 1970, and its ID.
type session struct {
	start int64
	pid   int
}

const sessionDigits = len("6b2e29b7")

func readSession(text []byte) (s session, length int) {
	const digits = sessionDigits
	if len(text) < digits+2 || text[digits] != '.' || text[0] < '4' || text[0] > '9' {
		return session{}, 0
	}
	start, startLength := hexNumber(text)
	pid, pidLength := hexNumber(text[digits+1:])
	if startLength != digits || pidLength == 0 || pidLength > 7 {
		return session{}, 0
	}
	return session{start: start, pid: int(pid)}, digits + 1 + pidLength
}

func hexNumber(text []byte) (value int64, length int) {
	for ; length < len(text); length++ {
		digit := bytes.IndexByte([]byte("0123456789abcdef"), text[length])
		if digit < 0 {
			break
		}
		value = 16*value + int64(digit)
	}
	return value, length
}

// wantsProof reports whether the offset of a time's zone is still unknown.
func (c *clock) wantsProof(at Stamp) bool {
	if at.Basis != Local {
		return false
	}
	_, known := c.offsets[at.Zone]
	return !known
}

// prove learns a zone's offset from a session's start, which its ID has in UTC and %s by the wall clock.
func (c *clock) prove(s session, started Stamp) {
	offset := started.Micros - s.start*second
	if !c.wantsProof(started) || !isOffset(offset) {
		return
	}
	if c.offsets == nil {
		c.offsets = map[string]int64{}
	}
	c.offsets[started.Zone] = offset
}

// isOffset reports whether a zone may be so many microseconds from UTC.
func isOffset(micros int64) bool {
	const quarterHour, mostHours = 900 * second, 15 * 3600 * second
	return micros%quarterHour == 0 && max(micros, -micros) <= mostHours
}
