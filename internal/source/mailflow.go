package source

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// tableEdge matches a table's rule in any line style, the heading of a record, and a footer.
var tableEdge = regexp.MustCompile(`^ *([+|]?[-=]{3}|\+?-\[ RECORD |[\x{2500}-\x{257f}]{2}|─\[ RECORD |\(\d+ \pL+\)$)`)

// unflow undoes format=flowed, where a space at the end means that the line goes on.
func unflow(lines []mailLine, deleteSpace bool) []mailLine {
	var whole []mailLine
	for i := 0; i < len(lines); i++ {
		marks, piece := unstuff(lines[i].text)
		text, number := []byte(marks), lines[i].number
		if marks != "" {
			text = append(text, ' ')
		}
		for i+1 < len(lines) {
			nextMarks, next := unstuff(lines[i+1].text)
			if nextMarks != marks || !flowsInto(lines[i].text, next) {
				break
			}
			if deleteSpace {
				piece = strings.TrimSuffix(piece, " ")
			}
			text, piece, i = append(text, piece...), next, i+1
		}
		whole = append(whole, mailLine{string(text) + piece, number})
	}
	return whole
}

func unstuff(line string) (marks, text string) {
	text = strings.TrimLeft(line, ">")
	return line[:len(line)-len(text)], strings.TrimPrefix(text, " ")
}

// flowsInto allows for senders that keep the spaces at the end of pasted lines: no client wraps
// before a word that fits, a table's rule is no word, and lines with bars in the same places are rows.
func flowsInto(line, next string) bool {
	const narrowest = 50
	if !strings.HasSuffix(line, " ") || line == "-- " {
		return false
	}
	word, _, _ := strings.Cut(strings.TrimLeft(next, " "), " ")
	_, text := unstuff(line)
	bars := barsIn(text)
	return utf8.RuneCountInString(line+word) > narrowest && !tableEdge.MatchString(next) && (bars == nil || !slices.Equal(bars, barsIn(next)))
}

// barsIn returns the columns in which a line has a table's bars.
func barsIn(line string) (columns []int) {
	for column, r := range []rune(line) {
		if strings.ContainsRune("|│║", r) {
			columns = append(columns, column)
		}
	}
	return columns
}
