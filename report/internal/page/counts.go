package page

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// countsView is a histogram as a table, which needs no script.
type countsView struct {
	// X heads the buckets' names.
	X      string
	Series []variantView
	Rows   []countsRow
}

type countsRow struct {
	Bucket string
	Counts []string
}

// counts lists the buckets that have events, or is nil if there are none.
func (v *view) counts(h *doc.Histogram) *countsView {
	if h == nil {
		return nil
	}
	table := &countsView{X: h.X, Series: group.Map(h.Series, func(s doc.Counts) variantView { return variantView{s.Name, v.marker(s.Variant)} })}
	for i, bucket := range h.Buckets {
		if slices.ContainsFunc(h.Series, func(s doc.Counts) bool { return s.Values[i] != 0 }) {
			table.Rows = append(table.Rows, countsRow{bucket, group.Map(h.Series, func(s doc.Counts) string { return unit.Grouped(s.Values[i]) })})
		}
	}
	if len(table.Rows) == 0 {
		return nil
	}
	return table
}
