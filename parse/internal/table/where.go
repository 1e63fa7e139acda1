package table

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// maxNesting bounds the parentheses that are opened in search of equalities.
const maxNesting = 8

var sqlToken = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|$)|::\s*\w+|'(?:[^']|'')*'|"[^"]*"|[\pL\d_.]+|[<>=!~]+|\S`)

// Equalities returns the column = constant conditions that every row of the
// table meets, by the WHERE clause of its query.
//
//	where object = 'wal' and context in ('init')    object=wal, context=init
//	where object = 'wal' and reads > 0              object=wal
//	where object = 'wal' or context = 'init'        none
func (t *Table) Equalities() map[string]string {
	equalities := map[string]string{}
	collectEqualities(whereClause(tokenize(t.Query)), equalities, 0)
	return equalities
}

var sqlName = regexp.MustCompile(`\w+`)

// Names lists the words of the table's query in lower case, without those of its comments.
func (t *Table) Names() []string {
	return sqlName.FindAllString(strings.Join(tokenize(t.Query), " "), -1)
}

// tokenize drops comments and casts, and lowers all but string constants.
func tokenize(query string) []string {
	var tokens []string
	for _, token := range sqlToken.FindAllString(query, -1) {
		switch {
		case strings.HasPrefix(token, "--"), strings.HasPrefix(token, "/*"), strings.HasPrefix(token, "::"):
		case token[0] == '\'':
			tokens = append(tokens, token)
		default:
			tokens = append(tokens, strings.ToLower(token))
		}
	}
	return tokens
}

// splitOuter cuts tokens at the words, outside all brackets: "a and (b and c)" at "and" has two parts.
func splitOuter(tokens []string, words ...string) [][]string {
	var parts [][]string
	depth, start := 0, 0
	for i, token := range tokens {
		switch {
		case token == "(" || token == "[" || token == "case":
			depth++
		case depth == 0 && slices.Contains(words, token):
			parts, start = append(parts, tokens[start:i]), i+1
		case token == ")" || token == "]" || token == "end":
			depth--
		}
	}
	return append(parts, tokens[start:])
}

// whereClause returns the condition of the outermost query, even within COPY (...).
// A UNION or its like has none that holds for every row.
func whereClause(tokens []string) []string {
	if len(tokens) > 0 && tokens[0] == `\` {
		tokens = tokens[1:]
	}
	if len(tokens) > 2 && tokens[0] == "copy" && tokens[1] == "(" {
		tokens = splitOuter(tokens[2:], ")")[0]
	}
	parts := splitOuter(tokens, "where")
	if len(parts) != 2 || len(splitOuter(tokens, "union", "except", "intersect")) > 1 {
		return nil
	}
	return splitOuter(parts[1], "group", "order", "having", "window", "limit", "offset", "fetch", ";", `\`)[0]
}

func collectEqualities(condition []string, into map[string]string, depth int) {
	if depth > maxNesting || len(splitOuter(condition, "or")) > 1 {
		return
	}
	for _, term := range splitOuter(condition, "and") {
		switch last := len(term) - 1; {
		case last > 0 && term[0] == "(" && len(splitOuter(term[1:], ")")[0]) == last-1:
			collectEqualities(term[1:last], into, depth+1)
		case len(term) == 3 && term[1] == "=":
			addEquality(term[0], term[2], into)
			addEquality(term[2], term[0], into)
		case len(term) == 5 && term[1] == "in" && term[2] == "(":
			addEquality(term[0], term[3], into)
		}
	}
}

func addEquality(column, constant string, into map[string]string) {
	name := lex.Identifier(column[strings.LastIndexByte(column, '.')+1:])
	if column[0] == '\'' || lex.StartsWithDigit(column) || name == "" {
		return
	}
	if value, _, quoted := cutQuoted(constant, '\''); quoted {
		into[name] = value
	} else if lex.IsNumber(constant) {
		into[name] = constant
	}
}
