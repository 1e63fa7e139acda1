// Package hide takes passwords, and on request all constants of SQL, out of what
// was read, since reports are mailed and stored.
package hide

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/sqltoken"
)

var (
	// statementStart also knows the names that plans get, and a clause with a password whose statement was cut off.
	statementStart = regexp.MustCompile(`(?i)^(?:/\*(?:[\s+]|.*\*/)|--.*\n|plan on |\\(?:set|copy) |\(*(?:` +
		`(?:select|values|explain)[\s('"*]|(?:execute|call|copy|declare|prepare|notify|grant|revoke|vacuum|fetch|create|alter|drop|begin)[\s;]|` +
		`(?:insert|merge)\s+into\s|delete\s+from\s|comment\s+on\s|update\s+(?:\S+\s+){1,4}set\s|do\s*(?:\$|e?'|language\s)|` +
		`with\s+(?:recursive\s|\S+\s*(?:\([^)]*\)\s*)?as\b)|set\s+(?:(?:local|session|role|time)\s|[\w."]+(?:\s*=|\s+to\s))|` +
		`where\s+\S+\s*[=<>]|password(?:\s*|\s+e|\s+u&)'|password\s+\$\w*\$))`)
	sentenceStart = regexp.MustCompile(`(?i)^\w+ (?:the|an|this|that|these|each|it) |^explain analyze,`)
)

// startsStatement is true of "select 1", and false of "select-1" and "Select the columns".
func startsStatement(text string) bool {
	const longestStart = 300
	text = text[:min(len(text), longestStart)]
	return statementStart.MatchString(text) && !sentenceStart.MatchString(text)
}

// rewriter finds the SQL in a text that may be a statement, a shell's command or a sentence.
//
//	SELECT 1                     all of it
//	psql -p 5433 -c "SELECT 1"   what the quotes hold
//	statement 2: SELECT 1        the end
type rewriter struct {
	// sql rewrites a statement. Its depth counts the quotes around it.
	sql func(text string, depth int) string
	// word, if not nil, may replace the start of what is no SQL, and returns the length that it used.
	word func(text string) (replacement string, length int)
}

// deepest bounds the work on quotes within quotes. What lies deeper is hidden whole.
const deepest = 12

func (r rewriter) rewrite(text string, depth int) string {
	if depth > deepest {
		return hidden
	}
	var out strings.Builder
	for text != "" {
		replacement, length := r.rewriteStart(text, depth)
		out.WriteString(replacement)
		text = text[length:]
	}
	return out.String()
}

func (r rewriter) rewriteStart(text string, depth int) (replacement string, length int) {
	if strings.IndexByte(sqltoken.WhiteSpace, text[0]) >= 0 {
		return text[:1], 1
	}
	if startsStatement(text) {
		return r.sql(text, depth), len(text)
	}
	if r.word != nil {
		if replacement, length := r.word(text); length > 0 {
			return replacement, length
		}
	}
	if isQuote(text[0]) {
		w := firstShellWord(text)
		if changed := r.rewrite(w.content, depth+1); changed != w.content {
			return w.requote(changed), w.length
		}
		return text[:w.length], w.length
	}
	length = max(1, len(bareStart.FindString(text)))
	return text[:length], length
}

// bareStart ends where a statement, a quotation or an assignment may begin. The apostrophe of "master's" opens nothing, but that of -c'...' does.
var bareStart = regexp.MustCompile(`^(?:\w+'(?:s|t|ll|re|ve)\b|[\w.-]+)`)

func isQuote(c byte) bool { return c == '\'' || c == '"' }
