// Package sqltoken cuts SQL into its words, constants and comments.
package sqltoken

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// Kind is what a token is.
type Kind int

// The kinds.
const (
	Symbol Kind = iota
	Space
	Comment
	Word
	QuotedName
	Parameter
	Number
	String
)

// Token is a piece of SQL. The tokens of a text add up to it, whatever it holds.
type Token struct {
	Kind Kind
	Text string
	// Open and End are the marks around a string or a comment. One that was cut short has no end.
	Open, End string
}

// Is reports a keyword, in any case.
func (t Token) Is(keyword string) bool { return t.Kind == Word && strings.EqualFold(t.Text, keyword) }

// IsBlank reports space or a comment.
func (t Token) IsBlank() bool { return t.Kind == Space || t.Kind == Comment }

// Body is the text between the marks.
func (t Token) Body() string { return t.Text[len(t.Open) : len(t.Text)-len(t.End)] }

// WhiteSpace is what parts tokens.
const WhiteSpace = " \t\r\n\f\v"

var (
	quoteOpening = regexp.MustCompile(`^(?:(?:[BbEeNnXx]|[Uu]&)?'|\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$)`)
	// Letters that cling to a number are part of it, as in 0xFF, 1_000 and 64MB.
	numeral      = regexp.MustCompile(`^(?:\d\w*(?:\.\w*)?|\.\d\w*)(?:[-+]\d+)?`)
	name         = regexp.MustCompile(`^[A-Za-z_[:^ascii:]][\w$[:^ascii:]]*`)
	numberedSlot = regexp.MustCompile(`^\$\d+`)
)

// All follows the server's lexer, with standard_conforming_strings on.
func All(sql string) []Token {
	var tokens []Token
	for sql != "" {
		t := First(sql)
		tokens, sql = append(tokens, t), sql[len(t.Text):]
	}
	return tokens
}

// First is the token at the start of a text, which must not be empty.
func First(sql string) Token {
	if rest := strings.TrimLeft(sql, WhiteSpace); rest != sql {
		return Token{Kind: Space, Text: sql[:len(sql)-len(rest)]}
	}
	switch {
	case strings.HasPrefix(sql, "--"):
		line, _, _ := strings.Cut(sql, "\n")
		return Token{Kind: Comment, Text: line, Open: "--"}
	case strings.HasPrefix(sql, "/*"):
		return blockComment(sql)
	case sql[0] == '"':
		return quoted(QuotedName, sql, `"`)
	}
	if open := quoteOpening.FindString(sql); strings.HasPrefix(open, "$") {
		return dollarQuoted(sql, open)
	} else if open != "" {
		return quoted(String, sql, open)
	}
	if text := name.FindString(sql); text != "" {
		return Token{Kind: Word, Text: text}
	}
	if text := numberedSlot.FindString(sql); text != "" {
		return Token{Kind: Parameter, Text: text}
	}
	if text := numeral.FindString(sql); text != "" {
		// A sign belongs to the exponent of 1e-5, but not to 1-5.
		if sign := strings.IndexAny(text, "-+"); sign > 0 && text[sign-1] != 'e' && text[sign-1] != 'E' {
			text = text[:sign]
		}
		return Token{Kind: Number, Text: text}
	}
	return Token{Kind: Symbol, Text: sql[:1]}
}

// HasEscapes reports the opening of a string in which a backslash escapes.
func HasEscapes(open string) bool { return strings.EqualFold(open, "E'") }

func quoted(kind Kind, sql, open string) Token {
	end := open[len(open)-1:]
	for at := len(open); at < len(sql); at++ {
		switch {
		case sql[at] == '\\' && HasEscapes(open), strings.HasPrefix(sql[at:], end+end):
			at++
		case sql[at] == end[0]:
			return Token{kind, sql[:at+1], open, end}
		}
	}
	return Token{kind, sql, open, ""}
}

func dollarQuoted(sql, tag string) Token {
	if length := strings.Index(sql[len(tag):], tag); length >= 0 {
		return Token{String, sql[:length+2*len(tag)], tag, tag}
	}
	return Token{String, sql, tag, ""}
}

func blockComment(sql string) Token {
	depth := 0
	for at := 0; at+1 < len(sql); at++ {
		switch sql[at : at+2] {
		case "/*":
			depth, at = depth+1, at+1
		case "*/":
			if depth, at = depth-1, at+1; depth == 0 {
				return Token{Comment, sql[:at+1], "/*", "*/"}
			}
		}
	}
	return Token{Comment, sql, "/*", ""}
}
