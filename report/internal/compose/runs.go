package compose

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// isResult is true of a primary series that was read, not derived.
func (c *composer) isResult(d compare.Description) bool {
	return c.Series[d.Series].Role == measure.Primary && !c.Series[d.Series].Derived
}

func (c *composer) results() []compare.Description { return group.Filter(c.Descriptions, c.isResult) }
func (c *composer) hasResults() bool               { return slices.ContainsFunc(c.Descriptions, c.isResult) }

// overview is the first table where nothing was compared.
func (c *composer) overview() doc.Section {
	section := doc.Section{ID: "results", Title: "Results", Untitled: true}
	if len(c.Comparisons) == 0 {
		section.Blocks = fitToMedium(c.descriptionTable(c.results()), doc.Everywhere)
	}
	return section
}

func (c *composer) descriptionTable(descriptions []compare.Description) *doc.Table {
	table := &doc.Table{Columns: append([]doc.Column{{}}, numeric("runs", "mean", "cv", "min", "median", "p95", "p99", "max")...)}
	scales := scalesFor(descriptions, func(d compare.Description) (string, float64) { return c.Series[d.Series].Unit, d.Mean })
	weights := c.weightsOf(descriptions)
	for _, i := range worthWording(weights) {
		d, series := descriptions[i], c.Series[descriptions[i].Series]
		scale := scales[series.Unit]
		value := func(v float64, known bool) doc.Cell {
			if !known {
				return words(unknown)
			}
			return number(unit.Fixed(v/scale.Factor, unit.Decimals(d.Mean/scale.Factor, 4)), v)
		}
		percentile := func(name string) doc.Cell {
			v, known := d.Percentiles[name]
			return value(v, known && d.N > 2)
		}
		mean, cv := value(d.Mean, true), words(unknown)
		mean.Source = c.sourceOf(series)
		if d.CVPct != nil {
			cv = number(unit.Short(*d.CVPct, 2)+"%", *d.CVPct)
		}
		name := words(named(label.Merge(c.telling(d.Case), ofVariant(sets.VariantOf(series))), withUnit(series.Metric, scale)))
		name.Variant = sets.VariantOf(series)
		table.Rows = append(table.Rows, doc.Row{Notes: c.notes.about(series), Weight: weights[i], Cells: []doc.Cell{
			name, count(int64(d.N)), mean, cv, value(d.Min, d.N > 1), percentile("p50"), percentile("p95"), percentile("p99"), value(d.Max, d.N > 1),
		}})
	}
	table.Unworded = len(descriptions) - len(table.Rows)
	return dropEmptyColumns(table)
}

// weightsOf lets a short table have all variants of the first few cases, and both ends of the range of means that the answer gives.
func (c *composer) weightsOf(descriptions []compare.Description) []float64 {
	cases, sides := map[string]int{}, labelsOfSides(descriptions)
	weights := group.Map(descriptions, func(d compare.Description) float64 {
		key := c.Series[d.Series].Metric + label.KeyWithout(d.Case, sides)
		if cases[key] == 0 && len(cases) < pageRows {
			cases[key] = len(cases) + 1
		}
		return -float64(cmp.Or(cases[key], pageRows+1))
	})
	byMean := func(i, j int) int { return cmp.Compare(descriptions[i].Mean, descriptions[j].Mean) }
	for _, same := range group.By(group.Indexes(len(descriptions)), func(i int) string { return c.Series[descriptions[i].Series].Metric }) {
		weights[slices.MinFunc(same, byMean)], weights[slices.MaxFunc(same, byMean)] = 0, 0
	}
	return weights
}

// labelsOfSides names the labels that a comparison would take its variants from.
func labelsOfSides(descriptions []compare.Description) (names []string) {
	namesBaseline := group.Memo(lex.NamesBaseline)
	for _, d := range descriptions {
		for name, value := range d.Case {
			if !slices.Contains(names, name) && namesBaseline(value) {
				names = append(names, name)
			}
		}
	}
	return names
}

// runs shows every run as a point, and lists those that were left out.
func (c *composer) runs() doc.Section {
	section := doc.Section{ID: "runs", Title: "Runs"}
	cases, trimmed := c.repeated(), c.trimmedRuns()
	if c.Sweep != nil && (c.isLong() || c.Sweep.Judged) { // its grid has every run, but does not show which were trimmed
		cases = group.Filter(cases, func(same []compare.Description) bool {
			return slices.ContainsFunc(same, func(d compare.Description) bool { return trimmed[d.Series] != nil })
		})
		section.Blocks = append(c.pageStrips(cases, trimmed, "These are the cases with trimmed runs."), fitToMedium(c.excludedTable(), doc.Everywhere)...)
		return section
	}
	if len(cases) > 0 {
		section.Blocks = append(c.pageStrips(cases, trimmed, ""), doc.Block{Only: doc.Brief, Charts: c.tellingStrips(3)})
	}
	if len(c.Comparisons) > 0 && !c.isShort() {
		section.Blocks = append(section.Blocks, fitToMedium(c.descriptionTable(c.results()), doc.Page)...)
	} else if len(c.Comparisons) == 0 {
		details := c.descriptionTable(group.Filter(c.Descriptions, func(d compare.Description) bool {
			return c.Series[d.Series].Role == measure.Detail && !c.Series[d.Series].Derived
		}))
		if details.Caption = "Other metrics"; len(cases) == 0 && len(details.Rows) > 0 {
			section.Title, details.Caption = details.Caption, ""
		}
		section.Blocks = append(section.Blocks, fitToMedium(details, doc.Everywhere)...)
	}
	section.Blocks = append(section.Blocks, fitToMedium(c.excludedTable(), doc.Everywhere)...)
	return section
}

func (c *composer) excludedTable() *doc.Table {
	table := &doc.Table{Caption: "Left out of the statistics", Columns: []doc.Column{{}, {Title: "value", Numeric: true}, {Title: "why"}}}
	for _, series := range c.Series {
		for _, sample := range series.Runs {
			if sample.Excluded != "" && series.Role == measure.Primary && !series.Derived {
				value := number(unit.Format(sample.Value, series.Unit, 4), sample.Value)
				if sample.Excluded == sets.Missing {
					value = words(unknown)
				}
				table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{words(phrase.Place(sample.Origin)), value, words(sample.Excluded)}})
			}
		}
	}
	return table
}
