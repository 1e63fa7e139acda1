package compose

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

func (c *composer) intervalOf(x *compare.Comparison, nameCandidate bool) doc.Interval {
	name := c.telling(x.Case)
	if nameCandidate {
		name = label.Merge(name, measure.Labels{label.Variant: x.Candidate})
	}
	row := doc.Interval{
		Label: named(name, x.Metric), Base: x.Base, Candidate: x.Candidate,
		Change: *x.ChangePct, Tone: toneOf(x.Standing()), Verdict: string(x.Standing()),
		Detail: fmt.Sprintf("%s against %s: %s", x.Candidate, x.Base, unit.Change(*x.ChangePct)),
	}
	if x.CIPct != nil {
		row.Low, row.High, row.Detail = &x.CIPct[0], &x.CIPct[1], row.Detail+" "+intervalText(*x.CIPct)
	}
	return row
}

func (c *composer) changeChart(comparisons []*compare.Comparison) []doc.Block {
	mixed := isMixed(comparisons)
	return c.intervalChart("Change from the baseline", comparisons, func(x *compare.Comparison) doc.Interval { return c.intervalOf(x, mixed) })
}

// intervalChart words only the rows that it has room for.
func (c *composer) intervalChart(title string, comparisons []*compare.Comparison, rowOf func(*compare.Comparison) doc.Interval) []doc.Block {
	const maxRows = 40
	rated := group.Filter(comparisons, func(x *compare.Comparison) bool { return x.ChangePct != nil })
	if !slices.ContainsFunc(rated, func(x *compare.Comparison) bool { return x.CIPct != nil }) {
		return nil
	}
	if len(rated) > maxRows {
		title, rated = fmt.Sprintf("%s: the first %d of %d", title, maxRows, len(rated)), rated[:maxRows]
	}
	rows, margin := group.Map(rated, rowOf), unit.Short(c.MarginPct, 3)+"%"
	return []doc.Block{
		{Only: doc.Page, Charts: []doc.Chart{{
			Title: title, Alt: fmt.Sprintf("The changes of the table, against a margin of %s. The first is %s, %s.", margin, rows[0].Label, rows[0].Detail),
			Intervals: &doc.Intervals{
				Name: c.intervalName(), Axis: doc.Axis{Title: changeTitle(rows)}, MarginLow: 100/(1+c.MarginPct/100) - 100, MarginHigh: c.MarginPct, Rows: rows,
			},
		}}},
		{Only: doc.Page, Paragraph: "Each bar is a " + c.intervalName() + ". One that lies wholly inside the shaded margin of " + margin +
			" is no change; any other that is clear of zero is a regression or an improvement, unless among so many it could be chance."},
	}
}

// changeTitle names the variants that all rows share, so that the chart reads by itself, if a phone has room for them.
func changeTitle(rows []doc.Interval) string {
	const room = 28
	switch first := rows[0]; {
	case first.Base == "" || len(first.Base) > room || slices.ContainsFunc(rows, func(row doc.Interval) bool { return row.Base != first.Base }):
		return "change (%)"
	case len(first.Base+first.Candidate) > room || slices.ContainsFunc(rows, func(row doc.Interval) bool { return row.Candidate != first.Candidate }):
		return "change against " + first.Base + " (%)"
	default:
		return first.Candidate + " against " + first.Base + " (%)"
	}
}

// intervalName is "95% interval". A result that was stored before it had a level has that one.
func (c *composer) intervalName() string {
	return fmt.Sprintf("%v%% interval", cmp.Or(c.ConfidencePct, 95))
}
