package text

import (
	"errors"
	"fmt"
	"strings"
)

// The limits on a text file.
const (
	// MaxLine and MaxFile are in bytes.
	MaxLine = 16 << 20
	MaxFile = 1 << 30
	// MaxRows is the most that a table may have.
	MaxRows = 5_000_000
	// maxLines bounds the memory that short lines take. It leaves room for the
	// longest table with a rule or an empty line after every row.
	maxLines = 10_100_000
)

// The refusals that others give too.
var (
	ErrTooLarge = errors.New("the text is over the limit of 1 GiB a file; split it")
	ErrTooLong  = errors.New("the table is over the limit of 5,000,000 rows; split it")
)

// refuseLongTable knows a table that is over the limit before its lines take any memory: one whose rows follow
// each other, each with the separators of the header, or each an object of JSON. Quoted cells may have more, and line breaks.
func (s *Saved) refuseLongTable() error {
	if s.lines <= MaxRows {
		return nil
	}
	var kind rowKind
	var number, rows int
	inRow := false
	for chunk := range s.all {
		for line := range strings.SplitSeq(chunk, string(s.lineEnd)) {
			number++
			wasInRow := inRow
			inRow = kind.goesOnAfter(line, inRow)
			switch {
			case wasInRow, line == "", rows == 0 && kind.separators > 0 && IsRule(line):
			case kind.separators == 0 && isObject(line), inRow && kind.separator != "|", kind.hasRow(line) && (rows > 0 || !programLine.MatchString(line)):
				if rows++; rows > MaxRows {
					return fmt.Errorf("%s:%d: %w", s.source, number, ErrTooLong)
				}
			case s.lines-number < MaxRows:
				return nil
			default:
				kind, rows, inRow = kindOf(line), 0, false
			}
		}
	}
	return nil
}

// isObject knows a row of JSON, alone on its line or in an array.
func isObject(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, `{"`) && (strings.HasSuffix(line, "}") || strings.HasSuffix(line, "},"))
}

// goesOnAfter reports whether a row has another line: a quote stays open, or psql has marked a cell with a +.
func (k rowKind) goesOnAfter(line string, inRow bool) bool {
	switch {
	case k.separators == 0 || k.separator == " ":
		return false
	case k.separator == "|":
		return strings.Contains(line, "+|") || strings.HasSuffix(strings.TrimSpace(line), "+") && !IsRule(line)
	}
	return inRow != (strings.Count(line, `"`)%2 == 1)
}

// rowKind is what the lines of one table have in common.
type rowKind struct {
	header, separator string
	separators        int
}

func (k rowKind) hasRow(line string) bool {
	if k.separators == 0 || line == k.header {
		return false
	}
	count := countSeparators(line, k.separator)
	return count == k.separators || count > k.separators && strings.Contains(line, `"`)
}

func kindOf(header string) rowKind {
	if programLine.MatchString(header) {
		return rowKind{}
	}
	separator := " "
	if at := strings.IndexAny(header, "|\t;,"); at >= 0 {
		separator = header[at : at+1]
	}
	return rowKind{header, separator, countSeparators(header, separator)}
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
