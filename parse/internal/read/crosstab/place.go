package crosstab

import "slices"

// place puts cells under the ruler's columns, or returns nil if they do not
// fit. With spread, a cell that spans columns is repeated in each.
func (s scanner) place(cells, ruler []cell, spread bool) []string {
	if len(cells) > len(ruler) {
		return nil
	}
	placed, offset := make([]string, len(ruler)), 0
	if len(cells) < len(ruler) {
		switch {
		case s.style == gaps && spread && len(cells) == len(ruler)-1 && cells[0].from == 0:
			return nil
		case spread && len(cells) == len(ruler)-1 && (s.style != bars || cells[0].from == 0):
			offset = 1 // the corner is blank
		case s.style == gaps || s.style == bars && cells[len(cells)-1].to >= ruler[len(ruler)-1].from:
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
