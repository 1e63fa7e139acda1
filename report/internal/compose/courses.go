package compose

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// maxStacks is the most that a page has of the runs with stalls, and again of the others.
const maxStacks = 6

// course is all that counts from one moment: what is known of a run, or a file that could not be aligned with it.
type course struct {
	run measure.Run
	// apart names such a file.
	apart     string
	start     *measure.Instant
	timelines []measure.Timeline
	events    []measure.Event
	stalls    []measure.Stall
}

// stacks are the courses that a page draws.
type stacks struct {
	// stalled has those with stalls, the worst first, and calm one run of each other variant.
	stalled, calm []course
	// moreStalled and moreCalm count the runs that are left out.
	moreStalled, moreCalm int
}

func (s stacks) all() []course { return slices.Concat(s.stalled, s.calm) }

// courses sorts timelines, events and stalls by the moment from which they count.
func (c *composer) courses() []course {
	byRun := map[string]*course{}
	var order []*course
	of := func(id string, labels measure.Labels) *course {
		if byRun[id] == nil {
			byRun[id] = &course{run: measure.Run{ID: id, Labels: labels}}
			order = append(order, byRun[id])
		}
		return byRun[id]
	}
	for _, run := range c.Runs {
		*of(run.ID, run.Labels) = course{run: run, start: run.Start}
	}
	var apart []measure.Timeline
	for _, t := range c.curves() {
		if own := of(t.Run, t.Labels); isOfLoad(t) || isAligned(t.Start, own.start) {
			own.timelines = append(own.timelines, t)
		} else {
			apart = append(apart, t)
		}
	}
	for _, stall := range c.Stalls {
		own := of(stall.Run, stall.Labels)
		own.stalls = append(own.stalls, stall)
	}
	for _, event := range c.Events {
		if event.Run != "" && event.Time != 0 {
			if own := of(event.Run, event.Labels); own.start != nil {
				own.events = append(own.events, event)
			}
		}
	}
	all := group.Map(order, func(own *course) course { return *own })
	for _, same := range group.By(apart, func(t measure.Timeline) [2]string { return [2]string{t.Run, t.Source} }) {
		all = append(all, course{run: byRun[same[0].Run].run, apart: same[0].Source, start: same[0].Start, timelines: same})
	}
	return all
}

func isAligned(start, runStart *measure.Instant) bool {
	const slack = 20_000 // microseconds
	return start != nil && runStart != nil && math.Abs(float64(*start-*runStart)) <= slack
}

// isTelling reports whether a stack would show what the charts of single metrics do not.
func (c course) isTelling() bool {
	return len(c.events) > 0 || slices.ContainsFunc(c.timelines, isWatched) ||
		slices.ContainsFunc(c.timelines, isOfLoad) && slices.ContainsFunc(c.stacked(), func(t measure.Timeline) bool { return !isOfLoad(t) })
}

func longestOf(stalls []measure.Stall) float64 {
	longest := 0.0
	for _, stall := range stalls {
		longest = max(longest, stall.Duration)
	}
	return longest
}

// chooseStacks takes the runs with stalls, and the best recorded run of each variant that has none.
func (c *composer) chooseStacks() stacks {
	var chosen stacks
	if c.options.Brief {
		return chosen
	}
	all := c.courses()
	stalled := group.Filter(all, func(c course) bool { return len(c.stalls) > 0 && len(c.stacked()) > 0 })
	slices.SortStableFunc(stalled, func(x, y course) int { return cmp.Compare(longestOf(y.stalls), longestOf(x.stalls)) })
	chosen.stalled, chosen.moreStalled = stalled[:min(len(stalled), maxStacks)], max(0, len(stalled)-maxStacks)

	calm := group.Filter(all, func(c course) bool { return len(c.stalls) == 0 && c.isTelling() })
	variantOf := func(c course) string { return c.run.Labels[label.Variant] }
	for _, variant := range group.By(sets.InVariantOrder(c.Variants, calm, variantOf), variantOf) {
		runs := group.By(variant, func(c course) string { return c.run.ID })
		// Where the variant has a run on show, only what could not be aligned with that one is added.
		shown := slices.MaxFunc(runs, func(x, y []course) int { return cmp.Compare(len(x[0].timelines), len(y[0].timelines)) })[0].run
		if at := slices.IndexFunc(chosen.stalled, func(c course) bool { return variantOf(c) == shown.Labels[label.Variant] }); at >= 0 {
			shown = chosen.stalled[at].run
		}
		for _, run := range runs {
			if run[0].run.ID == shown.ID && len(chosen.calm) < maxStacks {
				chosen.calm = append(chosen.calm, run...)
			} else if !slices.ContainsFunc(stalled, func(c course) bool { return c.run.ID == run[0].run.ID }) {
				chosen.moreCalm++
			}
		}
	}
	return chosen
}

// length is in milliseconds. Samplers may go on for long after the load has ended.
func (c course) length() float64 {
	length := 0.0
	if c.apart == "" && c.run.Duration != nil {
		length = *c.run.Duration
	}
	loaded := slices.ContainsFunc(c.timelines, isOfLoad)
	for _, t := range c.timelines {
		if isOfLoad(t) || !loaded {
			length = max(length, t.Points[len(t.Points)-1].End)
		}
	}
	for _, stall := range c.stalls {
		length = max(length, stall.Start+stall.Duration)
	}
	if length == 0 {
		for _, event := range c.events {
			_, end := c.place(event)
			length = max(length, end)
		}
	}
	return max(1, length)
}
