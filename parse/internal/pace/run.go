package pace

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/measure"
)

// Run is the course of one invocation, from the best file that shows it.
type Run struct {
	Course
	// Source is that file.
	Source string
	// Start is nil if the run has no clock. Length is in milliseconds.
	Start  *measure.Instant
	Length float64
	// Whole says that the steps count every transaction of their time.
	Whole bool
	// Stalls ascend.
	Stalls []Step
	// Slowest is the longest transaction in milliseconds, or nil unless a log holds them all.
	Slowest *float64
}

// Unexplained reports whether nothing completed, within a span, for over twice as long as any transaction took.
func (r *Run) Unexplained(span Span) bool {
	return r.Slowest != nil && slices.ContainsFunc(r.Pauses, func(pause Span) bool { return pause.Overlap(span) > 2**r.Slowest })
}

// ResolutionOf is the length of the step before a stall, or 0 if the stall is one pause, whose edges are exact.
func (r *Run) ResolutionOf(stall Span) float64 {
	before, _ := slices.BinarySearchFunc(r.Steps, stall.Start, func(step Step, start float64) int { return cmp.Compare(step.End, start) })
	if slices.Contains(r.Pauses, stall) {
		return 0
	}
	return math.Round(r.Steps[min(before, len(r.Steps)-1)].Length())
}

// Transactions counts those that completed in a span, if the steps tell.
func (r *Run) Transactions(span Span) (float64, bool) {
	const leastKnown = 0.9 // progress lines and aggregate logs lack the last interval
	part := r.Within(span)
	if !r.Whole || len(part) == 0 || Sum(part).Length() < leastKnown*span.Length() {
		return 0, false
	}
	return Sum(part).Rate() * span.Length() / 1000, true
}

// Offset is a time in milliseconds since the start of the run, which must have a clock.
func (r *Run) Offset(at measure.Instant) float64 { return float64(at-*r.Start) / 1000 }

// At undoes Offset.
func (r *Run) At(offset float64) measure.Instant {
	return *r.Start + measure.Instant(math.Round(offset*1000))
}
