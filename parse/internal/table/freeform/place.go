package freeform

import "slices"

// place puts cells under the ruler's columns, or returns nil if they do not fit.
// The top line of a header is placed with spread: a cell that spans columns is
// repeated in each, and one cell too few means that the corner is blank.
//
//	      master  patched    "", master, patched
//	scan  41.0    35.2       the ruler
func (s scanner) place(cells, ruler []cell, spread bool) []string {
	if len(cells) > len(ruler) {
		return nil
	}
	placed, offset := make([]string, len(ruler)), 0
	if len(cells) < len(ruler) {
		switch {
		case s.style == Gaps && spread && len(cells) == len(ruler)-1 && cells[0].from == 0:
			return nil
		case spread && len(cells) == len(ruler)-1 && (s.style != Bars || cells[0].from == 0):
			offset = 1 // the corner is blank
		case s.style == Gaps || s.style == Bars && cells[len(cells)-1].to >= ruler[len(ruler)-1].from:
			return placeByPosition(cells, ruler, spread)
		case spread:
			return nil
		}
	}
	for i, c := range cells {
		placed[i+offset] = c.text
	}
	return placed
}

// placeByPosition puts each cell in the column that it overlaps on the screen.
//
//	scan  41.0  35.2    the ruler
//	sort        18.9    sort, "", 18.9
func placeByPosition(cells, ruler []cell, spread bool) []string {
	placed, free := make([]string, len(ruler)), 0
	for _, c := range cells {
		under := func(r cell) bool { return min(c.to, r.to)-max(c.from, r.from) > min(c.to-c.from, r.to-r.from)/3 }
		column := slices.IndexFunc(ruler, under)
		if column < free {
			return nil
		}
		placed[column] = c.text
		for free = column + 1; spread && free < len(ruler) && under(ruler[free]); free++ {
			placed[free] = c.text
		}
	}
	return placed
}
