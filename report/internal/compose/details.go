package compose

import (
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// details lists the comparisons that explain the answer without moving it.
func (c *composer) details() doc.Section {
	section := doc.Section{ID: "details", Title: "Other metrics"}
	others := c.detailComparisons()
	medium := doc.Page
	// What an author chose to post beside a result belongs in the reply.
	if len(c.primary) == 0 || c.primary[0].Case[label.Section] != "" {
		medium = doc.Everywhere
	}
	for _, pair := range byPair(others) {
		if medium != doc.Page || !c.options.Brief {
			section.Blocks = append(section.Blocks, fitToMedium(dropEmptyColumns(c.comparisonTable(pair)), medium)...)
		}
	}
	for _, block := range section.Blocks {
		if table := block.Table; table != nil && len(table.Rows) > briefRows {
			table.Caption, table.Folded = unit.Plural(len(table.Rows), "comparison"), true
		}
	}
	if len(section.Blocks) > 0 {
		section.Blocks = slices.Insert(section.Blocks, 0, doc.Block{Only: medium, Paragraph: "These help to explain the answer, but do not count towards it."})
	}
	if medium == doc.Page && c.Answer.Verdict != compare.Regressed {
		section.Blocks = append(section.Blocks, c.worseDetails(others)...)
	}
	return section
}

func (c *composer) detailComparisons() []*compare.Comparison {
	return group.Filter(c.Comparisons, func(x *compare.Comparison) bool {
		return !x.Primary && !x.Control && c.viewOf(x) == nil && !metric.IsLogged(x.Metric)
	})
}

// worseDetails keeps a brief from saying "no change" alone where a measured detail, such as memory, got worse.
func (c *composer) worseDetails(details []*compare.Comparison) []doc.Block {
	// pgbench works its mean latency out from the tps.
	fromPgbench := slices.ContainsFunc(c.Runs, func(r measure.Run) bool { return r.Transactions != nil })
	worse := group.Filter(details, func(x *compare.Comparison) bool {
		workedOut := c.Series[x.BaseSeries[0]].Derived || fromPgbench && x.Metric == metric.LatencyAvg.Name
		return x.Verdict == compare.Regressed && x.Finding && !x.Ignored && !workedOut
	})
	var blocks []doc.Block
	for _, pair := range byPair(worse) {
		table := dropEmptyColumns(c.comparisonTable(pair))
		table.Caption = "These got worse, but count only if a rule gates them"
		blocks = append(blocks, fitToMedium(table, doc.Brief)...)
	}
	return blocks
}
