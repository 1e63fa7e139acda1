package fold

import (
	"bytes"
	"strconv"
	"strings"
)

// slot stands for a constant until the lists are folded, and the constants can be numbered.
const slot = 0

// role is what a keyword means for the tokens around it.
type role int

const (
	// leads is a word after which a value starts, so that a sign belongs to the number and a parenthesis to no function.
	leads role = 1 + iota
	opensList
	opensArray
	opensRows
	literal
	// tests is a word after which NULL is no constant.
	tests
	namesTable
)

var roles = func() map[string]role {
	table := map[string]role{
		"in": opensList, "array": opensArray, "values": opensRows, "null": literal, "true": literal, "false": literal,
		"is": tests, "not": tests, "into": namesTable, "table": namesTable,
	}
	for _, keyword := range strings.Fields(`select from where and or when then else case between limit offset by having on using as join
		set to for like ilike return returning distinct union all except intersect with over filter exists conflict default`) {
		table[keyword] = leads
	}
	return table
}()

func roleOf(t token) role {
	var lower [len("intersect")]byte
	if t.kind != word || len(t.text) > len(lower) {
		return 0
	}
	for i := range len(t.text) {
		lower[i] = t.text[i] | 0x20
	}
	return roles[string(lower[:len(t.text)])]
}

// mostLevels is beyond what the server's own stack allows.
const mostLevels = 10_000

// level is one depth of parentheses or brackets.
type level struct {
	// isList says that its items are folded; hasRows, that it is within VALUES.
	isList, hasRows bool
	// above and item are where the last item and the open one start in the text.
	above, item int
}

// printer writes tokens with the same spaces, however they were typed.
type printer struct {
	text, numbered []byte
	levels         []level
	last           token
	// lastRole is that of the last token, and earlierRole that of the one before it.
	lastRole, earlierRole role
	// sign is where a sign starts that a constant would take in, or -1.
	sign int
}

func (p *printer) print(sql string) []byte {
	*p = printer{text: p.text[:0], numbered: p.numbered[:0], levels: append(p.levels[:0], level{}), sign: -1}
	for sql != "" {
		t := firstToken(sql)
		if sql = sql[len(t.text):]; t.kind != blank {
			p.add(t)
		}
	}
	count := 0
	for _, c := range bytes.Trim(p.text, "; ") {
		if c == slot {
			count++
			p.numbered = strconv.AppendInt(append(p.numbered, '$'), int64(count), 10)
		} else {
			p.numbered = append(p.numbered, c)
		}
	}
	return p.numbered
}

func (p *printer) add(t token) {
	r, here := roleOf(t), &p.levels[len(p.levels)-1]
	if r == literal && p.lastRole != tests {
		t.kind = constant
	}
	closes := t.text == ")" || t.text == "]"
	if here.isList && (closes || t.text == ",") {
		p.endItem(here)
	}
	if t.kind == constant && p.sign >= 0 {
		p.text = p.text[:p.sign]
	} else if p.wantsSpace(t) {
		p.text = append(p.text, ' ')
	}
	start := len(p.text)
	if p.sign = -1; (t.text == "-" || t.text == "+") && p.awaitsValue() {
		p.sign = start
	}
	if t.kind == constant {
		p.text = append(p.text, slot)
	} else {
		p.text = append(p.text, t.text...)
	}
	switch {
	case (t.text == "(" || t.text == "[") && len(p.levels) < mostLevels:
		if here.hasRows {
			here.item = start
		}
		opens := p.lastRole == opensList || p.lastRole == opensArray
		p.levels = append(p.levels, level{isList: opens, above: len(p.text), item: len(p.text)})
	case closes && len(p.levels) > 1:
		p.levels = p.levels[:len(p.levels)-1]
		if outer := &p.levels[len(p.levels)-1]; outer.hasRows {
			p.endItem(outer)
		}
	case t.text == ",":
		here.item = len(p.text) + len(" ")
	default:
		here.hasRows = r == opensRows
		// The columns of a subquery are no list of values.
		here.isList = here.isList && !strings.EqualFold(t.text, "select")
	}
	p.last, p.lastRole, p.earlierRole = t, r, p.lastRole
}

// endItem drops the item of a list that only repeats the one before it.
func (p *printer) endItem(l *level) {
	end := l.item - len(", ")
	if l.above < end && l.item <= len(p.text) && p.text[end] == ',' && bytes.Equal(p.text[l.above:end], p.text[l.item:]) {
		p.text = p.text[:end]
	} else {
		l.above = l.item
	}
}

func (p *printer) awaitsValue() bool {
	switch p.last.kind {
	case word:
		return p.lastRole == leads || p.lastRole == tests
	case punctuation:
		return p.last.text != ")" && p.last.text != "]"
	}
	return p.last.kind != constant
}

func (p *printer) wantsSpace(t token) bool {
	switch p.last.text {
	case "", "(", "[", "::", ":":
		return false
	}
	switch t.text {
	case ")", "]", ",", ";", "::", ":", "[":
		return p.last.text == ","
	case "(":
		return p.last.kind != word || p.lastRole != 0 && p.lastRole != opensArray || p.earlierRole == namesTable
	}
	return p.last.kind == constant && t.text != "." || !strings.HasSuffix(p.last.text, ".") && t.text != "."
}
