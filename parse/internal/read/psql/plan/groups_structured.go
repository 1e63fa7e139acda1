package plan

import (
	"encoding/json"
	"html"
	"strings"
)

// parsed is what a grammar makes of a plan's rows.
type parsed struct {
	// top holds the fields of the whole statement, "Plan" among them.
	top *group
	// flaw is the first sign that the plan was cut or broken.
	flaw *Flaw
	// isText says that the nodes have their types as TEXT spells them.
	isText bool
}

func (p *parsed) flawed(line int, reason string) {
	if p.flaw == nil {
		p.flaw = &Flaw{Line: line, Reason: reason}
	}
}

// level is an open object or list. A list adds to the field name of the group around it.
type level struct {
	*group
	name   string
	isList bool
	// indent is that of a YAML group's keys.
	indent int
}

// groupsOfJSON does without encoding/json's decoder, which gives up on a document that an author has cut or a mail has wrapped.
func groupsOfJSON(rows []row) parsed {
	p := parsed{top: &group{line: rows[0].line}}
	open := []level{{group: p.top}}
	key, sawKey := "", false
	for token := range jsonTokens(rows) {
		at := open[len(open)-1]
		if at.isList {
			key = at.name
		}
		switch token.mark {
		case '{':
			if sawKey {
				open = append(open, level{group: at.open(key, token.line)})
			}
		case '[':
			if sawKey {
				open = append(open, level{group: at.group, name: key, isList: true})
			}
		case '}', ']':
			if len(open) > 1 && at.isList != (token.mark == ']') {
				p.flawed(token.line, "its brackets do not match")
			}
			open = open[:max(1, len(open)-1)]
		case ':':
			if at.isList {
				p.flawed(token.line, "its brackets do not match")
			}
			key, sawKey = token.text, true
		case '?':
			p.flawed(token.line, linesLeftOut)
		default:
			if at.isList {
				at.list(key, token.text)
			} else {
				at.set(key, token.text)
			}
		}
	}
	if len(open) > 1 {
		p.flawed(rows[len(rows)-1].line, endsEarly)
	}
	return p
}

// jsonToken has a bracket for its mark, or ':' for a key, '?' for what is no JSON, and 0 for a value.
type jsonToken struct {
	mark byte
	text string
	line int
}

func jsonTokens(rows []row) func(func(jsonToken) bool) {
	return func(yield func(jsonToken) bool) {
		for n := 0; n < len(rows); n++ {
			for rest := rows[n].text; rest != ""; rest = strings.TrimLeft(rest, " ,") {
				token := jsonToken{line: rows[n].line}
				switch rest[0] {
				case '{', '}', '[', ']':
					token.mark, rest = rest[0], rest[1:]
				case '"':
					var pieces []string
					end := closingQuote(rest, 1)
					for ; end < 0 && n+1 < len(rows); end = closingQuote(rest, 0) { // a mail has wrapped it
						n++
						pieces, rest = append(pieces, rest), rows[n].text
					}
					if end < 0 {
						return
					}
					token.text, rest = unescaped(strings.Join(append(pieces, rest[:end+1]), " ")), strings.TrimLeft(rest[end+1:], " ")
					if after, isKey := strings.CutPrefix(rest, ":"); isKey {
						token.mark, rest = ':', after
					}
				default:
					end := 1 + strings.IndexAny(rest[1:]+",", ` ,"{}[]`)
					if token.text, rest = rest[:end], rest[end:]; !isLiteral(token.text) {
						token.mark = '?'
					}
				}
				if !yield(token) {
					return
				}
			}
		}
	}
}

func isLiteral(word string) bool {
	return word == "true" || word == "false" || word == "null" || strings.ContainsAny(word, "0123456789") && strings.Trim(word, "0123456789.eE+-") == ""
}

// closingQuote returns the index of the first quote from an index on that is not escaped, or -1.
func closingQuote(s string, from int) int {
	for at := from; at < len(s); at++ {
		switch s[at] {
		case '\\':
			at++
		case '"':
			return at
		}
	}
	return -1
}

