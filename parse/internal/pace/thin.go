package pace

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
)

// Thin joins the steps into about so many stretches. The longest stalls keep their
// edges, and the slowest and the fastest step of a stretch stay apart if they stand
// out, so that no dip or burst is averaged away.
func (c Course) Thin(stretches int) []Step {
	stalls := c.Stalls()
	slices.SortStableFunc(stalls, func(a, b Step) int { return cmp.Compare(b.Length(), a.Length()) })
	stalls = stalls[:min(len(stalls), stretches/2)]
	slices.SortFunc(stalls, func(a, b Step) int { return cmp.Compare(a.Start, b.Start) })
	moving, size := c.beside(stalls), max(1, (len(c.joinShortEnds())+stretches-1)/stretches)
	var thinned []Step
	for i, part := range moving {
		if thinned = append(thinned, thin(Course{Steps: part}.joinShortEnds(), size)...); i < len(stalls) {
			thinned = append(thinned, stalls[i])
		}
	}
	return thinned
}

// beside returns the steps before, between and after some ascending stalls. What completed in a step
// that a pause cuts short, completed in the rest of it.
func (c Course) beside(stalls []Step) [][]Step {
	spans := group.Map(stalls, func(s Step) Span { return s.Span })
	parts := make([][]Step, len(stalls)+1)
	for i := range parts {
		between := Span{math.Inf(-1), math.Inf(1)}
		if i > 0 {
			between.Start = spans[i-1].End
		}
		if i < len(spans) {
			between.End = spans[i].Start
		}
		for _, step := range c.Steps {
			if shared := step.Overlap(between); shared > 0 {
				step.Count *= shared / step.outside(spans).Length()
				step.Span = Span{max(step.Start, between.Start), min(step.End, between.End)}
				parts[i] = append(parts[i], step)
			}
		}
	}
	return parts
}

func thin(steps []Step, size int) []Step {
	const standsOut = 0.25
	var thinned []Step
	for stretch := range slices.Chunk(steps, size) {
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
