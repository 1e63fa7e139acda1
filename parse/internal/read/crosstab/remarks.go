package crosstab

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

// withCasesOnTheRight adds to the label columns those of words that name what was run, if nothing else tells the rows apart.
// Under another heading the words may as well be remarks, so they only get a note.
//
//	master  patched  query
//	41.0    35.0     scan     without it, these would be two runs of one case
//	20.5    18.0     sort
func (t *annotatedTable) withCasesOnTheRight(labelColumns []int, base int) []int {
	isRun := func(c int) bool { return runName.MatchString(t.columns[c].name) }
	var remarks []int
	for c, h := range t.columns {
		switch {
		case !h.noResults || slices.Contains(labelColumns, c):
		case !caseName.MatchString(h.name):
			remarks = append(remarks, c)
		case t.differWithin(c, t.rowsAlikeIn(slices.DeleteFunc(slices.Clone(labelColumns), isRun))):
			labelColumns = append(labelColumns, c)
		}
	}
	remarks = group.Filter(remarks, t.mayNameCases)
	if len(remarks) == 0 {
		return labelColumns
	}
	// Rows that have their own numbers are not among these, since the table calls them runs.
	repeats := t.rowsAlikeIn(labelColumns)
	for _, c := range remarks {
		kind := note.RunsAssumed
		if slices.ContainsFunc(repeats, func(rows []int) bool { return t.looksLikeCases(rows, c, base) }) {
			kind = note.GroupingDoubt
		} else if !t.differWithin(c, repeats) {
			continue
		}
		t.pooled = append(t.pooled, kind.Say("Rows that differ under %.40q were read as repeated runs, and its words as remarks.", t.Header[c]).
			Advise(`If they name cases, move that column to the left of the results. If not, number the rows in a column "run".`))
	}
	return labelColumns
}

var timeOfDay = regexp.MustCompile(`^` + lex.TimeOfDay)

// mayNameCases rules out a column of changes, of times, and of the variants that won.
func (t *annotatedTable) mayNameCases(column int) bool {
	cells := t.Column(column)
	return t.columns[column].statistic == "" && 2*group.Count(cells, func(cell string) bool {
		return lex.LooksLikeDate(cell) || timeOfDay.MatchString(cell) || slices.ContainsFunc(t.columns, func(h heading) bool { return strings.EqualFold(h.variant, cell) })
	}) < len(cells)
}

// rowsAlikeIn returns the groups of several rows that some columns do not tell apart. A blank repeats the cell above.
func (t *annotatedTable) rowsAlikeIn(columns []int) [][]int {
	carried := make([]string, len(columns))
	return group.Filter(group.By(group.Indexes(len(t.Rows)), func(row int) string {
		for i, c := range columns {
			carried[i] = cmp.Or(t.Rows[row].Cells[c], carried[i])
		}
		return t.Rows[row].Group + "\x00" + strings.Join(carried, "\x00")
	}), func(rows []int) bool { return len(rows) > 1 })
}

// differWithin reports whether any of the groups of rows has two different words in a column.
func (t *annotatedTable) differWithin(column int, groups [][]int) bool {
	return slices.ContainsFunc(groups, func(rows []int) bool {
		words := group.Filter(t.wordsIn(rows, column), func(word string) bool { return word != "" })
		return len(slices.Compact(words)) > 1
	})
}

func (t *annotatedTable) wordsIn(rows []int, column int) []string {
	return group.Map(rows, func(row int) string { return t.Rows[row].Cells[column] })
}

// looksLikeCases reports whether the baseline's figures go with the words of some rows. A blank may be a case of its own, or repeat the word above.
func (t *annotatedTable) looksLikeCases(rows []int, column, base int) bool {
	const farApart = 1.5
	words, values := t.wordsIn(rows, column), group.Map(rows, func(row int) float64 {
		written, _, _ := figure.ParseResultCell(t.Rows[row].Cells[base])
		return roughValue(written)
	})
	if usable := group.Filter(values, func(value float64) bool { return value > 0 }); len(usable) > 1 &&
		!slices.Contains(words, "") && len(group.Unique(words)) > 1 && slices.Max(usable) >= farApart*slices.Min(usable) {
		return true
	}
	carried := slices.Clone(words)
	for i := 1; i < len(carried); i++ {
		carried[i] = cmp.Or(carried[i], carried[i-1])
	}
	return formClusters(group.ByKeys(values, words)) || formClusters(group.ByKeys(values, carried))
}

// formClusters reports whether two groups of three or more values lie apart by over twice the range of either, and by more than a margin.
func formClusters(groups [][]float64) bool {
	const least, ranges, margin = 3, 2, 0.02
	groups = group.Filter(groups, func(values []float64) bool { return len(values) >= least && slices.Min(values) > 0 })
	if len(groups) < 2 {
		return false
	}
	byLeast := func(x, y []float64) int { return cmp.Compare(slices.Min(x), slices.Min(y)) }
	low, high := slices.MinFunc(groups, byLeast), slices.MaxFunc(groups, byLeast)
	rise := func(from, to float64) float64 { return to/from - 1 }
	return rise(slices.Max(low), slices.Min(high)) > max(margin, ranges*rise(slices.Min(low), slices.Max(low)), ranges*rise(slices.Min(high), slices.Max(high)))
}
