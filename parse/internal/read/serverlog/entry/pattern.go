package entry

import (
	"bytes"
	"fmt"
	"strings"
)

// Pattern is a log_line_prefix that the user gave.
type Pattern struct {
	text  string
	parts []part
}

// part is an escape, or a literal text if escape is 0.
type part struct {
	escape  byte
	padded  bool
	literal string
}

// shaped are the escapes whose values have a form, and the others are free.
const (
	shaped  = "mtnscplx"
	escapes = shaped + "audrhbPievqQL"
)

// ParsePattern reads a value of log_line_prefix.
func ParsePattern(text string) (*Pattern, error) {
	p := &Pattern{text: text}
	for rest := text; rest != ""; {
		literal, after, found := strings.Cut(rest, "%")
		if literal != "" {
			p.parts = append(p.parts, part{literal: literal})
		}
		if !found {
			break
		}
		unpadded := strings.TrimLeft(after, "-0123456789")
		switch {
		case strings.HasPrefix(unpadded, "%"):
			p.parts = append(p.parts, part{literal: "%"})
		case unpadded == "" || !strings.Contains(escapes, unpadded[:1]):
			return nil, fmt.Errorf("%q is no escape of log_line_prefix", "%"+after[:min(len(after), len(after)-len(unpadded)+1)])
		default:
			p.parts = append(p.parts, part{escape: unpadded[0], padded: unpadded != after})
		}
		rest = unpadded[1:]
	}
	return p, nil
}

// match is what a pattern found in one prefix.
type match struct {
	times         *clock
	time, started Stamp
	session       session
	pid           int
	// steps bounds the search, which free fields side by side would make exponential.
	steps int
}

// rest reports whether the parts make up all of the text. Spaces at its end do not count, since a shell easily loses them.
func (m *match) rest(parts []part, text []byte) bool {
	const mostSteps = 10_000
	if m.steps++; m.steps > mostSteps {
		return false
	}
	if len(parts) == 0 {
		return isBlank(text)
	}
	p, later := parts[0], parts[1:]
	switch p.escape {
	case 0:
		return hasPrefix(text, p.literal) && m.rest(later, text[len(p.literal):])
	case 'q':
		return isBlank(text) || m.rest(later, text)
	}
	// A free field takes its padding along. If it is empty, the spaces after it are not all its own.
	if p.padded && strings.IndexByte(shaped, p.escape) >= 0 {
		text = bytes.TrimLeft(text, " ")
	}
	least, most := m.read(p.escape, text)
	for p.padded && least <= most && hasPrefix(text[most:], " ") {
		most++
	}
	for length := least; length <= most; length++ {
		if m.rest(later, text[length:]) {
			return true
		}
	}
	return false
}

// read gives the lengths that a field may have; the least is above the most if there is no such field.
func (m *match) read(escape byte, text []byte) (least, most int) {
	var at Stamp
	switch escape {
	case 'm', 't':
		if at, most = m.times.stamp(text); m.time.Basis != Absolute && (escape == 'm' || m.time.Basis == NoTime) {
			m.time = at
		}
	case 'n':
		m.time, most = epoch(text)
	case 's':
		m.started, most = m.times.stamp(text)
	case 'c':
		m.session, most = readSession(text)
	case 'p':
		m.pid, most = number(text)
	case 'l', 'x':
		for most < len(text) && isDigit(text[most]) {
			most++
		}
	default:
		return 0, len(text)
	}
	return max(most, 1), most
}
