package label

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// QueryName is what titles call the statement in Benchmark, where that is not its short form. It is only for show: it goes
// wherever Benchmark goes, and no key or comparison of labels sees it, so that results with and without it pair.
const QueryName = "query_name"

// isAmong takes Benchmark to stand for QueryName too.
func isAmong(name string, names []string) bool {
	return slices.Contains(names, name) || name == QueryName && slices.Contains(names, Benchmark)
}

var (
	explain = regexp.MustCompile(`(?i)^explain\b ?(?:\(([\w, ']*)\) ?|((?:(?:analy[sz]e|verbose) )*))`)
	query   = regexp.MustCompile(`(?i)^\(*(?:select|with|insert|update|delete|merge|values|table|execute|create|declare|refresh)\b.`)
)

// CutExplain returns the query of a statement, and the options of the EXPLAIN before it, if any.
// It reports false for a benchmark that is no query, such as a shell command.
func CutExplain(statement string) (text, options string, isQuery bool) {
	m := explain.FindStringSubmatch(statement)
	if m == nil || !query.MatchString(statement[len(m[0]):]) {
		return statement, "", query.MatchString(statement)
	}
	if options = strings.TrimSpace(m[1] + m[2]); options == "" {
		options = "explain"
	}
	return statement[len(m[0]):], options, true
}

// ShortQuery is a query without its EXPLAIN, and without its middle if it is long. Any other benchmark stays as it is.
func ShortQuery(statement string) string {
	const longest, head, tail = 72, 44, 23
	text, _, isQuery := CutExplain(statement)
	if !isQuery || utf8.RuneCountInString(text) <= longest {
		return text
	}
	runes := []rune(text)
	start, end := string(runes[:head]), string(runes[len(runes)-tail:])
	if at := strings.LastIndexByte(start, ' '); at > head/2 {
		start = start[:at]
	}
	if at := strings.IndexByte(end, ' '); at >= 0 && at < tail/2 {
		end = end[at+1:]
	}
	return start + " ... " + end
}
