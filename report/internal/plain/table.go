package plain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

const (
	gap = "  "
	// A title beyond longTitle gives way to its short form, and a cell beyond wideColumn is broken.
	longTitle  = 8
	wideColumn = 28
	// maxNameLines keeps a page-long statement from burying its figures.
	maxNameLines = 3
)

// column is one of a table's columns, other than the first, as laid out.
type column struct {
	index, width int
	// before is the space that parts it from its left neighbour.
	before string
	doc.Column
}

// table draws a table within the width. It makes room by shortening titles,
// then by closing up columns and putting names above their figures, and last by moving columns to a
// second table.
func (p *printer) table(t *doc.Table) {
	if t.Caption != "" {
		p.paragraph("", "", t.Caption+":")
	}
	names := make([]rowName, len(t.Rows))
	for i, row := range t.Rows {
		names[i].own = label.Printable(row.Cells[0].Text)
	}
	columns := layOut(t)
	var legend []string
	if widest(names)+span(columns) > p.Width {
		if shorter, said := shortened(t, columns); widest(names)+span(shorter) <= p.Width {
			columns, legend = shorter, said
		} else if tight := closedUp(shorter, p.Width-widest(names)); widest(names)+span(tight) <= p.Width && !shareHeadings(names) {
			columns, legend = tight, said
		} else if names = underHeadings(names); widest(names)+span(columns) > p.Width {
			columns, legend = p.closedUpFor(names, shorter), said
		}
	}
	for first := true; first || len(columns) > 0; first = false {
		fit := min(1, len(columns))
		for fit < len(columns) && span(columns[:fit+1]) <= p.Width {
			fit++
		}
		if !first {
			p.line("")
		}
		p.rows(t, names, columns[:fit], fit == len(columns))
		columns = columns[fit:]
	}
	if len(legend) > 0 {
		p.paragraph("", " ", "("+strings.Join(legend, "; ")+")")
	}
	if omitted := t.Omitted(); omitted != "" {
		p.paragraph("", "", omitted)
	}
}

// rowName is the name beside a row's figures, under a heading that rows may share.
type rowName struct{ heading, own string }

func underHeadings(names []rowName) []rowName {
	for i, name := range names {
		if at := strings.LastIndex(name.own, ": "); at > 0 {
			names[i] = rowName{name.own[:at], gap + name.own[at+2:]}
		}
	}
	return names
}

// shareHeadings reports whether any two neighbours would stand under one heading.
func shareHeadings(names []rowName) bool {
	names = underHeadings(slices.Clone(names))
	for i := 1; i < len(names); i++ {
		if names[i].heading != "" && names[i].heading == names[i-1].heading {
			return true
		}
	}
	return false
}

// closedUp narrows the gaps, from the right, until the columns span no more than room.
func closedUp(columns []column, room int) []column {
	columns = slices.Clone(columns)
	for i := len(columns) - 1; i >= 0 && span(columns) > room; i-- {
		columns[i].before = " "
	}
	return columns
}

// closedUpFor makes room for the longest name that can stand beside its figures at all.
func (p *printer) closedUpFor(names []rowName, columns []column) []column {
	most := p.Width - span(closedUp(columns, 0))
	fitting := group.Filter(names, func(name rowName) bool { return width(name.own) <= most })
	if len(fitting) == 0 {
		return columns
	}
	return closedUp(columns, p.Width-widest(fitting))
}

func widest(names []rowName) int {
	most := 0
	for _, name := range names {
		most = max(most, width(name.own))
	}
	return most
}

func span(columns []column) int {
	total := 0
	for _, c := range columns {
		total += len(c.before) + c.width
	}
	return total
}

func layOut(t *doc.Table) []column {
	var columns []column
	for i, c := range t.Columns {
		if i > 0 && !c.PageOnly {
			columns = append(columns, sized(t, i, c))
		}
	}
	return columns
}

func sized(t *doc.Table, index int, c doc.Column) column {
	most := width(label.Printable(c.Title))
	for _, row := range t.Rows {
		most = max(most, width(label.Printable(row.Cells[index].Text)))
	}
	return column{index, min(max(most, 1), wideColumn), gap, c}
}

// shortened returns narrower columns, and what must be said below the table in exchange.
func shortened(t *doc.Table, columns []column) (shorter []column, legend []string) {
	rename := slices.ContainsFunc(columns, func(c column) bool { return c.Short != "" && width(c.Title) > longTitle })
	for _, c := range columns {
		switch text, uniform := t.Uniform(c.index); {
		case uniform:
			legend = append(legend, c.Title+": "+text)
		case c.Short != "" && rename:
			legend, c.Title = append(legend, c.Short+": "+c.Title), c.Short
			shorter = append(shorter, sized(t, c.index, c.Column))
		default:
			shorter = append(shorter, c)
		}
	}
	return shorter, legend
}

func (p *printer) rows(t *doc.Table, names []rowName, columns []column, last bool) {
	room, noted := width(t.Columns[0].Title), len(group.Filter(t.Rows, func(row doc.Row) bool { return len(row.Notes) > 0 }))
	for i, row := range t.Rows {
		if room = max(room, width(names[i].own)); noted > 2 {
			room = max(room, width(names[i].own+noteNumbers(row)))
		}
	}
	room = min(room, max(0, p.Width-span(columns)))
	titles := make([]doc.Cell, len(t.Columns))
	for _, c := range columns {
		titles[c.index].Text = c.Title
	}
	if slices.ContainsFunc(columns, func(c column) bool { return c.Title != "" }) {
		p.row(t.Columns[0].Title, titles, room, columns)
	}
	for i, row := range t.Rows {
		if heading := names[i].heading; heading != "" && (i == 0 || heading != names[i-1].heading) {
			p.name(heading)
		}
		name := names[i].own
		// A line under each of many rows would bury the figures.
		if marked := name + noteNumbers(row); noted > 2 && last && width(marked) <= room {
			name, row.Notes = marked, nil
		}
		p.row(name, row.Cells, room, columns)
		if aside := row.Aside(); last && aside != "" {
			p.paragraph("    ", "    ", aside)
		}
	}
}

func noteNumbers(row doc.Row) string {
	if len(row.Notes) == 0 {
		return ""
	}
	return " (note " + strings.Join(group.Map(row.Notes, func(link doc.NoteLink) string { return fmt.Sprint(link.Number) }), ",") + ")"
}

// name gives a name lines of its own.
func (p *printer) name(name string) {
	indent := name[:len(name)-len(strings.TrimPrefix(name, gap))]
	lines := wrap(name, p.Width-len(indent)-3)
	if len(lines) > maxNameLines { // statements often differ only at their end
		lines = []string{lines[0], lines[1] + "...", lines[len(lines)-1]}
	}
	for _, line := range lines {
		p.line(indent + line)
	}
}

func (p *printer) row(name string, cells []doc.Cell, room int, columns []column) {
	if width(name) > room {
		p.name(name)
		name = ""
	}
	wrapped := make([][]string, len(columns))
	height := 1
	for i, c := range columns {
		wrapped[i] = wrap(cells[c.index].Text, c.width)
		height = max(height, len(wrapped[i]))
	}
	for at := range height {
		var line strings.Builder
		line.WriteString(pad(name, room, false))
		for i, c := range columns {
			text := ""
			if at < len(wrapped[i]) {
				text = wrapped[i][at]
			}
			line.WriteString(c.before + strings.Replace(pad(text, c.width, c.Numeric), text, p.paint(text, cells[c.index].Tone, false), 1))
		}
		p.line(line.String())
		name = ""
	}
}
