package compose

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// mainBlocks has the figures behind the answer, as far as there is room.
func (c *composer) mainBlocks(full *doc.Document, r room) []doc.Block {
	rows := r.rows
	switch {
	case c.isMostlyUnpaired():
		return nil
	case len(c.Histories) > 0:
		return firstTable(full, rows, "changes", "histories")
	case c.isLong():
		return slices.Concat(firstTable(full, rows, "comparisons"), c.shortRanking(min(rows, 5)))
	case len(c.primary) > 0:
		return slices.Concat(c.shortComparisons(r), c.worseDetailsInShort(rows/3))
	case len(c.Comparisons) > 0:
		return firstTable(full, rows, "statements", "details", "counters", "log", "io")
	case len(c.Stalls) > 1:
		return firstTable(full, rows, "stalls")
	case c.hasUntoldResults():
		return slices.Concat(c.percentileTable(rows/3), firstTable(full, rows, "results"))
	}
	if blocks := c.percentileTable((rows + 1) / 3); blocks != nil {
		return blocks
	}
	return firstTable(full, rows, "io", "statements", "log", "waits", "counters", "plans")
}

// hasUntoldResults is false for a few figures of one run, which the answer gives in full.
func (c *composer) hasUntoldResults() bool {
	const told = 3
	results := c.results()
	return len(results) > told || slices.ContainsFunc(results, func(d compare.Description) bool { return d.N > 1 }) || c.Answer.Asides > 0 && len(results) > 0 ||
		len(group.By(results, func(d compare.Description) string { return c.Series[d.Series].Metric })) < len(results)
}

// worseDetailsInShort is the table of worseDetails, if the whole report has it.
func (c *composer) worseDetailsInShort(rows int) []doc.Block {
	if c.Answer.Verdict == compare.Regressed {
		return nil
	}
	blocks := c.worseDetails(c.detailComparisons())
	if len(blocks) == 0 {
		return nil
	}
	return []doc.Block{{Table: shortened(blocks[0].Table, max(1, rows))}}
}

// exhibitsOf lists what else bears on the answer, the most telling first.
func (c *composer) exhibitsOf(full *doc.Document, main []doc.Block) []doc.Block {
	const rows = 4
	var all []doc.Block
	add := func(charts []doc.Chart) {
		if len(charts) > 0 {
			all = append(all, doc.Block{Charts: charts[:1]})
		}
	}
	tables := []string{"waits", "log", "io", "statements", "counters"}
	switch {
	case c.isMostlyUnpaired():
		return nil
	case len(c.Histories) > 0:
		add(briefCharts(full, "histories"))
		tables = []string{"histories"}
	case c.isLong():
		if c.hasLosses() {
			all = c.rankingOf(bestByRatio(), 3, isGain)
		}
		tables = []string{"factors"}
	case len(c.Comparisons) > 0:
		all = append(all, firstTable(full, rows, "statements")...)
		add(c.headlineBars())
		add(c.tellingStrips(1))
		tables = []string{"details", "waits"}
	case len(c.Stalls) > 0: // figures of the whole run would distract from the stall's own
		return nil
	default:
		add(c.headlineBars())
		add(c.tellingStrips(1))
	}
	for _, id := range tables {
		all = append(all, firstTable(full, rows, id)...)
	}
	return group.Filter(all, func(b doc.Block) bool {
		return b.Table == nil || !slices.ContainsFunc(main, func(m doc.Block) bool {
			return m.Table != nil && m.Table.Caption == b.Table.Caption && slices.Equal(m.Table.Columns, b.Table.Columns)
		})
	})
}

// firstTable takes the first that a brief has in any of some sections.
func firstTable(full *doc.Document, rows int, ids ...string) []doc.Block {
	for _, id := range ids {
		for _, section := range group.Filter(full.Sections, func(s doc.Section) bool { return s.ID == id }) {
			for _, block := range section.Blocks {
				if block.Only == doc.Page || block.Table == nil || len(block.Table.Rows) == 0 {
					continue
				}
				table := shortened(block.Table, rows)
				if !section.Untitled {
					table.Caption = cmp.Or(table.Caption, section.Title)
				}
				return []doc.Block{{Table: table}}
			}
		}
	}
	return nil
}

// shortened has a table's weightiest rows, in their order and without their links to notes.
func shortened(table *doc.Table, rows int) *doc.Table {
	all := table.Cut(math.MaxInt).Rows
	ranked := group.Filter(group.Pointers(all), func(row *doc.Row) bool { return !row.Total })
	slices.SortStableFunc(ranked, func(x, y *doc.Row) int { return cmp.Compare(y.Weight, x.Weight) })
	if len(ranked) > rows+1 { // one more would take the line that says so
		ranked = ranked[:rows]
	}
	cut, totals := *table, 0
	cut.Rows, cut.More, cut.Unworded = nil, nil, 0
	for i, row := range all {
		if row.Total {
			totals++
		}
		if row.Notes = nil; row.Total && totals <= rows || slices.Contains(ranked, &all[i]) {
			cut.Rows = append(cut.Rows, row)
		}
	}
	if more := len(all) - len(cut.Rows) + cut.Unlisted + table.Unworded; more > 0 {
		cut.Footnote = "Not shown: " + unit.Plural(more, "more row") + "."
	}
	return &cut
}

func briefCharts(full *doc.Document, id string) []doc.Chart {
	for _, section := range group.Filter(full.Sections, func(s doc.Section) bool { return s.ID == id }) {
		if at := slices.IndexFunc(section.Blocks, func(b doc.Block) bool { return b.Only == doc.Brief && len(b.Charts) > 0 }); at >= 0 {
			return section.Blocks[at].Charts
		}
	}
	return nil
}

// headlineBars draws the distribution that the answer is about: that of its percentile, or without a comparison the one with the most time.
func (c *composer) headlineBars() []doc.Chart {
	const bars = 8
	cases := c.latencyCases()
	if len(c.Comparisons) > 0 {
		cases = group.Filter(cases, func(same []compare.Latency) bool {
			if c.Answer.Comparison == nil {
				return false
			}
			x := c.Comparisons[*c.Answer.Comparison]
			whole, _ := metric.SplitFigure(x.Metric)
			return whole == same[0].Pooled.Metric && label.Contains(same[0].Pooled.Labels, x.Case)
		})
	}
	if len(cases) == 0 || slices.ContainsFunc(cases[0], func(l compare.Latency) bool { return len(l.Pooled.Buckets) == 0 }) {
		return nil
	}
	charts := cappedBars(cases[0], bars)
	if len(charts) > 1 {
		return nil
	}
	charts[0].Title = latencyTitle(cases[0][0]) + ", on a log scale"
	return charts
}
