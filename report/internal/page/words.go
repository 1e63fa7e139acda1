package page

import (
	"html/template"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// A word of a column's title stays whole up to longWord letters, or up to longPiece if it has no separator.
const (
	longWord  = 12
	longPiece = 16
)

var (
	isoDate = regexp.MustCompile(`\d{4}-\d\d-\d\d`)
	// Dates, ranges such as 8-16 and flags would be misread if they broke at a hyphen.
	hyphenated = regexp.MustCompile(`\d{4}-\d\d-\d\d|\b\d[\d.]{0,6}-\d[\d.]{0,6}\b|\B--[a-z]{1,12}\b`)
	// A hyphen counts only after a letter, which leaves dates whole.
	untilSeparator = regexp.MustCompile(`(?s).*?(?:[_/,=]|\pL-)|.+`)
)

// prose escapes a text, and keeps its dates, ranges and flags whole.
func prose(text string) template.HTML {
	return template.HTML(hyphenated.ReplaceAllString(template.HTMLEscapeString(text), `<span class="whole">${0}</span>`))
}

// breakable escapes a title, and lets its long words break, so that a name does not widen its column:
// shared_buffers_128MB may break after each underscore.
func breakable(title string) template.HTML {
	words := strings.Split(title, " ")
	for i, word := range words {
		pieces := piecesOf(word)
		for j, piece := range pieces {
			pieces[j] = string(prose(piece))
		}
		words[i] = strings.Join(pieces, "<wbr>")
	}
	return template.HTML(strings.Join(words, " "))
}

// piecesOf cuts a long word after its separators, and wherever it runs on without one.
func piecesOf(word string) []string {
	if utf8.RuneCountInString(word) <= longWord {
		return []string{word}
	}
	var pieces []string
	for _, piece := range untilSeparator.FindAllString(word, -1) {
		if utf8.RuneCountInString(piece) <= longPiece || isoDate.MatchString(piece) {
			pieces = append(pieces, piece)
			continue
		}
		for letters := range slices.Chunk([]rune(piece), longWord) {
			pieces = append(pieces, string(letters))
		}
	}
	return pieces
}
