package plain

import (
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// history marks each point of the first curve with o, and each event with ^ below it.
func (p *printer) history(lines *doc.Lines) {
	const height = 7
	values := group.Map(lines.Curves[0].Points, func(point doc.XY) float64 { return *point.Y })
	low, high := slices.Min(values), slices.Max(values)
	decimals := min(unit.Decimals(high-low, 2), unit.Decimals(high, 6))
	var scale [height]string
	scale[0], scale[height-1] = unit.Fixed(high, decimals), unit.Fixed(low, decimals)
	margin := max(len(scale[0]), len(scale[height-1])) + 2
	columns := max(10, min(p.Width, 100)-margin-2)
	column := func(i int) int { return i * (columns - 1) / max(1, len(values)-1) }
	rows := make([][]byte, height)
	for i := range rows {
		rows[i] = []byte(strings.Repeat(" ", columns))
	}
	for i, value := range values {
		row := height - 1
		if high > low {
			row = int(math.Round((high - value) / (high - low) * (height - 1)))
		}
		rows[row][column(i)] = 'o'
	}
	for i, row := range rows {
		p.line(strings.TrimRight(pad(scale[i], margin, true)+" |"+string(row), " "))
	}
	axis := []byte(strings.Repeat("-", columns))
	for _, event := range lines.Events {
		axis[column(int(event.X))] = '^'
	}
	p.line(strings.Repeat(" ", margin) + " +" + string(axis))
	if first, last := lines.Categories[0], lines.Categories[len(values)-1]; width(first)+width(last) < columns {
		p.line(strings.Repeat(" ", margin+2) + first + pad(last, columns-width(first), true))
	}
}
