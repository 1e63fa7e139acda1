package table

import (
	"strings"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// layout is how the lines of one table fall into cells.
type layout struct {
	// separator is empty at border 0, where only widths tell the columns apart.
	separator string
	// boxed says that rows begin and end with the separator, as at border 2.
	boxed    bool
	markdown bool
	// widths are those of the stretches of the rule under the header.
	widths []int
	// free is set for a table with a column of free text.
	free *freeText
}

// layoutsOf lists the ways in which line could be a row of several cells: one for each separator in it.
func layoutsOf(line string) []layout {
	var layouts []layout
	for _, separator := range [...]string{"|", "│", "║", "┃", "\t", ";", ","} {
		if !strings.Contains(line, separator) || isTooWide(line, separator) {
			continue
		}
		l := layout{separator: separator}
		if trimmed := strings.TrimSpace(line); l.hasBars() {
			l.boxed = strings.HasPrefix(trimmed, separator) && strings.HasSuffix(trimmed, separator)
		}
		layouts = append(layouts, l)
	}
	return layouts
}

func (l layout) hasBars() bool { return l.separator == "|" || len(l.separator) > 1 }

func (l layout) isDelimited() bool { return l.separator != "" && !l.hasBars() }

// ruleWidths gives 3 and 5 for "---+-----".
func ruleWidths(rule string) []int {
	var widths []int
	for _, dashes := range strings.FieldsFunc(rule, func(r rune) bool { return !text.IsDash(r) }) {
		widths = append(widths, utf8.RuneCountInString(dashes))
	}
	return widths
}

// split cuts a line into cells that still have their padding and wrap marks.
func (l layout) split(line string) []string {
	cells := l.cut(line)
	if l.free == nil || l.isDelimited() && opensQuote(line, l.separator) {
		return cells
	}
	return l.free.rejoin(cells, l.separator)
}

func (l layout) cut(line string) []string {
	switch {
	case l.separator == "":
		return splitByWidths(line, l.widths)
	case l.isDelimited():
		return splitDelimited(line, l.separator)
	case l.boxed:
		line = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), l.separator), l.separator)
	}
	if !l.markdown {
		return splitPlain(line, l.separator)
	}
	cells := strings.Split(strings.ReplaceAll(line, `\|`, "\n"), l.separator)
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "\n", "|")
	}
	return cells
}

var markdownMarks = strings.NewReplacer(`\_`, "_", `\*`, "*", `\[`, "[", `\]`, "]", "**", "", "`", "")

// clean turns split cells into their values, in place.
func (l layout) clean(cells []string) []string {
	const padding = "    " // is passed over in one step
	for i, cell := range cells {
		if l.markdown {
			cell = markdownMarks.Replace(cell)
		} else if cell == "" || cell[0]-'0' < 10 && cell[len(cell)-1]-'0' < 10 {
			continue
		}
		for strings.HasPrefix(cell, padding) {
			cell = cell[len(padding):]
		}
		cells[i] = strings.TrimSpace(cell)
		if cells[i] == `\N` {
			cells[i] = ""
		}
	}
	return cells
}

func (l layout) cells(line string) []string { return l.clean(l.split(line)) }

// splitByWidths cuts a line at border 0, and gives each cell the margins that it
// would have at border 1. A line that does not keep to the columns has lost its
// padding, or is no row; it is cut at its spaces.
//
//	-------------- -----
//	client backend   310    two cells, despite the space in the first
func splitByWidths(line string, widths []int) []string {
	rest := []rune(line)
	cells := make([]string, len(widths))
	for i, width := range widths {
		if len(rest) > width && !strings.ContainsRune(" .…+↵", rest[width]) {
			return strings.Fields(line)
		}
		end := min(width+1, len(rest))
		cells[i], rest = " "+string(rest[:end]), rest[end:]
	}
	if !text.IsBlank(string(rest)) {
		return strings.Fields(line)
	}
	return cells
}

// bareRange matches a range such as [0,8), which psql -A -F, does not quote.
var bareRange = regexp.MustCompile(`^[\[(][\d.]*, ?[\d.]*[\])]`)

// splitDelimited reads one line of CSV: `"a, b",[0,8),3` has three cells. A quote that never closes is plain text.
func splitDelimited(line, separator string) []string {
	if !mayHideSeparator(line) {
		return splitPlain(line, separator)
	}
	cells := make([]string, 0, strings.Count(line, separator)+1)
	for {
		head := ""
		if quoted, rest, ok := cutQuoted(strings.TrimLeft(line, " "), '"'); ok {
			head, line = quoted, rest
		} else if line != "" && (line[0] == '[' || line[0] == '(') {
			head = bareRange.FindString(line)
			line = line[len(head):]
		}
		tail, rest, more := strings.Cut(line, separator)
		cells = append(cells, head+tail)
		if !more {
			return cells
		}
		line = rest
	}
}

func mayHideSeparator(line string) bool { return text.ContainsAny(line, `"`, "[", "(") }

// splitPlain is strings.Split, and quicker where cells are short.
func splitPlain(line, separator string) []string {
	if len(separator) != 1 {
		return strings.Split(line, separator)
	}
	cells := make([]string, 0, strings.Count(line, separator)+1)
	for end := strings.IndexByte(line, separator[0]); end >= 0; end = strings.IndexByte(line, separator[0]) {
		cells, line = append(cells, line[:end]), line[end+1:]
	}
	return append(cells, line)
}

// cutQuoted takes a quoted string, in which the quote is doubled, off the front of s.
func cutQuoted(s string, quote byte) (value, rest string, ok bool) {
	if s == "" || s[0] != quote {
		return "", s, false
	}
	for i := 1; i < len(s); i++ {
		if s[i] != quote {
			continue
		}
		if i+1 == len(s) || s[i+1] != quote {
			return strings.ReplaceAll(s[1:i], s[:1]+s[:1], s[:1]), s[i+1:], true
		}
		i++
	}
	return "", s, false
}
