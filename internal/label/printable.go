package label

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// Printable spells out the characters with which a user's text could steer a
// terminal or reorder a line. Line breaks and tabs become spaces.
func Printable(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for _, r := range text { // invalid bytes come out as U+FFFD
		switch {
		case r == '\n' || r == '\t' || r == '\r' || r == '\u2028' || r == '\u2029':
			out.WriteByte(' ')
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\x%02x`, r)
		case unicode.Is(unicode.Bidi_Control, r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

var plainWord = regexp.MustCompile(`^[\w./=+:,-]+$`)

// ShellWord quotes a word for pasting into a shell, if it needs it.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
