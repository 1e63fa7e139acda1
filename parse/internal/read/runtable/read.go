// Package runtable reads long result tables, which have a row for each run: it
// finds them, tells the measurements from the factors, and makes the samples.
package runtable

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Read returns a block for each result table, and claims its lines.
func (o Options) Read(doc *text.Doc) ([]block.Block, error) {
	return o.readIf(doc, func(*sheet) bool { return true })
}

// ReadCertain is Read for the tables that can be nothing else. It goes before
// the reader of variants side by side, which would take their factors for figures.
func (o Options) ReadCertain(doc *text.Doc) ([]block.Block, error) {
	return o.readIf(doc, (*sheet).isCertain)
}

func (o Options) readIf(doc *text.Doc, wanted func(*sheet) bool) ([]block.Block, error) {
	r, err := o.understand()
	if err != nil {
		return nil, err
	}
	sheets, err := r.findSheets(doc)
	if err != nil {
		return nil, err
	}
	var blocks []block.Block
	for _, s := range sheets {
		if !wanted(s) {
			continue
		}
		block, err := s.read()
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, block)
	}
	return blocks, nil
}

func (r *request) findSheets(doc *text.Doc) ([]*sheet, error) {
	if r.renamed != nil {
		if g := wholeGrid(doc); g != nil && g.width() == len(r.renamed) && !g.isTimedResult(doc) {
			return []*sheet{newSheet(doc, g, r.renamed, r)}, nil
		}
	}
	var sheets []*sheet
	for _, g := range headedGrids(doc, r.isHeader) {
		// A query's result, or the JSON that a harness leaves beside its runs, counts only on request.
		if (g.isTimedResult(doc) || g.isJSON(doc)) && !slices.ContainsFunc(identifiers(g.header), r.asksFor) {
			continue
		}
		s := newSheet(doc, g, g.header, r)
		if !s.isResults() {
			continue
		}
		if r.renamed != nil {
			if g.width() != len(r.renamed) {
				return nil, doc.At(g.first, fmt.Errorf("--columns gives %d names, but the table has %d columns: %s",
					len(r.renamed), g.width(), strings.Join(s.names(nil), ", ")))
			}
			s = newSheet(doc, g, r.renamed, r)
		}
		sheets = append(sheets, s)
	}
	return sheets, nil
}

const (
	// maxNameWords tells a column's name from a clause.
	maxNameWords = 6
	// maxTitleLines is how many other lines a file of one table may have.
	maxTitleLines = 4
	maxRemembered = 10_000
)

func (r *request) isHeader(cells []string) bool {
	if len(cells) < 2 || len(cells) > table.MaxColumns || slices.ContainsFunc(cells, table.HoldsNumber) {
		return false
	}
	return slices.ContainsFunc(cells, func(cell string) bool {
		if len(cell) > 80 {
			return false
		}
		heads, known := r.heads[cell]
		if !known {
			words := lex.Words(cell)
			heads = len(words) <= maxNameWords && (r.asksFor(strings.Join(words, "_")) || metric.OfHeading(cell).Measures() && meaningOf(cell).kind == measurement)
			if len(r.heads) < maxRemembered {
				r.heads[cell] = heads
			}
		}
		return heads
	})
}

// isResults tells a table of runs from a query's result, and from other people's data.
func (s *sheet) isResults() bool {
	has := func(test func(*column) bool) bool { return slices.ContainsFunc(s.columns, test) }
	if has(func(c *column) bool { return s.asksFor(c.name) && s.holdsNumbers(c) }) {
		return !s.isTimedResult(s.doc) || !slices.Contains(s.values, "time")
	}
	// Tables of every trade count things, so a count makes results only beside variants or repeats.
	ofRuns := has(func(c *column) bool { return c.kind == repeat || s.holdsBaseline(c) })
	isResult := func(c *column) bool {
		return c.measured && (c.Quantity != metric.Amount || ofRuns) && s.holdsNumbers(c)
	}
	if !has(isResult) || s.isTimedResult(s.doc) || has(func(c *column) bool { return foreignName.MatchString(c.name) }) {
		return false
	}
	if s.spaced && !has(func(c *column) bool { return isResult(c) && s.mostly(c, table.HoldsNumber) }) {
		return false
	}
	return s.insists() || has(func(c *column) bool {
		return isResult(c) && !c.vague || c.kind == repeat || c.kind == parameter || s.isWanted(c) || s.holdsBaseline(c)
	})
}

func (s *sheet) isCertain() bool {
	has := func(test func(*column) bool) bool { return slices.ContainsFunc(s.columns, test) }
	switch {
	case s.renamed != nil:
		return true
	case repeated(s.names(nil)) != "", // the lower line of a header in two
		has(func(c *column) bool { return c.measured && slices.ContainsFunc(lex.Words(c.name), lex.NamesBaseline) }),
		has(func(c *column) bool { return lex.NamesBaseline(c.name) && s.mostly(c, table.HoldsNumber) }):
		return false
	}
	alone := s.last-s.first+1 > len(s.doc.Lines)-maxTitleLines && !has(func(c *column) bool { return c.Is(metric.Relative) && c.kind != parameter })
	return has(func(c *column) bool {
		// Side by side, every column of numbers holds results.
		return c.kind == repeat || s.isWanted(c) || s.asksFor(c.name) || c.kind == parameter && (alone || s.mostly(c, table.HoldsNumber))
	})
}

func (s *sheet) read() (block.Block, error) {
	if err := s.accept(s.doc); err != nil {
		return block.Block{}, err
	}
	s.dropSummaries()
	if err := s.settleMark(); err != nil {
		return block.Block{}, err
	}
	for _, f := range s.formulas {
		if err := s.derive(f); err != nil {
			return block.Block{}, err
		}
	}
	if err := s.checkNames(); err != nil {
		return block.Block{}, err
	}
	s.assignRoles()
	if len(s.withRole(valueRole)) == 0 {
		return block.Block{}, s.doc.At(s.first, fmt.Errorf("%s", s.askForValue()))
	}
	s.noteRoles()
	return s.block()
}
