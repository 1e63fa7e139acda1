package compose

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// maxSpans is the most that a lane has. Beyond that, neighbours become one.
const maxSpans = 100

// byKind groups events in the order of their kinds, with those of a later release last.
func byKind(events []measure.Event) [][]measure.Event {
	kinds := group.By(events, func(e measure.Event) string { return e.Kind })
	order := incident.Kinds()
	slices.Reverse(order)
	slices.SortStableFunc(kinds, func(x, y []measure.Event) int { return slices.Index(order, y[0].Kind) - slices.Index(order, x[0].Kind) })
	return kinds
}

func countOf(events []measure.Event) int {
	var total int64
	for _, event := range events {
		total += incident.Count(event)
	}
	return int(total)
}

func lengthOf(e measure.Event) float64 {
	if e.Duration == nil {
		return 0
	}
	return *e.Duration
}

// longestEvent prefers any event with a duration to those without. It is empty if there are none.
func longestEvent(events []measure.Event) measure.Event {
	if len(events) == 0 {
		return measure.Event{}
	}
	return slices.MaxFunc(events, func(x, y measure.Event) int {
		return cmp.Compare(*cmp.Or(x.Duration, new(-1.0)), *cmp.Or(y.Duration, new(-1.0)))
	})
}

// place returns the milliseconds at which an event began and ended. Of folded
// events only the first one's beginning is known.
func (c course) place(e measure.Event) (from, to float64) {
	from = float64(e.Time-*c.start) / 1000
	if incident.Count(e) > 1 {
		return from, from
	}
	return from, from + lengthOf(e)
}

func (c course) lanes(length float64) []doc.Lane {
	within := group.Filter(c.events, func(e measure.Event) bool {
		from, to := c.place(e)
		return to >= 0 && from <= length
	})
	return group.Map(byKind(within), func(events []measure.Event) doc.Lane {
		lane := doc.Lane{Name: unit.Plural(countOf(events), incident.Noun(events[0].Kind))}
		if countOf(events) > len(events) { // a blank in the lane must not pass for calm
			lane.Name += fmt.Sprintf(", but only %s with a time", unit.Grouped(int64(len(events))))
		}
		together := slices.Collect(slices.Chunk(events, 1))
		if len(events) > maxSpans {
			together = group.By(events, func(e measure.Event) int {
				from, _ := c.place(e)
				return int(max(0, from) / length * maxSpans)
			})
		}
		for _, near := range together {
			lane.Spans = append(lane.Spans, c.span(near, timeAxis(length)))
		}
		return lane
	})
}

// span covers some events of one kind, and tells of the longest.
func (c course) span(events []measure.Event, x unit.Scale) doc.Span {
	const textRunes = 160
	longest := longestEvent(events)
	from, to := c.place(longest)
	for _, event := range events {
		begin, end := c.place(event)
		from, to = min(from, begin), max(to, end)
	}
	what := incident.Noun(longest.Kind)
	if n := countOf(events); n > 1 {
		what = unit.Plural(n, what) + " from here on"
		if longest.Duration != nil {
			what += ", the longest of " + lengthCell(longest).Text
		}
	} else if longest.Duration != nil {
		what += " of " + lengthCell(longest).Text
	}
	return doc.Span{
		From: from / x.Factor, To: to / x.Factor, Label: joined(": ", what, doc.ClipTo(eventText(longest), textRunes)),
		Source: phrase.Place(measure.Origin{Source: path.Base(longest.Source), Line: longest.Line}),
	}
}
