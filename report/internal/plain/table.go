package plain

import (
	"slices"
	"strings"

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
	doc.Column
}

// table draws a table within the width. It makes room by shortening titles,
// then by putting names above their figures, and last by moving columns to a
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
		} else if names = underHeadings(names); widest(names)+span(columns) > p.Width {
			columns, legend = shorter, said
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
		total += len(gap) + c.width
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
	return column{index, min(max(most, 1), wideColumn), c}
}

// shortened returns narrower columns, and what must be said below the table in exchange.
func shortened(t *doc.Table, columns []column) (shorter []column, legend []string) {
	rename := slices.ContainsFunc(columns, func(c column) bool { return c.Short != "" && width(c.Title) > longTitle })
	for _, c := range columns {
		var texts []string
		for _, row := range t.Rows {
			if !row.Total {
				texts = append(texts, row.Cells[c.index].Text)
			}
		}
		switch {
		case c.Foldable && len(slices.Compact(texts)) == 1:
			legend = append(legend, c.Title+": "+texts[0])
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
	room := min(max(widest(names), width(t.Columns[0].Title)), max(0, p.Width-span(columns)))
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
		p.row(names[i].own, row.Cells, room, columns)
		if aside := row.Aside(); last && aside != "" {
			p.paragraph("    ", "    ", aside)
		}
	}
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
			line.WriteString(gap + strings.Replace(pad(text, c.width, c.Numeric), text, p.paint(text, cells[c.index].Tone, false), 1))
		}
		p.line(line.String())
		name = ""
	}
}
