package sets

import (
	"iter"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// Pool gathers runs into series: one for each metric, unit and set of labels. It is told of all runs
// before it gets any, so that no long list has to grow. The zero value is ready to use.
type Pool struct {
	// Series are in the order in which they first came. They are made by the first Put.
	Series []measure.Series
	heads  []head
	kinds  map[kind]*kind
	// index goes by a hash of what makes series alike. One that is taken by another series moves on to the next.
	index map[uint64]int32
	// hashOf is label.Hash for maps that many series share.
	hashOf func(measure.Labels) uint64
}

// head is a series that is expected, in a fifth of the room.
type head struct {
	*kind
	labels            measure.Labels
	runs              int32
	primary, unechoed bool
}

// kind is what many series have in common.
type kind struct {
	metric, unit, along string
	better              measure.Direction
	role                measure.Role
	derived             bool
}

func (h head) series() measure.Series {
	series := measure.Series{Metric: h.metric, Unit: h.unit, Better: h.better, Role: h.role, Labels: h.labels, Unechoed: h.unechoed, Derived: h.derived, Along: h.along}
	if h.primary {
		series.Role = measure.Primary
	}
	return series
}

// Expect announces runs of the series that is like the given one, and returns its place. That one must be
// whole, its labels must not change afterwards, and its own runs are ignored.
func (p *Pool) Expect(like *measure.Series, runs int) int {
	at := p.place(like)
	h := &p.heads[at]
	h.runs, h.primary, h.unechoed = h.runs+int32(runs), h.primary || like.Role == measure.Primary, h.unechoed || like.Unechoed
	return at
}

// Expected counts the series so far, before the first Put.
func (p *Pool) Expected() int { return len(p.heads) }

// Put brings runs, once all have been expected.
func (p *Pool) Put(at int, runs ...measure.Sample) {
	if heads := p.heads; heads != nil {
		*p = Pool{}
		p.Series = withRoom(heads)
	}
	p.Series[at].Runs = append(p.Series[at].Runs, runs...)
}

// withRoom goes in steps, between which the collector can free what the reading left behind.
func withRoom(heads []head) []measure.Series {
	const step = 1 << 12
	all := group.Map(heads, head.series)
	for from := 0; from < len(heads); {
		to, runs := from, 0
		for ; to < len(heads) && runs < step; to++ {
			runs += int(heads[to].runs)
		}
		for room := make([]measure.Sample, runs); from < to; from++ {
			if count := heads[from].runs; count > 0 {
				all[from].Runs, room = room[:0:count], room[count:]
			}
		}
	}
	return all
}

func (p *Pool) place(like *measure.Series) int {
	if p.index == nil {
		p.index, p.kinds, p.hashOf = map[uint64]int32{}, map[kind]*kind{}, group.Remember(label.Hash)
	}
	for key := p.hashOf(like.Labels) + label.HashPair(like.Metric, like.Unit); ; key++ {
		at, taken := p.index[key]
		if !taken {
			p.index[key], p.heads = int32(len(p.heads)), group.Append(p.heads, head{kind: p.kindOf(like), labels: like.Labels})
			return len(p.heads) - 1
		}
		if known := &p.heads[at]; known.metric == like.Metric && known.unit == like.Unit && known.along == like.Along && label.Same(known.labels, like.Labels) {
			return int(at)
		}
	}
}

func (p *Pool) kindOf(like *measure.Series) *kind {
	wanted := kind{like.Metric, like.Unit, like.Along, like.Better, like.Role, like.Derived}
	known := p.kinds[wanted]
	if known == nil {
		known = new(wanted)
		p.kinds[wanted] = known
	}
	return known
}

// Pooled joins the series that are alike.
func Pooled(all []measure.Series) []measure.Series {
	return PooledFrom(slices.Values(group.Pointers(all)))
}

// PooledFrom goes through them twice, and keeps none of them.
func PooledFrom(all iter.Seq[*measure.Series]) []measure.Series {
	var pool Pool
	var places []int32
	for series := range all {
		places = group.Append(places, int32(pool.Expect(series, len(series.Runs))))
	}
	for series := range all {
		pool.Put(int(places[0]), series.Runs...)
		places = places[1:]
	}
	return pool.Series
}
