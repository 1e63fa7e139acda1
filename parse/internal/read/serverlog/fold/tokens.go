package fold

import (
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

// firstToken leaves the many forms of constants to the library. Names and operators follow PostgreSQL's own rules,
// since the library serves many dialects, and takes "id/1000" for one name, "=-" for one operator and "@5" for a parameter.
func firstToken(sql string) token {
	if length := commentLength(sql); length > 0 {
		return token{blank, sql[:length]}
	}
	switch first := sql[0]; {
	case first <= ' ':
		return token{blank, sql[:1]}
	case isDigit(first) || first == '\'' || first == '$':
		return token{constant, sql[:constantLength(sql, 0)]}
	case first == '.' && len(sql) > 1 && isDigit(sql[1]),
		strings.HasPrefix(sql[1:], "'") && strings.IndexByte("ebxn", first|0x20) >= 0:
		return token{constant, sql[:constantLength(sql, 1)]}
	case first == '"' || inName[first]:
		return token{word, sql[:nameLength(sql)]}
	case strings.HasPrefix(sql, "::"):
		return token{punctuation, sql[:2]}
	case strings.IndexByte(operatorBytes, first) >= 0:
		return token{operator, sql[:operatorLength(sql)]}
	}
	return token{punctuation, sql[:1]}
}

// constantLength takes in so many bytes that lead the constant, as the E of E'\n' and the point of .5 do.
func constantLength(sql string, lead int) (length int) {
	lexer := sqllexer.New(sql, sqllexer.WithDBMS(sqllexer.DBMSPostgres))
	for length <= lead {
		length += max(1, len(lexer.Scan().Value))
	}
	return min(length, len(sql))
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
