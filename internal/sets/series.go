package sets

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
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
