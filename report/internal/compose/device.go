package compose

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// besideDevice sets the server's busiest histograms beside those that a tracer took of the device.
func (c *composer) besideDevice() []doc.Block {
	const each = 2
	var shown []compare.Latency
	views := group.By(group.Filter(c.Latencies, func(l compare.Latency) bool { return !isLog(l) }), func(l compare.Latency) bool { return l.Case[label.Tracer] != "" })
	if len(views) < 2 {
		return nil
	}
	for _, view := range views {
		slices.SortStableFunc(view, func(x, y compare.Latency) int { return cmp.Compare(timeTaken(y.Pooled), timeTaken(x.Pooled)) })
		for _, l := range view[:min(len(view), each)] {
			l.Variant = cmp.Or(joined(", ", l.Variant, label.Title(l.Case)), "database")
			shown = append(shown, l)
		}
	}
	return []doc.Block{
		{Subheading: "The database beside the device"},
		{Paragraph: "The database also counts what the page cache served, so only its slow events reach the device."},
		{Table: c.latencyTable(shown)},
		{Only: doc.Page, Charts: []doc.Chart{tailChart(shown)}},
	}
}
