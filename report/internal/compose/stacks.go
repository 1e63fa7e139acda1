package compose

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

func stackID(index int) string { return fmt.Sprintf("stack-%d", index+1) }

// stackCharts draws some of the chosen courses, the first of which has the given index among all.
func (c *composer) stackCharts(courses []course, first int) []doc.Chart {
	var charts []doc.Chart
	for i, one := range courses {
		chart := one.chart(c.stackTitle(one), min(1200, pagePoints/len(c.stacks.all())/max(1, len(one.stacked()))))
		if chart.ID = stackID(first + i); len(chart.Stack.Tracks)+len(chart.Stack.Lanes) > 0 {
			charts = append(charts, chart)
		}
	}
	return charts
}

func (c *composer) stackTitle(one course) string {
	if one.apart == "" {
		return cmp.Or(c.runName(one.run.ID, one.run.Labels), "What happened when")
	}
	title := joined(": ", one.run.Labels[label.Variant], path.Base(one.apart))
	if slices.ContainsFunc(c.Timelines, isOfLoad) {
		title += ", from its own beginning: not aligned with the run"
	}
	return title
}

func (c course) chart(title string, points int) doc.Chart {
	length := c.length()
	x := timeAxis(length)
	stack := &doc.Stack{X: untilEnd(length), Unit: x.Name, UnitMS: x.Factor, Since: "from the start", Tracks: c.tracks(length, points), Lanes: c.lanes(length)}
	if slices.ContainsFunc(c.timelines, isOfLoad) {
		stack.Since = "into the run"
	}
	if c.start != nil {
		stack.StartMS = new(int64(*c.start) / 1000)
	}
	for _, stall := range longestStalls(c.stalls, pageRows) {
		stack.Stalls = append(stack.Stalls, doc.Span{From: stall.Start / x.Factor, To: (stall.Start + stall.Duration) / x.Factor,
			Label: joined(": ", "Stall of "+stallLength(stall), joined(", ", causeOf(stall), waitOf(stall)))})
	}
	shown := slices.Concat(group.Map(stack.Tracks, func(t doc.Track) string { return t.Y.Title }), group.Map(stack.Lanes, func(l doc.Lane) string { return l.Name }))
	alt := fmt.Sprintf("Over %s: %s.", unit.Duration(length), phrase.Listed(shown, len(shown)))
	if len(c.stalls) > 0 {
		alt += fmt.Sprintf(" It has %s; the longest lasted %s.", unit.Plural(len(c.stalls), "stall"), stallLength(longestStalls(c.stalls, 1)[0]))
	}
	return doc.Chart{Title: title, Alt: alt, Wide: true, Stack: stack}
}

// runName tells a run from the others by its variant and its file. The only run needs no name.
func (c *composer) runName(id string, labels measure.Labels) string {
	if len(c.Runs) < 2 {
		return ""
	}
	name := strings.TrimSuffix(strings.TrimPrefix(id, c.runFolder+"/"), ":1")
	if variant := labels[label.Variant]; !strings.Contains(name, variant) {
		return variant + ", " + name
	}
	return name
}
