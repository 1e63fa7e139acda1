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

// briefHistories is the most that text draws.
const briefHistories = 3

const ignoredByRule = "ignored by a rule"

// trend words a result that has histories.
func (c *composer) trend() *doc.Document {
	if len(c.Files) > 1 {
		c.options.Title = cmp.Or(c.options.Title, "History of PostgreSQL measurements")
	}
	d := c.document(c.Answer.Text, c.changePoints(), c.histories(), c.noteSection(), c.trendMethod())
	d.Tone, d.Lead = c.tone(), slices.Clone(c.Answer.Details)
	return d
}

func level(value float64, base string) doc.Cell { return number(unit.Format(value, base, 4), value) }

func (c *composer) changePoints() doc.Section {
	table := &doc.Table{Columns: slices.Concat([]doc.Column{{Title: "metric", Foldable: true}, {Title: "between"}, {Title: "and"}},
		pageOnly(numeric("level before", "level after")), numeric("change"), pageOnly(numeric("p")), []doc.Column{{Title: "verdict"}})}
	for _, change := range c.ChangePoints {
		h := c.Histories[change.History]
		row := doc.Row{Cells: []doc.Cell{
			words(named(h.Case, h.Metric)), pointCell(h.Point(change.Point - 1)), pointCell(h.Point(change.Point)),
			level(change.LevelBefore, h.Unit), level(change.LevelAfter, h.Unit), changeCell(h, change.ChangePct, change.LevelBefore, change.LevelAfter),
			number(smallP(change.P), change.P), {Text: string(change.Verdict), Tone: toneIn(h, change.Verdict)},
		}}
		row.Remark, row.Weight = changeRemark(h, change), weight(change.Verdict, &change.ChangePct)
		if change.Verdict == compare.Regressed && c.isUndone(h, change) {
			row.Remark, row.Weight = joined("; ", "later undone", row.Remark), weight(compare.Improved, &change.ChangePct)
		}
		table.Rows = append(table.Rows, row)
	}
	if len(table.Rows) > briefRows { // what lasts must not be cut
		slices.SortStableFunc(table.Rows, func(x, y doc.Row) int { return int(y.Weight) - int(x.Weight) })
	}
	return doc.Section{ID: "changes", Title: "Change points", Untitled: true, Blocks: fitToMedium(table, doc.Everywhere)}
}

// isUndone reports a loss after which the history is back where it was, or better.
func (c *composer) isUndone(h compare.History, change compare.ChangePoint) bool {
	now, allowed := h.Point(h.Len()-1).Level, change.LevelBefore*cmp.Or(h.MarginPct, c.MarginPct)/200
	return math.Copysign(1, change.LevelAfter-change.LevelBefore)*(now-change.LevelBefore) <= allowed
}

func pointName(p compare.HistoryPoint) string { return phrase.PointName(p.At, []string{p.Commit}) }

func pointCell(p compare.HistoryPoint) doc.Cell {
	return doc.Cell{Text: pointName(p), Source: phrase.Place(p.Origin)}
}

// changeCell gives a share's change in points, since a share of zero has no ratio.
func changeCell(h compare.History, changePct, from, to float64) doc.Cell {
	if metric.IsShare(h.Metric) {
		return number(strings.TrimSuffix(unit.Change(to-from), "%")+" pt", to-from)
	}
	return number(unit.Change(changePct), changePct)
}

// toneIn gives no colour to a history that is ignored.
func toneIn(h compare.History, verdict compare.Verdict) doc.Tone {
	if h.Ignored {
		verdict = ""
	}
	return toneOf(verdict)
}

func changeRemark(h compare.History, change compare.ChangePoint) string {
	var remarks []string
	if commits := phrase.CommitRange(change.CommitsBefore, change.CommitsAt); commits != "" && !slices.Contains(change.CommitsAt, change.At) {
		remarks = append(remarks, commits)
	}
	if len(change.Also) > 0 {
		remarks = append(remarks, "also changed: "+phrase.Listed(change.Also, 7))
	}
	if h.Ignored {
		remarks = append(remarks, ignoredByRule)
	} else if change.Accepted != "" {
		remarks = append(remarks, "accepted: "+change.Accepted)
	}
	return strings.Join(remarks, "; ")
}

func smallP(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return unit.Fixed(p, 3)
}

// urgency is least for a history that is bad now, and most for one in which nothing happened.
func urgency(h compare.History, changes []compare.ChangePoint) int {
	const failed, bad, eventful, quiet = 0, 1, 2, 3
	newest := *cmp.Or(h.Newest, &compare.Newest{})
	switch {
	case h.Ignored || len(changes) == 0 && !newest.StandsOut:
		return quiet
	case newest.Failed:
		return failed
	case newest.Verdict == compare.Regressed || len(changes) > 0 && changes[len(changes)-1].Verdict == compare.Regressed:
		return bad
	}
	return eventful
}

