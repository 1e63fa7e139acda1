package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// pageEvents is the most that a page lists.
const pageEvents = 400

// eventText is what the log said, with the subject and the statement where that leaves them out.
func eventText(e measure.Event) string {
	text := e.Text
	if !strings.Contains(text, e.Subject) && !strings.HasPrefix(strings.ToUpper(e.Query), e.Subject) {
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
			return cmp.Or(cmp.Compare(incident.Count(y), incident.Count(x)), cmp.Compare(lengthOf(y), lengthOf(x)), cmp.Compare(y.Values[eventBytes], x.Values[eventBytes]))
		})
		listed = append(listed, events[:min(len(events), (pageEvents-len(listed))/(len(kinds)-i))]...)
	}
	slices.SortStableFunc(listed, func(x, y measure.Event) int {
		return cmp.Or(cmp.Compare(x.Time, y.Time), label.Compare(x.Source, y.Source), cmp.Compare(x.Line, y.Line))
	})
	table := &doc.Table{Caption: "The events", Folded: true,
		Columns: slices.Concat([]doc.Column{{}}, numeric("UTC", "log's clock", "count", "length"), []doc.Column{{Title: "what"}, {Title: "source"}})}
	if len(listed) < len(c.Events) {
		table.Caption = fmt.Sprintf("The longest or largest events of each kind: %d of %s. JSON and CSV have all", len(listed), unit.Grouped(int64(len(c.Events))))
	}
	clock := clockFor(group.Map(listed, func(e measure.Event) measure.Instant { return e.Time }))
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
			words(doc.ClipTo(eventText(e), 240)), words(c.shortPlace(e.Origin)),
		}})
	}
	return dropEmptyColumns(table)
}
