package table

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// maxObject bounds one row of JSON, in bytes.
const maxObject = 1 << 20

// fieldName matches what expanded output puts in front of a JSON value.
var fieldName = regexp.MustCompile(`^\w+ *[` + text.Bars + `] *`)

// unframe takes off the borders and marks that psql draws around JSON.
//
//	| {"reads": 310, +|    {"reads": 310,
//	json_agg | [{"a":1}    [{"a":1}
func unframe(line string) string {
	line = strings.TrimRight(strings.TrimLeft(line, " \t"+text.Bars), " \t+↵"+text.Bars)
	if at := strings.IndexAny(line, "[{"); at > 0 && len(fieldName.FindString(line[:at])) == at {
		return line[at:]
	}
	return line
}

func opensJSON(line string) bool {
	if !text.ContainsAny(line, "{", "[") {
		return false
	}
	if !strings.ContainsAny(line, "[{") {
		return false
	}
	line = unframe(line)
	if rest, found := strings.CutPrefix(line, "["); found {
		line = strings.TrimSpace(rest)
		return line == "" || line[0] == '{'
	}
	return strings.HasPrefix(line, "{")
}

// jsonCursor walks over JSON text, without the frame that psql draws around it.
type jsonCursor struct {
	s    *scanner
	line int
	rest string
}

func (c *jsonCursor) nextLine() bool {
	line, ok := c.s.line(c.line + 1)
	if ok {
		c.line++
		c.rest = unframe(line)
	}
	return ok
}

// peek returns the next byte that is not a space or a comma, or 0 at a blank line or the end.
func (c *jsonCursor) peek() byte {
	for {
		c.rest = strings.TrimLeft(c.rest, " \t,")
		if c.rest != "" {
			return c.rest[0]
		}
		if !c.nextLine() || c.rest == "" {
			return 0
		}
	}
}

// readObject returns the text from an opening brace to the closing one. It gives
// up at anything nested, which is no row of a table.
func (c *jsonCursor) readObject() (object string, ok bool) {
	var out strings.Builder
	for from := 1; out.Len() < maxObject; from = 0 {
		inString := false
		for i := from; i < len(c.rest); i++ {
			switch b := c.rest[i]; {
			case inString && b == '\\':
				i++
			case b == '"':
				inString = !inString
			case !inString && (b == '{' || b == '['):
				return "", false
			case !inString && b == '}':
				out.WriteString(c.rest[:i+1])
				c.rest = c.rest[i+1:]
				return out.String(), true
			}
		}
		out.WriteString(c.rest + "\n")
		if !c.nextLine() {
			break
		}
	}
	return "", false
}

// readFields reads one flat object. Strings lose their quotes, and null is empty.
func (c *jsonCursor) readFields() (names, values []string, ok bool) {
	object, ok := c.readObject()
	if !ok || !json.Valid([]byte(object)) {
		return nil, nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(object))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		var raw json.RawMessage
		key, err = decoder.Token()
		if err == nil {
			err = decoder.Decode(&raw)
		}
		value := string(raw)
		if err == nil && (value == "null" || value[0] == '"') {
			value = ""
			err = json.Unmarshal(raw, &value)
		}
		name, _ := key.(string)
		names, values = append(names, name), append(values, value)
	}
	return names, values, err == nil && len(names) <= maxFields
}

// jsonAt reads an array of flat objects, or a run of them, if one begins at index i.
//
//	[{"object": "relation", "reads": 310},    the columns object and reads,
//	 {"object": "wal", "reads": 7}]           and two rows
func (s *scanner) jsonAt(i int) *Table {
	c := &jsonCursor{s: s, line: i - 1}
	t := newTable(s.doc, i, nil)
	t.pointOnly = true
	t.OneResult = c.peek() == '['
	if t.OneResult {
		c.rest = c.rest[1:]
	}
	for c.peek() == '{' {
		row := Row{Line: c.line}
		names, values, ok := c.readFields()
		if len(t.Rows) == 0 && (!ok || !s.wanted.Header(columnsOf(names))) {
			return nil
		}
		switch {
		case ok && !t.OneResult && !s.wanted.Header(columnsOf(names)):
			return t.padRows()
		case ok:
			t.addFields(row, names, values)
		case c.line == len(s.doc.Lines)-1 && !strings.Contains(s.doc.Lines[c.line].Text, "}"):
			t.cutLine, c.rest = row.Line, ""
		default:
			t.fail(row.Line, "this row is not a valid, flat JSON object; mend or remove it")
			t.Last = c.line
			return t.padRows()
		}
		t.Last = c.line
	}
	if len(t.Rows) == 0 {
		return nil
	}
	if strings.HasPrefix(c.rest, "]") {
		t.Last = c.line
		if above, _ := s.line(i - 1); !t.OneResult && strings.Contains(above, "}") {
			t.fail(i-1, "the JSON array does not begin at the start of a line, so some rows cannot be read; save it with psql -At")
		}
	} else if t.OneResult && t.cutLine == none {
		t.cutLine = t.Last
	}
	s.includeFrame(t)
	return t.padRows()
}

// addFields matches values to columns by name, since json_strip_nulls leaves some out.
func (t *Table) addFields(row Row, names, values []string) {
	row.Cells = make([]string, len(t.Columns))
	for i, name := range names {
		column := i
		if i >= len(t.Columns) || t.Columns[i].Spelling != name {
			column = slices.IndexFunc(t.Columns, func(c Column) bool { return c.Spelling == name })
		}
		switch {
		case column != none:
			row.Cells[column] = values[i]
		case len(t.Columns) < maxFields:
			t.Columns, row.Cells = append(t.Columns, columnsOf(names[i:i+1])...), append(row.Cells, values[i])
		default:
			t.fail(row.Line, "the rows have over %d different fields; select fewer", maxFields)
		}
	}
	t.add(row)
}

// padRows gives every row a cell for the columns that only later objects had, and returns t.
func (t *Table) padRows() *Table {
	t.Width = len(t.Columns)
	for i, row := range t.Rows {
		t.Rows[i].Cells = slices.Concat(row.Cells, make([]string, t.Width-len(row.Cells)))
	}
	return t
}

// includeFrame extends t over the one-column table in which psql printed the JSON.
//
//	    json_agg
//	----------------
//	 [{"reads":310}]    t is this line before, and all four after
//	(1 row)
func (s *scanner) includeFrame(t *Table) {
	if s.ruleAt(t.Last + 1) {
		t.Last++
	}
	_, hasFooter := s.footerAt(t.Last + 1)
	if hasFooter {
		t.Last++
	}
	if _, expanded := s.recordAt(t.First - 1); expanded {
		t.First--
	} else if _, ok := s.line(t.First - 2); ok && s.ruleAt(t.First-1) {
		t.First -= 2
		if s.ruleAt(t.First - 1) {
			t.First--
		}
	} else if above, ok := s.line(t.First - 1); ok && hasFooter && len(strings.Fields(above)) == 1 {
		t.First--
	}
}
