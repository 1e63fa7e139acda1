package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// pageEvents is the most that a page lists.
const pageEvents = 400

// The keys of an event's values: the size of a temporary file, and a mark of an event whose end the log lacks.
const (
	eventBytes      = "bytes"
	eventUnfinished = "unfinished"
)

// serverLog counts the events of each kind, ranks the logged statements, and lists the events.
func (c *composer) serverLog() doc.Section {
	section := doc.Section{ID: "log", Title: "Server log"}
	section.Blocks = slices.Concat(fitToMedium(c.eventCounts(), doc.Everywhere), c.loggedStatements())
	if len(c.Events) > 0 && !c.options.Brief {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Table: c.eventList()})
	}
	return section
}

// eventCounts has a row for each kind and variant. Where there are runs, it counts what fell into them apart from the rest.
func (c *composer) eventCounts() *doc.Table {
	table := &doc.Table{Columns: slices.Concat([]doc.Column{{}}, numeric("count", "in runs", "longest"), []doc.Column{{}})}
	isInRun := func(e measure.Event) bool { return e.Run != "" }
	partly := len(group.By(c.Events, isInRun)) > 1
	several := len(group.By(c.Events, func(e measure.Event) string { return e.Labels[label.Variant] })) > 1
	for _, kind := range byKind(c.Events) {
		for _, events := range group.By(kind, func(e measure.Event) string { return e.Labels[label.Variant] }) {
			name, inRuns, longest := words(incident.Noun(events[0].Kind)), words(unknown), longestEvent(events)
			if variant := events[0].Labels[label.Variant]; several {
				name = doc.Cell{Text: joined(": ", name.Text, variant), Variant: variant}
			}
			if partly {
				inRuns = count(int64(countOf(group.Filter(events, isInRun))))
			}
			length := lengthCell(longest)
			if longest.Duration != nil {
				length.Source = phrase.Place(longest.Origin)
			}
			table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{name, count(int64(countOf(events))), inRuns, length, words(gist(events))}})
		}
	}
	return dropEmptyColumns(table)
}

func lengthCell(e measure.Event) doc.Cell {
	cell := quantity(e.Duration, unit.Milliseconds)
	if e.Duration != nil && e.Values[eventUnfinished] != 0 {
		cell.Text = "at least " + cell.Text
	}
	return cell
}

// gist says what matters most about some events of one kind.
func gist(events []measure.Event) string {
	switch events[0].Kind {
	case incident.TempFile:
		bytes := 0.0
		for _, event := range events {
			bytes += event.Values[eventBytes]
		}
		if bytes == 0 {
			return ""
		}
		return unit.Size(bytes) + " in all"
	case incident.LockWait:
		if holders := commonest(events, func(e measure.Event) []string { return group.Map(e.Holders, strconv.Itoa) }); holders != "" {
			return "held by pid " + holders
		}
		return ""
	case incident.Error:
		return commonest(events, func(e measure.Event) []string { return []string{cmp.Or(e.Text, e.Subject)} })
	case incident.SlowStatement, incident.Deadlock:
		return ""
	}
	return commonest(events, func(e measure.Event) []string { return []string{e.Subject} })
}

// commonest writes "orders (12), items (3), 5 more".
func commonest(events []measure.Event, namesOf func(measure.Event) []string) string {
	const shown, nameRunes = 2, 60
	counts := map[string]int64{}
	var names []string
	for _, event := range events {
		for _, name := range namesOf(event) {
			if name != "" && counts[name] == 0 {
				names = append(names, name)
			}
			counts[name] += incident.Count(event)
		}
	}
	slices.SortStableFunc(names, func(x, y string) int { return cmp.Compare(counts[y], counts[x]) })
	parts := group.Map(names[:min(len(names), shown)], func(name string) string {
		if counts[name] == int64(countOf(events)) || counts[names[0]] == 1 {
			return clipped(name, nameRunes)
		}
		return fmt.Sprintf("%s (%s)", clipped(name, nameRunes), unit.Grouped(counts[name]))
	})
	if len(names) > shown {
		parts = append(parts, unit.Grouped(int64(len(names)-shown))+" more")
	}
	return strings.Join(parts, ", ")
}

// eventText is what the log said, with the subject and the statement where that leaves them out.
func eventText(e measure.Event) string {
	text := e.Text
	if !strings.Contains(text, e.Subject) && !strings.Contains(e.Query, e.Subject) {
		text = joined(": ", e.Subject, text)
	}
	if !strings.Contains(text, e.Query) {
		text = joined(": ", text, e.Query)
	}
	return text
}

// eventList shares its room among the kinds, so that a flood of one leaves the others in sight.
func (c *composer) eventList() *doc.Table {
	kinds := byKind(c.Events)
	slices.SortStableFunc(kinds, func(x, y []measure.Event) int { return len(x) - len(y) })
	var listed []measure.Event
	for i, events := range kinds {
		slices.SortStableFunc(events, func(x, y measure.Event) int {
			return cmp.Or(cmp.Compare(incident.Count(y), incident.Count(x)), cmp.Compare(lengthOf(y), lengthOf(x)))
		})
		listed = append(listed, events[:min(len(events), (pageEvents-len(listed))/(len(kinds)-i))]...)
	}
	slices.SortStableFunc(listed, func(x, y measure.Event) int {
		return cmp.Or(cmp.Compare(x.Time, y.Time), label.Compare(x.Source, y.Source), cmp.Compare(x.Line, y.Line))
	})
	table := &doc.Table{Caption: "The events", Folded: true,
		Columns: slices.Concat([]doc.Column{{}}, numeric("UTC", "log's clock", "count", "length"), []doc.Column{{Title: "what"}, {Title: "source"}})}
	if len(listed) < len(c.Events) {
		table.Caption = fmt.Sprintf("The longest events of each kind: %d of %s. JSON and CSV have all", len(listed), unit.Grouped(int64(len(c.Events))))
	}
	clock := clockFor(group.Map(listed, func(e measure.Event) measure.Instant { return e.Time }))
	folder := commonFolder(group.Map(listed, func(e measure.Event) string { return e.Source }))
	for _, e := range listed {
		at, local, folded := words(unknown), words(cmp.Or(e.LocalTime, unknown)), words("")
		if e.Time != 0 {
			at, local = number(clock(e.Time), float64(e.Time)), words(unknown)
		}
		if incident.Count(e) > 1 {
			folded = count(e.Folded)
		}
		table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{
			words(incident.Noun(e.Kind)), at, local, folded, lengthCell(e),
			words(clipped(eventText(e), 240)), words(strings.TrimPrefix(phrase.Place(e.Origin), folder+"/")),
		}})
	}
	return dropEmptyColumns(table)
}
