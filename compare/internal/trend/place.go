package trend

import (
	"cmp"
	"slices"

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

// placeFinder lets runs share their places.
type placeFinder struct {
	known  map[placeKey]*place
	builds map[*measure.Labels]*label.Draft
	// timely are the labels that tell the time.
	timely []string
}

func newPlaceFinder(timely []string) *placeFinder {
	return &placeFinder{map[placeKey]*place{}, map[*measure.Labels]*label.Draft{}, timely}
}

func (f *placeFinder) find(key placeKey) *place {
	const most = 20_000 // where there are more, each run has its own time
	if p := f.known[key]; p != nil {
		return p
	}
	if f.builds[key.build] == nil {
		f.builds[key.build] = &label.Draft{}
		for name, value := range *cmp.Or(key.build, new(measure.Labels)) {
			if !slices.Contains(f.timely, name) {
				f.builds[key.build].Set(name, value)
			}
		}
	}
	p := &place{at: key.at, when: key.when, commit: key.commit, build: f.builds[key.build]}
	if len(f.known) < most {
		f.known[key] = p
	}
	return p
}
