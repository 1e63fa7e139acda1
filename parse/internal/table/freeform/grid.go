// Package freeform finds the tables that people type to set variants side by
// side. Unlike those of package table, they may have a header of two lines or
// none, blank cells, and titles between their rows. What the rows and columns
// mean is for the caller to say.
package freeform

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Longer lines and wider tables are not made for people to read.
const (
	// MaxLine is in bytes.
	MaxLine    = 4096
	maxColumns = 128
)

// Grid is a table before anything is known of its meaning.
type Grid struct {
	Style Style
	// Header has a name for each column, joined from up to two lines. A name may be empty.
	Header []string
	Rows   []Row
	// First and Last are line indexes, inclusive.
	First, Last int
	// Headerless says that the first line is a row already, as "master: 41 ms 42 ms" is.
	Headerless bool
	// Misfit is the index of a line that ended the table by not fitting its columns, or 0.
	Misfit int
}

// Row has one cell for each column.
type Row struct {
	// Line is an index.
	Line int
	// Group is the last title that stood on a line of its own above the row, or empty.
	Group string
	Cells []string
}

var (
	// These match "master: 41, 42" and "master: 1 234 ms", which are no rows.
	inlineList      = regexp.MustCompile(`^[^:,;]+: +\d`)
	spacedThousands = regexp.MustCompile(`^[^:]+: +\d{1,2} \d{3}([.,]\d+)? ?\pL+\s*$`)
)

// scanner gathers the lines of one table.
type scanner struct {
	doc   *text.Doc
	style Style
	quote int
	// hasName is the argument of At.
	hasName func(heading string) bool
}

// line returns the text at index i, and whether it can be part of the table.
func (s scanner) line(i int) (string, bool) {
	if i < 0 || i >= len(s.doc.Lines) {
		return "", false
	}
	line := s.doc.Lines[i]
	return line.Text, !line.Claimed && line.Quote == s.quote && len(line.Text) <= MaxLine
}

func (s scanner) isRule(i int) bool {
	line, ok := s.line(i)
	return ok && text.IsRule(line)
}

func (s scanner) isBlank(i int) bool {
	line, ok := s.line(i)
	return ok && text.IsBlank(line)
}

func (s scanner) cells(i int) []cell {
	if line, ok := s.line(i); ok {
		return s.style.split(line)
	}
	return nil
}

// next is the first line after i that is not a rule.
func (s scanner) next(i int) int {
	for i++; s.isRule(i); {
		i++
	}
	return i
}

// previous is the last line before i that is not a rule.
func (s scanner) previous(i int) int {
	for i--; s.isRule(i); {
		i--
	}
	return i
}

// At returns the table that begins on the line at index top, or nil. It claims
// nothing. hasName reports whether a heading says more than a unit, a quantity
// or a statistic: "master" and "clients" do, "lat (ms)" does not.
//
//	|         |   master   |  patched   |    Header: clients, master tps, master lat,
//	| clients | tps  | lat | tps  | lat |            patched tps, patched lat
//	| 8       | 812  | 9.8 | 840  | 9.5 |    one Row
func At(doc *text.Doc, top int, style Style, hasName func(heading string) bool) *Grid {
	if !style.mayBeginTable(doc.Lines[top].Text) {
		return nil
	}
	s := scanner{doc: doc, style: style, quote: doc.Lines[top].Quote, hasName: hasName}
	head := s.cells(top)
	if len(head) < 2 || len(head) > maxColumns || s.isRule(top) || figure.IsFigure(head[0].text) {
		return nil
	}
	g := &Grid{Style: style, First: top, Last: top}
	g.Headerless = lex.NamesSide(head[0].text) && allFigures(head[1:])
	heads, at := [][]cell{head}, s.next(top)
	if g.Headerless {
		if len(s.cells(s.previous(top))) == len(head) && s.style != Words {
			return nil // a row of a table whose header gave no comparison
		}
		heads, at = nil, top
	} else if first, _, ok := figure.ParseCell(head[1].text); ok && first.Unit != "" && lex.NamesSide(head[0].text) {
		return nil // a row with a remark, and no header
	} else if second := s.cells(at); s.continuesHeader(head, second, top) {
		heads, at = [][]cell{s.spreadOverSubheader(head, second), second}, s.next(at)
	}
	ruler := s.pickRuler(heads, at)
	if ruler == nil {
		return nil
	}
	g.Header = s.joinHeader(heads, ruler)
	if g.Header == nil {
		return nil
	}
	s.readRows(g, ruler, at)
	if s.isRule(top - 1) {
		g.First--
	}
	return g
}

// mayBeginTable rules out lines that have the style's separator by chance: a
// timing, an SQL statement, a list after a heading, or a sentence.
func (s Style) mayBeginTable(line string) bool {
	switch {
	case !strings.ContainsAny(line, s.separators()) || strings.HasPrefix(line, "Time: "):
		return false
	case s != Semicolons && strings.HasSuffix(line, ";"):
		return false
	case s == Commas || s == Semicolons:
		return !inlineList.MatchString(line)
	case s == Words:
		return !spacedThousands.MatchString(line) && !strings.ContainsAny(line[len(line)-1:], ":.")
	}
	return true
}

// joinHeader makes one name for each column from the header's lines, or returns
// nil if they do not fit. A blank in the upper line repeats the name to its left.
func (s scanner) joinHeader(heads [][]cell, ruler []cell) []string {
	header := make([]string, len(ruler))
	for n, cells := range heads {
		names := s.place(cells, ruler, n == 0)
		if names == nil {
			return nil
		}
		for i, name := range names {
			if name == "" && i > 0 && n < len(heads)-1 {
				names[i] = names[i-1]
			}
			header[i] = strings.TrimSpace(header[i] + " " + names[i])
		}
	}
	return header
}

