package runtable

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// maxJitter is how far apart, as a factor, the repeats of one case leave a counter.
const maxJitter = 1.5

// design is what a table says of the experiment, while its outcomes are sought.
type design struct {
	*sheet
	// cases keeps apart the rows that differ in a factor, the variant among them.
	cases partition
	order []*column
	// variant holds the baseline's name among others, or is nil. ofSides are it
	// and the factors that go with it, which pairing does not look at.
	variant *column
	ofSides []*column
}

// findOutcomes takes from the factors what the runs produced. As a factor, an
// outcome would split repeats, or leave a case on one side only.
//
//	build    query  run  plan     time
//	master   q1     1    seqscan  41.0
//	patched  q1     1    index    12.5    plan is an outcome
//	master   q2     1    seqscan  80.1
//	patched  q2     1    seqscan  79.6
//
// First every factor is set aside without which the others and the run's number
// still tell the rows apart. Then each comes back unless it shows to be an outcome.
func (s *sheet) findOutcomes() {
	factors := s.withRole(factorRole)
	suspects := group.Filter(factors, s.mayBeOutcome)
	if len(suspects) == 0 || len(s.factors) > 0 {
		return
	}
	d := &design{sheet: s, cases: s.partition(factors), order: s.withRole(orderRole), variant: s.variantColumn()}
	d.ofSides = group.Filter(factors, d.goesWithSide)
	suspects = slices.DeleteFunc(suspects, func(c *column) bool { return slices.Contains(d.ofSides, c) })
	var aside []*column
	runs := d.cases.with(d.order...).count()
	for _, c := range s.likeliestOutcomesFirst(suspects) {
		rest := d.cases.without(c)
		if left := rest.with(d.order...).count(); left == runs || s.looksProduced(c) {
			d.cases, runs, aside = rest, left, append(aside, c)
		}
	}
	for _, c := range slices.Backward(aside) {
		if d.isOutcome(c) {
			c.role = outcomeRole
		} else {
			d.cases = d.cases.with(c)
		}
	}
}

// mayBeOutcome rules out what a name, a flag or the values show to be chosen, and
// a status that was not understood, since that may keep failed runs from the others.
func (s *sheet) mayBeOutcome(c *column) bool {
	switch {
	case s.isWantedLabel(c) || c.computed != nil || c.chosen || statusName.MatchString(c.name):
		return false
	case outcomeName.MatchString(c.name):
		return !namesTransactions.MatchString(c.name) || !s.holdsOnlyChoices(c)
	}
	return c.kind != parameter && !c.measured && !s.holdsOnlyChoices(c) && !s.holdsBaseline(c) &&
		(s.countDistinct(c, 2) > 1 || len(s.rows) == 1 && s.looksProduced(c))
}

func (s *sheet) holdsOnlyChoices(c *column) bool {
	passed, tried := s.probe(c, func(cell string) bool { return switchWord.MatchString(strings.ToLower(cell)) || lex.IsChosen(cell) })
	return passed == tried
}

// isOdd reports whether a cell is a number that nobody would choose: 3194 or 0.873, but not 17.
func isOdd(cell string) bool {
	n, ok := lex.ParseNumber(cell, '.')
	return ok && !lex.IsChosen(cell) && (n.Value >= 100 || n.Value != math.Trunc(n.Value))
}

// looksProduced reports whether a column is named as an outcome, or has odd numbers
// and either a resource's name or a place among the results, which come last.
func (s *sheet) looksProduced(c *column) bool {
	if outcomeName.MatchString(c.name) || s.restatesResult(c) {
		return true
	}
	amongResults := slices.ContainsFunc(s.columns[:c.index], func(left *column) bool { return left.role == valueRole })
	return (amongResults || c.Is(metric.Choosable)) && s.mostly(c, isOdd)
}

// restatesResult reports a column that is proportional to a result, or to its inverse, from most rows
// to the next. As a factor it would pair only equal results, and so show no change whatever happened.
//
//	secs_each  tps
//	0.21       4.762
//	0.25       4.000
func (s *sheet) restatesResult(c *column) bool {
	const rows, least, slack = 200, 5, 0.002
	return slices.ContainsFunc(s.withRole(valueRole), func(result *column) bool {
		steps, alike := 0, 0
		for row := 1; row < min(len(s.rows), rows); row++ {
			step := func(of *column) float64 {
				x, _ := s.number(of, s.cell(row-1, of))
				y, _ := s.number(of, s.cell(row, of))
				return math.Abs(math.Log(y.Value / x.Value)) // not a number where a cell is none
			}
			if own := step(c); own > 0 {
				if steps++; math.Abs(own-step(result)) < slack*own {
					alike++
				}
			}
		}
		return alike >= least && 2*alike > steps
	})
}

// likeliestOutcomesFirst orders columns for the choice between two that determine
// each other: by their looks, then by how many values they have, then from the right.
func (s *sheet) likeliestOutcomesFirst(columns []*column) []*column {
	weights := map[*column]int{}
	for _, c := range columns {
		weights[c] = s.countDistinct(c, fewValues)
		if s.looksProduced(c) {
			weights[c] += fewValues
		}
	}
	return slices.SortedFunc(slices.Values(columns), func(a, b *column) int { return cmp.Or(weights[b]-weights[a], b.index-a.index) })
}

