package page

import (
	"fmt"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/report/internal/chart"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// contentsFrom is the number of sections from which a page lists them.
const contentsFrom = 5

// view is a document as the templates want it.
type view struct {
	*doc.Document
	Key      []variantView
	Sections []sectionView
	Assets   assets

	palette   chart.Palette
	hasCharts bool
	hasGrids  bool
	hasTrees  bool
}

type variantView struct {
	Name, Marker string
}

type sectionView struct {
	ID, Title string
	Blocks    []blockView
}

type blockView struct {
	doc.Block
	Table  *tableView
	Charts []chartView
	Grid   *gridView
	Trees  *treesView
}

type treesView struct {
	*doc.Trees
	Sides []variantView
	// Colours tell the sides apart where one stands above the other.
	Colours [2]int
}

type chartView struct {
	ID, Title, Alt string
	Wide           bool
	Spec           chart.Spec
	// Counts is set for a histogram.
	Counts *countsView
}

func newView(d *doc.Document) (*view, error) {
	v := &view{Document: d, palette: chart.NewPalette(d.Variants)}
	if len(d.Variants) > 1 {
		for _, name := range d.Variants {
			v.Key = append(v.Key, variantView{name, v.marker(name)})
		}
	}
	for _, s := range d.Sections {
		section := sectionView{ID: s.ID, Title: s.Title}
		for _, b := range s.Blocks {
			if b.Only == doc.Brief {
				continue
			}
			block, err := v.block(b)
			if err != nil {
				return nil, err
			}
			section.Blocks = append(section.Blocks, block)
		}
		if len(section.Blocks) > 0 {
			v.Sections = append(v.Sections, section)
		}
	}
	return v, nil
}

// HasContents reports whether the page is long enough for a table of contents.
func (v *view) HasContents() bool {
	return len(v.Sections) >= contentsFrom
}

func (v *view) block(b doc.Block) (blockView, error) {
	block := blockView{Block: b}
	if b.Table != nil {
		table, err := v.table(b.Table)
		if err != nil {
			return block, err
		}
		block.Table = table
	}
	if b.Grid != nil {
		grid, err := v.grid(b.Grid)
		if err != nil {
			return block, err
		}
		block.Grid = grid
	}
	if b.Trees != nil {
		sides := group.Map(b.Trees.Variants[:], func(name string) variantView { return variantView{name, v.marker(name)} })
		colours := [2]int{v.palette.Look(sides[0].Name).Colour, v.palette.Look(sides[1].Name).Colour}
		block.Trees, v.hasTrees = &treesView{b.Trees, sides, colours}, true
	}
	for _, c := range b.Charts {
		spec, err := chart.Build(c, v.Variants)
		if err != nil {
			return block, err
		}
		block.Charts = append(block.Charts, chartView{c.ID, c.Title, c.Alt, c.Wide, spec, v.counts(c.Histogram)})
		v.hasCharts = true
	}
	return block, nil
}

// marker returns the classes that draw a variant's marker, if there is a variant.
func (v *view) marker(variant string) string {
	if variant == "" {
		return ""
	}
	look := v.palette.Look(variant)
	return fmt.Sprintf("marker colour-%d shape-%d", look.Colour, look.Shape)
}
