package collect

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// turn is one run that is to be made.
type turn struct {
	variant  *variant
	settings []setting
	// round is 0 for the warm-up. order counts the runs of the other rounds from 1.
	round, order int
}

func (p *plan) lastRound() int {
	if p.UntilSettled {
		return looks[len(looks)-1]
	}
	return cmp.Or(p.Rounds, defaultRounds)
}

// round has every case, and within a case every variant, so that the runs which are compared are neighbours.
func (p *plan) round(number int) []turn {
	var turns []turn
	for _, settings := range p.cases {
		for _, v := range balanced(p.variants, max(1, number)) {
			turns = append(turns, turn{v, settings, number, max(0, (number-1)*p.runsInRound()+len(turns)+1)})
		}
	}
	return turns
}

func (p *plan) runsInRound() int { return len(p.cases) * len(p.variants) }

// balanced mirrors each odd round in the next, which cancels a steady drift. From pair to pair, each variant moves up a place.
//
//	two variants    AB BA AB BA
//	three           ABC CBA BCA ACB CAB BAC
func balanced[T any](variants []T, round int) []T {
	shift := (round - 1) / 2 % len(variants)
	if len(variants) == 2 {
		shift = 0
	}
	order := slices.Concat(variants[shift:], variants[:shift])
	if round%2 == 0 {
		slices.Reverse(order)
	}
	return order
}

const warmUpFolder = ".warm-up"

// folder is the run's place below the experiment's: "lz4/clients=8/run3".
func (t turn) folder() string {
	if t.round == 0 {
		return warmUpFolder
	}
	return filepath.Join(slices.Concat([]string{t.variant.name}, t.assignments(), []string{fmt.Sprint("run", t.round)})...)
}

func (t turn) assignments() []string {
	return group.Map(t.settings, func(s setting) string { return s.name + "=" + s.value })
}

func (t turn) labels() measure.Labels {
	labels := measure.Labels{}
	for _, s := range t.settings {
		labels[s.name] = s.value
	}
	return labels
}

// String is "round 3, lz4, clients=8".
func (t turn) String() string {
	when := "warm-up"
	if t.round > 0 {
		when = fmt.Sprint("round ", t.round)
	}
	return strings.Join(append([]string{when, t.variant.name}, t.assignments()...), ", ")
}
