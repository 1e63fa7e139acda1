package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

func byPair(comparisons []*compare.Comparison) [][]*compare.Comparison {
	return group.By(comparisons, func(x *compare.Comparison) [2]string { return [2]string{x.Base, x.Candidate} })
}

// comparisons is the first table, and the same changes as a picture.
func (c *composer) comparisons() doc.Section {
	section := doc.Section{ID: "comparisons", Title: "Comparisons", Untitled: true}
	if c.isLong() {
		return c.tallies()
	} else if c.isShort() { // that has a table and a chart of its own
		return section
	}
	pairs := byPair(c.primary)
	if len(pairs) > 1 && len(c.primary) <= 2*len(pairs) {
		pairs = [][]*compare.Comparison{c.primary}
	}
	var listed []*compare.Comparison
	for _, pair := range pairs {
		pair = inReadingOrder(pair)
		table := c.longTable(pair)
		for _, summary := range c.Summaries {
			if summary.Factor == "" && (isMixed(pair) || summary.Base == pair[0].Base && summary.Candidate == pair[0].Candidate) {
				table.Rows = append(table.Rows, summaryRow(summary, isMixed(pair)))
			}
		}
		section.Blocks = append(section.Blocks, fitToMedium(dropEmptyColumns(table), doc.Everywhere)...)
		listed = append(listed, pair...)
	}
	section.Blocks = append(section.Blocks, c.changeChart(listed)...)
	return section
}

// byCase puts the comparisons of each case together.
func byCase(comparisons []*compare.Comparison) []*compare.Comparison {
	return slices.Concat(group.By(comparisons, func(x *compare.Comparison) string { return label.Key(x.Case) })...)
}

// inReadingOrder puts the worst cases on top, and keeps the order of a case's metrics, and that of a post's sections.
func inReadingOrder(comparisons []*compare.Comparison) []*compare.Comparison {
	if isMixed(comparisons) && comparisons[0].Case[label.Section] != "" {
		return byCase(comparisons)
	}
	keyOf := func(x *compare.Comparison) string { return label.Key(x.Case) + x.Candidate }
	ranks := map[string]int{}
	for i, x := range slices.Backward(worstFirst(byCase(comparisons))) {
		ranks[keyOf(x)] = i
	}
	cases := group.By(comparisons, keyOf)
	rankOf := func(same []*compare.Comparison) int {
		if metric.IsOfHistogram(same[0].Metric) { // they only explain the others
			return len(comparisons) + ranks[keyOf(same[0])]
		}
		return ranks[keyOf(same[0])]
	}
	return slices.Concat(group.SortedBy(cases, rankOf, cmp.Compare)...)
}

// isMixed reports whether comparisons are of several pairs of variants.
func isMixed(comparisons []*compare.Comparison) bool {
	return slices.ContainsFunc(comparisons, func(x *compare.Comparison) bool {
		return x.Base != comparisons[0].Base || x.Candidate != comparisons[0].Candidate
	})
}

// worstFirst puts regressions on top, by size. The rest keep their order, unless they are too many to show.
func worstFirst(comparisons []*compare.Comparison) []*compare.Comparison {
	loss := func(x *compare.Comparison) float64 {
		change := worse(x, math.Log1p(*cmp.Or(x.ChangePct, new(0.0))/100))
		switch {
		case x.Standing() == compare.Regressed:
			return 2000 + change
		case x.Standing() == compare.Suspect:
			return 1000 + change
		case len(comparisons) > briefRows:
			return change
		}
		return 0
	}
	return group.HeaviestFirst(comparisons, loss)
}

// longTable is a comparisonTable of as many as a page has room for.
func (c *composer) longTable(pair []*compare.Comparison) *doc.Table {
	table := c.comparisonTable(pair[:min(len(pair), pageRows)])
	table.Unworded = len(pair) - len(table.Rows)
	return table
}

