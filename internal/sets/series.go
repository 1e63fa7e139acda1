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
	index  map[[3]string]int
}

// Add puts runs into the series that is like the given one, whose own runs are ignored.
func (p *Pool) Add(like measure.Series, runs ...measure.Sample) {
	key := [3]string{like.Metric, like.Unit, label.Key(like.Labels)}
	at, seen := p.index[key]
	if !seen {
		if p.index == nil {
			p.index = map[[3]string]int{}
		}
		at, like.Runs = len(p.Series), nil
		p.index[key], p.Series = at, append(p.Series, like)
	}
	series := &p.Series[at]
	series.Runs, series.Unechoed = append(series.Runs, runs...), series.Unechoed || like.Unechoed
	if like.Role == measure.Primary {
		series.Role = measure.Primary
	}
}

// Pooled joins the series that are alike.
func Pooled(all []measure.Series) []measure.Series {
	var pool Pool
	for _, series := range all {
		pool.Add(series, series.Runs...)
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
