package table

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Wanted says where a table begins. Prose has commas too, so only the caller
// can tell a header from a sentence.
type Wanted struct {
	// Header reports whether these columns may head a wanted table.
	Header func(columns []Column) bool
	// FirstRow reports whether these cells begin a table that has no header.
	// If it is nil, no such table is found.
	FirstRow func(cells []string) bool
	// Marks, if there are any, are in lower case, and such a first row holds
	// one. They spare the rows of someone else's long table a closer look.
	Marks []string
}

// Find returns the wanted tables among the unclaimed lines. It claims nothing.
func Find(doc *text.Doc, wanted Wanted) []*Table {
	s := scanner{doc: doc, wanted: wanted}
	var tables []*Table
	var previous *Table
	for i := 0; i < len(doc.Lines); i++ {
		t := s.tableAt(i)
		if t == nil {
			continue
		}
		s.readAbove(t, previous)
		tables = append(tables, t)
		previous, i, s.floor = t, t.Last, t.Last+1
	}
	return tables
}

type scanner struct {
	doc    *text.Doc
	wanted Wanted
	// floor is the first line after the previous table.
	floor int
	// commented says that the table at hand stands in SQL comments.
	commented bool
	// quote is how deep a mail quotes it.
	quote int
}

func (s *scanner) tableAt(i int) *Table {
	s.commented, s.quote = isComment(s.doc.Lines[i].Text), s.doc.Lines[i].Quote
	line, ok := s.line(i)
	if !ok || text.IsBlank(line) {
		return nil
	}
	if s.isForeignRow(line) {
		return nil
	}
	if opensJSON(line) {
		return s.jsonAt(i)
	}
	if t := s.gridAt(i, line); t != nil {
		return t
	}
	return s.expandedAt(i, line)
}

func isComment(line string) bool {
	rest, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), "--")
	return found && (rest == "" || rest[0] != '-')
}

// line returns the text at index i, unless it cannot be part of the table at hand.
func (s *scanner) line(i int) (string, bool) {
	if i < s.floor || i >= len(s.doc.Lines) || s.doc.Lines[i].Claimed || s.doc.Lines[i].Quote != s.quote {
		return "", false
	}
	line := s.doc.Lines[i].Text
	if strings.Contains(line, "\u00a0") {
		line = strings.ReplaceAll(line, "\u00a0", " ")
	}
	if !s.commented {
		return line, true
	}
	line, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), "--")
	return strings.TrimPrefix(line, " "), found
}

// skipBlank returns the first index from i on, going by step, that is not a blank line.
func (s *scanner) skipBlank(i, step int) int {
	for {
		if line, ok := s.line(i); !ok || !text.IsBlank(line) {
			return i
		}
		i += step
	}
}

// endsCut reports whether the file stops in the middle of the line at index i.
func (s *scanner) endsCut(i int) bool { return s.doc.CutShort && i == len(s.doc.Lines)-1 }

func (s *scanner) isHeader(cells []string) bool {
	return len(cells) > 0 && !lex.IsNumber(cells[len(cells)-1]) && s.wanted.Header(columnsOf(cells))
}

func (s *scanner) ruleAt(i int) bool {
	line, ok := s.line(i)
	return ok && text.IsRule(line)
}

func (s *scanner) footerAt(i int) (rows int, found bool) {
	line, _ := s.line(i)
	return text.RowCount(line)
}

func allEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

// isForeignRow reports a line of several cells that ends in a fraction, so is no header, and cannot be a first row either.
func (s *scanner) isForeignRow(line string) bool {
	whole := strings.TrimRight(line, "0123456789")
	if len(whole) == len(line) || !strings.HasSuffix(whole, ".") || strings.Count(line, ",")+strings.Count(line, " ") < 3 || strings.ContainsAny(line, "|{") {
		return false
	}
	lower := strings.ToLower(line)
	return s.wanted.FirstRow == nil ||
		len(s.wanted.Marks) > 0 && !slices.ContainsFunc(s.wanted.Marks, func(mark string) bool { return strings.Contains(lower, mark) })
}
