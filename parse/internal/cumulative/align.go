package cumulative

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/clock"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
	"github.com/pgverdict/pgverdict/parse/internal/witness"
)

// wholeRun is the share of a run's time that counts as all of it.
const wholeRun = 0.98

// aligned is a reading on the clock of its run, as far as that is known.
type aligned struct {
	reading
	// course is nil unless the snapshots are on its clock, the first of them at offset milliseconds.
	course *pace.Run
	offset float64
	cover  *measure.Cover
	notes  []measure.Note
}

// align keeps of a series what lies around its run. One that belongs to no run is shared out among those of its time.
func (s *subtraction) align(r reading) []aligned {
	first, last := r.snapshots[0], r.snapshots[len(r.snapshots)-1]
	own, length := s.runs[r.run], elapsed(first, last)
	if own == nil || length == nil {
		return []aligned{{reading: r}}
	}
	if isPair := len(r.snapshots) == 2; isPair && (!own.HasClock() || own.IsObserved() || *length >= wholeRun*own.Pace.Length) {
		// One that is as far apart as the run is long was taken around it, whatever the server's clock says.
		return []aligned{byLength(r, *length)}
	}
	near, named := s.places.Near(r.file)
	near = group.Filter(near, func(run *witness.Run) bool { return run.HasClock() && !run.IsObserved() })
	runs := []*witness.Run{own}
	if own.File.Kind() == block.Snapshots && len(near) > 0 {
		runs = near
	} else if !own.HasClock() {
		return []aligned{byLength(r, *length)}
	}
	times := clock.Times{Source: first.Source, First: first.At, Last: last.At}
	settled := witness.Settle(times, runs, group.Filter(named, func(run *witness.Run) bool { return slices.Contains(runs, run) }), s.Zone)
	var pieces []aligned
	for _, run := range runs {
		if piece, covers := cut(r, run, near, settled.Reading); settled.Known && covers {
			pieces = append(pieces, piece)
		}
	}
	if len(pieces) == 0 {
		if pieces = []aligned{byLength(r, *length)}; settled.Known {
			settled.Note = new(witness.OtherTime(times, runs))
		}
	}
	if settled.Note != nil {
		pieces[0].notes = append(pieces[0].notes, *settled.Note)
	}
	return pieces
}

// byLength knows only that snapshots which are closer than the run is long cannot cover it.
func byLength(r reading, length float64) aligned {
	const most, cutSecond = 0.9, 1000
	a := aligned{reading: r}
	if whole := r.run.Duration; whole != nil && r.run.Excluded == "" && length+cutSecond < most**whole {
		a.cover = &measure.Cover{Share: length / *whole}
		a.notes = append(a.notes, note.PartialCover.Say("These snapshots span %s of a run of %s. It is not known which part, so there are no figures per transaction.",
			phrase.Seconds(length), phrase.Seconds(*whole)).At(r.snapshots[0].Origin))
	}
	return a
}

// cut takes the snapshots around a run, without reaching into any other. It reports false if they cover none of it.
func cut(r reading, run *witness.Run, others []*witness.Run, clockReading clock.Reading) (aligned, bool) {
	const margin = 2000 // ms; clocks differ a little, and a backend reports its counts late
	course := run.Pace
	late := 0.0
	if !slices.ContainsFunc(r.snapshots, func(s block.Snapshot) bool { return s.At.Nanosecond() != 0 }) {
		late = 500 // times that are cut to whole seconds are half a second early
	}
	offset := func(s block.Snapshot) float64 { return course.Offset(clockReading.Instant(s.At)) + late }
	from := func(at float64) int {
		i, _ := slices.BinarySearchFunc(r.snapshots, at, func(s block.Snapshot, at float64) int { return cmp.Compare(offset(s), at) })
		return i
	}
	first, last := max(0, from(-margin)-1), min(len(r.snapshots)-1, from(course.Length+margin))
	for _, other := range others {
		switch span := other.Span(); {
		case other == run:
		case span.To <= *course.Start:
			first = max(first, from(course.Offset(span.To)))
		case span.From >= run.Span().To:
			last = min(last, from(course.Offset(span.From))-1)
		}
	}
	if first >= last {
		return aligned{}, false
	}
	goesOn := offset(r.snapshots[0]) <= 0 && offset(r.snapshots[len(r.snapshots)-1]) >= course.Length || first > 0 && last < len(r.snapshots)-1
	if r.snapshots = r.snapshots[first : last+1]; r.run != run.Run {
		r.run, r.labels = run.Run, run.Labels
	}
	a := aligned{reading: r, course: course, offset: offset(r.snapshots[0])}
	covered := pace.Span{Start: max(0, a.offset), End: min(course.Length, offset(r.snapshots[len(r.snapshots)-1]))}
	if covered.Length() <= 0 || covered.Length() >= wholeRun*course.Length || run.IsObserved() {
		return a, covered.Length() > 0
	}
	a.cover = &measure.Cover{Share: covered.Length() / course.Length}
	consequence := "The run's transactions in that time are not known, so there are no figures per transaction."
	if count, known := course.Transactions(covered); known {
		a.cover.Transactions = new(math.Round(count))
		consequence = "Totals are of that part, and figures per transaction go by its " + unit.Plural(int(*a.cover.Transactions), "transaction") + "."
	}
	draft := note.PartialCover.Say("These snapshots cover only %s to %s of a run of %s. %s",
		phrase.Seconds(covered.Start), phrase.Seconds(covered.End), phrase.Seconds(course.Length), consequence)
	if goesOn {
		draft = draft.Advise("The next ones reach into another run. Pause between the runs for longer than between the snapshots.")
	}
	a.notes = append(a.notes, draft.At(r.snapshots[0].Origin))
	return a, true
}

// applyTo puts what the snapshots counted on the run's clock.
func (a aligned) applyTo(counted *measure.Set) {
	counted.Notes = append(counted.Notes, a.notes...)
	if a.cover == nil && a.course == nil {
		return
	}
	rows := sets.Counters(counted)
	for i := range rows {
		if !rows[i].SinceReset {
			rows[i].Cover = a.cover
		}
		if a.course != nil && rows[i].Elapsed != nil {
			rows[i].Start = new(a.course.At(a.offset))
		}
	}
	counted.IO, counted.Counters = counted.IO[:0], counted.Counters[:0]
	sets.AddCounters(counted, rows...)
	if a.course == nil {
		return
	}
	for i, t := range counted.Timelines {
		for k, p := range t.Points {
			t.Points[k].Start, t.Points[k].End = max(0, p.Start+a.offset), p.End+a.offset
		}
		counted.Timelines[i].Start, counted.Timelines[i].Points = a.course.Start, slices.DeleteFunc(t.Points, func(p measure.Point) bool { return p.End <= 0 })
	}
}
