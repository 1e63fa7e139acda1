package entry

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// field is a stretch of a prefix, with the letter that stands for it in log_line_prefix.
type field struct {
	start, end int
	escape     byte
}

// place tells a number in a prefix by the bytes around it, since fields before it vary in length.
type place struct {
	left, right byte
	// nth counts the numbers before it that have the same neighbours.
	nth int
}

type placedNumber struct {
	field
	place place
	value int
}

type placedStamp struct {
	field
	Stamp
}

// prefixFields has what stands out in a prefix whose pattern is not known.
type prefixFields struct {
	stamps       []placedStamp
	numbers      []placedNumber
	session      session
	sessionField field
}

func (f *prefixFields) find(prefix []byte, times *clock) {
	*f = prefixFields{stamps: f.stamps[:0], numbers: f.numbers[:0]}
	for i := 0; i < len(prefix); i++ {
		if isDigit(prefix[i]) {
			i = f.readAt(prefix, i, times)
		}
	}
	if len(f.stamps) > 1 {
		f.dropFalseEpochs()
	}
}

// dropFalseEpochs keeps %n beside %m only if they are one time in some zone. Else it is part of a name, as in "job-1772445605.120".
func (f *prefixFields) dropFalseEpochs() {
	if at := slices.IndexFunc(f.stamps, func(s placedStamp) bool { return s.escape == 'm' }); at >= 0 {
		dated := f.stamps[at].Micros
		f.stamps = slices.DeleteFunc(f.stamps, func(s placedStamp) bool { return s.escape == 'n' && !isOffset(dated-s.Micros) })
	}
}

func (f *prefixFields) readAt(prefix []byte, start int, times *clock) (end int) {
	rest := prefix[start:]
	if at, length := times.stamp(rest); length > 0 {
		escape := byte('t')
		if hasPrefix(rest[stampStart:], ".") {
			escape = 'm'
		}
		// The server puts a space after the day; a T shows a log collector's time.
		if rest[dayLength] == 'T' {
			escape = 0
		}
		f.stamps = append(f.stamps, placedStamp{field{start, start + length, escape}, at})
		return start + length
	}
	if at, length := epoch(rest); length > 0 {
		f.stamps = append(f.stamps, placedStamp{field{start, start + length, 'n'}, at})
		return start + length
	}
	if s, length := readSession(rest); length > 0 {
		f.session, f.sessionField = s, field{start, start + length, 'c'}
		return start + length
	}
	for end = start; end < len(prefix) && isDigit(prefix[end]); {
		end++
	}
	p := place{left: ' ', right: ' '}
	if start > 0 {
		p.left = prefix[start-1]
	}
	if end < len(prefix) {
		p.right = prefix[end]
	}
	if value, length := number(rest); length > 0 && !clings(p.left) && !clings(p.right) {
		for _, before := range f.numbers {
			if before.place == p {
				p.nth++
			}
		}
		f.numbers = append(f.numbers, placedNumber{field{start, end, 'p'}, p, value})
	}
	return end
}

// clings reports a byte that makes the digits beside it part of a name or an address.
func clings(c byte) bool { return isLetter(c) || c == '.' || c == '_' }

// logged picks the time of the entry: %n before %m before %t. Of two alike, the earlier is %s.
func (f *prefixFields) logged() placedStamp {
	if len(f.stamps) == 0 {
		return placedStamp{}
	}
	rank := func(s placedStamp) int { return bytes.IndexByte([]byte("tmn"), s.escape) }
	return slices.MaxFunc(f.stamps, func(a, b placedStamp) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Micros, b.Micros)) })
}

// started is %s, if the prefix has it beside the time of the entry.
func (f *prefixFields) started(logged placedStamp) (started placedStamp) {
	for _, s := range f.stamps {
		if s.escape == 't' && s.field != logged.field {
			started, started.escape = s, 's'
		}
	}
	return started
}

// bracketed is where nearly all prefixes have %p.
var bracketed = place{left: '[', right: ']'}

