// Package clock puts the times of a file on the clock that all inputs share.
//
//	a log from 14:04:40 to 14:05:05 IST, beside a run from 08:34:42 UTC
//
// IST may be Dublin, Jerusalem or Kolkata. Only under the last does the log overlap the run, so that is taken.
package clock

import (
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
)

// Times is what a file says of its own.
type Times struct {
	Source      string
	First, Last lex.Moment
	// Zones are the abbreviations that its times carry, if they are more than those of First and Last.
	Zones []string
	// DayInDoubt says that its dates may have the day first.
	DayInDoubt bool
}

// Span is a stretch on the shared clock.
type Span struct{ From, To measure.Instant }

// Overlaps reports whether two spans have a moment in common.
func (s Span) Overlaps(other Span) bool { return s.From <= other.To && other.From <= s.To }

// Reading is one way to read a file's times.
type Reading struct {
	// One of the three gives the offset, in seconds.
	location *time.Location
	region   region
	offset   int
	dayFirst bool
}

// Instant puts one time on the shared clock.
func (r Reading) Instant(at lex.Moment) measure.Instant {
	if r.dayFirst {
		at.Time = time.Date(at.Year(), time.Month(at.Day()), int(at.Month()), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), time.UTC)
	}
	return measure.Instant(at.UnixMicro()) - measure.Instant(r.offsetOf(at))*1e6
}

func (r Reading) offsetOf(at lex.Moment) int {
	switch offset, named := r.region[at.Zone]; {
	case at.Absolute:
		return 0
	case named:
		return offset
	case r.location != nil:
		_, offset = time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), 0, r.location).Zone()
		return offset
	}
	return r.offset
}

// Span is the time that the file covers.
func (r Reading) Span(t Times) Span { return Span{r.Instant(t.First), r.Instant(t.Last)} }

func (t Times) abbreviations() []string {
	names := slices.Clone(t.Zones)
	for _, end := range []lex.Moment{t.First, t.Last} {
		if !end.Absolute {
			names = append(names, end.Zone)
		}
	}
	return group.Unique(names)
}

// readings lists all that the file's own text allows, and those of them that fit the zone which the user gave.
func (t Times) readings(given *time.Location) (all, fitting []Reading) {
	names := t.abbreviations()
	switch known := regionsWith(names); {
	case len(names) == 0:
		all = []Reading{{}}
	case len(known) > 0:
		all = group.Map(known, func(r region) Reading { return Reading{region: r} })
		fitting = group.Filter(all, func(r Reading) bool { return given != nil && r.agreesWith(Reading{location: given}, t.First) })
		if len(fitting) == 1 && len(names) == 1 && t.isNamedOnce() {
			fitting = []Reading{{location: given}}
			if len(all) == 1 {
				all = fitting
			}
		}
	default:
		all = group.Map(offsetsInUse(), func(offset int) Reading { return Reading{offset: offset} })
		if given != nil {
			fitting = []Reading{{location: given}}
		}
	}
	if t.DayInDoubt && max(t.First.Day(), t.Last.Day()) <= 12 && (t.First.Day() != int(t.First.Month()) || t.Last.Day() != int(t.Last.Month())) {
		return withDayFirst(all), withDayFirst(fitting)
	}
	return all, fitting
}

// isNamedOnce reports a file whose zone stands only in its header, as vmstat's does, and so misses a change to or from summer time.
func (t Times) isNamedOnce() bool { return len(t.Zones) == 0 }

func (r Reading) agreesWith(other Reading, at lex.Moment) bool {
	at.Absolute = false
	return r.offsetOf(at) == other.offsetOf(at)
}

func withDayFirst(readings []Reading) []Reading {
	return append(readings, group.Map(readings, func(r Reading) Reading { r.dayFirst = true; return r })...)
}