// histories lists the urgent ones first.
func (c *composer) histories() doc.Section {
	changes := make([][]compare.ChangePoint, len(c.Histories))
	for _, change := range c.ChangePoints {
		changes[change.History] = append(changes[change.History], change)
	}
	table := &doc.Table{Columns: slices.Concat([]doc.Column{{Title: "metric"}}, numeric("points", "level now", "newest", "change"), []doc.Column{{Title: "stands out"}})}
	order := group.Indexes(len(c.Histories))
	slices.SortStableFunc(order, func(i, j int) int { return urgency(c.Histories[i], changes[i]) - urgency(c.Histories[j], changes[j]) })
	table.Rows = group.Map(order, func(i int) doc.Row { return historyRow(c.Histories[i]) })
	drawable := group.Filter(order, func(i int) bool { return c.Histories[i].Len() > 1 })
	charts := group.Map(firstCharts(drawable), func(i int) doc.Chart { return historyChart(c.Histories[i], changes[i]) })
	blocks := append(fitToMedium(table, doc.Everywhere), chartedOf(len(drawable), charts)...)
	if len(charts) > 0 {
		blocks = append(blocks, doc.Block{Only: doc.Brief, Charts: charts[:min(len(charts), briefHistories)]})
	}
	return doc.Section{ID: "histories", Title: "Histories", Blocks: blocks}
}

func historyRow(h compare.History) doc.Row {
	last := h.Point(h.Len() - 1)
	newest, change, standing := level(last.Value, h.Unit), words(unknown), words("too short")
	if h.Ended {
		standing = words("ended at " + pointName(last))
	}
	if newest.Source = phrase.Place(last.Origin); h.Newest != nil {
		change, standing = changeCell(h, h.Newest.ChangePct, last.Level, last.Value), words("no")
		if h.Newest.Failed {
			standing = doc.Cell{Text: "failed", Tone: toneIn(h, h.Newest.Verdict)}
		} else if h.Newest.StandsOut {
			standing = doc.Cell{Text: "yes", Tone: toneIn(h, h.Newest.Verdict)}
		}
	}
	row := doc.Row{Cells: []doc.Cell{words(named(h.Case, h.Metric)), count(int64(h.Len())), level(last.Level, h.Unit), newest, change, standing}}
	if h.Ignored {
		row.Remark = ignoredByRule
	} else if h.MarginPct > 0 {
		row.Remark = "margin " + unit.Short(h.MarginPct, 3) + "%"
	}
	return row
}

func historyChart(h compare.History, changes []compare.ChangePoint) doc.Chart {
	scale := unit.ScaleFor(h.Unit, h.Point(0).Level)
	lines := &doc.Lines{
		X: doc.Axis{Title: h.X}, Y: doc.Axis{Title: withUnit(h.Metric, scale)}, Curves: []doc.Curve{{Name: "result"}, {Name: "level", Dash: 1, Guide: true}},
	}
	for i := range h.Len() {
		p := h.Point(i)
		lines.Categories = append(lines.Categories, pointName(p))
		for curve, value := range []float64{p.Value, p.Level} {
			lines.Curves[curve].Points = append(lines.Curves[curve].Points, doc.XY{X: float64(i), Y: new(value / scale.Factor)})
		}
	}
	for _, change := range changes {
		lines.Events = append(lines.Events, doc.Event{X: float64(change.Point), Label: changeCell(h, change.ChangePct, change.LevelBefore, change.LevelAfter).Text, Tone: toneIn(h, change.Verdict)})
	}
	return doc.Chart{Title: named(h.Case, h.Metric), Lines: lines, Alt: fmt.Sprintf("%s from %s to %s, with %s.",
		h.Metric, h.Point(0).At, h.Point(h.Len()-1).At, unit.Plural(len(changes), "change point"))}
}

func (c *composer) trendMethod() doc.Section {
	runs, points := 0, 0
	for _, h := range c.Histories {
		for i := range h.Len() {
			runs, points = runs+h.Point(i).Runs, points+1
		}
	}
	order := "Points are ordered by " + c.Histories[0].X + "."
	if runs > points {
		order += " Several runs at one point are averaged on logarithms."
	}
	if fixed := c.fixedLabels(); len(fixed) > 0 {
		order += " Throughout: " + label.Pairs(fixed) + "."
	}
	unlessRuled := ""
	if slices.ContainsFunc(c.Histories, func(h compare.History) bool { return h.MarginPct > 0 }) {
		unlessRuled = ", unless a rule sets another margin"
	}
	blocks := []doc.Block{{Paragraph: order + " Changes are found by a test on ranks, and placed by the values; one shows 5 to 10 points after it came, and steps under " +
		unit.Short(c.MarginPct/2, 3) + "% are ignored" + unlessRuled + "."},
		{Only: doc.Page, Paragraph: "A level is the median of the points between two changes. The test allows for all the places that it tried, and " +
			"for noise that carries over from one point to the next. A slow ramp is reported as a step. The newest result stands out if it is further " +
			"from the rest of its stretch than the margin and than 3.5 robust standard deviations."}}
	if c.options.Command != "" {
		blocks = append(blocks, doc.Block{Only: doc.Page, Code: c.options.Command})
	}
	files := c.blockTable()
	files.Folded = true
	return doc.Section{ID: "method", Title: "How this was computed", Blocks: append(blocks, fitToMedium(files, doc.Page)...)}
}

func (c *composer) fixedLabels() measure.Labels {
	fixed := label.Without(c.Histories[0].Labels, label.Benchmark, label.Case)
	for _, h := range c.Histories {
		fixed = label.Shared(fixed, h.Labels)
	}
	return fixed
}