// unescaped reads a string as JSON and YAML quote it. A bare word stays as it is.
func unescaped(quoted string) string {
	var plain string
	if strings.Contains(quoted, `\`) && json.Unmarshal([]byte(quoted), &plain) == nil {
		return strings.Join(strings.Fields(plain), " ")
	}
	return strings.TrimSuffix(strings.TrimPrefix(quoted, `"`), `"`)
}

// groupsOfYAML goes by the indentation of the keys.
//
//	Plans:                        a key without a value waits for what is below it
//	  - Node Type: "Seq Scan"     opens a group of "Plans"
//	    Sort Key:
//	      - "total"               a value of "Sort Key"
func groupsOfYAML(rows []row) parsed {
	p := parsed{top: &group{line: rows[0].line}}
	// The first line may have been trimmed, so the statement's keys are all that stand left of the top node's.
	open := []level{{group: p.top, name: "Plan", indent: -1}}
	for _, r := range rows[1:] {
		line, isItem := strings.CutPrefix(r.text, "- ")
		key, value, isField := strings.Cut(line, ":")
		switch {
		case isItem && strings.IndexAny(line, `"`) == 0:
			at := open[len(open)-1]
			at.list(at.name, unescaped(line))
			continue
		case isElision(r.text):
			p.flawed(r.line, linesLeftOut)
			continue
		case !isField || !yamlRow.MatchString(r.text):
			if isItem || r.text == "-" { // a list in a list, as of grouping sets
				continue
			}
			p.flawed(r.line, "this line is no field")
			continue
		}
		indent := r.indent + len(r.text) - len(line)
		for len(open) > 1 && (indent < open[len(open)-1].indent || isItem && indent == open[len(open)-1].indent) {
			open = open[:len(open)-1]
		}
		switch at := open[len(open)-1]; {
		case at.name != "" && indent > at.indent && (len(open) > 1 || at.indent < 0 || isItem || indent > at.indent+1):
			if len(open) == 1 && at.indent < 0 {
				open[0].indent = indent - 2
			}
			open = append(open, level{group: at.open(at.name, r.line), indent: indent})
		case isItem:
			p.flawed(r.line, indentationLost)
			if key == "Node Type" && len(open) > 1 {
				open = append(open[:2], level{group: open[1].open("Plans", r.line), indent: r.indent})
			}
		}
		at := &open[len(open)-1]
		if at.name = ""; value == "" {
			at.name = key
		} else {
			at.set(key, unescaped(strings.TrimSpace(value)))
		}
	}
	return p
}

// xmlLists are the elements whose children are all of one list, as <Plans> has a <Plan> for each.
var xmlLists = map[string]bool{"Plans": true, "Workers": true, "Triggers": true, "Grouping Sets": true}

// groupsOfXML takes an element with text for a value, and any other for a group.
func groupsOfXML(rows []row) parsed {
	p := parsed{top: &group{line: rows[0].line}}
	open := []level{{group: p.top}}
	for _, r := range rows {
		if isElision(r.text) {
			p.flawed(r.line, linesLeftOut)
		}
		if m := xmlElement.FindStringSubmatch(r.text); m != nil {
			at, name := open[len(open)-1], xmlName(m[2])
			switch closes, value := m[1] != "", html.UnescapeString(m[3]); {
			case name == "explain" || name == "Query" && len(open) == 1:
			case closes:
				if at.name != name {
					p.flawed(r.line, "its tags do not match")
				}
				open = open[:max(1, len(open)-1)]
			case m[4] != "" && name == "Item" && len(open) > 1:
				open[len(open)-2].list(at.name, value)
			case m[4] != "":
				at.set(name, value)
			case xmlLists[name]:
				open = append(open, level{group: at.group, name: name, isList: true})
			case at.isList:
				open = append(open, level{group: at.open(at.name, r.line), name: name})
			default:
				open = append(open, level{group: at.open(name, r.line), name: name})
			}
		}
	}
	if len(open) > 1 {
		p.flawed(rows[len(rows)-1].line, endsEarly)
	}
	return p
}

// ownHyphens gives back the hyphens of the names that have one in the other formats too.
var ownHyphens = strings.NewReplacer("One-Time", "One-Time", "Full-sort", "Full-sort", "Pre-sorted", "Pre-sorted", "-", " ")

func xmlName(tag string) string { return ownHyphens.Replace(tag) }
