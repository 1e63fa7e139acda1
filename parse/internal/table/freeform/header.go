package freeform

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
)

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
	if s.style != Bars && s.style != Gaps || len(second) == 0 || hasResults(second) || soleText(second) != "" {
		return false
	}
	if resemblesResults(second, len(first)) && second[0].text != "" && !lex.NamesSide(second[0].text) && hasVariant(first) {
		return false
	}
	if s.style == Bars {
		// Below the rule, a named row of words is a remark.
		return !s.isRule(top+1) || second[0].text == "" || hasVariant(second) || !slices.ContainsFunc(second[1:], func(c cell) bool { return s.hasName(c.text) })
	}
	return len(second) >= len(first)-1 && !strings.HasSuffix(s.doc.Lines[top].Text, ":") &&
		!slices.ContainsFunc(second[1:], func(c cell) bool { return s.hasName(c.text) }) && (!s.hasName(second[0].text) || !lex.NamesSide(second[0].text))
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
	// Remarks may stand above the results.
	for width := len(ruler); heads != nil && !hasResults(ruler) && s.isBoxedRow(at, width) && s.isBoxedRow(s.next(at), width); ruler = s.cells(at) {
		at = s.next(at)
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

func hasVariant(cells []cell) bool {
	return slices.ContainsFunc(cells, func(c cell) bool { return lex.NamesSide(c.text) })
}
