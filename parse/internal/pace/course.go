// Package pace finds stalls and warm-up in the course of a run, whether that
// comes from progress lines or from a log.
package pace

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/measure"
)

// Span is a stretch of a run, in milliseconds since its start.
type Span struct{ Start, End float64 }

// Length is in milliseconds.
func (s Span) Length() float64 { return s.End - s.Start }

// Step is an interval with the transactions that completed in it.
type Step struct {
	Span
	Count float64
	// Line is where it was read, if it has a line to itself.
	Line int
}

// Rate is in transactions a second.
func (s Step) Rate() float64 { return s.Count * 1000 / s.Length() }

// Course is the throughput of one run.
type Course struct {
	// Steps ascend, and none is of length 0.
	Steps []Step
	// Pauses are the spans in which nothing completed, where they are known more finely than by Steps.
	Pauses []Span
}

// FromTimeline takes the course from a timeline of transactions a second.
func FromTimeline(tps measure.Timeline) Course {
	var c Course
	for _, p := range tps.Points {
		if span := (Span{p.Start, p.End}); p.Value != nil && span.Length() > 0 {
			c.Steps = append(c.Steps, Step{span, *p.Value * span.Length() / 1000, p.Line})
		}
	}
	return c
}

// Sum joins steps into one. There must be at least one.
func Sum(steps []Step) Step {
	sum := Step{Span: Span{steps[0].Start, steps[len(steps)-1].End}, Line: steps[0].Line}
	for _, step := range steps {
		sum.Count += step.Count
	}
	return sum
}

func byRate(a, b Step) int { return cmp.Compare(a.Rate(), b.Rate()) }

// rateQuantile is the rate that the run stayed at or below for a share of the time.
func rateQuantile(steps []Step, share float64) float64 {
	left := share * Sum(steps).Length()
	sorted := slices.Clone(steps)
	slices.SortFunc(sorted, byRate)
	for _, step := range sorted {
		left -= step.Length()
		if left < 0 {
			return step.Rate()
		}
	}
	return sorted[len(sorted)-1].Rate()
}

// Thin joins the steps into about so many stretches. The slowest and the
// fastest step of a stretch stay apart if they stand out, so that no dip or
// burst is averaged away.
func (c Course) Thin(stretches int) []Step {
	const standsOut = 0.25
	var thinned []Step
	steps := c.joinShortEnds()
	for stretch := range slices.Chunk(steps, max(1, (len(steps)+stretches-1)/stretches)) {
		mean, low, high := Sum(stretch).Rate(), slices.MinFunc(stretch, byRate), slices.MaxFunc(stretch, byRate)
		from := 0
		for i, step := range stretch {
			if step == low && step.Rate() < mean*(1-standsOut) || step == high && step.Rate() > mean*(1+standsOut) {
				if i > from {
					thinned = append(thinned, Sum(stretch[from:i]))
				}
				thinned, from = append(thinned, step), i+1
			}
		}
		if from < len(stretch) {
			thinned = append(thinned, Sum(stretch[from:]))
		}
	}
	return thinned
}

// joinShortEnds joins a short first or last step, whose rate is mostly chance, to its neighbour.
func (c Course) joinShortEnds() []Step {
	const sliver = 500 // ms
	steps := slices.Clone(c.Steps)
	if len(steps) > 1 && steps[0].Length() < sliver {
		steps[1] = Sum(steps[:2])
		steps = steps[1:]
	}
	if n := len(steps); n > 1 && steps[n-1].Length() < sliver {
		steps[n-2] = Sum(steps[n-2:])
		steps = steps[:n-1]
	}
	return steps
}
