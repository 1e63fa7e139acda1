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
func (t *annotatedTable) withCasesOnTheRight(labelColumns []int) []int {
	repeats := func() [][]int { return t.rowsAlikeIn(slices.DeleteFunc(slices.Clone(labelColumns), t.onlyNumbers)) }
	var remarks []int
	for c, h := range t.columns {
		switch {
		case !h.noResults || slices.Contains(labelColumns, c):
		case !caseName.MatchString(h.name):
			remarks = append(remarks, c)
		case t.differWithin(c, repeats()):
			labelColumns = append(labelColumns, c)
		}
	}
	if remarks = group.Filter(remarks, t.mayNameCases); len(remarks) > 0 {
		// "#" numbers cases as often as runs, and "samples" may count them.
		t.notePooled(remarks, repeats(), slices.ContainsFunc(labelColumns, func(c int) bool {
			return runName.MatchString(t.columns[c].name) && t.columns[c].name != "#" && countsUp(group.Unique(t.Column(c)))
		}))
	}
	return labelColumns
}

// notePooled speaks of the first column of remarks whose words go with the figures, or else of the first that tells unnumbered repeats apart.
func (t *annotatedTable) notePooled(remarks []int, repeats [][]int, numbered bool) {
	kind, at := note.GroupingDoubt, slices.IndexFunc(remarks, func(c int) bool {
		return slices.ContainsFunc(repeats, func(rows []int) bool { return t.looksLikeCases(rows, c, numbered) })
	})
	if at < 0 && !numbered {
		kind, at = note.RunsAssumed, slices.IndexFunc(remarks, func(c int) bool { return t.differWithin(c, repeats) })
	}
	if at >= 0 {
		t.pooled = new(kind.Say("Rows that differ under %.40q were read as repeated runs, and its words as remarks.", t.Header[remarks[at]]).
			Advise("If they name cases, put that column just before the results. If not, leave it out."))
	}
}

var timeOfDay = regexp.MustCompile(`^` + lex.TimeOfDay)

// mayNameCases rules out a column of changes, of times, and of the variants that won.
func (t *annotatedTable) mayNameCases(column int) bool {
	cells := t.Column(column)
	times := group.Count(cells, func(cell string) bool { return lex.LooksLikeDate(cell) || timeOfDay.MatchString(cell) })
	winners := group.Count(group.Unique(cells), func(cell string) bool {
		return slices.ContainsFunc(t.columns, func(h heading) bool { return strings.EqualFold(h.variant, cell) })
	})
	return t.columns[column].statistic == "" && 2*times < len(cells) && winners < 2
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

// Factors by which figures lie too far apart for repeats.
const (
	clearlyApart = 1.1
	farApart     = 1.5
	worldsApart  = 10
)

// looksLikeCases reports whether the figures of any variant go with the words of some rows. A blank may be a
// case of its own, or repeat the word above. Among numbered runs, blanks or rows of one word, an odd figure is a disturbed run.
func (t *annotatedTable) looksLikeCases(rows []int, column int, numbered bool) bool {
	words := t.wordsIn(rows, column)
	byWord := group.ByKeys(rows, words)
	if len(byWord) < 2 {
		return false
	}
	carried, widest := slices.Clone(words), farApart
	for i := 1; i < len(carried); i++ {
		carried[i] = cmp.Or(carried[i], carried[i-1])
	}
	if slices.Contains(words, "") || len(byWord) == 2 && len(rows) > 2 && min(len(byWord[0]), len(byWord[1])) == 1 {
		widest = worldsApart
	}
	for c, h := range t.columns {
		if h.noResults || h.statistic != "" {
			continue
		}
		values := group.Map(rows, func(row int) float64 {
			written, _, _ := figure.ParseResultCell(t.Rows[row].Cells[c])
			return roughValue(written)
		})
		if !numbered && spanOf(values) >= widest || formClusters(group.ByKeys(values, words)) || formClusters(group.ByKeys(values, carried)) {
			return true
		}
	}
	return false
}

func positive(values []float64) []float64 {
	return group.Filter(values, func(value float64) bool { return value > 0 })
}

// spanOf is the factor between the least and the greatest figure; 0 if there is none.
func spanOf(values []float64) float64 {
	if values = positive(values); len(values) == 0 {
		return 0
	}
	return slices.Max(values) / slices.Min(values)
}

// formClusters reports whether the lowest and the highest group of several figures lie apart by over twice the span of either.
func formClusters(groups [][]float64) bool {
	groups = group.Filter(group.Map(groups, positive), func(values []float64) bool { return len(values) > 1 })
	if len(groups) < 2 {
		return false
	}
	byLeast := func(x, y []float64) int { return cmp.Compare(slices.Min(x), slices.Min(y)) }
	low, high, least := slices.MinFunc(groups, byLeast), slices.MaxFunc(groups, byLeast), clearlyApart
	if min(len(low), len(high)) == 2 { // which lie close together by chance
		least = farApart
	}
	span := max(spanOf(low), spanOf(high))
	return slices.Min(high)/slices.Max(low) > max(least, span*span)
}
