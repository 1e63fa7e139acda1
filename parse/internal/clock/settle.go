package clock

import (
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
)

// closeEnough is how far the ends of a file may lie from those of the runs that it was started and stopped with.
const closeEnough = measure.Instant(3 * time.Minute / time.Microsecond)

// Settled is the outcome for one file.
type Settled struct {
	Reading
	// Known says that Reading holds. The file need not overlap a run, if its own text or --tz gives the offset.
	Known bool
	// Note says how the offset was found, or why it was not. It is nil where the file states it.
	Note *measure.Note
}

// Clock is for the readers, which know nothing of zones.
func (s Settled) Clock(at lex.Moment) (measure.Instant, bool) {
	if at.IsZero() || !s.Known && !at.Absolute {
		return 0, false
	}
	return s.Instant(at), true
}

// Settle finds the offset of a file's times. runs are those that it may be of, and given is --tz or nil.
func Settle(t Times, runs []Span, given *time.Location) Settled {
	all, fitting := t.readings(given)
	if len(all) == 1 {
		return Settled{Reading: all[0], Known: true}
	}
	overlaps := func(r Reading) bool { return slices.ContainsFunc(runs, r.Span(t).Overlaps) }
	possible := group.Filter(all, overlaps)
	alongside := group.Filter(possible, func(r Reading) bool { return r.Span(t).goesWith(runs) })
	switch chosen := group.Filter(fitting, overlaps); {
	case len(chosen) == 1:
		return Settled{Reading: chosen[0], Known: true}
	case len(possible) == 1:
		return t.taken(possible[0], "the only offset under which it overlaps a run", given)
	case len(fitting) == 1:
		return Settled{Reading: fitting[0], Known: true}
	case len(alongside) == 1:
		return t.taken(alongside[0], "the only offset under which it begins and ends with the runs", given)
	}
	return Settled{Note: new(t.unsettled(possible, len(runs) > 0, given))}
}

// goesWith reports whether the span begins as some run does, and ends as some run does.
func (s Span) goesWith(runs []Span) bool {
	near := func(x, y measure.Instant) bool { return max(x-y, y-x) <= closeEnough }
	return slices.ContainsFunc(runs, func(run Span) bool { return near(run.From, s.From) }) &&
		slices.ContainsFunc(runs, func(run Span) bool { return near(run.To, s.To) })
}

func (t Times) zoneInWords() string {
	if names := group.Filter(t.abbreviations(), func(name string) bool { return name != "" }); len(names) > 0 {
		return "This file's times are in " + phrase.And(names) + ", which does not tell their offset."
	}
	if t.First.Absolute {
		return "This file's dates may have the day or the month first."
	}
	return "This file's times name no zone."
}

func (t Times) offsetInWords(r Reading) string {
	words := formatOffset(r.offsetOf(t.First))
	if r.dayFirst {
		words += " with the day first"
	}
	return words
}

func (t Times) taken(r Reading, reason string, given *time.Location) Settled {
	draft := note.ZoneAssumed.Say("%s They were taken for %s, %s.", t.zoneInWords(), t.offsetInWords(r), reason)
	if given != nil {
		draft = draft.Advise("--tz does not fit this file. If it is of another time, leave it out.")
	}
	return Settled{r, true, new(draft.In(t.Source))}
}

func (t Times) unsettled(possible []Reading, hasRuns bool, given *time.Location) measure.Note {
	const mostNamed = 4
	consequence := "Its events keep the time that it printed."
	switch offsets := group.Map(possible, t.offsetInWords); {
	case len(possible) > 1:
		consequence = "It overlaps a run under several offsets (" + phrase.Listed(offsets, mostNamed) + "), so it was not set beside any."
	case hasRuns:
		return note.OtherTime.Say("This file covers %s, which overlaps no run in any time zone, so it was not set beside any.", t.InWords()).In(t.Source)
	}
	draft := note.ZoneUnknown.Say("%s %s", t.zoneInWords(), consequence)
	if given != nil {
		draft = draft.Advise("--tz " + given.String() + " does not settle it. Give the zone of the machine that wrote this file.")
	}
	return draft.In(t.Source)
}

// InWords writes the file's first and last time as it has them.
func (t Times) InWords() string {
	last, zone := t.Last.Format(time.DateTime), t.Last.Zone
	if t.First.YearDay() == t.Last.YearDay() && t.First.Year() == t.Last.Year() {
		last = t.Last.Format(time.TimeOnly)
	}
	if t.Last.Absolute {
		zone = "UTC"
	}
	return strings.TrimSpace(t.First.Format(time.DateTime) + " to " + last + " " + zone)
}