func (s *sheet) variantColumn() *column {
	return s.find(func(c *column) bool {
		return c.role == factorRole && (c.name == label.Variant || s.holdsBaseline(c)) && s.countDistinct(c, 2) > 1
	})
}

// goesWithSide is true of a factor that is constant within each variant, and of one that the baseline leaves empty.
func (d *design) goesWithSide(c *column) bool {
	if d.variant == nil {
		return false
	}
	first, constant := map[string]string{}, true
	for row := 0; row < len(d.rows) && constant; row++ {
		side, cell := d.cell(row, d.variant), d.cell(row, c)
		if _, seen := first[side]; !seen {
			first[side] = cell
		}
		constant = first[side] == cell
	}
	if constant {
		return true
	}
	isBaseline := map[string]bool{}
	for row := range d.rows {
		side := d.cell(row, d.variant)
		if _, seen := isBaseline[side]; !seen {
			isBaseline[side] = lex.IsBaseline(side, d.base)
		}
		if isBaseline[side] && !table.IsNull(d.cell(row, c)) {
			return false
		}
	}
	return true
}

// isOutcome judges a column that was set aside against the factors that are left.
func (d *design) isOutcome(c *column) bool {
	cases, isMixed := 0, false
	for row, first := range d.cases.firsts() {
		if int(first) == row {
			cases++
		} else if d.cell(row, c) != d.cell(int(first), c) {
			isMixed = true
		}
	}
	switch {
	case d.restatesResult(c):
		return true
	case isMixed:
		all := d.cases.classes()
		return d.variesByChance(c, all, group.Filter(all, func(rows []int) bool {
			return slices.ContainsFunc(rows, func(row int) bool { return d.cell(row, c) != d.cell(rows[0], c) })
		}))
	case d.variant != nil:
		across := d.cases.without(d.ofSides...)
		return d.countOneSided(across.with(c)) > d.countOneSided(across)
	}
	// The other side is in another file, so only the column's looks can tell.
	return d.looksProduced(c) && (cases > 1 || !namesPlan.MatchString(c.name))
}

// countOneSided counts the rows whose case has no other variant.
func (d *design) countOneSided(cases partition) int {
	count := 0
	for _, rows := range cases.classes() {
		if len(d.countValues(d.variant, rows)) == 1 {
			count += len(rows)
		}
	}
	return count
}

// variesByChance judges a column that differs between the rows of the mixed cases.
// A factor does so in every case alike, or adds rows where it does, or has run
// numbers that start again for each of its values.
//
//	plan  transactions  mode
//	seq   319483        a
//	seq   317161        a
//	idx   315214        b     true of plan and transactions, but not of mode
//	seq   318007        b
func (d *design) variesByChance(c *column, cases, mixed [][]int) bool {
	numbered := len(d.order) > 0
	if numbered && d.cases.with(d.order...).count() < d.cases.with(d.order...).with(c).count() {
		return false
	}
	longest, isNamed := longestOf(cases), outcomeName.MatchString(c.name)
	// Numbers that count on from case to case would fit any reading.
	restarts := numbered && len(cases) > 1 && d.partition(d.order).count() <= longest
	values := d.countDistinct(c, len(d.rows))
	isAlwaysNew := values == len(d.rows) || len(d.rows) >= 2*enoughRows && 5*values > 4*len(d.rows)
	switch {
	case (isAlwaysNew || isNamed || values > 4*longest) && d.jitters(c, mixed):
		return true
	case !restarts && !isNamed:
		return false
	case isAlwaysNew:
		return restarts || !namesPlan.MatchString(c.name)
	}
	isBalanced := func(rows []int) bool {
		often := slices.Collect(maps.Values(d.countValues(c, rows)))
		return slices.Min(often) == slices.Max(often)
	}
	asLong := longestOf(mixed)
	isRare := 2*len(mixed) < len(group.Filter(cases, func(rows []int) bool { return len(rows) >= asLong }))
	return isRare || restarts && isNamed && !slices.ContainsFunc(mixed, isBalanced)
}

func longestOf(cases [][]int) int {
	return slices.Max(group.Map(cases, func(rows []int) int { return len(rows) }))
}

// jitters reports whether a column has numbers that lie close together in each of the cases.
func (d *design) jitters(c *column, cases [][]int) bool {
	for _, rows := range cases {
		low, high := math.Inf(1), math.Inf(-1)
		for _, row := range rows {
			if n, ok := d.number(c, d.cell(row, c)); ok {
				low, high = min(low, n.Value), max(high, n.Value)
			}
		}
		if low > high || high > low*maxJitter {
			return false
		}
	}
	recurs := func(rows []int) bool { return len(d.countValues(c, rows)) < len(rows) }
	return d.looksProduced(c) || len(d.order) > 0 && d.mostly(c, isOdd) && !slices.ContainsFunc(cases, recurs)
}
