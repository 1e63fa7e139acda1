package plain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

const (
	gap = "  "
	// A column is at least so wide before its title is broken, and at most so wide.
	narrowTitle = 8
	wideColumn  = 28
	// maxNameLines keeps a page-long statement from burying its figures.
	maxNameLines = 3
)

// column is one of a table's columns, other than the first, as laid out.
type column struct {
	index, width int
	doc.Column
}

// table draws a table within the width. A name that does not fit beside its
// figures gets lines of its own; columns that do not fit go to a second table.
func (p *printer) table(t *doc.Table) {
	if t.Caption != "" {
		p.paragraph("", "", t.Caption+":")
	}
	columns := p.layOut(t)
	for first := true; first || len(columns) > 0; first = false {
		fit := min(1, len(columns))
		for fit < len(columns) && span(columns[:fit+1]) <= p.Width {
			fit++
		}
		if !first {
			p.line("")
		}
		p.rows(t, columns[:fit], fit == len(columns))
		columns = columns[fit:]
	}
}

func span(columns []column) int {
	total := 0
	for _, c := range columns {
		total += len(gap) + c.width
	}
	return total
}

func (p *printer) layOut(t *doc.Table) []column {
	var tight, roomy []column
	for i, c := range t.Columns {
		if i == 0 || c.PageOnly {
			continue
		}
		cells := 0
		for _, row := range t.Rows {
			cells = max(cells, min(wideColumn, width(label.Printable(row.Cells[i].Text))))
		}
		title := width(label.Printable(c.Title))
		roomy = append(roomy, column{i, max(cells, min(title, wideColumn)), c})
		tight = append(tight, column{i, max(cells, min(title, max(narrowTitle, (title+2)/3)), 1), c})
	}
	if span(roomy)+min(nameWidth(t, p.Width), 3) <= p.Width {
		return roomy
	}
	for i := range tight {
		tight[i].width = min(tight[i].width, wideColumn)
	}
	return tight
}

// nameWidth is the width of the widest name that fits in limit.
func nameWidth(t *doc.Table, limit int) int {
	widest := 0
	for _, name := range append(rowNames(t), t.Columns[0].Title) {
		if w := width(label.Printable(name)); w <= limit {
			widest = max(widest, w)
		}
	}
	return widest
}

func rowNames(t *doc.Table) []string {
	names := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		names[i] = row.Cells[0].Text
	}
	return names
}

func (p *printer) rows(t *doc.Table, columns []column, last bool) {
	names := nameWidth(t, p.Width-span(columns))
	titles := make([]doc.Cell, len(t.Columns))
	for i, c := range t.Columns {
		titles[i].Text = c.Title
	}
	if slices.ContainsFunc(columns, func(c column) bool { return c.Title != "" }) {
		p.row(titles, names, columns)
	}
	for _, row := range t.Rows {
		p.row(row.Cells, names, columns)
		remark := row.Remark
		for _, link := range row.Notes {
			remark += fmt.Sprintf(" [%d %s]", link.Number, link.Code)
		}
		if last && remark != "" {
			p.paragraph("    ", "    ", remark)
		}
	}
}

func (p *printer) row(cells []doc.Cell, names int, columns []column) {
	name := label.Printable(cells[0].Text)
	if width(name) > names {
		lines := wrap(name, p.Width-3)
		if len(lines) > maxNameLines { // the end has the metric and its unit
			lines = []string{lines[0], lines[1] + "...", lines[len(lines)-1]}
		}
		for _, line := range lines {
			p.line(line)
		}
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
		line.WriteString(pad(name, names, false))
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
