package runtable

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	maxRows = 5_000_000
	// maxColumns spares the work on lines that are no header.
	maxColumns = 1600
)

var errTooLong = errors.New("the table is over the limit of 5,000,000 rows; split it")

// grid is the cells of a table, whatever separates them.
type grid struct {
	// header has the names as they are spelled; it is nil if there are none.
	header []string
	rows   []table.Row
	// first and last are line indexes.
	first, last int
	// parts are the stretches between repeated headers, where package table found them.
	parts []*table.Table
	fault error
	// cut is the note for an incomplete last row, if there is one.
	cut *note.Draft
}

func (g *grid) width() int { return len(g.rows[0].Cells) }

// accept claims the lines, and fails if a row is damaged.
func (g *grid) accept(doc *text.Doc) error {
	for _, part := range g.parts {
		if err := part.Accept(); err != nil {
			return err
		}
	}
	if len(g.rows) > maxRows {
		return doc.At(g.rows[maxRows].Line, errTooLong)
	}
	if g.cut != nil {
		doc.Note(g.last, *g.cut)
	}
	doc.Claim(g.first, g.last)
	return g.fault
}

// headerTest reports whether a line's cells may be the header of a result table.
type headerTest func(cells []string) bool

// headedGrids finds the tables whose header passes the test, in the order of their lines.
func headedGrids(doc *text.Doc, isHeader headerTest) []*grid {
	var grids []*grid
	for _, t := range table.Find(doc, table.Wanted{Header: func(columns []table.Column) bool { return isHeader(spellings(columns)) }}) {
		header := spellings(t.Columns)
		if n := len(grids); n > 0 && onlyFiller(doc, grids[n-1].last+1, t.First) && (slices.Equal(grids[n-1].header, header) || grids[n-1].takeUnits(header)) {
			g := grids[n-1]
			g.rows, g.last, g.parts = append(g.rows, t.Rows...), t.Last, append(g.parts, t)
			continue
		}
		grids = append(grids, &grid{header: header, rows: slices.Clip(t.Rows), first: t.First, last: t.Last, parts: []*table.Table{t}})
	}
	grids = slices.DeleteFunc(grids, func(g *grid) bool { return len(g.rows) == 0 })
	from := 0
	for _, g := range slices.Clone(grids) {
		grids, from = append(grids, spacedGrids(doc, from, g.first, isHeader)...), g.last+1
	}
	grids = append(grids, spacedGrids(doc, from, len(doc.Lines), isHeader)...)
	slices.SortFunc(grids, func(a, b *grid) int { return a.first - b.first })
	return grids
}

// takeUnits joins a row of units to the header above it, if the cells are one.
func (g *grid) takeUnits(cells []string) bool {
	if len(g.rows) > 0 || len(cells) != len(g.header) || !slices.ContainsFunc(cells, func(cell string) bool { return unit.IsTime(lex.Identifier(cell)) }) {
		return false
	}
	for i, cell := range cells {
		if name := lex.Identifier(cell); unit.IsTime(name) && metric.OfHeading(g.header[i]).Spelled != name {
			g.header[i] += " (" + name + ")"
		}
	}
	return true
}

func spellings(columns []table.Column) []string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = c.Spelling
	}
	return cells
}

// isFiller reports whether a line is blank or a rule.
func isFiller(line string) bool { return strings.Trim(line, " \t-=+|:─") == "" }

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "--")
}

func onlyFiller(doc *text.Doc, from, to int) bool {
	return from >= to || !slices.ContainsFunc(doc.Lines[from:to], func(line text.Line) bool { return !isFiller(line.Text) })
}

var timing = regexp.MustCompile(`^\s*(?:Time|Zeit|Temps|Durée|Duración|Tempo|Время) ?: \d`)

// isTimedResult reports whether psql printed the grid as the result of a timed query.
func (g *grid) isTimedResult(doc *text.Doc) bool {
	return slices.ContainsFunc(doc.Lines[g.last+1:min(g.last+4, len(doc.Lines))], func(line text.Line) bool { return timing.MatchString(line.Text) })
}

func (g *grid) isJSON(doc *text.Doc) bool {
	return strings.Contains(doc.Lines[g.rows[0].LineOf(0)].Text, `":`) || strings.HasSuffix(doc.Lines[g.rows[0].Line].Text, "{")
}
