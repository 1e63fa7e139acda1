// Package freeform finds the tables that people type to set variants side by
// side. Unlike those of package table, they may have a header of two lines or
// none, blank cells, and titles between their rows. What the rows and columns
// mean is for the caller to say.
package freeform

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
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
	spacedThousands = regexp.MustCompile(`^[^:]+: +\d{1,3} \d{3}([.,]\d+)? ?\pL+\s*$`)
)

// scanner gathers the lines of one table.
type scanner struct {
	doc   *text.Doc
	style Style
	quote int32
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
	} else if s.holdsResult(head) || style == Words && figure.StatesResult(doc.Lines[top].Text) {
		return nil // a row with a remark, and no header
	} else if second := s.cells(at); s.continuesHeader(head, second, top) {
		heads, at = [][]cell{s.spreadOverSubheader(head, second), second}, s.next(at)
	}
	if s.isBlank(at) && s.isRule(at-1) && !s.isRule(at+2) && len(s.cells(at+1)) >= len(head)-1 {
		at++ // an empty row below the header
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
	case s != Bars && strings.HasPrefix(strings.TrimSpace(line), "|"):
		return false
	case s != Semicolons && strings.HasSuffix(line, ";"):
		return false
	case s == Commas || s == Semicolons:
		return !inlineList.MatchString(line)
	case s == Words:
		// Where tabs or wide gaps part the cells, a single space stands within one.
		return !text.ContainsAny(strings.TrimSpace(line), "\t", "    ") && !spacedThousands.MatchString(line) && !strings.ContainsAny(line[len(line)-1:], ":.")
	}
	return true
}

func allFigures(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return !figure.IsFigure(c.text) })
}

// Column lists a column's cells that are not blank.
func (g *Grid) Column(index int) []string {
	cells := make([]string, 0, len(g.Rows))
	for _, r := range g.Rows {
		if r.Cells[index] != "" {
			cells = append(cells, r.Cells[index])
		}
	}
	return cells
}

// holdsResult reports a first line that is no header. A round time may name a case, unless it follows a variant's name or a colon.
func (s scanner) holdsResult(head []cell) bool {
	for i, c := range head[1:] {
		first, _, ok := figure.ParseCell(c.text)
		if figure.StatesResult(c.text) || ok && first.Unit != "" && (i == 0 && lex.NamesSide(head[0].text) || strings.HasSuffix(head[i].text, ":")) {
			return true
		}
	}
	return false
}
