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
	// Marks are optional words in lower case, of which any such first row holds
	// one. They spare the rows of an unwanted long table a closer look.
	Marks []string
	// FreeText, if set, returns the column whose cells may hold separators and line
	// breaks that nothing quotes, as a statement does; or -1.
	FreeText func(columns []Column) int
	// Names, if set, reports whether cells can be the names of columns at all. It spares
	// the rows that have no number the making of Columns for Header.
	Names func(cells []string) bool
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
		s.readQueryAbove(t, previous)
		tables = append(tables, t)
		previous, i, s.floor = t, t.Last, t.Last+1
	}
	doc.TablesFound += len(tables)
	return tables
}

// scanner tries each line of a document as the start of a table.
type scanner struct {
	doc    *text.Doc
	wanted Wanted
	// floor is the first line after the previous table.
	floor int
	// commented says that the table at hand stands in SQL comments.
	commented bool
	// quote is how deep a mail quotes it.
	quote int32
	// The latest header that was wanted, which a sampler repeats thousands of times.
	header  []string
	columns []Column
	// rows is the length of the latest table.
	rows  int
	ahead lookahead
}

func (s *scanner) tableAt(i int) *Table {
	s.commented, s.quote = isSQLComment(s.doc.Lines[i].Text), s.doc.Lines[i].Quote
	line, ok := s.line(i)
	if !ok || text.IsBlank(line) || s.cannotStartTable(line) || isTimingAlone(line) {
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

// isTimingAlone knows "Time: 52,118 ms", whose comma parts no cells.
func isTimingAlone(line string) bool {
	return text.IsTiming(line) && !strings.ContainsAny(line, ";\t"+text.Bars)
}

// isSQLComment tells "-- reads | writes" from the rule "------+------".
func isSQLComment(line string) bool {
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

// lacksLineEnd reports whether the line at index i is the file's last and has no line end, so may have been cut.
func (s *scanner) lacksLineEnd(i int) bool { return s.doc.CutShort && i == len(s.doc.Lines)-1 }

func (s *scanner) isHeader(cells []string) bool {
	if len(cells) == 0 || slices.Equal(cells, s.header) {
		return len(cells) > 0
	}
	if lex.IsNumber(cells[len(cells)-1]) || s.wanted.Names != nil && !s.wanted.Names(cells) {
		return false
	}
	columns := columnsOf(cells)
	if !s.wanted.Header(columns) {
		return false
	}
	s.header, s.columns = slices.Clone(cells), columns
	return true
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

// cannotStartTable quickly rules out a line such as "master,8,60,812.4". It ends
// in a fraction, so is no header; and the caller wants no headerless table, or
// none without its Marks.
func (s *scanner) cannotStartTable(line string) bool {
	whole := strings.TrimRight(line, "0123456789")
	endsInFraction := len(whole) < len(line) && strings.HasSuffix(whole, ".")
	if !endsInFraction || strings.Count(line, ",")+strings.Count(line, " ") < 3 || strings.ContainsAny(line, "|{") {
		return false
	}
	return s.wanted.FirstRow == nil || len(s.wanted.Marks) > 0 && !text.ContainsAny(strings.ToLower(line), s.wanted.Marks...)
}