// process gives the ID at a place, or else in brackets, in case the prefix was changed while the log was written.
func (f *prefixFields) process(at place) (found placedNumber) {
	for _, n := range f.numbers {
		if n.place == at {
			found = n
			break
		}
		if n.place == bracketed {
			found = n
		}
	}
	if f.session.pid != 0 && f.session.pid != found.value {
		return placedNumber{value: f.session.pid}
	}
	return found
}

// findPID weighs each place by the lines at the head of a log.
//
//	[26280]: [3-1] LOG:  process 26280 still waiting ...    the message names the process,
//	[26280]: [4-1] DETAIL:  Process holding the lock ...    and its ID stays where %l counts on
func findPID(lines []marked) place {
	votes, order := map[place]int{}, []place{}
	var above, f prefixFields
	for _, m := range lines {
		above, f = f, above
		f.find(m.prefix, &clock{})
		named := f.session.pid
		if rest, found := bytes.CutPrefix(m.message, []byte("process ")); found && m.severity == Log {
			named, _ = number(rest)
		}
		for _, n := range f.numbers {
			if _, seen := votes[n.place]; !seen {
				order = append(order, n.place)
			}
			counts := m.severity >= detail && slices.ContainsFunc(above.numbers, func(a placedNumber) bool { return a.place == n.place && a.value+1 == n.value })
			votes[n.place] += voteFor(n, m.prefix, named, counts)
		}
	}
	best, most := bracketed, 0
	for _, p := range order {
		if votes[p] > most {
			best, most = p, votes[p]
		}
	}
	return best
}

func voteFor(n placedNumber, prefix []byte, named int, counts bool) int {
	const proof, leastBare = 1000, 10
	before := bytes.ToLower(bytes.TrimRight(prefix[:n.start], "=:[( "))
	switch {
	case named != 0 && n.value == named:
		return proof
	case named != 0 || counts || n.value == 0:
		return -proof
	case slices.ContainsFunc([]string{"pid", "proc", "process"}, func(word string) bool { return bytes.HasSuffix(before, []byte(word)) }):
		return 8
	case n.place.left == '[' && n.place.right == ']':
		return 4
	// A line number starts at 1, a port stands in parentheses after its host, and %v has a slash.
	case n.value < leastBare || n.place.left == '(' && len(before) > 0 && n.start > 1 && prefix[n.start-2] != ' ' || n.place.left == '/' || n.place.right == '/':
		return -proof
	}
	return 1
}

// showPrefix writes what the lines share as a log_line_prefix, with dots for what varies: "%m [%p] ...".
func showPrefix(lines []marked, pid place) string {
	var shared []byte
	varies := false
	for i, m := range lines {
		own := withEscapes(m.prefix, pid)
		if i == 0 {
			shared = own
		}
		common := 0
		for common < min(len(shared), len(own)) && shared[common] == own[common] {
			common++
		}
		shared, varies = shared[:common], varies || common < max(len(shared), len(own))
	}
	if !varies {
		return strings.ToValidUTF8(string(shared), "")
	}
	shown := strings.ToValidUTF8(strings.TrimRight(string(shared), "%"), "") + "..."
	for _, escape := range []string{"%t", "%m", "%n", "%c", "%p"} {
		if !strings.Contains(shown, escape) && bytes.Contains(withEscapes(lines[0].prefix, pid), []byte(escape)) {
			shown += escape + "..."
		}
	}
	return shown
}

func withEscapes(prefix []byte, pid place) []byte {
	var f prefixFields
	f.find(prefix, &clock{})
	fields := []field{f.sessionField, f.process(pid).field, f.started(f.logged()).field}
	for _, s := range f.stamps {
		fields = append(fields, s.field)
	}
	slices.SortStableFunc(fields, func(a, b field) int { return a.start - b.start })
	var shown []byte
	done := 0
	for _, one := range fields {
		if one.escape != 0 && one.start >= done {
			shown, done = append(append(shown, prefix[done:one.start]...), '%', one.escape), one.end
		}
	}
	return append(shown, prefix[done:]...)
}
