package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// The most stalls that a brief lists, and whose evidence a page shows without a fold.
const (
	briefStalls = 5
	openStalls  = 3
)

// stalls lists every stall with its evidence, and draws the runs that have the worst.
func (c *composer) stalls() doc.Section {
	section := doc.Section{ID: "stalls", Title: "Stalls"}
	if len(c.Stalls) > 1 { // the answer tells of the only one
		section.Blocks = append([]doc.Block{{Only: doc.Brief, Table: partOf(len(c.Stalls), c.stallTable(longestStalls(c.Stalls, briefStalls), doc.Brief))}}, c.moreStalls(briefStalls, doc.Brief)...)
	}
	if len(c.Stalls) == 0 || c.options.Brief {
		return section
	}
	listed := longestStalls(c.Stalls, pageRows)
	findings := &doc.Findings{}
	if len(listed) > openStalls {
		findings.Summary = "The evidence for each"
	}
	for i, stall := range listed {
		findings.Items = append(findings.Items, c.finding(stall, i))
	}
	section.Blocks = slices.Concat(section.Blocks, c.stallLists(listed), c.moreStalls(pageRows, doc.Page),
		[]doc.Block{{Only: doc.Page, Findings: findings}}, charted(c.stackCharts(c.stacks.stalled, 0)))
	if c.stacks.moreStalled > 0 {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page,
			Paragraph: "Not drawn: " + unit.Plural(c.stacks.moreStalled, "more run") + " with shorter stalls. Report a run by itself to see it."})
	}
	return section
}

func (c *composer) stallsByRun() map[string][]measure.Stall {
	byRun := map[string][]measure.Stall{}
	for _, stall := range c.Stalls {
		byRun[stall.Run] = append(byRun[stall.Run], stall)
	}
	return byRun
}

// longestStalls keeps so many at most, in their order.
func longestStalls(all []measure.Stall, most int) []measure.Stall {
	if len(all) <= most {
		return all
	}
	return group.Map(longestAt(all, most), func(i int) measure.Stall { return all[i] })
}

// longestAt returns the indexes of so many of the longest stalls, in order.
func longestAt(all []measure.Stall, most int) []int {
	order := group.Indexes(len(all))
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(all[y].Duration, all[x].Duration) })
	slices.Sort(order[:most])
	return order[:most]
}

func stallID(index int) string { return fmt.Sprintf("stall-%d", index+1) }

// stallLists folds a long list away, and leaves its longest stalls in sight.
func (c *composer) stallLists(listed []measure.Stall) []doc.Block {
	all := c.stallTable(listed, doc.Page)
	if len(listed) <= briefRows {
		return []doc.Block{{Only: doc.Page, Table: all}}
	}
	longest := &doc.Table{Caption: "The longest", Columns: all.Columns, Rows: group.Map(longestAt(listed, briefStalls), func(i int) doc.Row { return all.Rows[i] })}
	all.Caption, all.Folded = unit.Plural(len(listed), "stall")+", one by one", true
	return []doc.Block{{Only: doc.Page, Table: longest}, {Only: doc.Page, Table: all}}
}

func (c *composer) moreStalls(listed int, medium doc.Medium) []doc.Block {
	if len(c.Stalls) <= listed {
		return nil
	}
	return []doc.Block{{Only: medium, Paragraph: fmt.Sprintf("These are the longest of %s. JSON and CSV have all.", unit.Plural(len(c.Stalls), "stall"))}}
}

