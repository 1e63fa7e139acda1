package entry

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// layout is how one file is read.
type layout struct {
	wrapper wrapper
	format  string
	stderr  stderrLayout
	// shownPrefix is for people, and trial tells how the layout fared on the head of the file.
	shownPrefix string
	trial       trial
}

func (l layout) decoder(times *clock, sink Sink) decoder {
	switch l.format {
	case CSV:
		return l.wrapper.around(&csvDecoder{times: times, sink: sink})
	case JSON:
		return l.wrapper.around(&jsonDecoder{times: times, sink: sink})
	}
	// A file may begin in the middle of an entry.
	return l.wrapper.around(&stderrDecoder{stderrLayout: l.stderr, times: times, sink: sink, astray: true})
}

// Detect reports whether the head of a file is mostly a server's log.
func Detect(head []byte) bool {
	if CheckShape(head) != nil {
		return true
	}
	if !mayBeLog(head) {
		return false
	}
	t := layoutOf(head, nil).trial
	lines := 0
	for l := range bytes.Lines(head) {
		if !isBlank(l) {
			lines++
		}
	}
	return t.telling > 0 && 2*(t.foreign+t.damaged) <= lines-t.neighbours
}

// hasSessionCell looks for what startsRecord does: a comma, perhaps a quote, eight hexadecimal digits and a dot.
func hasSessionCell(text []byte) bool {
	const digits = 8
	for {
		at := bytes.IndexByte(text, '.')
		if at < 0 {
			return false
		}
		if at > digits && (text[at-digits-1] == ',' || text[at-digits-1] == '"') && sessionCell.Match(text[max(0, at-digits-2):at+1]) {
			return true
		}
		text = text[at+1:]
	}
}

var sessionCell = regexp.MustCompile(`,"?[[:xdigit:]]{8}\.`)

// mayBeLog spares most files the trials.
func mayBeLog(head []byte) bool {
	if slices.ContainsFunc([]string{"LOG: ", "LOG:" + noBreakSpace, "FATAL:  ", "STATEMENT:  ", "error_severity"}, func(sign string) bool { return bytes.Contains(head, []byte(sign)) }) {
		return true
	}
	if !bytes.Contains(head, []byte(":  ")) && !hasSessionCell(head) {
		return false
	}
	var f prefixFields
	for l := range bytes.Lines(head) {
		m := findMark(l, []byte(":  "))
		if f.find(m.prefix, &clock{}); len(f.stamps)+len(f.numbers) > 0 || startsRecord(l) {
			return true
		}
	}
	return false
}

// layoutOf tries each wrapper with each format.
func layoutOf(head []byte, prefix *Pattern) (best layout) {
	lines := linesOf(head)
	for i, w := range wrappers() {
		var inner collected
		feed(w.around(&inner), lines)
		if i > 0 && slices.EqualFunc(inner, lines, func(a, b line) bool { return len(a.text) == len(b.text) }) {
			continue
		}
		for _, format := range []string{Stderr, CSV, JSON} {
			l := layout{wrapper: w, format: format}
			if format == Stderr {
				l.stderr, l.shownPrefix = stderrLayoutOf(inner, prefix)
			}
			if feed(l.decoder(&clock{}, &l.trial), lines); best.format == "" || l.beats(best) {
				best = l
			}
		}
	}
	return best
}

// beats lets a wrapper win a tie, since the prefix that is left is then the server's own, and the wrapper's time is known.
func (l layout) beats(other layout) bool {
	if l.trial.entries == 0 || other.trial.entries == 0 {
		return l.trial.entries > 0
	}
	lost, othersLost := l.trial.foreign+l.trial.neighbours+l.trial.damaged, other.trial.foreign+other.trial.neighbours+other.trial.damaged
	if lost != othersLost {
		return lost < othersLost
	}
	return other.wrapper.name == "" && (l.wrapper.name != "" || l.format != Stderr)
}

func stderrLayoutOf(lines []line, pattern *Pattern) (l stderrLayout, shownPrefix string) {
	l = stderrLayout{pattern: pattern, gap: []byte(":  "), pid: bracketed}
	has := func(test func([]byte) bool) bool {
		return slices.ContainsFunc(lines, func(one line) bool { return test(one.text) })
	}
	if !has(func(text []byte) bool { s := findMark(text, l.gap).severity; return s != none && s != Translated }) &&
		has(func(text []byte) bool { return findMark(text, []byte(": ")).severity == Log }) {
		l.gap = []byte(": ")
	}
	indented, others := 0, 0
	var timed, untimed []marked
	var f prefixFields
	for _, one := range lines {
		m := findMark(one.text, l.gap)
		f.find(m.prefix, &clock{})
		switch {
		case hasPrefix(one.text, "\t") || isBlank(one.text):
		case m.severity == none && hasPrefix(one.text, narrowTab):
			indented++
		case m.severity == none:
			others++
		case len(f.stamps) > 0 || one.time.Basis != NoTime:
			timed = append(timed, m)
		case m.severity == Log || m.severity == statement:
			untimed = append(untimed, m)
		}
	}
	// Beside other lines, those with spaces are more likely psql's tables.
	l.spaced = indented >= 2*others
	if pattern != nil {
		return l, pattern.text
	}
	own := untimed
	if len(timed) > len(untimed) {
		own = timed
	}
	l.timed, l.pid = len(timed) > 0 && len(untimed) == 0, findPID(own)
	return l, showPrefix(own, l.pid)
}

func feed(d decoder, lines []line) {
	for _, l := range lines {
		d.take(l)
	}
	d.flush()
}

// collected keeps the lines that a wrapper leaves.
type collected []line

func (c *collected) take(l line) {
	l.text = bytes.Clone(l.text)
	*c = append(*c, l)
}

func (c *collected) flush() {}

// trial counts how a layout reads some lines.
type trial struct {
	entries, foreign, damaged int
	// telling are the entries that no client would have printed.
	telling int
	// neighbours are the foreign lines of a program that runs the server, and writes to the same file.
	neighbours int
	// rising counts the steps forward in time, less those back, up to the last time.
	rising int
	last   int64
}

func (t *trial) Entry(e *Entry) {
	if t.entries > 0 {
		t.rising += cmp.Compare(e.Time.Micros, t.last)
	}
	t.last = e.Time.Micros
	t.entries++
	if e.Severity == Log || e.Time.Basis != NoTime && (e.PID != 0 || len(e.Statement) > 0) {
		t.telling++
	}
}

// Foreign knows the lines of Patroni and of CloudNativePG, and the last of those with which Docker's image sets up a server.
//
//	2026-03-02 10:00:05,120 INFO: no action. I am (db1), the leader with the lock
//	{"level":"info","ts":"2026-03-02T10:00:05Z","logger":"wal-archive",...
//	PostgreSQL init process complete; ready for start up.
func (t *trial) Foreign(_ int, text []byte) {
	if _, length := new(clock).stamp(text); length == stampStart && hasPrefix(text[length:], ",") && bytes.Contains(text, []byte(": ")) || hasPrefix(text, `{"level":`) {
		t.neighbours++
	} else {
		t.foreign++
	}
	if bytes.Contains(text, []byte("PostgreSQL init process complete")) {
		t.neighbours, t.foreign = t.neighbours+t.foreign, 0
	}
}

func (t *trial) NewestFirst() {}

func (t *trial) Damaged(int) { t.damaged++ }
