package crosstab

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

// withCasesOnTheRight adds to the label columns those of words that name what was run, if nothing else tells the rows apart.
// Under another heading the words may as well be remarks, so they only get a note.
//
//	master  patched  query
//	41.0    35.0     scan     without it, these would be two runs of one case
//	20.5    18.0     sort
func (t *annotatedTable) withCasesOnTheRight(labelColumns []int, base int) []int {
	for c, h := range t.columns {
		if h.noResults && caseName.MatchString(h.name) && len(t.partedBy(c, labelColumns)) > 0 {
			labelColumns = append(labelColumns, c)
		}
	}
	for c, h := range t.columns {
		if !h.noResults || h.statistic != "" {
			continue
		}
		if parted := t.partedBy(c, labelColumns); len(parted) > 0 && !lex.LooksLikeDate(t.Rows[parted[0][0]].Cells[c]) {
			t.pooled = append(t.pooled, t.pooledDespite(c, base, parted))
		}
	}
	return labelColumns
}

// partedBy returns pairs of rows that the label columns leave alike, and that have different words in a column.
func (t *annotatedTable) partedBy(column int, labelColumns []int) (pairs [][2]int) {
	if slices.Contains(labelColumns, column) {
		return nil
	}
	naming := group.Filter(labelColumns, func(c int) bool { return !runName.MatchString(t.columns[c].name) })
	carried, firsts := make([]string, len(naming)), map[string]int{}
	for row, r := range t.Rows {
		for i, c := range naming {
			carried[i] = cmp.Or(r.Cells[c], carried[i])
		}
		if r.Cells[column] == "" {
			continue
		}
		key := r.Group + "\x00" + strings.Join(carried, "\x00")
		if first, seen := firsts[key]; !seen {
			firsts[key] = row
		} else if t.Rows[first].Cells[column] != r.Cells[column] {
			pairs = append(pairs, [2]int{first, row})
		}
	}
	return pairs
}

// pooledDespite is a doubt if every row has a word, and the baseline's figures lie too far apart for repeats.
func (t *annotatedTable) pooledDespite(column, base int, parted [][2]int) note.Draft {
	const farApart = 1.5
	valueAt := func(row int) float64 {
		written, _, _ := figure.ParseResultCell(t.Rows[row].Cells[base])
		return roughValue(written)
	}
	kind, shown := note.RunsAssumed, parted[0]
	if far := slices.IndexFunc(parted, func(rows [2]int) bool {
		p, q := valueAt(rows[0]), valueAt(rows[1])
		return min(p, q) > 0 && max(p, q) >= farApart*min(p, q)
	}); far >= 0 && len(t.Column(column)) == len(t.Rows) {
		kind, shown = note.GroupingDoubt, parted[far]
	}
	return kind.Say("The rows with %.40q and %.40q were read as repeated runs, and those words as remarks.", t.Rows[shown[0]].Cells[column], t.Rows[shown[1]].Cells[column]).
		Advise(`If they name cases, call their column "case". If not, leave it out.`)
}
