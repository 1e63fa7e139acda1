package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// eventBytes is the key of a temporary file's size among its values.
const eventBytes = "bytes"

// shortGist is the most letters that stand beside the counts of a kind in a brief. On a page all stand below them, where a phone has room.
const shortGist = 28

// serverLog counts the events of each kind, ranks the logged statements, and lists the events.
func (c *composer) serverLog() doc.Section {
	section := doc.Section{ID: "log", Title: "Server log"}
	section.Blocks = slices.Concat(fitToMedium(c.briefEventCounts(), doc.Brief), fitToMedium(c.eventCounts(c.Events, 3, 0), doc.Page), c.loggedStatements())
	if len(c.Events) > 0 && !c.options.Brief {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Table: c.eventList()})
	}
	return section
}

func isInRun(e measure.Event) bool { return e.Run != "" }

// briefEventCounts keeps to the runs, if any event fell into one. An analyze seldom matters, and slow statements have a table of their own.
func (c *composer) briefEventCounts() *doc.Table {
	events := group.Filter(c.Events, func(e measure.Event) bool { return e.Kind != incident.Autoanalyze && e.Kind != incident.SlowStatement })
	inRuns := group.Filter(events, isInRun)
	partly := len(inRuns) > 0 && len(inRuns) < len(events)
	if partly {
		events = inRuns
	}
	table := c.eventCounts(events, 1, shortGist)
	if partly {
		table.Caption = cmp.Or(table.Caption, "Events") + ", during the " + phrase.Agree(len(c.Runs), "run", "runs")
	}
	return table
}

// eventCounts has a row for each kind, the variants side by side, and names so many of its commonest subjects,
// beside the counts if that takes at most so many letters.
// Where only some events fell into runs, it counts those too.
func (c *composer) eventCounts(events []measure.Event, subjects, beside int) *doc.Table {
	variantOf := func(e measure.Event) string { return e.Labels[label.Variant] }
	variants := sets.InVariantOrder(c.Variants, group.Unique(group.Map(c.Events, variantOf)), func(name string) string { return name })
	table := &doc.Table{Columns: slices.Concat([]doc.Column{{}}, numeric("count", "in runs", "longest"), []doc.Column{{}})}
	if len(c.Variants) > 1 {
		table.Caption = joined(", ", "Events", strings.Join(variants, " -> "))
	}
	partly := len(group.By(events, isInRun)) > 1
	for _, kind := range byKind(events) {
		of := func(variant string) []measure.Event {
			return group.Filter(kind, func(e measure.Event) bool { return variantOf(e) == variant })
		}
		counted := func(pass func(measure.Event) bool) doc.Cell {
			return sideBySide(variants, func(variant string) doc.Cell { return count(int64(countOf(group.Filter(of(variant), pass)))) })
		}
		inRuns := words(unknown)
		if partly {
			inRuns = counted(isInRun)
		}
		longest := sideBySide(variants, func(variant string) doc.Cell { return lengthCell(longestEvent(of(variant))) })
		row := doc.Row{Remark: gists(variants, func(variant string) string { return gist(of(variant), subjects) })}
		row.Cells = []doc.Cell{words(incident.Noun(kind[0].Kind)), counted(func(measure.Event) bool { return true }), inRuns, longest, {}}
		if len(row.Remark) <= beside {
			row.Cells[4], row.Remark = words(row.Remark), ""
		}
		table.Rows = append(table.Rows, row)
	}
	return dropEmptyColumns(table)
}

func lengthCell(e measure.Event) doc.Cell {
	cell := quantity(e.Duration, unit.Milliseconds)
	if e.Duration != nil {
		cell.Source = phrase.Place(e.Origin)
	}
	if e.Duration != nil && incident.IsUnfinished(e) {
		cell.Text = "at least " + cell.Text
	}
	return cell
}
