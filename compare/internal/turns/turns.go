// Package turns finds out whether two sides ran in turns, and which of their runs belong together.
package turns

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// Order is what the input shows of how two sides took turns.
type Order int8

// The orders.
const (
	Unknown Order = iota
	// InRounds means one run of each side at a time.
	InRounds
	// BaseFirst and CandidateFirst mean that, by the clock, that side ran wholly before the other.
	BaseFirst
	CandidateFirst
	// Sorted is rows that take turns, but may do so only because they were sorted by their value.
	Sorted
	// Mixed is any other order that the clock shows.
	Mixed
)

// IsDecided reports an order that leaves nothing for the user to declare.
func (o Order) IsDecided() bool { return o == InRounds || o.IsApart() }

// IsApart reports that one side ran wholly before the other.
func (o Order) IsApart() bool { return o == BaseFirst || o == CandidateFirst }

// MinRounds is the fewest rounds that are paired.
const MinRounds = 3

// Turns is the order of two series, and their rounds if they are to be paired.
type Turns struct {
	Order Order
	// Base and Candidate index each series' runs, round by round. A round with an excluded run is left out.
	Base, Candidate []int
	// Lead is the share of rounds in which the baseline went first, less that in which the candidate did.
	Lead float64
}

// placed is a run with its moment, which is 0 throughout where there is no clock.
type placed struct {
	*measure.Sample
	at          int64
	side, index int
}

// precedes holds only where the clock or one file's lines prove it.
func (p placed) precedes(q placed) bool {
	return p.at < q.at || p.at == q.at && p.Source == q.Source && p.Line < q.Line
}

// Of finds the order of two series' runs by the clock, or else by their places in a file.
func (c *Clock) Of(base, candidate []measure.Sample) Turns {
	if min(len(base), len(candidate)) < 2 {
		return Turns{}
	}
	all, spare := place(base, candidate), max(len(base)-len(candidate), len(candidate)-len(base))
	timed := c.time(all)
	if timed == nil {
		return byPlace(all, spare)
	}
	found := byClock(timed, spare)
	// One date for each side may be that of its build.
	if len(group.By(timed, func(p placed) int64 { return p.at })) == 2 {
		if inFile := byPlace(all, spare); inFile.Order == InRounds {
			return inFile
		}
	}
	return found
}

func place(base, candidate []measure.Sample) (all []placed) {
	all = make([]placed, 0, len(base)+len(candidate))
	for side, runs := range [][]measure.Sample{base, candidate} {
		for i := range runs {
			all = append(all, placed{Sample: &runs[i], side: side, index: i})
		}
	}
	return all
}

func inOrder(p, q placed) int {
	return cmp.Or(cmp.Compare(p.at, q.at), strings.Compare(p.Source, q.Source), p.Line-q.Line, p.side-q.side, p.index-q.index)
}

// byPlace doubts rounds that no clock confirms. Figures side by side on one
// line show no order, and rows sorted by their value only look as if they did.
func byPlace(all []placed, spare int) Turns {
	slices.SortFunc(all, inOrder)
	rounds := roundsOf(all, spare)
	switch {
	case rounds == nil || slices.ContainsFunc(rounds, func(r round) bool { return r.lead() == 0 }):
		return Turns{}
	case IsSorted(group.Map(all, func(p placed) float64 { return p.Value })):
		return Turns{Order: Sorted}
	}
	return counted(InRounds, rounds)
}

func byClock(all []placed, spare int) Turns {
	slices.SortFunc(all, inOrder)
	if rounds := roundsOf(all, spare); rounds != nil {
		return counted(InRounds, rounds)
	}
	switches := 0
	for i := 1; i < len(all); i++ {
		switch {
		case all[i].side == all[i-1].side:
		case all[i].at == all[i-1].at:
			return Turns{}
		default:
			switches++
		}
	}
	if switches == 1 {
		return Turns{Order: [2]Order{BaseFirst, CandidateFirst}[all[0].side]}
	}
	return Turns{Order: Mixed}
}

// IsSorted reports values that never fall, or never rise.
func IsSorted(values []float64) bool {
	return slices.IsSorted(values) || slices.IsSortedFunc(values, func(x, y float64) int { return cmp.Compare(y, x) })
}

// ByPosition takes run i of each side for one round. It finds none where their numbers differ.
func ByPosition(order Order, base, candidate []measure.Sample) Turns {
	var rounds []round
	for i := 0; i < len(base) && len(base) == len(candidate); i++ {
		rounds = append(rounds, round{{Sample: &base[i], index: i}, {Sample: &candidate[i], index: i}})
	}
	return counted(order, rounds)
}

func counted(order Order, rounds []round) Turns {
	t := Turns{Order: order}
	rounds = group.Filter(rounds, func(r round) bool { return r[0].Excluded+r[1].Excluded == "" })
	for i := 0; i < len(rounds) && len(rounds) >= MinRounds; i++ {
		t.Base, t.Candidate = append(t.Base, rounds[i][0].index), append(t.Candidate, rounds[i][1].index)
		if order == InRounds {
			t.Lead += rounds[i].lead() / float64(len(rounds))
		}
	}
	return t
}
