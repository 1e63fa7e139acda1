package compose

import (
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// viewOf returns the statistics view whose counter is compared, or nil for any other metric.
func (c *composer) viewOf(x *compare.Comparison) *metric.View {
	if !c.Series[x.BaseSeries[0]].Derived {
		return nil
	}
	return metric.OfDerived(x.Metric).View
}

// counters shows the statistics views that have no section of their own. A page has all their
// counters. A brief has those that moved clearly, or the totals where nothing is compared.
func (c *composer) counters() doc.Section {
	section := doc.Section{ID: "counters", Title: "Counters"}
	dumped, unshown := sets.Dumped(&c.Set), 0
	moved := group.Map(c.MovedCounters, func(i int) *compare.Comparison { return c.Comparisons[i] })
	for _, view := range metric.Views() {
		if view == metric.StatIO || view == metric.StatStatements {
			continue
		}
		ofView := func(x *compare.Comparison) bool { return c.viewOf(x) == view }
		compared := withoutRestatedTotals(group.Filter(c.Comparisons, ofView))
		if len(compared) == 0 {
			section.Blocks = append(section.Blocks, c.describedCounters(view, view.Caption(dumped))...)
			continue
		}
		for _, pair := range byPair(compared) {
			for _, same := range group.By(byCase(pair), func(x *compare.Comparison) bool { return isOfRow(view, x.Labels) }) {
				table := c.counterTable(same, view.Caption(dumped))
				if isOfRow(view, same[0].Labels) {
					table.Caption, table.Folded = table.Caption+", row by row", true
				}
				section.Blocks = append(section.Blocks, fitToMedium(table, doc.Page)...)
			}
		}
		totals := group.Filter(compared, func(x *compare.Comparison) bool { return !isOfRow(view, x.Labels) })
		brief := group.Filter(moved, ofView)
		if len(c.primary) == 0 { // the counters are all there is
			brief = group.Filter(totals, func(x *compare.Comparison) bool {
				return !view.Entries || metric.OfDerived(x.Metric).Noun != ""
			})
		}
		if unshown += len(totals) - len(brief); len(brief) > 0 {
			section.Blocks = append(section.Blocks, fitToMedium(c.counterTable(brief, view.Caption(dumped)), doc.Brief)...)
		}
	}
	if unshown > 0 {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Brief, Paragraph: "Not shown: " + unit.Plural(unshown, "comparison") + " of other counters; the page has them."})
	}
	return section
}

// isOfRow tells the figures of one table or database from those of the whole view.
func isOfRow(view *metric.View, labels measure.Labels) bool {
	return len(label.Only(labels, view.Keys...)) > 0
}

func isPerTransaction(m metric.Metric) bool { return m.Total != "" && m.Over == "" }

// withoutRestatedTotals drops the totals of counters that are also compared per transaction.
func withoutRestatedTotals(comparisons []*compare.Comparison) []*compare.Comparison {
	restated := map[string]bool{}
	for _, x := range comparisons {
		if m := metric.OfDerived(x.Metric); isPerTransaction(m) {
			restated[m.Total] = true
		}
	}
	return group.Filter(comparisons, func(x *compare.Comparison) bool { return !restated[x.Metric] })
}

// describedCounters gives the figures of a view that is not compared. Only a page has room for those of each row.
func (c *composer) describedCounters(view *metric.View, caption string) []doc.Block {
	own := group.Filter(c.Descriptions, func(d compare.Description) bool {
		return c.Series[d.Series].Derived && metric.OfSeries(c.Series[d.Series]).View == view
	})
	var blocks []doc.Block
	for _, same := range group.By(own, func(d compare.Description) bool { return isOfRow(view, c.Series[d.Series].Labels) }) {
		table, medium := c.descriptionTable(same), doc.Everywhere
		table.Caption = caption
		if isOfRow(view, c.Series[same[0].Series].Labels) {
			table.Caption, table.Folded, medium = caption+", row by row", true, doc.Page
		} else if view != metric.StatWAL && c.hasResults() {
			medium = doc.Page
		}
		blocks = append(blocks, fitToMedium(table, medium)...)
	}
	return blocks
}

// counterTable compares counters.
func (c *composer) counterTable(comparisons []*compare.Comparison, caption string) *doc.Table {
	waiting := slices.ContainsFunc(c.IOProfiles, func(p compare.IOProfile) bool { return p.ReadsWait })
	arePerTransaction := !slices.ContainsFunc(comparisons, func(x *compare.Comparison) bool { return !isPerTransaction(metric.OfDerived(x.Metric)) })
	shown := copiesOf(comparisons)
	for i := range shown {
		shown[i].Remark = "" // the same few, many times over
		if shown[i].ChangePct == nil && shown[i].Verdict == compare.Inconclusive {
			shown[i].Verdict = "no ratio"
		} else if shown[i].Better == measure.Neither {
			shown[i].Verdict = ""
		}
		if arePerTransaction {
			shown[i].Metric = metric.OfDerived(shown[i].Metric).Counter()
		}
		if c.viewOf(comparisons[i]) == metric.StatIO {
			shown[i].Metric = ioCounterName(shown[i].Metric, shown[i].Labels)
		}
		if waiting && shown[i].Metric == "read_time" {
			shown[i].Metric = "read wait"
		}
	}
	table := c.comparisonTable(shown)
	table.Caption = caption
	if arePerTransaction {
		table.Caption += ", per transaction"
	}
	return dropEmptyColumns(table)
}
