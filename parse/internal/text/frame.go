package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// What psql and its imitators put around results, for all readers that must step over it.

// Bars are the separators between aligned columns.
const Bars = "|│║┃"

// TimeWords is psql's "Time:" in its translations, for a regular expression.
const TimeWords = `(?:Time|Zeit|Temps|Durée|Duración|Tid|Время|時間|Tempo|Čas|Czas|Χρόνος|Час|작업시간|დრო|时间|Süre|זמן) ?[:：] ?`

var (
	timing = regexp.MustCompile(`^\s*` + TimeWords + `\d`)
	footer = regexp.MustCompile(`^\((?:[\pL ]+: ?(\d{1,9})|(\d{1,9}) ?[\pL\pM ]+)\)$`)
)

// IsTiming reports whether a line starts as psql's "Time: 1.5 ms" does.
func IsTiming(line string) bool { return timing.MatchString(line) }

// IsBlank reports whether a line has nothing but white space.
func IsBlank(line string) bool { return strings.TrimSpace(line) == "" }

// ContainsAny reports whether the line has any of the substrings. It is the
// cheap test that spares most lines a regular expression.
func ContainsAny(line string, substrings ...string) bool {
	return slices.ContainsFunc(substrings, func(s string) bool { return strings.Contains(line, s) })
}

// IsDash reports whether a rule may be drawn with the character.
func IsDash(r rune) bool { return r == '-' || r == '=' || r == '─' || r == '━' || r == '═' }

func isBoxDrawing(r rune) bool { return '─' <= r && r <= '╿' }

// IsRule reports whether the line is a horizontal border: "---+---", "|:-|-:|", "├──┼──┤", "_____".
func IsRule(line string) bool {
	dashes := 0
	for _, r := range line {
		switch {
		case IsDash(r) || r == '_':
			dashes++
		case !isBoxDrawing(r) && !strings.ContainsRune("+|: \t", r):
			return false
		}
	}
	return dashes >= 2
}

// RowCount reads a footer such as "(3 rows)", in any language.
func RowCount(line string) (rows int, found bool) {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "(") {
		return 0, false
	}
	match := footer.FindStringSubmatch(line)
	if match == nil {
		return 0, false
	}
	rows, err := strconv.Atoi(match[1] + match[2])
	return rows, err == nil
}

// TimedAfter reports whether psql's "Time: 1.5 ms" is among so many lines
// after the one at index. A table that ends there is then a query's result.
func (d *Doc) TimedAfter(index, lines int) bool {
	below := d.Lines[index+1 : min(index+1+lines, len(d.Lines))]
	return slices.ContainsFunc(below, func(line Line) bool { return IsTiming(line.Text) })
}
