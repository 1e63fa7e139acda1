package trend

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// place is where runs stand in a history.
type place struct {
	// at is the value on the axis, and when the date, whatever the axis is.
	at, when string
	// commit is the revision that was measured, if that is known.
	commit string
	// build has the labels that the runs keep for their series, without those that tell the time. It is never nil.
	build *label.Draft
	rank  int
}

// unplaced is the rank of a place whose value cannot be read.
const unplaced = -1

type placeKey struct {
	at, when, commit string
	build            *measure.Labels
}

// placeFinder lets the runs of a timetable share their places.
type placeFinder struct {
	table *timetable
	known map[placeKey]int32
	// firsts has the run that stands first in the input for each place but the nil one.
	firsts []runNumber
	builds map[*measure.Labels]*label.Draft
	// timely are the labels that tell the time.
	timely []string
}

func newPlaceFinder(table *timetable, timely []string) *placeFinder {
	return &placeFinder{table: table, known: map[placeKey]int32{}, builds: map[*measure.Labels]*label.Draft{}, timely: timely}
}

func (f *placeFinder) assign(run observation, key placeKey) {
	const most = 20_000 // where there are more, each run has its own time
	at, known := f.known[key]
	if !known {
		at = int32(len(f.table.places))
		f.table.places = group.Append(f.table.places, &place{at: key.at, when: key.when, commit: key.commit, build: f.timeless(key.build)})
		if f.firsts = group.Append(f.firsts, run.number); len(f.known) < most {
			f.known[key] = at
		}
	} else if first := &f.firsts[at-1]; compareInInput(run, f.table.run(*first)) < 0 {
		*first = run.number
	}
	f.table.placeOf[run.number] = at
}

func (f *placeFinder) timeless(build *measure.Labels) *label.Draft {
	if f.builds[build] == nil {
		f.builds[build] = &label.Draft{}
		for name, value := range *cmp.Or(build, new(measure.Labels)) {
			if !slices.Contains(f.timely, name) {
				f.builds[build].Set(name, value)
			}
		}
	}
	return f.builds[build]
}
