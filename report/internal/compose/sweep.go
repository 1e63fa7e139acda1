package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// isLong reports more comparisons than anyone reads one by one.
func (c *composer) isLong() bool { return c.Sweep != nil && len(c.primary) > briefRows }

func (c *composer) hasCurves() bool {
	return slices.ContainsFunc(c.primary, func(x compare.Comparison) bool { return x.Method == compare.Paired })
}

// tallies stands in for the first table of a long sweep: a row for each candidate.
func (c *composer) tallies() doc.Section {
	verdicts := []compare.Verdict{compare.Regressed, compare.Suspect, compare.Improved, compare.NoChange, compare.Inconclusive}
	explanation := "A change counts only if its p, adjusted for their number, is small enough"
	if slices.ContainsFunc(c.primary, func(x compare.Comparison) bool { return x.Standing() == compare.Suspect }) {
		explanation += "; any other loss is suspect"
	} else {
		verdicts = slices.Delete(verdicts, 1, 2)
	}
	columns := numeric(append(group.Map(verdicts, func(v compare.Verdict) string { return string(v) }), "geomean")...)
	columns[len(verdicts)-1].Short = "unclear"
	table := &doc.Table{Columns: append([]doc.Column{{Title: "against " + c.primary[0].Base}}, columns...)}
	metrics := len(group.By(c.primary, func(x compare.Comparison) string { return x.Metric }))
	for _, same := range group.By(c.primary, func(x compare.Comparison) [2]string { return [2]string{x.Metric, x.Candidate} }) {
		cells := []doc.Cell{variantCell(same[0].Candidate)}
		if metrics > 1 {
			cells[0].Text = metric.Spoken(same[0].Metric) + ": " + same[0].Candidate
		}
		for _, verdict := range verdicts {
			cells = append(cells, count(int64(len(group.Filter(same, func(x compare.Comparison) bool { return x.Standing() == verdict })))))
		}
		table.Rows = append(table.Rows, doc.Row{Cells: append(cells, c.meanCell(same[0], "", ""))})
	}
	noun := "cases"
	if c.hasCurves() {
		noun = "curves along " + c.Sweep.X
		if slices.ContainsFunc(c.primary, func(x compare.Comparison) bool { return x.Method != compare.Paired }) {
			noun += ", and single points"
		}
	}
	return doc.Section{ID: "comparisons", Title: "Comparisons", Untitled: true, Blocks: append(fitToMedium(table, doc.Everywhere), doc.Block{
		Paragraph: "These count " + noun + ". " + explanation + ".",
	})}
}

// meanCell is the geometric mean of a comparison's candidate and metric, overall or at one value of a factor.
func (c *composer) meanCell(x compare.Comparison, factor, value string) doc.Cell {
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
	for _, ofMetric := range group.By(c.primary, func(x compare.Comparison) string { return x.Metric }) {
		candidates := group.Map(group.By(ofMetric, func(x compare.Comparison) string { return x.Candidate }), func(same []compare.Comparison) compare.Comparison { return same[0] })
		table := &doc.Table{Caption: "Geometric mean of the change in " + metric.Spoken(ofMetric[0].Metric), Columns: []doc.Column{{}}}
		for _, x := range candidates {
			table.Columns = append(table.Columns, doc.Column{Title: x.Candidate, Variant: x.Candidate, Numeric: true})
		}
		own := group.Filter(c.Summaries, func(s compare.Summary) bool { return s.Metric == ofMetric[0].Metric && s.Factor != "" })
		for _, same := range group.By(own, func(s compare.Summary) [2]string { return [2]string{s.Factor, s.Value} }) {
			cells := group.Map(candidates, func(x compare.Comparison) doc.Cell { return c.meanCell(x, same[0].Factor, same[0].Value) })
			table.Rows = append(table.Rows, doc.Row{Cells: append([]doc.Cell{words(same[0].Factor + "=" + same[0].Value)}, cells...)})
		}
		section.Blocks = append(section.Blocks, fitToMedium(table, doc.Everywhere)...)
	}
	return section
}

// spot is a case, or the stretch of a curve, with its two values.
type spot struct {
	compare.Comparison
	// where is empty for a case, and link if the page has no chart of it.
	where, link             string
	change, base, candidate float64
}

// loss and lossInUnits are positive for a change for the worse.
func (s spot) loss() float64        { return worse(s.Comparison, math.Log1p(s.change/100)) }
func (s spot) lossInUnits() float64 { return worse(s.Comparison, s.candidate-s.base) }

func worse(x compare.Comparison, change float64) float64 {
	if x.Better == measure.Higher {
		return -change
	}
	return change
}

// spots are the findings, or, where curves are judged, each one's worst or best stretch.
func (c *composer) spots(stretch func(compare.Comparison) *compare.Stretch) []spot {
	var all []spot
	links := c.gridLinks()
	for _, x := range c.primary {
		if s := stretch(x); s != nil {
			all = append(all, spot{x, phrase.Span(c.Sweep.X, s.From, s.To), links.to(x), s.ChangePct, s.BaseValue, s.CandidateValue})
		} else if x.ChangePct != nil {
			all = append(all, spot{x, "", links.to(x), *x.ChangePct, *x.BaseValue, *x.CandidateValue})
		}
	}
	return all
}

