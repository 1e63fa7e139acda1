package sets

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// The reasons for which a run is excluded.
const (
	Aborted     = "aborted"
	Interrupted = "interrupted"
	Failed      = "failed"
	Missing     = "missing"
	HalfPair    = "half a pair"
	Reset       = "reset"
	TimingOff   = "timing off"
)

// Pool gathers runs into series: one for each metric, unit and set of labels.
// The zero value is ready to use.
type Pool struct {
	// Series are in the order in which they first came.
	Series []measure.Series
	// index goes by a hash of what makes series alike. One that is taken by another series moves on to the next.
	index map[uint64]int
	// expected has the number of runs that each series is yet to get room for.
	expected []int
	// hashOf is label.Hash for maps that many series share.
	hashOf func(measure.Labels) uint64
}

// Add puts runs into the series that is like the given one, whose own runs are ignored. Its labels must not change afterwards.
func (p *Pool) Add(like measure.Series, runs ...measure.Sample) {
	series := &p.Series[p.join(&like)]
	series.Runs = group.Append(series.Runs, runs...)
}

// Expect is Add for runs that Put brings later, once all have been expected. It returns the place of their series.
func (p *Pool) Expect(like *measure.Series, runs int) int {
	at := p.join(like)
	if at == len(p.expected) {
		p.expected = group.Append(p.expected, 0)
	}
	p.expected[at] += runs
	return at
}

// Put brings runs that were expected. The first call makes room for all.
func (p *Pool) Put(at int, runs ...measure.Sample) {
	if p.expected != nil {
		p.makeRoom()
		p.expected, p.index, p.hashOf = nil, nil, nil
	}
	p.Series[at].Runs = append(p.Series[at].Runs, runs...)
}

// makeRoom goes in steps, between which the collector can free what the reading left behind.
func (p *Pool) makeRoom() {
	const step = 1 << 12
	for from := 0; from < len(p.expected); {
		to, runs := from, 0
		for ; to < len(p.expected) && runs < step; to++ {
			runs += p.expected[to]
		}
		for room := make([]measure.Sample, runs); from < to; from++ {
			if count := p.expected[from]; count > 0 {
				p.Series[from].Runs, room = room[:0:count], room[count:]
			}
		}
	}
}

func (p *Pool) join(like *measure.Series) int {
	at := p.place(like)
	series := &p.Series[at]
	if series.Unechoed = series.Unechoed || like.Unechoed; like.Role == measure.Primary {
		series.Role = measure.Primary
	}
	return at
}

func (p *Pool) place(like *measure.Series) int {
	if p.index == nil {
		p.index, p.hashOf = map[uint64]int{}, group.Remember(label.Hash)
	}
	for key := p.hashOf(like.Labels) + label.HashPair(like.Metric, like.Unit); ; key++ {
		at, taken := p.index[key]
		if !taken {
			p.index[key], p.Series = len(p.Series), group.Append(p.Series, *like)
			p.Series[len(p.Series)-1].Runs = nil
			return len(p.Series) - 1
		}
		if known := &p.Series[at]; known.Metric == like.Metric && known.Unit == like.Unit && known.Along == like.Along && label.Same(known.Labels, like.Labels) {
			return at
		}
	}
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

// Runs are the samples of a series that count.
type Runs []measure.Sample

// Counted leaves out the runs that are excluded.
func Counted(series measure.Series) Runs {
	if !slices.ContainsFunc(series.Runs, func(s measure.Sample) bool { return s.Excluded != "" }) {
		return series.Runs
	}
	return group.Filter(series.Runs, func(s measure.Sample) bool { return s.Excluded == "" })
}

// Values are in the order of the runs.
func (r Runs) Values() []float64 {
	return group.Map(r, func(s measure.Sample) float64 { return s.Value })
}

// Positive reports whether all runs have a logarithm.
func (r Runs) Positive() bool {
	return !slices.ContainsFunc(r, func(s measure.Sample) bool { return s.Value <= 0 })
}

// Open reports whether some run is known only as a lower limit.
func (r Runs) Open() bool {
	return slices.ContainsFunc(r, func(s measure.Sample) bool { return s.Bounds != nil && s.Bounds.High == nil })
}

// RisesTo reports whether every run is zero, and every one of the others above it.
func (r Runs) RisesTo(others Runs) bool {
	return len(r) > 0 && len(others) > 0 && others.Positive() && !slices.ContainsFunc(r, func(s measure.Sample) bool { return s.Value != 0 })
}

// Hull is the range that holds every run for certain.
func (r Runs) Hull() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, sample := range r {
		switch {
		case sample.Bounds == nil:
			low, high = min(low, sample.Value), max(high, sample.Value)
		case sample.Bounds.High == nil:
			low, high = min(low, sample.Bounds.Low), math.Inf(1)
		default:
			low, high = min(low, sample.Bounds.Low), max(high, *sample.Bounds.High)
		}
	}
	return low, high
}

// InVariantOrder puts the items of each variant together, in the order of the variants.
func InVariantOrder[T any](variants []measure.Variant, items []T, variantOf func(T) string) []T {
	at := func(same []int) int {
		return slices.IndexFunc(variants, func(v measure.Variant) bool { return v.Name == variantOf(items[same[0]]) })
	}
	groups := group.By(group.Indexes(len(items)), func(i int) string { return variantOf(items[i]) })
	order := slices.Concat(group.SortedBy(groups, at, cmp.Compare)...)
	if slices.IsSorted(order) {
		return items
	}
	return group.Map(order, func(i int) T { return items[i] })
}
