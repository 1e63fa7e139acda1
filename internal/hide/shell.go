package hide

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/sqltoken"
)

// shellWord is a word that begins with a quote, read as a shell does. That also fits a quotation that %q wrote.
type shellWord struct {
	// content is what a program would get.
	content string
	length  int
	quote   byte
	// cut says that the text ended before the closing quote.
	cut bool
}

// firstShellWord joins the pieces of a word such as "a "'b'. Punctuation after a closing quote ends it.
func firstShellWord(text string) shellWord {
	var content strings.Builder
	var open byte
	at := 0
	for ; at < len(text) && (open != 0 || strings.IndexByte(sqltoken.WhiteSpace+".,:;)|&<>", text[at]) < 0); at++ {
		switch c := text[at]; {
		case c == '\\' && open != '\'' && at+1 < len(text):
			at++
			content.WriteString(unescape(text[at], open))
		case open == 0 && isQuote(c):
			open = c
		case open != 0 && c == open:
			open = 0
		default:
			content.WriteByte(c)
		}
	}
	return shellWord{content.String(), at, text[0], open != 0}
}

func unescape(c, open byte) string {
	switch {
	case open == 0 || strings.IndexByte("\"\\$`", c) >= 0:
		return string([]byte{c})
	case c == 'n' || c == 't':
		return " "
	}
	return string([]byte{'\\', c})
}

var inDoubleQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// requote spells other content as the word was spelled.
func (w shellWord) requote(content string) string {
	if w.quote == '"' {
		content = inDoubleQuotes.Replace(content)
	} else {
		content = strings.ReplaceAll(content, "'", `'\''`)
	}
	if w.cut {
		return string(w.quote) + content
	}
	return string(w.quote) + content + string(w.quote)
}
