package plan

import (
	"cmp"
	"slices"
	"strings"

	lists "github.com/pgverdict/pgverdict/internal/group"
)

// fieldsOfTitle reads "Seq Scan on orders o", which comes again in every run. It is nil for what is no title.
var fieldsOfTitle = lists.Memo(func(title string) []field {
	m := nodeTitle.FindStringSubmatch(title)
	if m == nil {
		return nil
	}
	var g group
	g.set("Node Type", m[1])
	g.set(writtenRelation, m[3])
	index, relation, alias := unquoted(m[2]), unquoted(m[3]), unquoted(m[4])
	switch _, kind := cutMode(m[1]); kind {
	case "Bitmap Index Scan":
		index, relation = relation, ""
	case "Subquery Scan", "Values Scan":
		alias, relation = relation, ""
	}
	g.set("Index Name", index)
	g.set("Relation Name", relation)
	g.set("Alias", alias)
	return g.fields
})

// describeNode reads "Seq Scan on orders o (cost=0.00..8.40 rows=5 width=4) (actual rows=7 loops=1)", and reports whether that is whole.
func describeNode(g *group, line string) bool {
	title, rest := line, ""
	if at := figures.FindStringIndex(line); at != nil {
		title, rest = line[:at[0]], line[at[0]:]
	}
	named := fieldsOfTitle(title)
	if named == nil {
		g.set("Node Type", cmp.Or(title, "?"))
		return false
	}
	const usualFields = 16
	g.fields = append(slices.Grow(g.fields, usualFields), named...)

	planned, actual, ran := strings.Cut(rest, "(actual ")
	setPairs(g, planned, plannedFields)
	setPairs(g, actual, actualFields)
	if strings.Contains(rest, "(never executed") {
		g.set("Actual Loops", "0")
	}
	_, hasCost := g.number("Total Cost")
	_, hasLoops := g.number("Actual Loops")
	return strings.Count(line, "(") <= strings.Count(line, ")") && hasCost == strings.Contains(planned, "cost=") && (hasLoops || !ran)
}

var (
	plannedFields = map[string]string{"cost": "Total Cost", "rows": "Plan Rows", "width": "Plan Width"}
	actualFields  = map[string]string{"time": "Actual Total Time", "rows": "Actual Rows", "loops": "Actual Loops"}
	heapFields    = map[string]string{"exact": "Exact Heap Blocks", "lossy": "Lossy Heap Blocks"}
)

// setPairs reads the named ones of "cost=0.00..8.40 rows=5". Of a range it takes the end.
func setPairs(g *group, pairs string, names map[string]string) {
	for pair := range strings.FieldsSeq(pairs) {
		key, value, _ := strings.Cut(strings.Trim(pair, "(),"), "=")
		if name := names[key]; name != "" {
			if _, end, isRange := strings.Cut(value, ".."); isRange {
				value = end
			}
			g.set(name, value)
		}
	}
}

func unquoted(name string) string {
	if len(name) < 2 || name[0] != '"' {
		return name
	}
	return strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
}
