package plan

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	// jsonStart allows for auto_explain's first key, and for jsonb's order of keys.
	jsonStart = regexp.MustCompile(`^[\[{ ]*"(Plan|Query Text|JIT)" ?:`)
	yamlRow   = regexp.MustCompile(`^(?:- )?\w[\w /.-]*:(?: (?:".*|-?[\d.]+|true|false))?$|^- ".*$`)
	// ownField matches the fields of JSON and YAML that nothing but a plan has.
	ownField = regexp.MustCompile(`^(?:- )?"?(?:Node Type|Parent Relationship|Startup Cost|Plan (?:Rows|Width)|Actual (?:Startup Time|Total Time|Loops)|` +
		`(?:Shared|Local|Temp) \w+ Blocks)"?: `)
	// xmlElement matches the tag that begins a row, with the text and the closing tag that follow it on its line.
	xmlElement = regexp.MustCompile(`^<(/?)([\w.-]+)>(?:(.*)(</[\w.-]+>))?`)
)

// readJSON reads up to the bracket that closes the plan, or as far as a cut one goes.
func readJSON(c cursor) body {
	if !strings.ContainsAny(c.doc.Lines[c.at].Text, `[{"`) || !opensJSON(c) {
		return body{}
	}
	var b body
	var nesting jsonNesting
	c.ownQuotes = !text.ContainsAny(c.doc.Lines[c.at].Text, `"[`, `"{`, `""Plan""`)
	for {
		r, ok := c.next()
		if !ok || !nesting.inString && r.text != "" && strings.IndexAny(r.text, `"[]{}`) != 0 && !isElision(r.text) || isForeign(r.text) {
			return b
		}
		if r.text == "" {
			nesting.inString = false
			continue
		}
		b.rows, b.end = append(b.rows, r), c
		b.times = append(b.times, nesting.scan(r)...)
		if nesting.isClosed() {
			return b
		}
	}
}

func opensJSON(c cursor) bool {
	const mostBrackets = 4
	for range mostBrackets {
		r, ok := c.next()
		if !ok || r.text == "" || strings.Trim(r.text, "[{ ") != "" {
			return jsonStart.MatchString(r.text)
		}
	}
	return false
}

// jsonNesting follows the brackets of a document, which may have lost its first.
type jsonNesting struct {
	// top is the depth of the first key. Deeper times are those of a distributed plan's tasks.
	depth, top       int
	sawKey, inString bool
}

func (n *jsonNesting) isClosed() bool { return n.sawKey && n.depth < min(n.top, 1) }

// scan follows a row, and returns the statement's times in it.
func (n *jsonNesting) scan(r row) (times []Time) {
	const longestField = 60
	for at := 0; at < len(r.text); at++ {
		switch c := r.text[at]; {
		case n.inString && c == '\\':
			at++
		case n.inString:
			n.inString = c != '"'
		case c == '"':
			if !n.sawKey {
				n.top, n.sawKey = n.depth, true
			}
			n.inString = true
			// Where an author has cut rows out, only the indentation is left to go by.
			if n.depth > n.top && (at > 0 || r.indent > 2*n.top+2) {
				continue
			}
			field := r.text[at:min(len(r.text), at+longestField)]
			if m := timeField.FindStringSubmatch(field); m != nil && strings.HasPrefix(field, m[0]) {
				times = append(times, newTime(r, m[1], m[2]))
			}
		case c == '[' || c == '{':
			n.depth++
		case c == ']' || c == '}':
			n.depth--
		}
	}
	return times
}

// readFields reads an excerpt of JSON or YAML, whose start is cut off. It leaves the times to the caller.
func readFields(c cursor) body {
	first, _ := c.next()
	if !ownField.MatchString(first.text) {
		return body{}
	}
	isJSON := first.text[0] == '"'
	c.ownQuotes = !c.inQuotes
	b := body{rows: []row{first}, end: c, excerpt: true}
	for {
		r, ok := c.next()
		fits := isJSON && strings.IndexAny(r.text, `"[]{}`) == 0 || !isJSON && yamlRow.MatchString(r.text)
		if !ok || !fits || TimesOn(r.text, r.line) != nil {
			return b
		}
		if !strings.HasSuffix(r.text, ":") { // or else it may be a heading
			b.rows, b.end = append(b.rows, r), c
		}
	}
}

// readYAML reads up to the execution time. A key without a value is the plan's only if more follows, since it may be a heading.
func readYAML(c cursor) body {
	if !strings.Contains(c.doc.Lines[c.at].Text, "- Plan:") {
		return body{}
	}
	first, _ := c.next()
	if first.text != "- Plan:" {
		return body{}
	}
	b := body{rows: []row{first}, end: c}
	for {
		r, ok := c.next()
		isDeeper := r.indent > first.indent
		if !ok || r.text == "" || r.text == first.text && !isDeeper || !yamlRow.MatchString(r.text) && (isForeign(r.text) || !isDeeper && !c.boxed && r.indent != first.indent+1 && !isElision(r.text) && !strings.HasSuffix(r.text, `"`)) {
			return b
		}
		if strings.HasSuffix(r.text, ":") && !isDeeper {
			continue
		}
		b.rows, b.end = append(b.rows, r), c
		const deepestKey = 4 // two, and two for a first line that was trimmed
		if time, isTime := textTime(r); isTime && r.indent <= first.indent+deepestKey {
			if b.times = append(b.times, time); !time.Planning {
				return b
			}
		}
	}
}

// readXML reads up to </explain>.
func readXML(c cursor) body {
	if !strings.Contains(c.doc.Lines[c.at].Text, "<explain") {
		return body{}
	}
	var b body
	queries := 0 // a distributed plan nests those of its tasks
	for {
		r, ok := c.next()
		if !ok || r.text == "" || isForeign(r.text) && !strings.Contains(r.text, "<") || len(b.rows) == 0 && !strings.HasPrefix(r.text, "<explain") {
			return b
		}
		if !strings.ContainsAny(r.text, "<>") && !isElision(r.text) {
			return b
		}
		queries += strings.Count(r.text, "<Query>") - strings.Count(r.text, "</Query>")
		asText := r
		if m := xmlElement.FindStringSubmatch(r.text); m != nil && m[0] == r.text && m[4] != "" {
			asText.text = strings.ReplaceAll(m[2], "-", " ") + ": " + m[3]
		}
		if time, isTime := textTime(asText); isTime && queries <= 1 {
			b.times = append(b.times, time)
		}
		b.rows, b.end = append(b.rows, r), c
		if strings.HasSuffix(r.text, "</explain>") {
			return b
		}
	}
}
