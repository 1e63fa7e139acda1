package text

import (
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
)

// refuseLongTable knows a table that is over the limit before its lines take any memory.
func (s *Saved) refuseLongTable() error {
	if s.lines <= MaxRows {
		return nil
	}
	if line := max(s.findObjectTooMany(), s.findRowTooMany()); line > 0 {
		return fmt.Errorf("%s:%d: %w", s.source, line, ErrTooLong)
	}
	return nil
}

func (s *Saved) numberedLines(yield func(int, string) bool) {
	number := 0
	for chunk := range s.waiting.All {
		for line := range strings.SplitSeq(chunk, string(s.lineEnd)) {
			if number++; !yield(number, line) {
				return
			}
		}
	}
}

// findObjectTooMany returns the number of a line, or 0. The text must be nothing but objects of JSON, one on a line, perhaps in an array.
func (s *Saved) findObjectTooMany() (found int) {
	objects := 0
	for number, line := range s.numberedLines {
		switch line = strings.Trim(line, " \t\r,[]"); {
		case line == "":
		case line[0] != '{' || line[len(line)-1] != '}':
			return 0
		default:
			if objects++; objects == MaxRows+1 {
				found = number
			}
		}
	}
	return found
}

// findRowTooMany is the same for rows that follow each other, each with the separators of the header.
func (s *Saved) findRowTooMany() int {
	var table rowCounter
	for number, line := range s.numberedLines {
		switch isRow := table.take(line); {
		case isRow && table.rows > MaxRows:
			return number
		case !isRow && s.lines-number < MaxRows:
			return 0
		case !isRow:
			table = counterFrom(line)
		}
	}
	return 0
}

// rowCounter follows one table.
type rowCounter struct {
	header, separator string
	separators, rows  int
	// further counts the lines of the row at hand, while that goes on.
	further int
}

// counterFrom takes a header, or the first row of a table that has none.
func counterFrom(line string) rowCounter {
	if programLine.MatchString(line) || strings.HasPrefix(strings.TrimSpace(line), "{") {
		return rowCounter{}
	}
	c := rowCounter{header: line, separator: " "}
	if at := strings.IndexAny(line, "|\t;,"); at >= 0 {
		c.separator = line[at : at+1]
	}
	c.separators = countSeparators(line, c.separator)
	if trimmed := strings.TrimSpace(line); lex.IsPlainNumber(strings.TrimSpace(trimmed[strings.LastIndex(trimmed, c.separator)+1:])) {
		c.header, c.rows = "", 1
	}
	return c
}

// take reports whether the line is the table's.
func (c *rowCounter) take(line string) bool {
	const longestRow = 1000 // a quote that stays open longer is plain text
	switch {
	case c.separators == 0:
		return line == ""
	case c.further == longestRow:
		c.rows, c.further = c.rows+c.further-1, 0
	case c.further > 0:
		if !c.goesOnAfter(line) {
			c.further = -1
		}
		c.further++
		return true
	case line == "" || c.rows == 0 && IsRule(line):
		return true
	case line == c.header || c.rows == 0 && programLine.MatchString(line):
		return false
	}
	count := countSeparators(line, c.separator)
	if c.goesOnAfter(line) {
		c.further = 1
	} else if count < c.separators || count > c.separators && !strings.Contains(line, `"`) {
		return false
	}
	c.rows++
	return true
}

// goesOnAfter reports whether a row has another line: a cell's quotes stay open, or psql has marked it with a +.
func (c *rowCounter) goesOnAfter(line string) bool {
	switch c.separator {
	case " ":
		return false
	case "|":
		return strings.Contains(line, "+|") || strings.HasSuffix(strings.TrimSpace(line), "+")
	}
	isOpen := c.further > 0
	for at := strings.IndexByte(line, '"'); at >= 0 && at < len(line); at++ {
		switch {
		case line[at] != '"':
		case isOpen && strings.HasPrefix(line[at:], `""`):
			at++
		default:
			isOpen = !isOpen && (at == 0 || line[at-1] == c.separator[0])
		}
	}
	return isOpen
}

// countSeparators takes the spaces between two cells for one.
func countSeparators(line, separator string) (count int) {
	if separator != " " {
		return strings.Count(line, separator)
	}
	line = strings.TrimSpace(line)
	for i := 1; i < len(line); i++ {
		if line[i] == ' ' && line[i-1] != ' ' {
			count++
		}
	}
	return count
}