func (c *composer) stallTable(listed []measure.Stall, medium doc.Medium) *doc.Table {
	table := &doc.Table{Columns: slices.Concat([]doc.Column{{}}, numeric("UTC", "offset", "length"), pageOnly(numeric("throughput")), []doc.Column{{Title: "cause"}, {}})}
	clock := clockFor(group.Map(listed, func(s measure.Stall) measure.Instant { return *cmp.Or(s.Time, new(measure.Instant)) }))
	for i, stall := range listed {
		name, at := words(c.runName(stall.Run, stall.Labels)), words(unknown)
		if medium == doc.Page {
			name = doc.Cell{Text: joined(": ", fmt.Sprint("Stall ", i+1), name.Text), Link: stallID(i)}
		}
		if stall.Time != nil {
			at = number(clock(*stall.Time), float64(*stall.Time))
		}
		length := number(stallLength(stall), stall.Duration)
		length.Source = phrase.Place(stall.Origin)
		cause := doc.Cell{Text: causeOf(stall), Tone: doc.Bad}
		if stall.Cause == nil {
			cause = doc.Cell{Text: "not known", Tone: doc.Unsure}
		}
		wait, remark := waitOf(stall), ""
		if medium == doc.Brief && name.Text != "" { // beside a run's name it would split the table
			wait, remark = "", wait
		}
		table.Rows = append(table.Rows, doc.Row{Remark: remark, Weight: stall.Duration, Cells: []doc.Cell{
			name, at, number(phrase.Seconds(stall.Start), stall.Start), length, number(speedOf(stall), stall.Speed), cause, words(wait),
		}})
	}
	return dropEmptyColumns(table)
}

// stallLength is written as the answer writes it.
func stallLength(stall measure.Stall) string {
	if incident.IsRough(stall) {
		return "at least " + phrase.Seconds(stall.Duration)
	}
	return phrase.Seconds(stall.Duration)
}

// clockFor returns a function that writes a time in UTC, rounded as the answer rounds it, and with its date if the known times lie on several days.
func clockFor(times []measure.Instant) func(measure.Instant) string {
	const microsecondsADay = 86400e6
	layout := "15:04:05.0"
	known := group.Filter(times, func(t measure.Instant) bool { return t != 0 })
	if len(known) > 0 && slices.Min(known)/microsecondsADay != slices.Max(known)/microsecondsADay {
		layout = "2006-01-02 " + layout
	}
	return func(t measure.Instant) string {
		return time.UnixMicro(int64(t)).UTC().Round(100 * time.Millisecond).Format(layout)
	}
}

func speedOf(stall measure.Stall) string {
	if stall.Speed == 0 {
		return "none"
	}
	return unit.Share(stall.Speed) + " of usual"
}

// causeOf is empty if the cause is not known.
func causeOf(stall measure.Stall) string {
	cause := *cmp.Or(stall.Cause, new(""))
	return cmp.Or(map[string]string{incident.WAL: "WAL", incident.IO: "I/O", incident.CPU: "CPU"}[cause], cause)
}

// waitOf writes "Lock:relation, pid 13238", as far as that is known.
func waitOf(stall measure.Stall) string {
	wait := *cmp.Or(stall.WaitEvent, new(""))
	if stall.Blocker != nil {
		return joined(", ", wait, fmt.Sprint("pid ", *stall.Blocker))
	}
	return wait
}

func (c *composer) finding(stall measure.Stall, index int) doc.Finding {
	run := cmp.Or(c.runName(stall.Run, label.Only(stall.Labels, label.Variant)), "the run")
	finding := doc.Finding{ID: stallID(index), Title: fmt.Sprintf("Stall %d: %s, %s into %s", index+1, stallLength(stall), phrase.Seconds(stall.Start), run)}
	if at := slices.IndexFunc(c.stacks.stalled, func(c course) bool { return c.run.ID == stall.Run }); at >= 0 {
		x := timeAxis(c.stacks.stalled[at].length())
		finding.Zoom = &doc.Zoom{Chart: stackID(at), From: stall.Start / x.Factor, To: (stall.Start + stall.Duration) / x.Factor}
	}
	for _, e := range stall.Evidence {
		finding.Evidence = append(finding.Evidence, doc.Evidence{
			Bearing: strings.ReplaceAll(e.Bearing, "-", " "), Strong: e.Bearing == incident.Cause, Text: e.Text, Source: c.shortPlace(e.Origin),
		})
	}
	return finding
}
