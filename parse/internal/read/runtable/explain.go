package runtable

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// shownColumns is the most that a message lists.
const shownColumns = 60

// Explain says which flags would make a table of a file that no reader took.
// That becomes the file's first note. The only block it returns is that of a
// single column under a measurement's name, which other readers may know better.
func (o Options) Explain(doc *text.Doc) ([]block.Block, error) {
	r, err := o.understand()
	if err != nil || slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return line.Claimed }) {
		return nil, err
	}
	g := wholeGrid(doc)
	if g == nil || len(g.rows) < 2 || g.isJSON(doc) || g.width() > shownColumns {
		return nil, nil
	}
	header := g.header
	if header == nil {
		header = make([]string, g.width())
	}
	s := newSheet(doc, g, header, r)
	if g.width() == 1 && s.isResults() {
		b, err := s.read()
		return []block.Block{b}, err
	}
	if g.width() == 1 || s.likelyValue() == nil {
		return nil, nil
	}
	var why string
	switch {
	case r.renamed != nil && len(r.renamed) != g.width():
		why = fmt.Sprintf("--columns gives %d names, but the table has %d columns: %s.", len(r.renamed), g.width(), s.preview())
	case g.header == nil:
		why = fmt.Sprintf("The table has no header. Its columns begin %s. Name them, and the one that was measured, as in: --columns %s --value %s:ms",
			s.preview(), strings.Join(s.names(nil), ","), s.likelyValue().name)
	case len(doc.Notes) > 0 || slices.ContainsFunc(s.columns, func(c *column) bool { return foreignName.MatchString(c.name) }):
		return nil, nil
	case len(r.values) > 0 && s.column(r.values[0]) == nil:
		why = unknownColumn("--value", r.values[0], s.names(nil))
	default:
		why = s.askForValue()
	}
	doc.Notes = slices.Insert(doc.Notes, 0, note.TableUnread.Say("%s", why).At(doc.Origin(g.first)))
	return nil, nil
}

// preview shows each column's name and first values.
func (s *sheet) preview() string {
	var parts []string
	for _, c := range s.columns {
		var cells []string
		for row := range min(3, len(s.rows)) {
			cells = append(cells, label.Printable(fmt.Sprintf("%.20s", s.cell(row, c))))
		}
		parts = append(parts, fmt.Sprintf("c%d [%s]", c.index+1, strings.Join(cells, " ")))
	}
	return strings.Join(parts, ", ")
}

// likelyValue is the first column of fractions that vary most, else the last one of numbers, or nil.
func (s *sheet) likelyValue() *column {
	var last *column
	for _, c := range s.columns {
		if !s.mostly(c, table.HoldsNumber) {
			continue
		}
		some := min(len(s.rows), fewValues)
		if last = c; s.mostly(c, func(cell string) bool { return strings.ContainsAny(cell, ".,") }) && s.distinct(c, some) > some*4/5 {
			break
		}
	}
	return last
}

func (s *sheet) askForValue() string {
	example := "NAME"
	if c := s.likelyValue(); c != nil {
		example = c.name
	}
	return fmt.Sprintf("the table's columns are %s, and none is plainly a measurement; if one is, name it, as in --value %s:ms",
		strings.Join(s.names(nil), ", "), example)
}
