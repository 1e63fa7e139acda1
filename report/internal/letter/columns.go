package letter

import (
	"slices"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// stack is one column of a mail: some columns of a table, drawn below each other.
type stack struct {
	columns []int
	// least is the width in which no word or figure is broken, and most that in which nothing wraps.
	least, most int
}

// stacksOf puts an interval under its change, and returns as agreed the columns in which all rows say the same.
func stacksOf(t *doc.Table) (stacks []stack, agreed []string) {
	for i, column := range t.Columns {
		switch text, uniform := t.Uniform(i); {
		case column.PageOnly:
			continue
		case uniform:
			agreed = append(agreed, column.Title+": "+text)
			continue
		case !column.Under || len(stacks) < 2:
			stacks = append(stacks, stack{})
		}
		stacks[len(stacks)-1].add(t, i)
	}
	return stacks, agreed
}

func (s *stack) add(t *doc.Table, column int) {
	const longestFigure = 75
	under := len(s.columns) > 0
	s.columns = append(s.columns, column)
	fit := func(least, most int) {
		s.least, s.most = max(s.least, min(least, longestWord)+padding), max(s.most, min(most, phoneWidth)+padding)
	}
	fit(wordWidth(t.Columns[column].Title), wordWidth(t.Columns[column].Title))
	for _, row := range t.Rows {
		cell := row.Cells[column]
		least, most := wordWidth(cell.Text), textWidth(cell.Text)
		if t.Columns[column].Numeric && most <= longestFigure { // a figure keeps its unit
			least = most
		}
		if !under && isBold(row, cell) {
			least, most = least*108/100, most*108/100
		}
		// A sentence should not be left one word a line.
		fit(max(least, most/4), most)
	}
}

func isBold(row doc.Row, cell doc.Cell) bool { return cell.Tone != doc.Plain || row.Total }

func leastOf(stacks []stack) int {
	sum := 0
	for _, s := range stacks {
		sum += s.least
	}
	return sum
}

// splitToFit parts the stacks, in their order, into as few and as even groups as fit the room.
func splitToFit(stacks []stack, room int) [][]stack {
	fill := func(room int) [][]stack {
		var parts [][]stack
		for _, s := range stacks {
			if len(parts) == 0 || leastOf(parts[len(parts)-1])+s.least > room {
				parts = append(parts, nil)
			}
			parts[len(parts)-1] = append(parts[len(parts)-1], s)
		}
		return parts
	}
	fewest := len(fill(room))
	for room > 0 && len(fill(room-10)) == fewest {
		room -= 10
	}
	return fill(room)
}

// percentsOf gives each stack what it needs of a phone's width. The rest goes to those that would wrap, and then to all.
func percentsOf(stacks []stack) []int {
	widths, wanted := make([]int, len(stacks)), 0
	for _, s := range stacks {
		wanted += s.most - s.least
	}
	spare, total := min(wanted, max(0, phoneWidth-leastOf(stacks))), 0
	for i, s := range stacks {
		widths[i] = s.least + spare*(s.most-s.least)/max(1, wanted)
		total += widths[i]
	}
	// Rounding the edges, not the widths, makes the sum 100.
	edge, before := 0, 0
	for i, width := range slices.Clone(widths) {
		edge += width
		at := (100*edge + total/2) / total
		widths[i], before = max(1, at-before), at
	}
	return widths
}
