package compose

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// maxMarks is the most runs that one strip draws.
const maxMarks = 300

// results are the descriptions of the primary series that were read, not derived.
func (c *composer) results() []compare.Description {
	return group.Filter(c.Descriptions, func(d compare.Description) bool {
		return c.Series[d.Series].Role == measure.Primary && !c.Series[d.Series].Derived
	})
}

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
	for _, d := range descriptions {
		series := c.Series[d.Series]
		scale := unit.ScaleFor(series.Unit, d.Mean)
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
		mean.Source = sourceOf(series)
		if d.CVPct != nil {
			cv = number(unit.Short(*d.CVPct, 2)+"%", *d.CVPct)
		}
		name := words(named(label.Merge(d.Case, label.Only(series.Labels, label.Variant)), withUnit(series.Metric, scale)))
		name.Variant = series.Labels[label.Variant]
		table.Rows = append(table.Rows, doc.Row{Notes: c.notes.about(series), Cells: []doc.Cell{
			name, count(int64(d.N)), mean, cv, value(d.Min, d.N > 1), percentile("p50"), percentile("p95"), percentile("p99"), value(d.Max, d.N > 1),
		}})
	}
	return dropEmptyColumns(table)
}

// runs shows every run as a point, and lists those that were left out.
func (c *composer) runs() doc.Section {
	section := doc.Section{ID: "runs", Title: "Runs"}
	drawn := group.Filter(c.Descriptions, func(d compare.Description) bool { return c.Series[d.Series].Role == measure.Primary })
	if c.Sweep != nil && (c.isLong() || c.Sweep.Judged) { // its grid has every run
		section.Blocks = fitToMedium(c.excludedTable(), doc.Everywhere)
		return section
	}
	var charts, read []doc.Chart
	for _, same := range group.By(drawn, func(d compare.Description) string { return c.Series[d.Series].Metric + label.Key(d.Case) }) {
		if slices.ContainsFunc(same, func(d compare.Description) bool { return len(c.Series[d.Series].Runs) > 1 }) {
			charts = append(charts, c.stripChart(same))
			if !c.Series[same[0].Series].Derived {
				read = append(read, charts[len(charts)-1])
			}
		}
	}
	if len(charts) > 0 {
		if len(read) == 0 {
			read = charts
		}
		section.Blocks = append(charted(charts), doc.Block{Only: doc.Page, Paragraph: c.stripKey()},
			doc.Block{Only: doc.Brief, Charts: read[:min(len(read), 3)]})
	}
	if len(c.Comparisons) > 0 {
		section.Blocks = append(section.Blocks, fitToMedium(c.descriptionTable(c.results()), doc.Page)...)
	} else {
		details := c.descriptionTable(group.Filter(c.Descriptions, func(d compare.Description) bool {
			return c.Series[d.Series].Role == measure.Detail && !c.Series[d.Series].Derived
		}))
		if details.Caption = "Other metrics"; len(charts) == 0 && len(details.Rows) > 0 {
			section.Title, details.Caption = details.Caption, ""
		}
		section.Blocks = append(section.Blocks, fitToMedium(details, doc.Everywhere)...)
	}
	section.Blocks = append(section.Blocks, fitToMedium(c.excludedTable(), doc.Everywhere)...)
	return section
}

func (c *composer) stripKey() string {
	key := "Each point is one run, and the tick is their plain mean."
	if len(c.Comparisons) > 0 {
		key += " Comparisons use geometric means."
	}
	if len(c.excludedTable().Rows) > 0 {
		key += " A hollow point was left out of the statistics."
	}
	return key
}

func (c *composer) stripChart(same []compare.Description) doc.Chart {
	order := func(d compare.Description) int {
		return slices.IndexFunc(c.Variants, func(v measure.Variant) bool { return v.Name == c.Series[d.Series].Labels[label.Variant] })
	}
	slices.SortStableFunc(same, func(x, y compare.Description) int { return order(x) - order(y) })
	first := c.Series[same[0].Series]
	scale := unit.ScaleFor(first.Unit, same[0].Mean)
	strips := &doc.Strips{Axis: doc.Axis{Title: withUnit(first.Metric, scale)}}
	chart := doc.Chart{Title: named(same[0].Case, withUnit(first.Metric, scale)), Strips: strips}
	for _, d := range same {
		series := c.Series[d.Series]
		variant := series.Labels[label.Variant]
		strip := doc.Strip{Label: cmp.Or(variant, "runs"), Variant: variant, Centre: new(d.Mean / scale.Factor)}
		for _, sample := range spread(group.Filter(series.Runs, func(s measure.Sample) bool { return s.Excluded != sets.Missing })) {
			strip.Runs = append(strip.Runs, doc.Mark{
				Value: sample.Value / scale.Factor, Hollow: sample.Excluded != "",
				Detail: joined(", ", unit.Format(sample.Value, series.Unit, 6), phrase.Place(sample.Origin), sample.Excluded),
			})
		}
		if len(strip.Runs) < len(series.Runs) { // thinned, or some gave no value
			strip.Label += fmt.Sprintf(" (%d of %d)", len(strip.Runs), len(series.Runs))
		}
		strips.Rows = append(strips.Rows, strip)
		chart.Alt = joined(" ", chart.Alt, fmt.Sprintf("%s: %s from %s to %s.", cmp.Or(variant, "In all"), unit.Plural(d.N, "run"),
			unit.Format(d.Min, series.Unit, 4), unit.Format(d.Max, series.Unit, 4)))
	}
	return chart
}

// spread thins many runs to evenly spaced ranks, the lowest and the highest among them.
func spread(samples []measure.Sample) []measure.Sample {
	if len(samples) <= maxMarks {
		return samples
	}
	sorted := slices.SortedStableFunc(slices.Values(samples), func(x, y measure.Sample) int { return cmp.Compare(x.Value, y.Value) })
	thinned := make([]measure.Sample, maxMarks)
	for i := range thinned {
		thinned[i] = sorted[i*(len(sorted)-1)/(maxMarks-1)]
	}
	return thinned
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
