package trend

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// Points are those of a history, in order. There can be millions, so each is put together when it is asked for.
type Points struct {
	table *timetable
	// firsts has the number of each one's first run.
	firsts []runNumber
	// pooled is nil for a point with a single run, and ends with the last that has more.
	pooled []*pooled
	// stretches is nil until the levels are known.
	stretches []stretch
}

// stretch is the points up to end, not including it, that follow the stretch before.
type stretch struct {
	end   int
	level float64
}

// Point is the runs of one date or build.
type Point struct {
	Value, Level float64
	// observation is the first run, and pooled is nil if there is no other.
	observation
	pooled *pooled
}

type pooled struct {
	value   float64
	runs    int
	commits []string
	// resolution is the finest of the runs'.
	resolution float64
}

// pointsFrom takes runs that are in order.
func (h *History) pointsFrom(table *timetable, observed []*observation) Points {
	points := Points{table: table, firsts: make([]runNumber, 0, min(len(observed), observed[len(observed)-1].rank-observed[0].rank+1))}
	for same := range pointsIn(observed, func(o *observation) int { return o.rank }) {
		if len(same) > 1 {
			points.pooled = append(points.pooled, make([]*pooled, len(points.firsts)-len(points.pooled))...)
			points.pooled = append(points.pooled, h.pool(same))
		}
		points.firsts = append(points.firsts, same[0].number)
	}
	return points
}

func (h *History) pool(same []*observation) *pooled {
	commits := group.Map(group.Filter(same, func(o *observation) bool { return o.commit != "" }), func(o *observation) string { return o.commit })
	return &pooled{
		value: h.centre(group.Map(same, func(o *observation) measure.Sample { return *o.sample })), runs: len(same), commits: group.Unique(commits),
		resolution: slices.Min(group.Map(same, func(o *observation) float64 { return o.sample.Resolution })),
	}
}

// Len counts them.
func (all Points) Len() int { return len(all.firsts) }

// Get returns one.
func (all Points) Get(i int) Point {
	first := all.table.run(all.firsts[i])
	p := Point{Value: first.sample.Value, observation: first}
	if i < len(all.pooled) && all.pooled[i] != nil {
		p.Value, p.pooled = all.pooled[i].value, all.pooled[i]
	}
	if at, _ := slices.BinarySearchFunc(all.stretches, i+1, func(s stretch, end int) int { return s.end - end }); at < len(all.stretches) {
		p.Level = all.stretches[at].level
	}
	return p
}

// from lists those from an index on.
func (all Points) from(first int) []Point {
	some := make([]Point, all.Len()-first)
	for i := range some {
		some[i] = all.Get(first + i)
	}
	return some
}

// drop leaves out the first so many, before the levels are known.
func (all *Points) drop(count int) {
	all.firsts, all.pooled = all.firsts[count:], all.pooled[min(count, len(all.pooled)):]
}

// index is that of the first point whose value passes the test, or -1.
func (all Points) index(test func(value float64) bool) int {
	for i := range all.Len() {
		if test(all.Get(i).Value) {
			return i
		}
	}
	return -1
}

// At is the point's value on the axis.
func (p Point) At() string { return p.at }

// Origin is that of the first run.
func (p Point) Origin() measure.Origin { return p.sample.Origin }

// FirstRun is as it was read.
func (p Point) FirstRun() measure.Sample { return *p.sample }

// Runs counts them.
func (p Point) Runs() int {
	if p.pooled != nil {
		return p.pooled.runs
	}
	return 1
}

// Commits are those that the runs name.
func (p Point) Commits() []string {
	switch {
	case p.pooled != nil:
		return p.pooled.commits
	case p.commit != "":
		return []string{p.commit}
	}
	return nil
}

func (p Point) resolution() float64 {
	if p.pooled != nil {
		return p.pooled.resolution
	}
	return p.sample.Resolution
}
