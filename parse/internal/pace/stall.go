package pace

import (
	"cmp"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
)

// stallShare is the share of the upper-quartile throughput below which an interval is stalled.
const stallShare = 0.1

// shortestRespite, in milliseconds, is what parts two stalls. The clients that one pause releases may all run into the next.
const shortestRespite = 100

// Stalls returns the stretches in which almost nothing completed.
//
//	tps by second: 900 910 905 12 0 880 915  one stall, from 3 s to 5 s
//
// The first and last steps are never judged, since they may be only partly filled.
func (c Course) Stalls() []Step {
	if len(c.Steps) < 2 {
		return nil
	}
	mean, usual := Sum(c.Steps).Rate(), c.Usual()
	// At a low rate, some intervals are empty by chance: where n arrivals are
	// due, with probability exp(-n). This keeps false alarms near 1% of runs.
	due := math.Log(float64(len(c.Steps))) + 5
	byChance := func(s Span) bool { return min(usual, mean)*s.Length()/1000 < due }
	// Below one transaction a second, the usual gaps would join up to one long stall.
	pauses := slices.DeleteFunc(slices.Clone(c.Pauses), byChance)
	slow := group.Map(pauses, func(pause Span) Step { return Step{Span: pause} })
	for _, step := range c.Steps[1 : len(c.Steps)-1] {
		// A step that ran at full speed until a pause began must not lengthen it.
		if moving := step.outside(pauses); step.Rate() < stallShare*usual && (moving.Length() == step.Length() || moving.isBelow(stallShare*usual)) {
			slow = append(slow, step)
		}
	}
	slices.SortStableFunc(slow, func(a, b Step) int { return cmp.Compare(a.Start, b.Start) })
	var stalls []Step
	for _, step := range slow {
		if n := len(stalls) - 1; n >= 0 && step.Start <= stalls[n].End+shortestRespite {
			if step.Start >= stalls[n].End && slices.Contains(pauses, step.Span) {
				step.Count++ // at least one completed, or it would be one pause
			}
			stalls[n].End, stalls[n].Count = max(stalls[n].End, step.End), stalls[n].Count+step.Count
		} else {
			stalls = append(stalls, step)
		}
	}
	return slices.DeleteFunc(stalls, func(s Step) bool { return byChance(s.Span) })
}

// Usual is the throughput that the run reached in a quarter of its time. It must have a step.
func (c Course) Usual() float64 { return cmp.Or(rateQuantile(c.Steps, 0.75), Sum(c.Steps).Rate()) }

func (s Step) isBelow(rate float64) bool { return s.Count*1000 <= rate*s.Length() }

// outside shortens a step by the time that it shares with some ascending spans, and keeps its count.
func (s Step) outside(spans []Span) Step {
	first, _ := slices.BinarySearchFunc(spans, s.Start, func(span Span, start float64) int { return cmp.Compare(span.End, start) })
	moving := s
	for i := first; i < len(spans) && spans[i].Start < s.End; i++ {
		moving.End -= s.Overlap(spans[i])
	}
	return moving
}
