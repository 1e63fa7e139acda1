// Package plan finds the output of EXPLAIN in a text: as TEXT, JSON, YAML or XML,
// in any frame that psql or another client draws, or in what a post has left of it.
//
//	│ Seq Scan on t  (cost=0.00..1.05 rows=5 wi…│
//	│…dth=0) (actual time=0.008..0.009 rows=5)  │    one row
//	│ Execution Time: 0.085 ms                  │    a row, and a time
//
// A cursor takes the frame off the rows, and a reader for each format says where they end.
// Its grammar then sorts them into groups of fields, of which [Plan.Tree] makes the nodes.
package plan

import (
	"strings"

	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Header is the name of the column in which the server returns a plan.
const Header = "QUERY PLAN"

// Plan is the output of one EXPLAIN.
type Plan struct {
	// First and Last are line indexes, inclusive. They take in the header, the frame and the footer.
	First, Last int
	// Excerpt marks details without their node, such as a JIT section. It has no times.
	Excerpt bool
	// Times are those of the whole statement, in the order of the text.
	Times []Time
	// rows wait for Tree, since finding a plan needs no nodes.
	rows    []row
	grammar func([]row) parsed
}

// Find returns the plans among the unclaimed lines, in order. It claims nothing.
func Find(doc *text.Doc) []Plan {
	if !doc.HasLine(hasMark) {
		return nil
	}
	var plans []Plan
	floor, untried := 0, 0
	for marked, line := range doc.Lines {
		if marked < untried || line.Claimed || !hasMark(line.Text) {
			continue
		}
		for i := max(untried, marked-markWithin); i <= marked; i++ {
			untried = i + 1
			if p, found := planAt(doc, i, floor); found {
				plans, floor, untried, i = append(plans, p), p.Last+1, p.Last+1, p.Last
			}
		}
	}
	return plans
}

// markWithin is how many lines below its start a plan has its first mark, at most.
const markWithin = 6

// hasMark is a cheap test that spares most lines the search.
func hasMark(line string) bool {
	if text.ContainsAny(line, "(cost", "(actual ", "Plan", "PLAN", "->  ", "Scan ", "<explain") {
		return true
	}
	return strings.Contains(line, ":") && (text.ContainsAny(line, `"JIT"`, `"Query Text"`, "Node Type", "Actual ", " Blocks") || !strings.HasPrefix(line, "Time") && ownDetail.MatchString(strings.Trim(line, ` "-+`+text.Bars)))
}

// body is the rows that a reader has accepted.
type body struct {
	rows  []row
	times []Time
	// end stands after the last of them.
	end     cursor
	excerpt bool
}

// formats are tried in this order. Excerpts have no tree, and so no grammar.
var formats = [...]struct {
	read    func(cursor) body
	grammar func([]row) parsed
}{{readJSON, groupsOfJSON}, {readYAML, groupsOfYAML}, {readXML, groupsOfXML}, {readFields, nil}, {readText, groupsOfText}}

// planAt reads the plan that starts at index first. Lines before floor belong to another.
func planAt(doc *text.Doc, first, floor int) (Plan, bool) {
	if doc.Lines[first].Claimed || text.IsBlank(doc.Lines[first].Text) {
		return Plan{}, false
	}
	start, headed := skipHeader(doc, first)
	c, opens := open(doc, start, headed)
	if !opens {
		return Plan{}, false
	}
	for _, format := range formats {
		b := format.read(c)
		if len(b.rows) == 0 {
			continue
		}
		p := Plan{First: first, Last: b.end.at - 1, Excerpt: b.excerpt}
		if b.excerpt {
			return p, true
		}
		if !headed && first > floor && (c.boxed || c.expanded) && isDivider(doc.Lines[first-1].Text) {
			p.First--
		}
		p.Last, p.Times, p.rows, p.grammar = b.end.footerEnd(len(b.rows)), b.times, b.rows, format.grammar
		return p, true
	}
	return Plan{}, false
}

// skipHeader returns the index of the first row below a header at index first, or first itself.
// A terminal or a mail may have broken the header and its rule into several lines.
func skipHeader(doc *text.Doc, first int) (start int, found bool) {
	const mostLines = 30
	words := ""
	for i := first; i < min(len(doc.Lines), first+mostLines) && !doc.Lines[i].Claimed; i++ {
		line := doc.Lines[i].Text
		switch word := strings.Trim(line, " \t-#\",;"+text.Bars); {
		case i == first && isDivider(line) && !isBoxTop(line):
			return first, false // it may underline a heading
		case word == "" || isDivider(line):
		case words != Header && (word == Header || words == "" && word == "QUERY" || words == "QUERY" && word == "PLAN"):
			words = strings.TrimSpace(words + " " + word)
		case words == Header:
			return i, true
		default:
			return first, false
		}
	}
	return first, false
}
