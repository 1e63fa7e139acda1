package sets

import (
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
	// room is for the runs that are expected.
	room []measure.Sample
	// hashOf is label.Hash for maps that many series share.
	hashOf func(measure.Labels) uint64
}

// Reserve makes room in an empty pool for so many series, and so many runs for Expect and AddApart.
func (p *Pool) Reserve(series, runs int) {
	p.Series, p.room = slices.Grow(p.Series, series), make([]measure.Sample, runs)
}

// Add puts runs into the series that is like the given one, whose own runs are ignored. Its labels must not change afterwards.
func (p *Pool) Add(like measure.Series, runs ...measure.Sample) {
	p.addAt(p.place(&like), &like, runs...)
}

func (p *Pool) addAt(at int, like *measure.Series, runs ...measure.Sample) {
	series := &p.Series[at]
	series.Runs, series.Unechoed = group.Append(series.Runs, runs...), series.Unechoed || like.Unechoed
	if like.Role == measure.Primary {
		series.Role = measure.Primary
	}
}

// AddApart gives a run a series of its own, which no other joins.
func (p *Pool) AddApart(like measure.Series, run measure.Sample) {
	like.Runs = nil
	if len(p.room) > 0 {
		like.Runs, p.room = p.room[:0:1], p.room[1:]
	}
	like.Runs = append(like.Runs, run)
	p.Series = group.Append(p.Series, like)
}

// Expect returns the place of the series that is like the given one. A new one gets room for so many runs.
func (p *Pool) Expect(like measure.Series, runs int) int {
	at := p.place(&like)
	if p.Series[at].Runs == nil && runs <= len(p.room) {
		p.Series[at].Runs, p.room = p.room[:0:runs], p.room[runs:]
	}
	p.addAt(at, &like)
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
	var pool Pool
	places := make([]int, len(all))
	for i := range all {
		places[i] = pool.place(&all[i])
	}
	sizes := make([]int, len(pool.Series))
	for i, at := range places {
		sizes[at] += len(all[i].Runs)
	}
	for i, at := range places {
		pool.Series[at].Runs = slices.Grow(pool.Series[at].Runs, sizes[at]-len(pool.Series[at].Runs))
		pool.addAt(at, &all[i], all[i].Runs...)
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
	at := func(same []T) int {
		return slices.IndexFunc(variants, func(v measure.Variant) bool { return v.Name == variantOf(same[0]) })
	}
	groups := group.By(items, variantOf)
	slices.SortStableFunc(groups, func(x, y []T) int { return at(x) - at(y) })
	return slices.Concat(groups...)
}
