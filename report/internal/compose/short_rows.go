package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// rowsThatMatter keeps the comparisons that there is room for, in their order, and leaves the others by news. Beside the benchmark's own
// results, a percentile needs to be a finding, or to be a log's p50 or p99.
func (c *composer) rowsThatMatter(r room) (kept, left []*compare.Comparison) {
	derived := map[*compare.Comparison]bool{} // looking each up in the order of news is slow
	for _, x := range c.primary {
		if c.Series[x.BaseSeries[0]].Derived {
			derived[x] = true
		}
	}
	isOwn := func(x *compare.Comparison) bool { return !derived[x] }
	hasOwn := slices.ContainsFunc(c.primary, isOwn)
	byNews := c.byNews()
	ranked := group.Filter(byNews, func(x *compare.Comparison) bool {
		if isOwn(x) {
			return true
		}
		percent, _ := metric.PercentOf(x.Metric)
		isUsual := (percent == 50 || percent == 99) && (!hasOwn || !metric.IsOfHistogram(x.Metric))
		return percent == 0 || isUsual || c.isHeadline(x) || isNews(x)
	})
	if len(ranked) == 0 {
		ranked = byNews
	}
	most := min(r.rows, max(r.quietRows, group.Count(ranked, isNews)))
	if all := ranked; len(ranked) > most+1 {
		ranked = slices.Clone(all[:most])
		// Each of these has a row, however many others there are.
		for _, needed := range []func(*compare.Comparison) bool{
			isOwn, func(x *compare.Comparison) bool { return isOwn(x) && !isNews(x) && c.isLargeLoss(x) },
			func(x *compare.Comparison) bool {
				return isOwn(x) && x.ChangePct != nil && !c.isLargeLoss(x) && (x.Standing() == compare.Improved || x.CIPct == nil)
			},
		} {
			if at := slices.IndexFunc(all, needed); at >= 0 {
				ranked = append(ranked, all[at])
			}
		}
	}
	chosen := map[*compare.Comparison]bool{}
	for _, x := range ranked {
		chosen[x] = true
	}
	isChosen := func(x *compare.Comparison) bool { return chosen[x] }
	return group.Filter(c.primary, isChosen), group.Filter(byNews, func(x *compare.Comparison) bool { return !isChosen(x) })
}

// shortComparisons is the one table of a short report on variants.
func (c *composer) shortComparisons(r room) []doc.Block {
	kept, left := c.rowsThatMatter(r)
	kept = inReadingOrder(kept)
	table := c.comparisonTable(kept)
	c.nameRowsBriefly(table, kept)
	var remarks []string
	for i, x := range kept {
		// The verdict and the interval say as much.
		if table.Rows[i].Notes = nil; x.Remark == table.Rows[i].Remark && x.ClearGapPct == nil && x.ChangePct != nil && (x.Verdict != compare.Inconclusive || len(kept) > 4 || x.CIPct == nil) {
			table.Rows[i].Remark = ""
		}
	}
	means := group.Filter(c.Summaries, func(s compare.Summary) bool {
		percent, _ := metric.PercentOf(s.Metric)
		return s.Factor == "" && (percent == 0 || s.Standing() == compare.Regressed)
	})
	slices.SortStableFunc(means, func(x, y compare.Summary) int {
		return cmp.Compare(weight(y.Standing(), y.ChangePct), weight(x.Standing(), x.ChangePct))
	})
	shown := means[:min(len(means), r.rows/3)]
	for _, s := range shown {
		row := summaryRow(s, isMixed(c.primary))
		if row.Remark = ""; table.Columns[0].Title != "" && s.Metric == kept[0].Metric {
			row.Cells[0].Text = strings.Replace(row.Cells[0].Text, ", "+metric.Spoken(s.Metric), "", 1)
		}
		table.Rows = append(table.Rows, row)
	}
	unshown := group.Map(group.By(left, (*compare.Comparison).Standing), func(same []*compare.Comparison) string {
		return unit.Grouped(int64(len(same))) + map[compare.Verdict]string{compare.NoChange: " with"}[same[0].Standing()] + " " + string(same[0].Standing())
	})
	if more := len(means) - len(shown); more > 0 {
		unshown = append(unshown, unit.Plural(more, "geomean"))
	}
	if len(unshown) > 0 {
		remarks = append(remarks, "Not shown: "+phrase.And(unshown)+".")
	}
	if slices.ContainsFunc(kept, func(x *compare.Comparison) bool { return x.Standing() == compare.Suspect }) {
		remarks = append(remarks, "Suspect: among so many comparisons, it could be chance.")
	}
	if slices.ContainsFunc(kept, func(x *compare.Comparison) bool { return x.Method == compare.Interleaved }) {
		remarks = append(remarks, "Runs made in turns were paired.")
	}
	table.Footnote = strings.Join(remarks, " ")
	if c.runsASide() != "" && c.setup() != "" {
		for i := range table.Columns {
			table.Columns[i].PageOnly = table.Columns[i].PageOnly || table.Columns[i].Foldable
		}
	}
	chart := c.changeChart(kept) // for a mail
	return append([]doc.Block{{Table: dropEmptyColumns(table)}}, chart[:min(1, len(chart))]...)
}

// nameRowsBriefly moves to the table's head what all rows share: their metric, and their baseline.
func (c *composer) nameRowsBriefly(table *doc.Table, rows []*compare.Comparison) {
	oneOf := func(key func(*compare.Comparison) string) bool { return len(group.By(rows, key)) == 1 }
	oneMetric := len(rows) > 1 && oneOf(func(x *compare.Comparison) string { return x.Metric + x.Unit })
	oneCase := len(c.Summaries) == 0 && oneOf(func(x *compare.Comparison) string { return label.Key(x.Case) })
	scales := scalesFor(rows, func(x *compare.Comparison) (string, float64) { return x.Unit, c.typicalOf(x) })
	if isMixed(rows) && oneOf(func(x *compare.Comparison) string { return x.Base }) {
		table.Columns[1] = doc.Column{Title: rows[0].Base, Short: "base", Variant: rows[0].Base, Numeric: true}
	}
	for i, x := range rows {
		what, who := withUnit(x.Metric, scales[x.Unit]), ""
		if oneMetric {
			table.Columns[0].Title, what = what, ""
		}
		if isMixed(rows) {
			who = x.Candidate
		}
		if isMixed(rows) && table.Columns[1].Variant == "" {
			what = joined(", ", what, "against "+x.Base)
		}
		own := label.Title(c.telling(x.Case))
		if oneCase && len(rows) > 1 {
			table.Caption, own = own, ""
		}
		if table.Rows[i].Cells[0].Text = joined(": ", own, what); who != "" {
			table.Rows[i].Cells[0].Text = joined(": ", joined(", ", own, what), who)
		}
	}
}
