package plain

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/pgverdict/pgverdict/internal/label"
)

func width(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

// wrap makes text safe for a terminal and breaks it into lines of at most limit columns.
func wrap(text string, limit int) []string {
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(label.Printable(text)) {
		switch {
		case line == "":
			line = word
		case width(line)+1+width(word) <= limit:
			line += " " + word
		default:
			lines, line = append(lines, line), word
		}
		if len(line) <= limit {
			continue
		}
		for head, rest := cut(line, limit); rest != ""; head, rest = cut(line, limit) {
			lines, line = append(lines, head), rest
		}
	}
	return append(lines, line)
}

// cut splits a word that is too long, after a slash if there is one.
func cut(word string, limit int) (head, rest string) {
	used, state := 0, -1
	for rest = word; rest != ""; {
		_, next, columns, nextState := uniseg.FirstGraphemeClusterInString(rest, state)
		if used += columns; used > limit && rest != word {
			head = word[:len(word)-len(rest)]
			if slash := strings.LastIndexAny(head, "/_"); slash >= len(head)/2 {
				return word[:slash+1], word[slash+1:]
			}
			return head, rest
		}
		rest, state = next, nextState
	}
	return word, ""
}

func pad(text string, columns int, right bool) string {
	fill := strings.Repeat(" ", max(0, columns-width(text)))
	if right {
		return fill + text
	}
	return text + fill
}
