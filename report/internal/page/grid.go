package page

import (
	"github.com/pgverdict/pgverdict/report/internal/chart"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

type gridView struct {
	ID, Title, Alt string
	Spec           chart.GridSpec
	// Map is nil if there is too little to map.
	Map *mapView
}

func (v *view) grid(g *doc.Grid) (*gridView, error) {
	spec, err := chart.BuildGrid(g, v.palette)
	if err != nil {
		return nil, err
	}
	v.hasGrids = true
	return &gridView{ID: g.ID, Title: g.Title, Alt: g.Alt, Spec: spec, Map: v.changeMap(g)}, nil
}
