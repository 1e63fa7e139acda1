package record

import (
	"bytes"
	"html"

	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
)

// splitPlan takes the statement out of what auto_explain wrote after "plan:". The plan keeps
// the number of its lines, so that each node's line in the file is known.
//
//	Query Text: SELECT *                    "Query Text": "SELECT *\n  FROM t",
//	  FROM t                                <Query-Text>SELECT * ...</Query-Text>
//	Seq Scan on t  (cost=0.00..1.05 ...
func splitPlan(text []byte) (sql, plan []byte) {
	switch start := bytes.TrimLeft(text, " \n"); {
	case bytes.HasPrefix(start, []byte("<")):
		_, rest, _ := bytes.Cut(text, []byte("<Query-Text>"))
		escaped, _, _ := bytes.Cut(rest, []byte("</Query-Text>"))
		return []byte(html.UnescapeString(string(escaped))), text
	case bytes.HasPrefix(start, []byte("{")):
		_, rest, _ := bytes.Cut(text, []byte(`"Query Text": "`))
		return entry.Unescape(nil, rest), text
	// No statement starts with a quote, so this is YAML.
	case bytes.HasPrefix(start, []byte(`Query Text: "`)):
		return entry.Unescape(nil, start[len(`Query Text: "`):]), text
	}
	head, firstNode := text, len(text)
	if cost := bytes.Index(text, []byte("  (cost=")); cost >= 0 {
		firstNode = bytes.LastIndexByte(text[:cost], '\n') + 1
		head = text[:firstNode]
	}
	_, sql, _ = bytes.Cut(head, []byte("Query Text: "))
	sql, _, _ = bytes.Cut(sql, []byte("\nQuery Parameters: "))
	return sql, append(bytes.Repeat([]byte("\n"), bytes.Count(head, []byte("\n"))), text[firstNode:]...)
}
