package fold

import (
	"iter"
	"strings"

	"github.com/DataDog/go-sqllexer"
)

type kind int

const (
	blank kind = iota
	word
	constant
	operator
	punctuation
)

type token struct {
	kind kind
	text string
}

// tokens leaves out white space and comments.
func tokens(sql string) iter.Seq[token] {
	return func(yield func(token) bool) {
		var lexer *sqllexer.Lexer
		for sql != "" {
			if lexer == nil {
				lexer = sqllexer.New(sql, sqllexer.WithDBMS(sqllexer.DBMSPostgres))
			}
			scanned := lexer.Scan()
			k, length := correct(scanned, sql)
			if length != len(scanned.Value) {
				lexer = nil
			}
			if k != blank && !yield(token{k, sql[:length]}) {
				return
			}
			sql = sql[length:]
		}
	}
}

// correct cuts a token as PostgreSQL would. The library serves many dialects, and
// takes "id/1000" for one name, "=-" for one operator, and "@5" for a parameter.
func correct(t *sqllexer.Token, sql string) (k kind, length int) {
	if length = commentLength(sql); length > 0 {
		return blank, length
	}
	switch first := sql[0]; {
	case first <= ' ':
		return blank, max(1, len(t.Value))
	case first == '"':
		return word, nameLength(sql)
	case strings.HasPrefix(sql, "::"):
		return punctuation, 2
	case strings.IndexByte(operatorBytes, first) >= 0:
		return operator, operatorLength(sql)
	case first == '.' && len(sql) > 1 && isDigit(sql[1]):
		return constant, len(sql) - len(strings.TrimLeft(sql[1:], "0123456789"))
	}
	switch t.Type {
	case sqllexer.STRING, sqllexer.INCOMPLETE_STRING, sqllexer.DOLLAR_QUOTED_STRING, sqllexer.DOLLAR_QUOTED_FUNCTION,
		sqllexer.NUMBER, sqllexer.POSITIONAL_PARAMETER:
		return constant, len(t.Value)
	}
	if !inName[sql[0]] {
		return punctuation, 1
	}
	length = nameLength(sql)
	// The letter of E'\n', B'01', X'ff' or N'abc' is part of the constant.
	if length == 1 && strings.HasPrefix(sql[1:], "'") && strings.IndexByte("ebxn", sql[0]|0x20) >= 0 {
		return blank, 1
	}
	return word, length
}

// nameLength takes in all parts of a qualified name, such as s."T".a.
func nameLength(sql string) (length int) {
	for quoted := false; length < len(sql); length++ {
		if c := sql[length]; c == '"' {
			quoted = !quoted
		} else if !quoted && !inName[c] && (c != '.' || length+1 == len(sql) || isDigit(sql[length+1])) {
			break
		}
	}
	return length
}

const operatorBytes = "+-*/<>=~!@#%^&|`?"

// operatorLength follows "Operators" under "Lexical Structure" in PostgreSQL's manual.
func operatorLength(sql string) int {
	const longest = 63
	length := 1
	for length < min(len(sql), longest) && strings.IndexByte(operatorBytes, sql[length]) >= 0 &&
		!strings.HasPrefix(sql[length:], "--") && !strings.HasPrefix(sql[length:], "/*") {
		length++
	}
	if !strings.ContainsAny(sql[:length], "~!@#%^&|`?") {
		length = max(1, len(strings.TrimRight(sql[:length], "+-")))
	}
	return length
}
