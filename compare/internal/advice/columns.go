package advice

import (
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// columns are the labels that result tables gave, apart from those with one value.
type columns struct {
	factors, surplus []string
	// odd have numbers that are not all round. Those with the most values come first.
	odd []string
	// origin is the first table.
	origin measure.Origin
}

// sortColumns tells the columns that were chosen from those that were drawn at random or came out of
// the runs: the latter tell no rows apart that the others do not, or only repeats.
//
//	build    rows  start  pages  time
//	master   10    5317   401    41.0
//	master   20    27172  955    80.1    rows tells these apart without start and pages
//	patched  10    18561  388    12.5
func sortColumns(set *measure.Set, keep []string) columns {
	rows, names, origin := tableRows(set)
	values := scope.LabelsOf(&measure.Set{Series: rows})
	names = group.Filter(names, func(name string) bool { return len(values[name]) > 1 })
	varying := label.VaryingWithin(group.Map(rows, func(s measure.Series) measure.Labels { return s.Labels }))
	keep = group.Map(keep, func(asked string) string {
		name, _ := values.Find("", asked) // one that is no label keeps nothing
		return name
	})
	keep = slices.Concat(keep, label.Identity(), []string{label.Benchmark, label.Clients, label.Scale, label.Rate})
	suspects := group.Filter(names, func(name string) bool {
		return slices.Contains(varying, name) && !slices.Contains(keep, name) && !every(values[name], lex.IsRound)
	})
	suspects = leastChosenFirst(suspects, rows, values)
	left, cases := slices.Sorted(maps.Keys(values)), len(rows)
	var surplus []string
	for _, name := range suspects {
		rest := group.Filter(left, func(other string) bool { return other != name })
		pooled := group.By(rows, func(s measure.Series) [2]string { return [2]string{s.Metric, label.KeyOf(s.Labels, rest)} })
		if len(pooled) == cases || isDrawn(name, len(values[name]), pooled) && areMostlyRepeats(pooled) {
			left, cases, surplus = rest, len(pooled), append(surplus, name)
		}
	}
	slices.Sort(surplus)
	numeric := group.Filter(suspects, func(name string) bool { return every(values[name], lex.IsNumber) })
	numeric = group.HeaviestFirst(numeric, func(name string) float64 { return float64(len(values[name])) })
	return columns{group.Filter(names, func(name string) bool { return slices.Contains(left, name) }), surplus, numeric, origin}
}

// leastChosenFirst orders columns for the choice among those that stand in for each other: first those whose
// values are not equally common, as a plan would make them; then those with more values; then numbers before words.
func leastChosenFirst(names []string, rows []measure.Series, values scope.Labels) []string {
	ranks := map[string][]int{}
	for _, name := range names {
		rowsOf := map[string]int{}
		for _, row := range rows {
			rowsOf[row.Labels[name]]++
		}
		counts := slices.Sorted(maps.Values(rowsOf))
		low, high := counts[len(counts)/4], counts[len(counts)*3/4]
		isEven := low > 1 && 10*high <= 11*low
		ranks[name] = []int{map[bool]int{true: 1}[isEven], -len(counts), map[bool]int{false: 1}[every(values[name], lex.IsNumber)]}
	}
	return slices.SortedStableFunc(slices.Values(names), func(x, y string) int { return slices.Compare(ranks[x], ranks[y]) })
}

func every(values []string, test func(string) bool) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return value != "" && !test(value) })
}

// tableRows returns the results of tables, and the labels that are columns of them all. --factors refuses any other
// name, and does nothing to a stored result.
func tableRows(set *measure.Set) (rows []measure.Series, names []string, first measure.Origin) {
	tables, placed := map[string]bool{}, measure.Labels{label.Variant: "", label.Input: ""}
	for _, n := range slices.Backward(group.Filter(set.Notes, note.ColumnRoles.Is)) {
		tables[n.Source], first = true, n.Origin
	}
	for _, file := range group.Filter(set.Files, func(f measure.File) bool { return tables[f.Source] }) {
		if file.Stored != "" {
			return nil, nil, first
		}
		maps.Copy(placed, file.Labels)
		for _, block := range file.Blocks {
			maps.Copy(placed, block.Labels)
		}
	}
	rows = group.Filter(set.Series, func(s measure.Series) bool {
		return s.Role == measure.Primary && !s.Derived && len(s.Runs) > 0 && tables[s.Runs[0].Source]
	})
	if len(rows) == 0 {
		return nil, nil, first
	}
	rows = group.Map(rows, sets.Whole)
	return rows, group.Filter(slices.Sorted(maps.Keys(rows[0].Labels)), func(name string) bool {
		_, ofPlace := placed[name]
		return !ofPlace && !slices.ContainsFunc(rows, func(s measure.Series) bool {
			_, has := s.Labels[name]
			return !has
		})
	}), first
}

// isDrawn reports a label that takes under half of its values in the groups in which it varies. A factor takes most.
func isDrawn(name string, values int, groups [][]measure.Series) bool {
	taken, possible := 0, 0
	for _, same := range groups {
		if count := len(group.Unique(group.Map(same, func(s measure.Series) string { return s.Labels[name] }))); count > 1 {
			taken, possible = taken+count, possible+values
		}
	}
	return 2*taken < possible
}

// areMostlyRepeats reports whether the results in most groups of several lie as close together as repeats do.
func areMostlyRepeats(groups [][]measure.Series) bool {
	const factor = 1.5
	several := group.Filter(groups, func(same []measure.Series) bool { return len(same) > 1 })
	apart := group.Filter(several, func(same []measure.Series) bool {
		values := slices.Concat(group.Map(same, func(s measure.Series) []float64 { return sets.Counted(s).Values() })...)
		return len(values) > 0 && slices.Max(values) > factor*slices.Min(values)
	})
	return 4*len(apart) <= len(several)
}
