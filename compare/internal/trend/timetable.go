package trend

import (
	"cmp"
	"iter"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// runNumber counts through the runs of all series of a timetable.
type runNumber int32

// timetable has the place of each run of some series. There can be millions, so lists hold their numbers,
// and a run is an observation only while it is looked at.
type timetable struct {
	series   []*measure.Series
	subjects []*subject
	// starts has the number of each series' first run, and then the count of all.
	starts []runNumber
	// placeOf indexes places for each run. The first place is nil, and stands for the runs that do not count.
	placeOf []int32
	places  []*place
}

func newTimetable(series []*measure.Series, timely []string) *timetable {
	starts := make([]runNumber, len(series)+1)
	for i, s := range series {
		starts[i+1] = starts[i] + runNumber(len(s.Runs))
	}
	return &timetable{series, subjectsOf(series, timely), starts, make([]int32, starts[len(series)]), []*place{nil}}
}

func (t *timetable) runOf(series, run int) observation {
	number := t.starts[series] + runNumber(run)
	return observation{t.subjects[series], t.place(number), &t.series[series].Runs[run], number}
}

func (t *timetable) run(number runNumber) observation {
	series := t.seriesOf(number)
	return t.runOf(series, int(number-t.starts[series]))
}

func (t *timetable) seriesOf(number runNumber) int {
	next, _ := slices.BinarySearch(t.starts, number+1)
	return next - 1
}

func (t *timetable) place(number runNumber) *place { return t.places[t.placeOf[number]] }

func (t *timetable) rank(number runNumber) int { return t.place(number).rank }

func (t *timetable) observations(runs []runNumber) []*observation {
	return group.Pointers(group.Map(runs, t.run))
}

// inTimeOrder lists the runs that have a rank.
func (t *timetable) inTimeOrder() []runNumber {
	runs, ranks, last := make([]runNumber, 0, len(t.placeOf)), make([]int32, 0, len(t.placeOf)), 0
	for number := range runNumber(len(t.placeOf)) {
		if p := t.place(number); p != nil && p.rank != unplaced {
			runs, ranks, last = append(runs, number), append(ranks, int32(p.rank)), max(last, p.rank)
		}
	}
	points := group.ByNumbers(runs, ranks, last+1)
	group.EachOnAllCores(points, t.sortAsInput)
	runs = runs[:0]
	for _, point := range points {
		runs = append(runs, point...)
	}
	return runs
}

// pointsIn yields the runs of each point. They must be in order.
func pointsIn[T any](all []T, rank func(T) int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for from, to := 0, 1; to <= len(all); to++ {
			if to == len(all) || rank(all[to]) != rank(all[from]) {
				if !yield(all[from:to]) {
					return
				}
				from = to
			}
		}
	}
}

// sortAsInput puts runs in the order of compareInInput, but looks each up only twice.
func (t *timetable) sortAsInput(runs []runNumber) {
	const numberBits = 32
	if len(runs) < 2 {
		return
	}
	sourceOf := func(number runNumber) string { return t.run(number).sample.Source }
	files := group.SortedBy(group.By(runs, sourceOf), func(same []runNumber) string { return sourceOf(same[0]) }, label.Compare)
	for _, file := range files {
		keys := group.Map(file, func(number runNumber) int64 { return int64(t.run(number).sample.Line)<<numberBits | int64(number) })
		slices.Sort(keys)
		for i, key := range keys {
			runs[i] = runNumber(key & (1<<numberBits - 1))
		}
		runs = runs[len(keys):]
	}
}

// compareInInput goes by file and line.
func compareInInput(p, q observation) int {
	if p.sample.Source != q.sample.Source {
		return label.Compare(p.sample.Source, q.sample.Source)
	}
	return cmp.Or(p.sample.Line-q.sample.Line, int(p.number-q.number))
}
