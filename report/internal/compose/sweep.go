package compose

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// isLong reports more comparisons than anyone reads one by one.
func (c *composer) isLong() bool { return c.Sweep != nil && len(c.primary) > briefRows }

func (c *composer) hasCurves() bool {
	return slices.ContainsFunc(c.primary, func(x *compare.Comparison) bool { return x.Method == compare.Paired })
}

// tallies stands in for the first table of a long sweep: a row for each candidate.
func (c *composer) tallies() doc.Section {
	verdicts := []compare.Verdict{compare.Regressed, compare.Suspect, compare.Improved, compare.NoChange, compare.Inconclusive}
	explanation := "A change counts only if its p, adjusted for their number, is small enough"
	if slices.ContainsFunc(c.primary, func(x *compare.Comparison) bool { return x.Standing() == compare.Suspect }) {
		explanation += "; any other loss is suspect"
	} else {
		verdicts = slices.Delete(verdicts, 1, 2)
	}
	columns := numeric(append(group.Map(verdicts, func(v compare.Verdict) string { return string(v) }), "geomean")...)
	columns[len(verdicts)-1].Short = "unclear"
	table := &doc.Table{Columns: append([]doc.Column{{Title: "against " + c.primary[0].Base}}, columns...)}
	metrics := len(group.By(c.primary, func(x *compare.Comparison) string { return x.Metric }))
	for _, same := range group.By(c.primary, func(x *compare.Comparison) [2]string { return [2]string{x.Metric, x.Candidate} }) {
		cells := []doc.Cell{variantCell(same[0].Candidate)}
		if metrics > 1 {
			cells[0].Text = metric.Spoken(same[0].Metric) + ": " + same[0].Candidate
		}
		for _, verdict := range verdicts {
			cells = append(cells, count(int64(group.Count(same, func(x *compare.Comparison) bool { return x.Standing() == verdict }))))
		}
		table.Rows = append(table.Rows, doc.Row{Cells: append(cells, c.meanCell(same[0], "", "")), Weight: slices.Max(group.Map(same, c.weightOf))})
	}
	noun := "cases"
	if c.hasCurves() {
		noun = "curves along " + c.Sweep.X
		if slices.ContainsFunc(c.primary, func(x *compare.Comparison) bool { return x.Method != compare.Paired }) {
			noun += ", and single points"
		}
	}
	return doc.Section{ID: "comparisons", Title: "Comparisons", Untitled: true, Blocks: append(fitToMedium(table, doc.Everywhere), doc.Block{
		Paragraph: "These count " + noun + ". " + explanation + ".",
	})}
}

// meanCell is the geometric mean of a comparison's candidate and metric, overall or at one value of a factor.
func (c *composer) meanCell(x *compare.Comparison, factor, value string) doc.Cell {
	for _, s := range c.Summaries {
		if s.Metric == x.Metric && s.Candidate == x.Candidate && s.Factor == factor && s.Value == value {
			cell := number(unit.Change(*s.ChangePct), *s.ChangePct)
			if standing := s.Standing(); standing == compare.Regressed || standing == compare.Improved {
				cell.Tone = toneOf(standing)
			}
			return cell
		}
	}
	return words(unknown)
}

// factors shows which factor a change belongs to.
func (c *composer) factors() doc.Section {
	section := doc.Section{ID: "factors", Title: "By factor"}
	for _, ofMetric := range group.By(c.primary, func(x *compare.Comparison) string { return x.Metric }) {
		candidates := group.Map(group.By(ofMetric, func(x *compare.Comparison) string { return x.Candidate }), func(same []*compare.Comparison) *compare.Comparison { return same[0] })
		table := &doc.Table{Caption: "Geometric mean of the change in " + metric.Spoken(ofMetric[0].Metric), Columns: []doc.Column{{}}}
		for _, x := range candidates {
			table.Columns = append(table.Columns, doc.Column{Title: x.Candidate, Variant: x.Candidate, Numeric: true})
		}
		own := group.Filter(c.Summaries, func(s compare.Summary) bool { return s.Metric == ofMetric[0].Metric && s.Factor != "" })
		for _, same := range group.By(own, func(s compare.Summary) [2]string { return [2]string{s.Factor, s.Value} }) {
			cells := group.Map(candidates, func(x *compare.Comparison) doc.Cell { return c.meanCell(x, same[0].Factor, same[0].Value) })
			table.Rows = append(table.Rows, doc.Row{Cells: append([]doc.Cell{words(same[0].Factor + "=" + same[0].Value)}, cells...),
				Weight: slices.Max(group.Map(same, func(s compare.Summary) float64 { return sizeOf(s.ChangePct) }))})
		}
		section.Blocks = append(section.Blocks, fitToMedium(table, doc.Everywhere)...)
	}
	return section
}

// allComparisons gives a long sweep's page the rows that its first table sums up.
func (c *composer) allComparisons() doc.Section {
	section := doc.Section{ID: "all", Title: "Every comparison"}
	if !c.isLong() || c.options.Brief {
		return section
	}
	for _, pair := range byPair(c.primary) {
		table := dropEmptyColumns(c.longTable(worstFirst(pair)))
		table.Caption, table.Folded = fmt.Sprintf("%s against %s: %s", pair[0].Candidate, pair[0].Base, unit.Plural(len(pair), "comparison")), true
		section.Blocks = append(section.Blocks, fitToMedium(table, doc.Page)...)
	}
	return section
}
