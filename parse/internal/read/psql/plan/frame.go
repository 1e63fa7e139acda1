package plan

import (
	"strings"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// The marks that psql puts in a cell's margin where it goes on in the next line.
const (
	wrapMarks    = ".…"
	newlineMarks = "+↵"
)

var (
	// fieldName is what \x puts before each row: aligned with a border, unaligned or as CSV, and without a border.
	fieldName = regexp.MustCompile(`^\s*(?:[` + text.Bars + `] )?` + Header + `(?:( [` + text.Bars + `] )|([|,])|( ))`)
	firstRow  = regexp.MustCompile(`^[\s` + text.Bars + `]*(\[\W*$|- Plan:|<explain|->)`)
	comment   = regexp.MustCompile(`^[ \t]*(--|#|//)(?:$|[^-#])`)
)

// row is a line of the plan as the server sent it.
type row struct {
	// text has no space around it, and indent is how much stood before it.
	text   string
	indent int
	// line is the index of its first line.
	line int
	// joined says that it was put together from wrapped pieces.
	joined bool
}

// frame is what a client drew around the rows. The first row shows it.
type frame struct {
	// comment is the mark before each line of a plan that was pasted into a script.
	comment string
	// boxed rows begin with a bar, and expanded ones with the header.
	boxed, expanded bool
	// margin is the number of characters before an expanded value that is aligned, or 0.
	margin int
	// indent is that of the first line. At border 1, a wrapped row goes on behind a mark just left of it.
	indent int
	// headed says that the header vouches for a plan.
	headed bool
	// mayBeProse says that neither a header nor the first line does, so that a point at its end is a full stop.
	mayBeProse bool
}

// cursor reads rows. It is a value, so a copy looks ahead.
type cursor struct {
	doc *text.Doc
	frame
	// at is the index of the next line, and quote the depth at which a mail quotes the plan.
	at    int
	quote int32
	// inQuotes says that a CSV cell is open.
	inQuotes bool
	// ownQuotes says that quotes are the plan's own, as those of JSON are.
	ownQuotes bool
}

// open puts a cursor on the line at index i, which may have a header above it.
func open(doc *text.Doc, i int, headed bool) (cursor, bool) {
	c := cursor{doc: doc, at: i, quote: doc.Lines[i].Quote}
	line := doc.Lines[i].Text
	if isDivider(line) {
		return c, false
	}
	if at := comment.FindStringSubmatchIndex(line); at != nil {
		c.comment, line = line[at[2]:at[3]], line[at[3]:]
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, " \t"))
	c.boxed = strings.ContainsRune(text.Bars, first)
	if strings.Contains(line, Header) {
		if m := fieldName.FindStringSubmatch(line); m != nil {
			c.expanded = true
			if m[2] == "" {
				c.margin = utf8.RuneCountInString(m[0])
			}
		}
	}
	c.indent, c.headed = indentOf(line), headed || c.expanded
	title, _, _ := strings.Cut(line, "(")
	c.mayBeProse = !c.headed && !firstRow.MatchString(line) && !hasEstimates(line) && !bareNode.MatchString(strings.Trim(title, " "+text.Bars))
	return c, true
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// isDivider reports whether the line is a rule, or the heading of a record.
func isDivider(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) > 2 && text.IsRule(line) || text.ContainsAny(line, "[ RECORD ", "* Record ")
}

func isBoxTop(line string) bool {
	return strings.IndexAny(strings.TrimSpace(line), "+┌╔╒╓") == 0
}

// line returns the line at index i without any comment mark, unless it cannot be part of the plan.
func (c *cursor) line(i int) (string, bool) {
	if i >= len(c.doc.Lines) || c.doc.Lines[i].Claimed {
		return "", false
	}
	line := c.doc.Lines[i].Text
	if c.comment != "" {
		rest, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), c.comment)
		return rest, found
	}
	return line, true
}

// next returns the next row, which may be blank. It reports false where the frame or the text ends.
func (c *cursor) next() (row, bool) {
	if c.expanded && !c.inQuotes {
		c.skipToRecord()
	}
	line, ok := c.line(c.at)
	if !ok || c.doc.Lines[c.at].Quote > c.quote || isDivider(line) {
		return row{}, false
	}
	// A mail client leaves the rest of a line that it wraps without its quote marks, but not the line after that.
	if c.doc.Lines[c.at].Quote < c.quote && (c.at+1 == len(c.doc.Lines) || c.doc.Lines[c.at+1].Quote != c.quote || text.IsBlank(line)) {
		return row{}, false
	}
	r := row{line: c.at}
	_, cell := c.cell(line)
	c.at++
	var whole strings.Builder
	for {
		head, rest, wrapped := c.wrapsOn(cell)
		if !wrapped {
			break
		}
		whole.WriteString(head)
		cell, r.joined = rest, true
		c.at++
	}
	cell = strings.TrimRight(whole.String()+cell, " \t")
	if mark, size := utf8.DecodeLastRuneInString(cell); strings.ContainsRune(newlineMarks, mark) {
		cell = cell[:len(cell)-size]
	}
	cell = c.unquote(cell)
	r.text, r.indent = text.Fold(cell), indentOf(cell)
	return r, true
}

// skipToRecord passes over what parts two records of one result.
func (c *cursor) skipToRecord() {
	line, _ := c.line(c.at)
	below, _ := c.line(c.at + 1)
	isFirst := text.ContainsAny(line+" ", "RECORD 1 ", "Record 1 ")
	if (isDivider(line) || text.IsBlank(line)) && !isFirst && fieldName.MatchString(below) {
		c.at++
	}
}

