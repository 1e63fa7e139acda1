package runtable

import (
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
)

// distinct lists a column's values in the order of their first rows.
func (s *sheet) distinct(c *column) []string { return s.encode(c).cells }

// encoded is a column as its different cells, and the index of each row's among them.
type encoded struct {
	cells []string
	ofRow []int32
}

// encode reads a column once for all that is asked of its cells. The rows must be final.
func (s *sheet) encode(c *column) *encoded {
	if c.encoded != nil {
		return c.encoded
	}
	const allNew = 64
	e, places, at := &encoded{ofRow: make([]int32, len(s.rows))}, map[string]int32{}, int32(0)
	for row := range s.rows {
		// A cell mostly repeats the one above, or follows it as it did before.
		switch cell := s.cell(row, c); {
		case row > 0 && e.cells[at] == cell:
		case int(at)+1 < len(e.cells) && e.cells[at+1] == cell:
			at++
		default:
			var seen bool
			if row == allNew && len(places) == allNew { // the map would else grow many times
				few := places
				places = make(map[string]int32, min(len(s.rows), 4096))
				maps.Copy(places, few)
			}
			if at, seen = places[cell]; !seen {
				at, cell = int32(len(e.cells)), strings.Clone(cell) // a copy lets go of the file's text
				places[cell], e.cells = at, group.Append(e.cells, cell)
			}
		}
		e.ofRow[row] = at
	}
	c.encoded = e
	return e
}

// sort is a stable sort of rows, which compares only the different cells, by their indexes.
func (e *encoded) sort(rows []int, compare func(x, y int) int) []int {
	byCell := group.Indexes(len(e.cells))
	slices.SortFunc(byCell, compare)
	ranks, starts, rank := make([]int32, len(e.cells)), make([]int, len(e.cells)+1), int32(0)
	for i, cell := range byCell {
		if i > 0 && compare(byCell[i-1], cell) != 0 {
			rank++
		}
		ranks[cell] = rank
	}
	for _, cell := range e.ofRow {
		starts[ranks[cell]+1]++
	}
	for i := range e.cells {
		starts[i+1] += starts[i]
	}
	sorted := make([]int, len(rows))
	for _, row := range rows {
		next := &starts[ranks[e.ofRow[row]]]
		sorted[*next] = row
		*next++
	}
	return sorted
}

// kindsOfRows numbers the rows, alike where they agree in all the columns. firsts has the first row of each kind.
func (s *sheet) kindsOfRows(columns []*column) (kinds []int32, firsts []int) {
	kinds, firsts = make([]int32, len(s.rows)), []int{0}
	for _, c := range columns { // each splits the rows that were alike so far
		cells := s.encode(c)
		split := make(map[[2]int32]int32, max(len(cells.cells), len(firsts)))
		// A row mostly is of the same kind as the last one with its cell.
		latest := slices.Repeat([][2]int32{{-1, 0}}, len(cells.cells))
		firsts = firsts[:0]
		for row, cell := range cells.ofRow {
			if known := &latest[cell]; known[0] != kinds[row] {
				pair := [2]int32{kinds[row], cell}
				kind, seen := split[pair]
				if !seen {
					kind, split[pair], firsts = int32(len(firsts)), int32(len(firsts)), group.Append(firsts, row)
				}
				*known = [2]int32{kinds[row], kind}
			}
			kinds[row] = latest[cell][1]
		}
	}
	return kinds, firsts
}
