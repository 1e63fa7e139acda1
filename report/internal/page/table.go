package page

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// longName is the most letters that stand beside a row's figures on a phone.
const longName = 60

type tableView struct {
	Caption string
	Folded  bool
	// Cards turns the rows into cards on a phone, where a verdict in the last column
	// would be out of sight, and a long name would leave the figures no room.
	Cards bool
	// Verdicts says that the last column has them, and so stays in sight when the table scrolls.
	Verdicts bool
	Columns  []columnView
	Rows     []rowView
}

type columnView struct {
	doc.Column
	Marker string
}

type rowView struct {
	doc.Row
	Cells []cellView
}

type cellView struct {
	doc.Cell
	Column doc.Column
	// SortKey is the number that the cell sorts by, or empty.
	SortKey string
	Marker  string
	Badge   bool
}

func (v *view) table(t *doc.Table) (*tableView, error) {
	table := &tableView{Caption: t.Caption, Folded: t.Folded}
	for _, c := range t.Columns {
		table.Columns = append(table.Columns, columnView{c, v.marker(c.Variant)})
	}
	for i, r := range t.Rows {
		if len(r.Cells) != len(t.Columns) {
			return nil, fmt.Errorf("table %q: row %d has %d cells for %d columns", t.Caption, i+1, len(r.Cells), len(t.Columns))
		}
		row := rowView{Row: r}
		for j, c := range r.Cells {
			cell := v.cell(c, t.Columns[j])
			table.Cards = table.Cards || cell.Badge || j == 0 && utf8.RuneCountInString(c.Text) > longName
			table.Verdicts = table.Verdicts || cell.Badge && j == len(r.Cells)-1
			row.Cells = append(row.Cells, cell)
		}
		table.Rows = append(table.Rows, row)
	}
	return table, nil
}

func (v *view) cell(c doc.Cell, column doc.Column) cellView {
	cell := cellView{Cell: c, Column: column, Marker: v.marker(c.Variant)}
	cell.Badge = c.Tone != doc.Plain && !column.Numeric && c.Text != ""
	if c.Value != nil && !math.IsNaN(*c.Value) {
		// JavaScript does not read Go's spelling of infinity.
		finite := max(-math.MaxFloat64, min(*c.Value, math.MaxFloat64))
		cell.SortKey = strconv.FormatFloat(finite, 'g', -1, 64)
	}
	return cell
}
