package compose

import (
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// quantity writes a value with its own unit, until inOneUnit gives it that of its column.
func quantity(value *float64, base string) doc.Cell {
	if value == nil {
		return words(unknown)
	}
	cell := doc.Cell{Text: unit.Format(*value, base, 3), Value: new(*value), Base: base}
	if base == unit.Milliseconds {
		cell.Text = unit.Duration(*value)
	}
	return cell
}

// signed gives a difference its plus.
func signed(cell doc.Cell) doc.Cell {
	if *cell.Value >= 0 {
		cell.Text = "+" + cell.Text
	}
	return cell
}

// withUnit writes "time (ms)", but not "tps (tps)".
func withUnit(name string, scale unit.Scale) string {
	if scale.Name == "" || scale.Name == name {
		return metric.Spoken(name)
	}
	return withoutTimeUnit(name) + " (" + scale.Name + ")"
}

// withoutTimeUnit calls a column "time_s" just "time", since its figures may be shown in another unit.
func withoutTimeUnit(name string) string {
	if spelled := metric.Of(name).Spelled; unit.IsTime(spelled) {
		name = strings.TrimSuffix(name, "_"+spelled)
	}
	return metric.Spoken(name)
}

// scalesFor gives all rows of a table that measure one quantity one unit, midway between theirs. typical returns a row's base unit and size.
func scalesFor[Row any](rows []Row, typical func(Row) (string, float64)) map[string]unit.Scale {
	sizes, scales := map[string][]float64{}, map[string]unit.Scale{}
	for _, row := range rows {
		base, size := typical(row)
		if scales[base] = unit.ScaleFor(base, 0); size != 0 {
			sizes[base] = append(sizes[base], math.Abs(size))
		}
	}
	for base, all := range sizes {
		middle := math.Sqrt(slices.Min(all)) * math.Sqrt(slices.Max(all))
		if base == unit.Milliseconds && middle < 1 { // 0.013 and 13 read better than 13 and 13000
			middle = min(3*middle, slices.Max(all))
		}
		scales[base] = unit.ScaleFor(base, middle)
	}
	return scales
}

// inOneUnit rewrites the quantities of each column in one unit. Columns that stand for the sides of a comparison share theirs.
func inOneUnit(table *doc.Table) {
	type place struct {
		column int
		base   string
	}
	const sides = -1
	alike := map[place][]*doc.Cell{}
	for _, row := range slices.Concat(table.Rows, table.More) {
		for i := range row.Cells {
			at := place{i, row.Cells[i].Base}
			if column := table.Columns[i]; column.Variant != "" || column.Side {
				at.column = sides
			}
			if at.base != "" {
				alike[at] = append(alike[at], &row.Cells[i])
			}
		}
	}
	for at, cells := range alike {
		own := func(cell *doc.Cell) string { return quantity(cell.Value, at.base).Text }
		unitOf := func(cell *doc.Cell) string { return strings.TrimLeft(own(cell), "-.0123456789") }
		if len(group.By(group.Filter(cells, func(cell *doc.Cell) bool { return *cell.Value != 0 }), unitOf)) < 2 {
			continue
		}
		scale := scalesFor(cells, func(cell *doc.Cell) (string, float64) { return at.base, *cell.Value })[at.base]
		for _, cell := range cells {
			cell.Text, cell.Base = strings.Replace(cell.Text, own(cell), unit.Short(*cell.Value/scale.Factor, 3)+" "+scale.Name, 1), ""
		}
	}
}