// comparisonTable names the variants in its columns, or in its rows if there are several pairs.
func (c *composer) comparisonTable(pair []*compare.Comparison) *doc.Table {
	base, candidate := pair[0].Base, pair[0].Candidate
	table := &doc.Table{Columns: slices.Concat(
		[]doc.Column{{}, {Title: base, Short: "base", Variant: base, Numeric: true}, {Title: candidate, Short: "new", Variant: candidate, Numeric: true}},
		numeric("change"), []doc.Column{{Title: c.intervalName(), Numeric: true, Under: true}, {Title: "runs", Numeric: true, Foldable: true}},
		pageOnly(numeric("p", "adjusted p", "runs needed")), []doc.Column{{Title: "verdict"}},
	)}
	mixed := isMixed(pair)
	if mixed {
		copy(table.Columns[1:], numeric("base", "new"))
	}
	scales := scalesFor(pair, func(x *compare.Comparison) (string, float64) { return x.Unit, c.typicalOf(x) })
	for _, x := range pair {
		row := c.comparisonRow(x, scales[x.Unit])
		if mixed {
			row.Cells[0] = doc.Cell{Text: fmt.Sprintf("%s, against %s: %s", strings.ReplaceAll(row.Cells[0].Text, ": ", ", "), x.Base, x.Candidate), Variant: x.Candidate}
		}
		if x.RunsNeeded != nil && len(x.TrimmedRuns) == 0 && x.ClearGapPct == nil && (!x.Primary || len(pair) > 4 && c.Series[x.BaseSeries[0]].Derived) {
			row.Remark = "" // a page has a column for it
		}
		if x.ResolvesPct != nil && x.ClearGapPct == nil && len(x.TrimmedRuns) == 0 {
			row.Remark = "" // the answer says it once
		}
		switch {
		case x.Accepted != "":
			row.Remark = "accepted: " + x.Accepted
		case x.Ignored:
			row.Remark = "ignored by a rule"
		case x.MarginPct != c.MarginPct:
			row.Remark = joined("; ", row.Remark, "its margin is "+unit.Short(x.MarginPct, 3)+"%")
		}
		if x.Control {
			row.Remark = "a control: the baseline against itself, which shows the noise"
		}
		if len(c.primary) == 1 && x.Primary {
			row.Remark = "" // the answer has said it
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func restatedIn(result *compare.Result) []string {
	return phrase.Restating(append(group.Map(result.Comparisons, func(x compare.Comparison) measure.Labels { return x.Case }),
		group.Map(result.Descriptions, func(d compare.Description) measure.Labels { return d.Case })...))
}

// telling has the labels by which a case is called.
func (c *composer) telling(labels measure.Labels) measure.Labels {
	return label.Without(labels, c.restated...)
}

// typicalOf is the smaller of a comparison's two figures, unless that is zero.
func (c *composer) typicalOf(x *compare.Comparison) float64 {
	typical := *cmp.Or(x.BaseValue, x.CandidateValue, &c.Series[x.BaseSeries[0]].Runs[0].Value)
	if x.CandidateValue != nil && (typical == 0 || *x.CandidateValue > 0 && *x.CandidateValue < typical) {
		return *x.CandidateValue
	}
	return typical
}

func (c *composer) comparisonRow(x *compare.Comparison, scale unit.Scale) doc.Row {
	base, candidate, typical := c.Series[x.BaseSeries[0]], c.Series[x.CandidateSeries[0]], c.typicalOf(x)
	decimals := unit.Decimals(typical/scale.Factor, supportedDigits(x, base))
	larger := max(*cmp.Or(x.BaseValue, &typical), *cmp.Or(x.CandidateValue, &typical))
	decimals = min(decimals, max(unit.Decimals(larger/scale.Factor, 5), unit.Decimals(typical/scale.Factor, 3)))
	value := func(centre *float64, series measure.Series) doc.Cell {
		cell := words(unknown)
		if centre != nil && !restsOnGap(x) {
			cell = number(unit.Fixed(*centre/scale.Factor, decimals), *centre)
		} else if i := slices.IndexFunc(series.Runs, isOpen); i >= 0 {
			cell = number(">="+unit.Short(slices.MinFunc(series.Runs, byLowerBound).Bounds.Low/scale.Factor, 3), series.Runs[i].Value)
		}
		cell.Source = c.sourceOf(series)
		return cell
	}
	adjusted, needed := pValue(x.PAdjusted), words(unknown)
	if x.RunsNeeded != nil && x.ResolvesPct == nil {
		needed = count(int64(*x.RunsNeeded))
	}
	if x.P != nil && x.PAdjusted != nil && len(c.primary) == 1 && x.Primary {
		adjusted = words(unknown)
	}
	return doc.Row{
		Cells: slices.Concat(
			[]doc.Cell{words(named(c.telling(x.Case), withUnit(x.Metric, scale))), value(x.BaseValue, base), value(x.CandidateValue, candidate)},
			changeCells(x.Change), []doc.Cell{words(fmt.Sprintf("%d v %d", x.NBase, x.NCandidate)), pValue(x.P), adjusted, needed, verdictCell(x.Standing())},
		),
		Remark: x.Remark, Notes: c.notes.about(base, candidate), Weight: c.weightOf(x),
	}
}

func isOpen(s measure.Sample) bool { return s.Bounds != nil && s.Bounds.High == nil }

func byLowerBound(x, y measure.Sample) int {
	low := func(s measure.Sample) float64 {
		if s.Bounds == nil {
			return math.Inf(1)
		}
		return s.Bounds.Low
	}
	return cmp.Compare(low(x), low(y))
}

// supportedDigits gives two digits beyond those that the interval leaves in no doubt.
func supportedDigits(x *compare.Comparison, base measure.Series) int {
	switch {
	case base.Runs[0].Bounds != nil && x.CIPct == nil:
		return 2
	case x.CIPct == nil:
		return 4
	}
	reach := (x.CIPct[1] - x.CIPct[0]) / 200 / (1 + *x.ChangePct/100)
	return int(min(5, max(3, math.Ceil(-math.Log10(reach))+2)))
}

func changeCells(change compare.Change) []doc.Cell {
	cells := []doc.Cell{words(unknown), words(unknown)}
	if change.ChangePct != nil {
		cells[0] = number(unit.Change(*change.ChangePct), *change.ChangePct)
	}
	if change.CIPct != nil {
		cells[1] = number(intervalText(*change.CIPct), change.CIPct[0])
	}
	return cells
}

func intervalText(interval [2]float64) string {
	return fmt.Sprintf("[%s, %s]", unit.Change(interval[0]), unit.Change(interval[1]))
}

func verdictCell(verdict compare.Verdict) doc.Cell {
	return doc.Cell{Text: string(verdict), Tone: toneOf(verdict)}
}

func pValue(p *float64) doc.Cell {
	switch {
	case p == nil:
		return words(unknown)
	case *p < 0.001:
		return number("<0.001", *p)
	}
	return number(unit.Short(*p, 2), *p)
}

func summaryRow(s compare.Summary, nameCandidate bool) doc.Row {
	blank, name := words(""), joined(": ", s.Section, fmt.Sprintf("geomean of %d, %s", s.Cases, metric.Spoken(s.Metric)))
	if nameCandidate {
		name += ": " + s.Candidate
	}
	return doc.Row{Total: true, Remark: s.Remark, Cells: slices.Concat(
		[]doc.Cell{words(name), blank, blank}, changeCells(s.Change), []doc.Cell{blank, blank, blank, blank, verdictCell(s.Standing())},
	)}
}
