package page

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// wordedColumns is how many columns leave room for each change in full.
const wordedColumns = 6

// mapView is the heat map of a grid's changes, as a table.
type mapView struct {
	Base  string
	Scale []swatch
	// Dense maps have bare numbers in their cells.
	Dense bool
	// RowFactors head the rows' headings.
	RowFactors []string
	Candidates []mapHeading
	Levels     []mapLevel
	// Groups have the rows of each value of the outermost factor.
	Groups [][]mapRow
}

type mapHeading struct {
	Text, Marker string
	Span         int
	// First is set at the start of a candidate's columns.
	First bool
	// Depth counts the headings to the left of a row's.
	Depth int
}

// mapLevel is one factor's row of column headings.
type mapLevel struct {
	Name     string
	Headings []mapHeading
}

type mapRow struct {
	Headings []mapHeading
	Cells    []mapCell
	// Parted rows start a run of several that share a heading.
	Parted bool
}

// mapCell has no Class where nothing was compared.
type mapCell struct {
	Class, Text, Detail string
	Panel               int
	First               bool
}

func (v *view) changeMap(g *doc.Grid) *mapView {
	names := candidates(g, v.Variants)
	if len(g.Panels) < 2 || len(names) == 0 {
		return nil
	}
	rows, columns := layOutMap(g, len(names))
	m := &mapView{Base: g.Base, Scale: mapScale(g), Dense: len(names)*len(columns.places) > wordedColumns}
	for _, name := range names {
		m.Candidates = append(m.Candidates, mapHeading{Text: name, Marker: v.marker(name), Span: len(columns.places), First: true})
	}
	for _, f := range rows.factors {
		m.RowFactors = append(m.RowFactors, g.Factors[f].Name)
	}
	for depth, f := range columns.factors {
		m.Levels = append(m.Levels, mapLevel{g.Factors[f].Name, slices.Repeat(columnHeadings(g, columns, depth), len(names))})
	}
	for i, cells := range mapCells(g, rows, columns, names, m.Dense) {
		if rows.span(i, 0) > 0 {
			m.Groups = append(m.Groups, nil)
		}
		headings, group := rowHeadings(g, rows, i), &m.Groups[len(m.Groups)-1]
		*group = append(*group, mapRow{headings, cells, len(*group) > 0 && headings[0].Span > 1})
	}
	return m
}

// candidates lists the variants that have a change, in the document's order.
func candidates(g *doc.Grid, order []string) []string {
	var names []string
	changed := map[string]bool{}
	for _, panel := range g.Panels {
		for _, curve := range panel.Curves {
			if curve.Change != nil && !changed[curve.Variant] {
				changed[curve.Variant] = true
				names = append(names, curve.Variant)
			}
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return slices.Index(order, a) - slices.Index(order, b) })
	return names
}

func heading(g *doc.Grid, s mapSide, i, depth int) mapHeading {
	return mapHeading{Text: g.Factors[s.factors[depth]].Values[s.places[i][depth]], Span: s.span(i, depth), First: i == 0, Depth: depth}
}

func columnHeadings(g *doc.Grid, columns mapSide, depth int) []mapHeading {
	var list []mapHeading
	for i := range columns.places {
		if h := heading(g, columns, i, depth); h.Span > 0 {
			list = append(list, h)
		}
	}
	return list
}

func rowHeadings(g *doc.Grid, rows mapSide, i int) []mapHeading {
	var list []mapHeading
	for depth := range rows.factors {
		if h := heading(g, rows, i, depth); h.Span > 0 {
			list = append(list, h)
		}
	}
	return list
}

func mapCells(g *doc.Grid, rows, columns mapSide, names []string, dense bool) [][]mapCell {
	width := len(columns.places)
	cells := make([][]mapCell, len(rows.places))
	for r := range cells {
		cells[r] = make([]mapCell, len(names)*width)
		for c := range names {
			cells[r][c*width].First = true
		}
	}
	for i, panel := range g.Panels {
		for _, curve := range panel.Curves {
			change := curve.Change
			if change == nil {
				continue
			}
			cell := &cells[rows.ofPanel[i]][slices.Index(names, curve.Variant)*width+columns.ofPanel[i]]
			cell.Panel, cell.Class, cell.Text = i, cellClass(change), change.Text
			cell.Detail = strings.TrimSpace(curve.Variant + ": " + change.Text + "\n" + change.Detail)
			if dense {
				cell.Text = shortChange(change.Pct)
			}
		}
	}
	return cells
}
