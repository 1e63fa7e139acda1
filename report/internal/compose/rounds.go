package compose

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// pageRounds is the most comparisons whose rounds a page draws. A brief draws one.
const pageRounds = 6

// rounds draws the runs that took turns: the machine may wander, and the ratio hold.
func (c *composer) rounds() doc.Section {
	section := doc.Section{ID: "rounds", Title: "Rounds"}
	var results, percentiles []*compare.Comparison
	for _, x := range worstFirst(group.Filter(c.primary, func(x *compare.Comparison) bool { return len(x.Rounds) > 0 && !restsOnGap(x) })) {
		switch paired, derived := x.Method == compare.Interleaved, c.Series[x.BaseSeries[0]].Derived; {
		case !derived && (paired || !c.isLong()):
			results = append(results, x)
		case paired:
			percentiles = append(percentiles, x)
		}
	}
	inRounds := slices.Concat(results, percentiles)
	if len(inRounds) == 0 {
		return section
	}
	for _, x := range inRounds[:min(len(inRounds), pageRounds)] {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Charts: c.roundCharts(x)})
	}
	key := "A round is one run of each side, made one after the other. What moves both sides alike is the machine, and it drops out of the change."
	if left := len(inRounds) - pageRounds; left > 0 {
		key += fmt.Sprintf(" Not shown: the rounds of %s. Narrow the report with --where to see them.", unit.Plural(left, "more comparison"))
	}
	section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Paragraph: key})
	if at := slices.IndexFunc(inRounds, by(compare.Interleaved)); at >= 0 && !c.isLong() {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Brief, Charts: []doc.Chart{c.ratioStrip(inRounds[at])}})
	}
	return section
}

func (c *composer) roundsTitle(x *compare.Comparison, what string) string {
	if len(c.Variants) > 2 {
		return named(label.Merge(c.telling(x.Case), measure.Labels{label.Variant: x.Candidate}), what)
	}
	return named(c.telling(x.Case), what)
}

func isTrimmedRound(x *compare.Comparison, round compare.Round) bool {
	return x.Method == compare.Interleaved && slices.Contains(x.TrimmedBase, round.Base)
}

// roundCharts has both sides' runs round by round, and beside them each round's change.
func (c *composer) roundCharts(x *compare.Comparison) []doc.Chart {
	scale := unit.ScaleFor(x.Unit, *x.BaseValue)
	runs := &doc.Lines{
		X: doc.Axis{Title: "round"}, Y: doc.Axis{Title: withUnit(x.Metric, scale)},
		Curves: []doc.Curve{{Name: x.Base, Variant: x.Base}, {Name: x.Candidate, Variant: x.Candidate}},
	}
	changes := &doc.Lines{
		X: runs.X, Y: doc.Axis{Title: "change (%)", FromZero: true},
		Curves: []doc.Curve{{Name: "each round", Variant: x.Candidate}, {Name: "overall", Dash: 1, Guide: true}},
	}
	for i, round := range x.Rounds {
		runs.Categories = append(runs.Categories, strconv.Itoa(i+1))
		for curve, run := range []measure.Sample{c.Series[x.BaseSeries[0]].Runs[round.Base], c.Series[x.CandidateSeries[0]].Runs[round.Candidate]} {
			runs.Curves[curve].Points = append(runs.Curves[curve].Points, doc.XY{X: float64(i), Y: new(run.Value / scale.Factor)})
		}
		for curve, change := range []float64{round.ChangePct, *x.ChangePct} {
			changes.Curves[curve].Points = append(changes.Curves[curve].Points, doc.XY{X: float64(i), Y: &change})
		}
		if isTrimmedRound(x, round) {
			changes.Events = append(changes.Events, doc.Event{X: float64(i), Label: "trimmed", Tone: doc.Unsure})
		}
	}
	changes.Categories = runs.Categories
	percents := group.Map(x.Rounds, func(r compare.Round) float64 { return r.ChangePct })
	return []doc.Chart{
		{Title: c.roundsTitle(x, metric.Spoken(x.Metric)+" by round"), Lines: runs, Alt: fmt.Sprintf("The runs of %s and %s in %d rounds.", x.Base, x.Candidate, len(x.Rounds))},
		{Title: c.roundsTitle(x, "change in "+metric.Spoken(x.Metric)+" by round"), Lines: changes, Alt: fmt.Sprintf("The rounds' changes range from %s to %s, and come to %s overall.",
			unit.Change(slices.Min(percents)), unit.Change(slices.Max(percents)), unit.Change(*x.ChangePct))},
	}
}

// ratioStrip has each round's change as a point, above a row that shows where no change would lie.
func (c *composer) ratioStrip(x *compare.Comparison) doc.Chart {
	strip := doc.Strip{Label: "rounds", Variant: x.Candidate, Runs: group.Map(x.Rounds, func(round compare.Round) doc.Mark {
		return doc.Mark{Value: round.ChangePct, Hollow: isTrimmedRound(x, round)}
	})}
	strips := &doc.Strips{Rows: []doc.Strip{strip, {Label: "zero", Runs: []doc.Mark{{}}}}}
	if len(x.TrimmedRuns) > 0 {
		strips.Hollow = []string{trimmedBy}
	}
	return doc.Chart{Title: c.roundsTitle(x, "change in "+metric.Spoken(x.Metric)+" (%)"), Strips: strips}
}
