// Package pace finds stalls and warm-up in the course of a run, whether that
// comes from progress lines or from a log.
package pace

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// Span is a stretch of a run, in milliseconds since its start.
type Span struct{ Start, End float64 }

// Length is in milliseconds.
func (s Span) Length() float64 { return s.End - s.Start }

// Overlap is the length that two spans share.
func (s Span) Overlap(other Span) float64 {
	return max(0, min(s.End, other.End)-max(s.Start, other.Start))
}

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
	left, rates := share*Sum(steps).Length(), group.Map(steps, Step.Rate)
	order := group.Ascending(rates)
	for _, i := range order {
		left -= steps[i].Length()
		if left < 0 {
			return rates[i]
		}
	}
	return rates[order[len(order)-1]]
}

// Within returns the part of the course that lies in a span. A step on its edge gives its share by time.
func (c Course) Within(span Span) []Step {
	first, _ := slices.BinarySearchFunc(c.Steps, span.Start, func(step Step, start float64) int { return cmp.Compare(step.End, start) })
	var part []Step
	for i := first; i < len(c.Steps) && c.Steps[i].Start < span.End; i++ {
		if step, shared := c.Steps[i], c.Steps[i].Overlap(span); shared > 0 {
			part = append(part, Step{Span{max(step.Start, span.Start), min(step.End, span.End)}, step.Count * shared / step.Length(), step.Line})
		}
	}
	return part
}
