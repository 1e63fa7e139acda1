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
type Order int

// The orders.
const (
	Unknown Order = iota
	// InRounds means one run of each side at a time.
	InRounds
	// BaseFirst and CandidateFirst mean that, by the clock, that side ran wholly before the other.
	BaseFirst
	CandidateFirst
	// Mixed is any other order that the clock shows.
	Mixed
)

// MinRounds is the fewest rounds that are paired.
const MinRounds = 3

// Turns is the order of two series, and their rounds if they are to be paired.
type Turns struct {
	Order Order
	// Base and Candidate index each series' runs, round by round. A round with an excluded run is left out.
	Base, Candidate []int
}

// placed is a run with its moment, which is 0 throughout where there is no clock.
type placed struct {
	measure.Sample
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
	all, timed := c.place(base, candidate)
	slices.SortStableFunc(all, func(p, q placed) int {
		return cmp.Or(cmp.Compare(p.at, q.at), strings.Compare(p.Source, q.Source), p.Line-q.Line)
	})
	if rounds := roundsOf(all, min(len(base), len(candidate))); rounds != nil && (timed || showsTurns(rounds, all)) {
		return counted(InRounds, rounds)
	}
	switches, proven := 0, timed
	for i := 1; i < len(all); i++ {
		if all[i].side != all[i-1].side {
			switches, proven = switches+1, proven && all[i-1].at < all[i].at
		}
	}
	switch {
	case !proven:
		return Turns{}
	case switches == 1:
		return Turns{Order: [2]Order{BaseFirst, CandidateFirst}[all[0].side]}
	}
	return Turns{Order: Mixed}
}

// roundsOf pairs neighbours, or returns nil if the runs do not fall into rounds.
// A side may have lost one run in five, as when a session was cut short.
//
//	A B B A A B  three rounds
//	A B A A B    two rounds; an A has lost its B
//	A A B B      none
func roundsOf(all []placed, fewer int) [][2]placed {
	var rounds [][2]placed
	for i := 0; i+1 < len(all); i++ {
		if all[i].side == all[i+1].side {
			continue
		}
		if i > 0 && !inTurn(all[i-1], all[i]) {
			return nil
		}
		round := [2]placed{}
		round[all[i].side], round[all[i+1].side] = all[i], all[i+1]
		rounds = append(rounds, round)
		i++
	}
	if spare := len(all) - 2*fewer; len(rounds) < fewer || spare > (fewer+1)/5 {
		return nil
	}
	return rounds
}

// inTurn holds between two rounds. Without a clock, each file has rounds of its own.
func inTurn(p, q placed) bool { return p.precedes(q) || p.at == 0 && p.Source != q.Source }

// showsTurns doubts rounds that no clock confirms. Figures side by side on one
// line show no order, and rows sorted by their value only look as if they did.
func showsTurns(rounds [][2]placed, all []placed) bool {
	return !slices.ContainsFunc(rounds, func(r [2]placed) bool { return !r[0].precedes(r[1]) && !r[1].precedes(r[0]) }) &&
		!IsSorted(group.Map(all, func(p placed) float64 { return p.Value }))
}

// IsSorted reports values that never fall, or never rise.
func IsSorted(values []float64) bool {
	return slices.IsSorted(values) || slices.IsSortedFunc(values, func(x, y float64) int { return cmp.Compare(y, x) })
}

// ByPosition takes run i of each side for one round. It finds none where their numbers differ.
func ByPosition(order Order, base, candidate []measure.Sample) Turns {
	var rounds [][2]placed
	for i := 0; i < len(base) && len(base) == len(candidate); i++ {
		rounds = append(rounds, [2]placed{{Sample: base[i], index: i}, {Sample: candidate[i], index: i}})
	}
	return counted(order, rounds)
}

func counted(order Order, rounds [][2]placed) Turns {
	t := Turns{Order: order}
	rounds = group.Filter(rounds, func(r [2]placed) bool { return r[0].Excluded+r[1].Excluded == "" })
	for i := 0; i < len(rounds) && len(rounds) >= MinRounds; i++ {
		t.Base, t.Candidate = append(t.Base, rounds[i][0].index), append(t.Candidate, rounds[i][1].index)
	}
	return t
}
