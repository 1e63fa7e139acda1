package compose

import (
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// viewOf returns the statistics view whose counter is compared, or nil for any other metric.
func (c *composer) viewOf(x compare.Comparison) *metric.View {
	if !c.Series[x.BaseSeries[0]].Derived {
		return nil
	}
	return metric.Of(x.Metric).View
}

// counters shows the statistics views that have no section of their own, as pg_stat_io has.
func (c *composer) counters() doc.Section {
	section := doc.Section{ID: "counters", Title: "Counters"}
	for _, view := range metric.Views() {
		if view == metric.StatIO {
			continue
		}
		compared := group.Filter(c.Comparisons, func(x compare.Comparison) bool { return c.viewOf(x) == view && x.Better != measure.Neither })
		for _, pair := range byPair(compared) {
			section.Blocks = append(section.Blocks, fitToMedium(c.counterTable(byCase(pair), view.Name), doc.Everywhere)...)
		}
		if len(compared) == 0 {
			table := c.descriptionTable(group.Filter(c.Descriptions, func(d compare.Description) bool {
				series := c.Series[d.Series]
				return series.Derived && metric.Of(series.Metric).View == view
			}))
			table.Caption = view.Name
			section.Blocks = append(section.Blocks, fitToMedium(table, doc.Everywhere)...)
		}
	}
	return section
}

// counterTable compares counters that are all totals, or all per transaction.
func (c *composer) counterTable(comparisons []compare.Comparison, caption string) *doc.Table {
	waiting := slices.ContainsFunc(c.IOProfiles, func(p compare.IOProfile) bool { return p.ReadsWait })
	shown := slices.Clone(comparisons)
	for i := range shown {
		shown[i].Remark = "" // the same few, many times over
		if shown[i].ChangePct == nil {
			shown[i].Verdict = "no ratio"
		}
		shown[i].Metric = metric.Of(shown[i].Metric).Counter()
		if waiting && shown[i].Metric == "read_time" {
			shown[i].Metric = "read wait"
		}
	}
	table := c.comparisonTable(shown)
	table.Caption = caption
	if metric.Of(comparisons[0].Metric).Total != "" {
		table.Caption += ", per transaction"
	}
	return dropEmptyColumns(table)
}
