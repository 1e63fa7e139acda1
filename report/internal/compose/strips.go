package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// maxMarks is the most runs that one strip draws.
const maxMarks = 300

// trimmedRuns has, for each series, the runs that the test of a primary comparison set aside.
func (c *composer) trimmedRuns() map[int][]int {
	trimmed := map[int][]int{}
	for _, x := range group.Filter(c.primary, func(x *compare.Comparison) bool { return len(x.TrimmedRuns) > 0 }) {
		trimmed[x.BaseSeries[0]] = append(trimmed[x.BaseSeries[0]], x.TrimmedBase...)
		trimmed[x.CandidateSeries[0]] = append(trimmed[x.CandidateSeries[0]], x.TrimmedCandidate...)
	}
	return trimmed
}

// casesWithRepeats has the descriptions of each primary metric and case of which some variant has several runs.
func (c *composer) casesWithRepeats() [][]compare.Description {
	repeated := map[uint64]bool{} // hashes spare the grouping of very many lone runs
	for _, d := range c.Descriptions {
		if len(c.Series[d.Series].Runs) > 1 {
			repeated[label.Hash(d.Case)] = true
		}
	}
	drawn := group.Filter(c.Descriptions, func(d compare.Description) bool {
		series := &c.Series[d.Series]
		return len(repeated) > 0 && series.Role == measure.Primary && !metric.IsLogged(series.Metric) && (len(series.Runs) > 1 || repeated[label.Hash(d.Case)])
	})
	return group.Filter(group.ByOnAllCores(drawn, func(d compare.Description) string { return c.Series[d.Series].Metric + label.Key(d.Case) }), c.hasRepeats)
}

func (c *composer) hasRepeats(same []compare.Description) bool {
	return slices.ContainsFunc(same, func(d compare.Description) bool { return len(c.Series[d.Series].Runs) > 1 })
}

// tellingStrips draws so many cases, those that changed first, and percentiles only where there is nothing else.
func (c *composer) tellingStrips(most int) []doc.Chart {
	cases := c.repeated()
	if len(cases) == 0 {
		return nil
	}
	if read := group.Filter(cases, func(same []compare.Description) bool { return !c.Series[same[0].Series].Derived }); len(read) > 0 {
		cases = read
	}
	places := map[int]int{}
	for i, x := range slices.Backward(c.byNews()) {
		places[x.CandidateSeries[0]] = i - len(c.primary)
	}
	placeOf := func(same []compare.Description) int {
		return slices.Min(group.Map(same, func(d compare.Description) int { return places[d.Series] }))
	}
	cases = group.SortedBy(cases, placeOf, cmp.Compare)
	trimmed := c.trimmedRuns()
	return group.Map(cases[:min(len(cases), most)], func(same []compare.Description) doc.Chart { return c.stripChart(same, trimmed) })
}

// pageStrips draws the first cases, with a key to those drawn.
func (c *composer) pageStrips(cases [][]compare.Description, trimmed map[int][]int, intro string) []doc.Block {
	if len(cases) == 0 {
		return nil
	}
	charts := group.Map(firstCharts(cases), func(same []compare.Description) doc.Chart { return c.stripChart(same, trimmed) })
	return append(chartedOf(len(cases), charts), doc.Block{Only: doc.Page, Paragraph: joined(" ", intro, c.stripKey(charts))})
}

func (c *composer) stripKey(charts []doc.Chart) string {
	key := "Each point is one run, and the tick is their plain mean."
	if len(c.Comparisons) > 0 {
		key += " Comparisons use geometric means."
	}
	var hollow []string
	for _, chart := range charts {
		hollow = append(hollow, chart.Strips.Hollow...)
	}
	if len(hollow) > 0 {
		key += " A hollow point was " + strings.Join(group.Unique(hollow), " or ") + "."
	}
	return key
}

// drawnRuns indexes those of a series that have a value, or some of many. It picks them once.
func (c *composer) drawnRuns(index int) []int {
	if _, known := c.drawn[index]; !known {
		runs := c.Series[index].Runs
		drawn := make([]int, 0, len(runs))
		for i := range runs {
			if runs[i].Excluded != sets.Missing {
				drawn = append(drawn, i)
			}
		}
		c.drawn[index] = spread(drawn, func(i int) float64 { return runs[i].Value })
	}
	return c.drawn[index]
}

// marksOf has a point for each run that is drawn, and says why some are hollow.
func marksOf(series measure.Series, drawn, trimmed []int, scale unit.Scale) (marks []doc.Mark, hollow []string) {
	for _, i := range drawn {
		run, why := series.Runs[i], series.Runs[i].Excluded
		if why != "" {
			hollow = append(hollow, leftOut)
		} else if slices.Contains(trimmed, i) {
			why, hollow = trimmedBy, append(hollow, trimmedBy)
		}
		marks = append(marks, doc.Mark{
			Value: run.Value / scale.Factor, Hollow: why != "", Detail: joined(", ", unit.Format(run.Value, series.Unit, 6), phrase.Place(run.Origin), why),
		})
	}
	return marks, hollow
}

func (c *composer) stripChart(same []compare.Description, trimmed map[int][]int) doc.Chart {
	order := func(d compare.Description) int {
		return slices.IndexFunc(c.Variants, func(v measure.Variant) bool { return v.Name == sets.VariantOf(c.Series[d.Series]) })
	}
	slices.SortStableFunc(same, func(x, y compare.Description) int { return order(x) - order(y) })
	first := c.Series[same[0].Series]
	scale := unit.ScaleFor(first.Unit, same[0].Mean)
	strips := &doc.Strips{Axis: doc.Axis{Title: withUnit(first.Metric, scale)}}
	chart := doc.Chart{Title: named(c.telling(same[0].Case), withUnit(first.Metric, scale)), Strips: strips}
	for _, d := range same {
		series := c.Series[d.Series]
		variant := sets.VariantOf(series)
		marks, hollow := marksOf(series, c.drawnRuns(d.Series), trimmed[d.Series], scale)
		strip := doc.Strip{Label: cmp.Or(variant, "runs"), Variant: variant, Centre: new(d.Mean / scale.Factor), Runs: marks}
		strips.Hollow = group.Unique(append(strips.Hollow, hollow...))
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
func spread[Run any](runs []Run, value func(Run) float64) []Run {
	if len(runs) <= maxMarks {
		return runs
	}
	sorted := group.Ascending(group.Map(runs, value))
	thinned := make([]Run, maxMarks)
	for i := range thinned {
		thinned[i] = runs[sorted[i*(len(sorted)-1)/(maxMarks-1)]]
	}
	return thinned
}

// The reasons for a hollow mark.
const (
	leftOut   = "left out of the statistics"
	trimmedBy = "trimmed by the test"
)