// cell cuts a line into the frame on its left, and the content without the frame on its right.
func (c *cursor) cell(line string) (left, content string) {
	switch {
	case c.expanded && !c.inQuotes && strings.Contains(line, Header):
		left = fieldName.FindString(line)
	case c.margin > 0:
		if runes := []rune(line); len(runes) > c.margin && strings.Trim(string(runes[:c.margin]), " :;"+wrapMarks+text.Bars) == "" {
			left = string(runes[:c.margin])
		}
	case c.boxed:
		if at := indentOf(line); strings.IndexAny(line[at:], text.Bars) == 0 {
			_, size := utf8.DecodeRuneInString(line[at:])
			left = line[:at+size]
		}
	}
	content = line[len(left):]
	trimmed := strings.TrimRight(content, " \t")
	if bar, size := utf8.DecodeLastRuneInString(trimmed); strings.ContainsRune(text.Bars, bar) && !strings.HasSuffix(trimmed, "||") {
		content = trimmed[:len(trimmed)-size]
	}
	return left, content
}

// wrapsOn reports whether psql wrapped a cell into the next line, and returns both pieces without their marks.
//
//	 Execution Time: 2.
//	..148 ms               "Execution Time: 2" and ".148 ms"
func (c *cursor) wrapsOn(cell string) (head, rest string, wrapped bool) {
	marked := strings.TrimRight(cell, " \t")
	mark, size := utf8.DecodeLastRuneInString(marked)
	hasMark := strings.ContainsRune(wrapMarks, mark)
	line, ok := c.line(c.at)
	if !ok || !hasMark && c.margin == 0 || text.IsBlank(line) {
		return "", "", false
	}
	head = marked[:len(marked)-size]
	left, rest := c.cell(line)
	switch {
	case strings.HasSuffix(left, "; "): // the old-ascii style
		if c.boxed {
			cell = strings.TrimSuffix(cell, " ")
		}
		return cell, rest, true
	case !hasMark || c.mayBeProse:
		return "", "", false
	case c.margin > 0:
		return head, rest, strings.HasSuffix(left, string(mark))
	case c.boxed || indentOf(rest) < c.indent:
		rest, wrapped = strings.CutPrefix(strings.TrimLeft(rest, " \t"), string(mark))
		return head, rest, wrapped
	}
	// At border 0 nothing marks the piece below, so the point may be a full stop or an author's "...".
	const narrowest = 12
	// A piece that begins with ">" has been taken for a quotation.
	rest = rest[:c.indent] + strings.Repeat(">", max(0, int(c.doc.Lines[c.at].Quote-c.quote))) + rest[c.indent:]
	return head, rest[c.indent:], len(cell) >= narrowest && len(rest) < 2*len(cell) && !strings.HasSuffix(cell, " ...") && !isOwnRow(rest)
}

// unquote takes off the quotes of CSV, which pgAdmin puts around every row. A cell may span lines.
//
//	"  Filter: (a = ""x"")"      Filter: (a = "x")
//	"[                         [
//	  {""Plan"": {               {"Plan": {
func (c *cursor) unquote(cell string) string {
	if c.ownQuotes {
		return cell
	}
	if !c.inQuotes {
		if len(cell) > 2 && cell[0] == '\'' && strings.HasSuffix(cell, "'") { // pgAdmin 3 can be set to these
			return cell[1 : len(cell)-1]
		}
		inner, opens := strings.CutPrefix(strings.TrimLeft(cell, " \t"), `"`)
		if !opens {
			return cell
		}
		// A spreadsheet may add empty cells. A JSON key, as in "Plan": {, is no cell.
		if closed := strings.TrimRight(inner, ",;"); strings.HasSuffix(closed, `"`) && !strings.Contains(closed, `": `) {
			return strings.ReplaceAll(closed[:len(closed)-1], `""`, `"`)
		}
		if strings.Contains(strings.TrimSuffix(strings.ReplaceAll(inner, `""`, ""), `"`), `"`) {
			return cell
		}
		cell, c.inQuotes = inner, true
	}
	if quotes := len(cell) - len(strings.TrimRight(cell, `"`)); quotes%2 == 1 {
		cell, c.inQuotes = cell[:len(cell)-1], false
	}
	return strings.ReplaceAll(cell, `""`, `"`)
}

// footerEnd returns the index of the plan's last line, given that the cursor stands after so many rows.
// Further rows, such as an extension adds, are the plan's if the footer counts them.
func (c cursor) footerEnd(rows int) int {
	const mostFurther = 40
	last, further := c.at-1, 0
	for i := c.at; i < c.at+mostFurther; i++ {
		line, ok := c.line(i)
		count, isFooter := text.RowCount(line)
		switch {
		case !ok || c.doc.Lines[i].Quote != c.quote:
			return last
		case isFooter && (further == 0 || count == rows+further):
			return i
		case isDivider(line):
			if !c.boxed || strings.Contains(line, "RECORD") || further == 0 && last != i-1 || last >= c.at {
				return last
			}
			last, rows, further = i, rows+further, 0
		case text.IsBlank(line):
			if further > 0 {
				return last
			}
		case c.boxed && strings.IndexAny(strings.TrimSpace(line), text.Bars) != 0 || isForeign(line):
			return last
		default:
			further++
		}
	}
	return last
}
