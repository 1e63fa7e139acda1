package crosstab

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Longer lines and wider tables are not made for people to read.
const (
	maxLine    = 4096
	maxColumns = 128
)

// grid is a table before anything is known of its meaning.
type grid struct {
	style  style
	header []string
	rows   []row
	// first and last are line indexes, inclusive.
	first, last int
	headerless  bool
	// misfit is the index of a row that ended the table by having too many cells, or 0.
	misfit int
}

type row struct {
	line  int
	group string
	cells []string
}

var (
	// These are numbers after a heading, and no rows.
	inlineList      = regexp.MustCompile(`^[^:,;]+: +\d`)
	spacedThousands = regexp.MustCompile(`^[^:]+: +\d{1,2} \d{3}([.,]\d+)? ?\pL+\s*$`)
)

// scanner gathers the lines of one table.
type scanner struct {
	doc   *text.Doc
	style style
	quote int
}

func (s scanner) text(i int) (string, bool) {
	if i < 0 || i >= len(s.doc.Lines) {
		return "", false
	}
	line := s.doc.Lines[i]
	return line.Text, !line.Claimed && line.Quote == s.quote && len(line.Text) <= maxLine
}

func (s scanner) isRule(i int) bool {
	line, ok := s.text(i)
	return ok && text.IsRule(line)
}

func (s scanner) isBlank(i int) bool {
	line, ok := s.text(i)
	return ok && text.IsBlank(line)
}

func (s scanner) cells(i int) []cell {
	if line, ok := s.text(i); ok {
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

// gather reads the table whose header is the line at top, if there is one.
func gather(doc *text.Doc, top int, style style) *grid {
	if line := doc.Lines[top].Text; !strings.ContainsAny(line, style.separators()) || strings.HasPrefix(line, "Time: ") ||
		style != semicolons && strings.HasSuffix(line, ";") {
		return nil
	}
	if line := doc.Lines[top].Text; (style == commas || style == semicolons) && inlineList.MatchString(line) || style == words && spacedThousands.MatchString(line) {
		return nil
	}
	s := scanner{doc, style, doc.Lines[top].Quote}
	head := s.cells(top)
	if len(head) < 2 || len(head) > maxColumns || s.isRule(top) || isFigure(head[0].text) ||
		style == words && strings.ContainsAny(doc.Lines[top].Text[len(doc.Lines[top].Text)-1:], ":.") {
		return nil
	}
	g := &grid{style: style, first: top, last: top}
	heads, at := [][]cell{head}, s.next(top)
	if g.headerless = lex.NamesSide(head[0].text) && allFigures(head[1:]); g.headerless {
		if len(s.cells(s.previous(top))) == len(head) && s.style != words {
			return nil // a row of a table whose header gave no comparison
		}
		heads, at = nil, top
	} else if first, _, ok := figureIn(head[1].text); ok && first.Unit != "" && lex.NamesSide(head[0].text) {
		return nil // a row with a remark, and no header
	} else if second := s.cells(at); s.continuesHeader(head, second, top) {
		heads, at = [][]cell{s.shareOut(head, second), second}, s.next(at)
	}
	ruler := s.ruler(heads, at)
	if ruler == nil {
		return nil
	}
	g.header = make([]string, len(ruler))
	for n, cells := range heads {
		names := s.place(cells, ruler, n == 0)
		if names == nil {
			return nil
		}
		for i, name := range names {
			if name == "" && i > 0 && n < len(heads)-1 {
				names[i] = names[i-1]
			}
			g.header[i] = strings.TrimSpace(g.header[i] + " " + names[i])
		}
	}
	s.body(g, ruler, at)
	if s.isRule(top - 1) {
		g.first--
	}
	return g
}

// continuesHeader reports whether the second line divides the first, or gives its units.
func (s scanner) continuesHeader(first, second []cell, top int) bool {
	if len(second) == 0 || hasResults(second) || resemblesResults(second, len(first)) && second[0].text != "" && !lex.NamesSide(second[0].text) && hasVariant(first) || onlyText(second) != "" {
		return false
	}
	if s.style == bars {
		return true
	}
	named := slices.ContainsFunc(second, func(c cell) bool { return parseHeading(c.text).name != "" && lex.NamesSide(c.text) })
	return s.style == gaps && !named && len(second) >= len(first)-1 && !strings.HasSuffix(s.doc.Lines[top].Text, ":") &&
		!slices.ContainsFunc(second[1:], func(c cell) bool { return parseHeading(c.text).name != "" })
}

// shareOut gives each name of a space-aligned header an equal share of the
// quantities below it, wherever above them it was put.
func (s scanner) shareOut(first, second []cell) []cell {
	below := second
	if parseHeading(second[0].text).name != "" {
		below = second[1:]
	}
	names := first
	if first[0].from < below[0].from && !lex.NamesSide(first[0].text) {
		names = first[1:]
	}
	if s.style != gaps || len(below) <= len(names) || len(below)%len(names) != 0 {
		return first
	}
	shared := slices.Clone(first[:len(first)-len(names)])
	for i, c := range below {
		shared = append(shared, cell{names[i*len(names)/len(below)].text, c.from, c.to})
	}
	return shared
}

// ruler picks the widest of the first rows, by which shorter ones are placed.
func (s scanner) ruler(heads [][]cell, at int) []cell {
	ruler := s.cells(at)
	if onlyText(ruler) != "" && s.style != words {
		ruler = s.cells(s.next(at))
	}
	if !hasResults(ruler) && (heads == nil || !resemblesResults(ruler, len(ruler))) || len(ruler) > maxColumns {
		return nil
	}
	for _, head := range heads {
		switch {
		case len(head) < len(ruler):
		case s.style == gaps && head[0].from > ruler[0].to: // the corner is blank
			ruler = append([]cell{ruler[0]}, head...)
		default:
			ruler = head
		}
	}
	return ruler
}

func (s scanner) body(g *grid, ruler []cell, at int) {
	group := ""
	for ; ; at = s.next(at) {
		afterBlank := s.style == gaps && len(g.rows) > 0 && s.isBlank(at)
		if afterBlank {
			at++
		}
		cells := s.fitted(at, len(ruler))
		if title := onlyText(cells); title != "" && !hasResults(cells) && s.style != words {
			group, at = strings.Trim(title, ":=-#[] "), s.next(at)
			cells = s.fitted(at, len(ruler))
		}
		if !hasResults(cells) && (afterBlank || !resemblesResults(cells, len(ruler))) || afterBlank && (len(cells) != len(ruler) || cells[0].text == g.header[0] || g.headerless) {
			break
		}
		placed := s.place(cells, ruler, false)
		if placed == nil || s.style == words && len(cells) != len(ruler) {
			g.misfit = at
			break
		}
		g.rows, g.last = append(g.rows, row{at, group, placed}), at
	}
	g.last = s.next(g.last) - 1
	if line, ok := s.text(g.last + 1); ok {
		if _, isFooter := text.RowCount(line); isFooter {
			g.last++
		}
	}
}

// fitted is cells, for a row in which a long figure may have left only one space.
func (s scanner) fitted(i, width int) []cell {
	cells := s.cells(i)
	if s.style != gaps || len(cells) == 0 || len(cells) >= width {
		return cells
	}
	loose := words.split(s.doc.Lines[i].Text)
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
	return !slices.ContainsFunc(cells, func(c cell) bool { return !isFigure(c.text) })
}

// column lists a column's cells that are not blank.
func (g *grid) column(index int) []string {
	var cells []string
	for _, r := range g.rows {
		if r.cells[index] != "" {
			cells = append(cells, r.cells[index])
		}
	}
	return cells
}
