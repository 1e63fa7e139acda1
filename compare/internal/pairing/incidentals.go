package pairing

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
)

// pairDespiteIncidentals pairs the series that are left, where each is the only one of its side that the
// other could be. The load and what says which thing was measured never differ.
//
//	reader: reader_heap.sql, 2 threads    reader: reader_queue.sql, 4 threads   paired by the case's name
//	clients=8, scale=100, threads=2       clients=8, threads=4                  paired
//	rows=200k, index_size=4               rows=200k, index_size=6               paired, if nearly all rows are like that
//	a.sql, b.sql                          a.sql, c.sql                          b and c are not
func (s Sides) pairDespiteIncidentals(sides [2][]int, found pairs, separating []string) pairs {
	free := group.Filter(separating, func(name string) bool { return !slices.Contains(label.Identity(), name) })
	if len(found.onlyBase) == 0 || len(found.onlyCandidate) == 0 || len(free) == 0 {
		return found
	}
	without := s.code(sides, separating).alike
	always := func(_, _ measure.Labels) bool { return true }
	found = found.with(s.onlyPartners(found, without(append(s.settingsOfSides(sides, free), label.Threads)), always))
	found = found.with(s.onlyPartners(found, without(label.Summarized()), func(x, y measure.Labels) bool {
		return !differIn(x, y, group.Filter(separating, func(name string) bool { return name != label.Threads }))
	}))
	sizes := s.sizes(slices.Concat(sides[0], sides[1]), free)
	sameLoad := func(x, y measure.Labels) bool {
		return !slices.ContainsFunc(separating, func(name string) bool {
			own, other := x[name], y[name]
			return differIn(x, y, []string{name}) && (isLoad(name, values{&own, &other}) || sizes[name])
		})
	}
	found = found.with(s.onlyPartners(found, without(free), func(x, y measure.Labels) bool {
		return x[label.Case] != "" && sameLoad(x, y)
	}))
	// A column that each side fills in its own way is an outcome, and no factor.
	var best []Cell
	outcome := ""
	columns := group.Filter(free, func(name string) bool { return name != label.Benchmark })
	for i, cells := range group.MapOnAllCores(columns, func(name string) []Cell { return s.onlyPartners(found, without([]string{name}), sameLoad) }) {
		if len(cells) > len(best) {
			best, outcome = cells, columns[i]
		}
	}
	if left := min(len(found.onlyBase), len(found.onlyCandidate)); len(best) > 1 && 10*len(best) >= 9*left && s.mostlyUnpaired(best, found) {
		found = found.with(best)
		found.outcome = outcome
	}
	return found
}

// settingsOfSides returns the labels, other than the load, that have one value on each side, where
// they are present at all. A server's version tells no cases apart because a table beside its runs lacks it.
func (s Sides) settingsOfSides(sides [2][]int, names []string) []string {
	return group.Filter(names, func(name string) bool {
		var both values
		for side, indexes := range sides {
			own := slices.DeleteFunc(group.Unique(group.Map(indexes, func(i int) string { return s.series[i].Labels[name] })), func(value string) bool { return value == "" })
			if len(own) != 1 {
				return false
			}
			both[side] = &own[0]
		}
		return *both[0] != *both[1] && !isLoad(name, both) && name != label.Benchmark
	})
}

// sizes returns the labels, other than pgbench's, whose values are all amounts that someone chose, such as 100000 rows.
func (s Sides) sizes(indexes []int, names []string) map[string]bool {
	sizes := map[string]bool{}
	for _, name := range names {
		sizes[name] = !slices.Contains(label.Summarized(), name) && !slices.ContainsFunc(indexes, func(i int) bool {
			value := s.series[i].Labels[name]
			return value != "" && !lex.IsRound(value)
		})
	}
	return sizes
}

// mostlyUnpaired reports whether the cells are more than those that were paired exactly in the same cases.
func (s Sides) mostlyUnpaired(cells []Cell, found pairs) bool {
	cases := map[string]bool{}
	for _, cell := range cells {
		cases[s.series[cell.Base].Labels[label.Case]] = true
	}
	return len(cells) > len(group.Filter(found.cells, func(c Cell) bool { return cases[s.series[c.Base].Labels[label.Case]] }))
}

// differIn lets what one side does not say match anything.
func differIn(x, y measure.Labels, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return x[name] != y[name] && x[name] != "" && y[name] != "" })
}

// onlyPartners returns the cells of unpaired series that are in one group and pass a test, as neither does with any other.
func (s Sides) onlyPartners(found pairs, groups [][2][]int, test func(x, y measure.Labels) bool) (cells []Cell) {
	const mostAlike = 256
	partners := func(i int, alike []int) []int {
		return group.Filter(alike, func(j int) bool { return test(s.series[i].Labels, s.series[j].Labels) })
	}
	isAmong := func(sorted []int, i int) bool {
		_, found := slices.BinarySearch(sorted, i)
		return found
	}
	for _, alike := range groups {
		for _, j := range alike[1] {
			if len(alike[0]) > mostAlike || len(alike[1]) > mostAlike || !isAmong(found.onlyCandidate, j) {
				continue
			}
			if only := partners(j, alike[0]); len(only) == 1 && len(partners(only[0], alike[1])) == 1 && isAmong(found.onlyBase, only[0]) {
				cells = append(cells, Cell{only[0], j})
			}
		}
	}
	slices.SortFunc(cells, func(x, y Cell) int { return x.Candidate - y.Candidate })
	return cells
}

func (p pairs) with(cells []Cell) pairs {
	taken := map[int]bool{}
	for _, cell := range cells {
		taken[cell.Base], taken[cell.Candidate] = true, true
	}
	left := func(i int) bool { return !taken[i] }
	return pairs{append(p.cells, cells...), append(p.loose, cells...), group.Filter(p.onlyBase, left), group.Filter(p.onlyCandidate, left), p.outcome}
}
