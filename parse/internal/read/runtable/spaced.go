package runtable

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

type splitter func(line string) []string

var (
	quotedWord = regexp.MustCompile(`"[^"]*"|\S+`)
	wideGap    = regexp.MustCompile(`\s{2,}`)
)

// splitWords cuts at every space outside quotes.
func splitWords(line string) []string {
	if !strings.Contains(line, `"`) {
		return strings.Fields(line)
	}
	cells := quotedWord.FindAllString(line, -1)
	for i, cell := range cells {
		cells[i] = strings.Trim(cell, `"`)
	}
	return cells
}

// splitAligned leaves single spaces inside the cells.
func splitAligned(line string) []string { return wideGap.Split(strings.TrimSpace(line), -1) }

// headerCells splits a header, which may be a comment, and keeps "time (ms)" in one piece.
func headerCells(line string, split splitter) []string {
	var cells []string
	for _, cell := range split(strings.TrimLeft(line, "# ")) {
		if n := len(cells); n > 0 && n < maxColumns && cell != "" && (cell[0] == '(' || cell[0] == '[') {
			cells[n-1] += " " + cell
		} else {
			cells = append(cells, cell)
		}
	}
	return cells
}

// spacedGrids finds the tables that spaces separate, between two line indexes.
func spacedGrids(doc *text.Doc, from, to int, isHeader headerTest) []*grid {
	var grids []*grid
	for i := from; i < to; i++ {
		line := doc.Lines[i]
		if line.Claimed || line.Text == "" || lex.StartsWithDigit(line.Text) || strings.ContainsAny(line.Text, ",;|=:") || !mayStartRows(doc, i+1) {
			continue
		}
		var best *grid
		for _, split := range []splitter{splitWords, splitAligned} {
			g := &grid{header: headerCells(line.Text, split), first: i, last: i}
			if !isHeader(g.header) {
				continue
			}
			g.readSpaced(doc, i+1, to, len(g.header), split)
			if len(g.rows) > 1 && (best == nil || best.fault != nil && g.fault == nil && g.last >= best.last) {
				best = g
			}
		}
		if best != nil {
			grids, i = append(grids, best), best.last
		}
	}
	return grids
}

// mayStartRows spares prose the splitting: under a header comes a blank line, a rule, or a row with a number.
func mayStartRows(doc *text.Doc, i int) bool {
	return i < len(doc.Lines) && (strings.ContainsAny(doc.Lines[i].Text, "0123456789") || isFiller(doc.Lines[i].Text))
}

func mostlyNumbers(cells []string) bool {
	numbers := 0
	for _, cell := range cells {
		if isNumber(cell) {
			numbers++
		}
	}
	return numbers > 0 && 2*numbers >= len(cells)
}

func (g *grid) readSpaced(doc *text.Doc, from, to, width int, split splitter) {
	fits := func(cells []string) bool { return len(cells) == width && slices.ContainsFunc(cells, isNumber) }
	for i := from; i < to && !doc.Lines[i].Claimed && doc.Lines[i].Quote == doc.Lines[g.first].Quote && len(g.rows) <= maxRows; i++ {
		line := doc.Lines[i].Text
		if isFiller(line) || g.header != nil && len(g.rows) > 0 && line == doc.Lines[g.first].Text {
			continue
		}
		if isComment(line) {
			// Under a header, a comment may be the heading of the next table.
			if g.header != nil && (len(g.rows) == 0 || i+1 < to && !fits(split(doc.Lines[i+1].Text))) {
				return
			}
			continue
		}
		cells, adjoins := split(line), len(g.rows) > 0 && i == g.last+1
		resumes := func() bool { return i+1 < to && fits(split(doc.Lines[i+1].Text)) }
		switch {
		case fits(cells) || adjoins && len(cells) == width:
			g.rows = append(g.rows, table.Row{Line: i, Cells: cells})
		case len(g.rows) == 0 && !mostlyNumbers(cells):
			return
		case resumes() || adjoins && (mostlyNumbers(cells) || cells[0] == g.rows[len(g.rows)-1].Cells[0]):
			g.damaged(doc, i, len(cells), width)
		default:
			return
		}
		g.last = i
	}
}

func (g *grid) damaged(doc *text.Doc, i, cells, width int) {
	switch {
	case g.fault != nil:
	case doc.CutShort && i == len(doc.Lines)-1 && cells < width:
		g.cut = new(note.Truncated.Say("The table is cut off here. An incomplete row was left out, and later rows may be missing.").
			Advise("Save the whole table again."))
	default:
		g.fault = doc.At(i, fmt.Errorf("the row has %d cells where the table has %d columns; mend or remove it: %.60q", cells, width, doc.Lines[i].Text))
	}
}