// continuesHeader reports whether the second line belongs to the header: it divides
// the first line's columns, or gives their units.
//
//	query  master  patched
//	       (ms)    (ms)       true
func (s scanner) continuesHeader(first, second []cell, top int) bool {
	if len(second) == 0 || hasResults(second) || soleText(second) != "" {
		return false
	}
	if resemblesResults(second, len(first)) && second[0].text != "" && !lex.NamesSide(second[0].text) && hasVariant(first) {
		return false
	}
	if s.style == Bars {
		return true
	}
	named := slices.ContainsFunc(second, func(c cell) bool { return s.hasName(c.text) && lex.NamesSide(c.text) })
	return s.style == Gaps && !named && len(second) >= len(first)-1 && !strings.HasSuffix(s.doc.Lines[top].Text, ":") &&
		!slices.ContainsFunc(second[1:], func(c cell) bool { return s.hasName(c.text) })
}

// spreadOverSubheader repeats each name of a space-aligned header over an equal
// share of the cells below it, wherever above them it was typed.
//
//	           master      patched        master, master, patched, patched
//	clients  tps  lat    tps  lat
func (s scanner) spreadOverSubheader(first, second []cell) []cell {
	below := second
	if s.hasName(second[0].text) {
		below = second[1:]
	}
	names := first
	if first[0].from < below[0].from && !lex.NamesSide(first[0].text) {
		names = first[1:]
	}
	if s.style != Gaps || len(below) <= len(names) || len(below)%len(names) != 0 {
		return first
	}
	shared := slices.Clone(first[:len(first)-len(names)])
	for i, c := range below {
		shared = append(shared, cell{names[i*len(names)/len(below)].text, c.from, c.to})
	}
	return shared
}

// pickRuler returns the line whose cells define the columns: the first row of
// results, or a line of the header that has as many cells or more. It returns nil
// if no row of results stands at index at, or below a title there.
func (s scanner) pickRuler(heads [][]cell, at int) []cell {
	ruler := s.cells(at)
	if soleText(ruler) != "" && s.style != Words {
		ruler = s.cells(s.next(at))
	}
	if !hasResults(ruler) && (heads == nil || !resemblesResults(ruler, len(ruler))) || len(ruler) > maxColumns {
		return nil
	}
	for _, head := range heads {
		switch {
		case len(head) < len(ruler):
		case s.style == Gaps && head[0].from > ruler[0].to: // the corner is blank
			ruler = append([]cell{ruler[0]}, head...)
		default:
			ruler = head
		}
	}
	return ruler
}

// readRows adds the rows from index at on, and extends g over a closing rule and
// footer. A line with one cell is the title of the rows below it. Past a blank
// line, a table goes on if it is aligned with spaces, or if its rows count on.
//
//	cold:
//	scan  41.0  35.2    a Row of the Group "cold"
func (s scanner) readRows(g *Grid, ruler []cell, at int) {
	group := ""
	for ; ; at = s.next(at) {
		afterBlank := len(g.Rows) > 0 && s.isBlank(at) && (s.style == Gaps || s.countsOn(g, at+1))
		if afterBlank {
			at++
		}
		cells := s.cellsFitToWidth(at, len(ruler))
		if title := soleText(cells); title != "" && !hasResults(cells) && s.style != Words {
			group, at = strings.Trim(title, ":=-#[] "), s.next(at)
			cells = s.cellsFitToWidth(at, len(ruler))
		}
		if !hasResults(cells) && (afterBlank || !resemblesResults(cells, len(ruler))) {
			break
		}
		if afterBlank && (len(cells) != len(ruler) || cells[0].text == g.Header[0] || g.Headerless) {
			break
		}
		placed := s.place(cells, ruler, false)
		if placed == nil || s.style == Words && len(cells) != len(ruler) {
			g.Misfit = at
			break
		}
		g.Rows = append(g.Rows, Row{Line: at, Group: group, Cells: placed})
		g.Last = at
	}
	g.Last = s.next(g.Last) - 1
	if line, ok := s.line(g.Last + 1); ok {
		if _, isFooter := text.RowCount(line); isFooter {
			g.Last++
		}
	}
}

// countsOn reports whether the line at index i is named like the last row, but for a number: "q3" after "q2".
func (s scanner) countsOn(g *Grid, i int) bool {
	cells, last := s.cells(i), g.Rows[len(g.Rows)-1].Cells[0]
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	return s.style != Words && len(cells) > 0 && !s.isRule(i+1) && stem(last) != last && stem(cells[0].text) == stem(last)
}

// cellsFitToWidth splits the line at index i, at single spaces too if that gives
// it width cells: a long figure may have eaten the gap.
//
//	scan     41.0    35.2
//	sort  12041.0 11035.2    three cells, not two
func (s scanner) cellsFitToWidth(i, width int) []cell {
	cells := s.cells(i)
	if s.style != Gaps || len(cells) == 0 || len(cells) >= width {
		return cells
	}
	loose := Words.split(s.doc.Lines[i].Text)
	// A name may end in a number, as "size 10" does.
	if len(loose) == width && allFigures(loose[1:]) && cells[0].to != loose[1].to {
		return loose
	}
	return cells
}

func hasVariant(cells []cell) bool {
	return slices.ContainsFunc(cells, func(c cell) bool { return lex.NamesSide(c.text) })
}

func allFigures(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return !figure.IsFigure(c.text) })
}

// Column lists a column's cells that are not blank.
func (g *Grid) Column(index int) []string {
	var cells []string
	for _, r := range g.Rows {
		if r.Cells[index] != "" {
			cells = append(cells, r.Cells[index])
		}
	}
	return cells
}