// rankings lists the worst and the best spots, by ratio and by difference.
func (c *composer) rankings() doc.Section {
	section := doc.Section{ID: "rankings", Title: "Worst and best"}
	if !c.isLong() && !c.hasCurves() {
		return section
	}
	worst := c.spots(func(x compare.Comparison) *compare.Stretch { return x.Worst })
	best := c.spots(func(x compare.Comparison) *compare.Stretch { return x.Best })
	for _, ranking := range []struct {
		caption string
		spots   []spot
		weight  func(spot) float64
		// inUnits is set for differences, which cannot be ranked across units.
		inUnits bool
		brief   int
	}{
		{"The worst, by ratio", worst, spot.loss, false, 5},
		{"The worst, by difference", worst, spot.lossInUnits, true, 3},
		{"The best, by ratio", best, func(s spot) float64 { return -s.loss() }, false, 3},
		{"The best, by difference", best, func(s spot) float64 { return -s.lossInUnits() }, true, 2},
	} {
		spots := group.Filter(ranking.spots, func(s spot) bool { return ranking.weight(s) > 0 })
		lists := [][]spot{spots}
		if ranking.inUnits {
			lists = group.By(spots, func(s spot) string { return s.Unit })
		}
		for _, alike := range lists {
			slices.SortStableFunc(alike, func(x, y spot) int { return cmp.Compare(ranking.weight(y), ranking.weight(x)) })
			section.Blocks = append(section.Blocks, fitToMedium(spotTable(ranking.caption, alike[:min(len(alike), 10)]), doc.Page)...)
			section.Blocks = append(section.Blocks, fitToMedium(spotTable(ranking.caption, alike[:min(len(alike), ranking.brief)]), doc.Brief)...)
		}
	}
	if c.isLong() {
		section.Blocks = append(c.tenWorst(), section.Blocks...)
	}
	if c.hasCurves() && len(section.Blocks) > 0 {
		section.Blocks = append(section.Blocks, doc.Block{Paragraph: "A stretch is up to three neighbouring points that changed the same way, and its figures are those of the one " +
			"with the median change, or the smaller of two. It is a place to look, not a finding: the verdict is that of the whole curve, unless it says \"local\"."})
	}
	return section
}

func (c *composer) tenWorst() []doc.Block {
	const shown = 10
	var rows []doc.Interval
	links := c.gridLinks()
	for _, x := range worstFirst(c.primary)[:shown] {
		for _, row := range intervalsOf([]compare.Comparison{x}, true) {
			row.Link = links.to(x)
			rows = append(rows, row)
		}
	}
	return c.intervalChart("The ten worst, as a whole", rows)
}

// verdict keeps a curve's verdict from a stretch that belies it, and gives it as a remark instead.
func (s spot) verdict() (cell doc.Cell, remark string) {
	standing, local := s.Standing(), "local gain"
	agrees := standing == compare.Improved
	if s.loss() > 0 {
		local, agrees = "local loss", standing == compare.Regressed || standing == compare.Suspect
	}
	if s.where == "" || agrees || standing == compare.Inconclusive {
		return verdictCell(standing), ""
	}
	remark = "the whole curve: " + string(standing)
	if s.ChangePct != nil {
		remark += ", " + unit.Change(*s.ChangePct)
	}
	return doc.Cell{Text: local, Tone: doc.Unsure}, remark
}

func spotTable(caption string, spots []spot) *doc.Table {
	table := &doc.Table{Caption: caption, Columns: slices.Concat([]doc.Column{{}}, []doc.Column{{Title: "base", Numeric: true, Side: true}, {Title: "new", Numeric: true, Side: true}}, numeric("change"), []doc.Column{{Title: "verdict"}})}
	for _, s := range spots {
		base, candidate := quantity(&s.base, s.Unit), quantity(&s.candidate, s.Unit)
		if restsOnGap(s.Comparison) {
			base, candidate = words(unknown), words(unknown)
		}
		verdict, remark := s.verdict()
		table.Rows = append(table.Rows, doc.Row{Remark: remark, Cells: []doc.Cell{
			{Text: joined(": ", joined(", ", label.Title(s.Case), metric.Spoken(s.Metric)), joined(", ", s.Candidate, s.where)), Variant: s.Candidate, Link: s.link},
			base, candidate, number(unit.Change(s.change), s.change), verdict,
		}})
	}
	return table
}

// allComparisons gives a long sweep's page the rows that its first table sums up.
func (c *composer) allComparisons() doc.Section {
	section := doc.Section{ID: "all", Title: "Every comparison"}
	if !c.isLong() {
		return section
	}
	for _, pair := range byPair(c.primary) {
		table := dropEmptyColumns(c.comparisonTable(worstFirst(pair)))
		table.Caption, table.Folded = fmt.Sprintf("%s against %s: %s", pair[0].Candidate, pair[0].Base, unit.Plural(len(pair), "comparison")), true
		section.Blocks = append(section.Blocks, fitToMedium(table, doc.Page)...)
	}
	return section
}
