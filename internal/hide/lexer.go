package hide

import (
	"regexp"
	"strings"
)

type tokenKind int

const (
	symbol tokenKind = iota
	space
	comment
	word
	quotedName
	parameter
	number
	stringConstant
)

// token is a piece of SQL. The tokens of a text add up to it, whatever it holds.
type token struct {
	kind tokenKind
	text string
	// open and end are the marks around a string or a comment. One that was cut short has no end.
	open, end string
}

func (t token) is(keyword string) bool { return t.kind == word && strings.EqualFold(t.text, keyword) }

func (t token) isBlank() bool { return t.kind == space || t.kind == comment }

func (t token) body() string { return t.text[len(t.open) : len(t.text)-len(t.end)] }

var (
	quoteOpening = regexp.MustCompile(`^(?:(?:[BbEeNnXx]|[Uu]&)?'|\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$)`)
	// Letters that cling to a number are part of it, as in 0xFF, 1_000 and 64MB.
	numeral      = regexp.MustCompile(`^(?:\d\w*(?:\.\w*)?|\.\d\w*)(?:[-+]\d+)?`)
	name         = regexp.MustCompile(`^[A-Za-z_[:^ascii:]][\w$[:^ascii:]]*`)
	numberedSlot = regexp.MustCompile(`^\$\d+`)
)

// tokensOf follows the server's lexer, with standard_conforming_strings on.
func tokensOf(sql string) []token {
	var tokens []token
	for sql != "" {
		t := firstToken(sql)
		tokens, sql = append(tokens, t), sql[len(t.text):]
	}
	return tokens
}

func firstToken(sql string) token {
	if rest := strings.TrimLeft(sql, whiteSpace); rest != sql {
		return token{kind: space, text: sql[:len(sql)-len(rest)]}
	}
	switch {
	case strings.HasPrefix(sql, "--"):
		line, _, _ := strings.Cut(sql, "\n")
		return token{kind: comment, text: line, open: "--"}
	case strings.HasPrefix(sql, "/*"):
		return blockComment(sql)
	case sql[0] == '"':
		return quoted(quotedName, sql, `"`)
	}
	if open := quoteOpening.FindString(sql); strings.HasPrefix(open, "$") {
		return dollarQuoted(sql, open)
	} else if open != "" {
		return quoted(stringConstant, sql, open)
	}
	if text := name.FindString(sql); text != "" {
		return token{kind: word, text: text}
	}
	if text := numberedSlot.FindString(sql); text != "" {
		return token{kind: parameter, text: text}
	}
	if text := numeral.FindString(sql); text != "" {
		// A sign belongs to the exponent of 1e-5, but not to 1-5.
		if sign := strings.IndexAny(text, "-+"); sign > 0 && text[sign-1] != 'e' && text[sign-1] != 'E' {
			text = text[:sign]
		}
		return token{kind: number, text: text}
	}
	return token{kind: symbol, text: sql[:1]}
}

func hasEscapes(open string) bool { return strings.EqualFold(open, "E'") }

func quoted(kind tokenKind, sql, open string) token {
	end := open[len(open)-1:]
	for at := len(open); at < len(sql); at++ {
		switch {
		case sql[at] == '\\' && hasEscapes(open), strings.HasPrefix(sql[at:], end+end):
			at++
		case sql[at] == end[0]:
			return token{kind, sql[:at+1], open, end}
		}
	}
	return token{kind, sql, open, ""}
}

func dollarQuoted(sql, tag string) token {
	if length := strings.Index(sql[len(tag):], tag); length >= 0 {
		return token{stringConstant, sql[:length+2*len(tag)], tag, tag}
	}
	return token{stringConstant, sql, tag, ""}
}

func blockComment(sql string) token {
	depth := 0
	for at := 0; at+1 < len(sql); at++ {
		switch sql[at : at+2] {
		case "/*":
			depth, at = depth+1, at+1
		case "*/":
			if depth, at = depth-1, at+1; depth == 0 {
				return token{comment, sql[:at+1], "/*", "*/"}
			}
		}
	}
	return token{comment, sql, "/*", ""}
}

// quoting takes a text out of its quotes, and puts it back.
type quoting struct{ decode, encode *strings.Replacer }

var (
	verbatim     = quoting{strings.NewReplacer(), strings.NewReplacer()}
	plainString  = quoting{strings.NewReplacer("''", "'"), strings.NewReplacer("'", "''")}
	escapeString = quoting{strings.NewReplacer("''", "'", `\'`, "'", `\\`, `\`, `\n`, " ", `\t`, " "), strings.NewReplacer("'", "''", `\`, `\\`)}
)

// withContent returns a string or a comment whose content went through change. If that changed nothing, it is spelled as before.
func (t token) withContent(change func(string) string) string {
	q := verbatim
	if hasEscapes(t.open) {
		q = escapeString
	} else if strings.HasSuffix(t.open, "'") {
		q = plainString
	}
	content := q.decode.Replace(t.body())
	if changed := change(content); changed != content {
		return t.open + q.encode.Replace(changed) + t.end
	}
	return t.text
}
