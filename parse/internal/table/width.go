package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// isTooWide reports a line of more cells than any table has. Separators between quotes are not told from others, so it allows for many.
func isTooWide(line, separator string) bool {
	const most = 100 * MaxColumns
	return len(line) > most && strings.Count(line, separator) > most
}

// SetWideLineAside returns the index of the first line with more cells than MaxColumns, or -1. Unless a line will do alone,
// the next must be as wide, since a statement may have a long list too. One of nothing but separators is kept from the readers.
func SetWideLineAside(doc *text.Doc, alone bool) int {
	for i, line := range doc.Lines {
		if !hasTooManyCells(line.Text) {
			continue
		}
		doc.Lines[i].Claimed = !strings.ContainsFunc(line.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
		if alone || doc.Lines[i].Claimed || i+1 < len(doc.Lines) && hasTooManyCells(doc.Lines[i+1].Text) {
			return i
		}
	}
	return -1
}

func hasTooManyCells(line string) bool {
	return len(line) >= MaxColumns && !opensJSON(line) && slices.ContainsFunc([]string{",", ";", "\t", "|"}, func(separator string) bool {
		return strings.Count(line, separator) >= MaxColumns && !strings.Contains(line, `"`) || strings.Count(line, `"`+separator+`"`) >= MaxColumns
	})
}
