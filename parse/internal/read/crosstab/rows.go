package crosstab

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/table/freeform"
)

// maxVariants keeps out lists, such as a history, in which one entry is called HEAD.
const maxVariants = 16

// maxVariantRows is where a table with variants as rows is surely a long one.
const maxVariantRows = 2000

var clientCount = regexp.MustCompile(`^(\d+) (client|thread|worker|connection)s?$`)

// withVariantRows annotates a table that has a row for each variant. It returns nil
// if no column names a baseline, or if this is a table for package runtable.
//
//	build    run 1  run 2  avg
//	master   41.0   43.0   42.0    two runs and their average
//	patched  35.0   37.0   36.0
func withVariantRows(g *freeform.Grid) *annotatedTable {
	if len(g.Rows) > maxVariantRows {
		return nil
	}
	t := annotate(g)
	t.variantsAreRows = true
	variant, marked := t.variantColumn(), t.markedBaseline()
	if marked >= 0 && (variant < 0 || figure.IsRelative(t.unitOf(variant))) {
		variant = slices.IndexFunc(t.columns, func(h heading) bool { return h.noResults })
	} else {
		marked = -1
	}
	if variant < 0 || g.Headerless && len(g.Header) < 3 {
		return nil
	}
	var labelColumns, results []int
	for c, h := range t.columns {
		switch {
		case c == variant:
			t.columns[c].noResults = true
		case h.noResults && len(results) > 0:
		case h.noResults || c < variant && h.unit+h.quantity == "" || isFactor(h):
			labelColumns, t.columns[c].noResults = append(labelColumns, c), true
		default:
			results = append(results, c)
		}
	}
	t.annotateRows(labelColumns, variant)
	if len(results) == 0 || t.isTableOfRuns(results) {
		return nil
	}
	t.annotateResultColumns(results, variant)
	if marked >= 0 {
		t.marked = t.rowHeads[marked].variant
	}
	return t
}

// isFactor tells a column of settings, such as "clients" or "run", from one of results, such as "8 clients" or "run 1".
func isFactor(h heading) bool {
	return h.unit == "" && !strings.ContainsAny(h.name, "0123456789") && (factorName.MatchString(h.name) || runName.MatchString(h.name))
}

// variantColumn returns the column of names in which a baseline occurs, or -1.
// Of several it prefers one that also names a change, such as "patched".
func (t *annotatedTable) variantColumn() int {
	best := -1
	for c, h := range t.columns {
		if !h.noResults {
			continue
		}
		names := slices.Compact(slices.Sorted(slices.Values(t.Column(c))))
		if len(names) < 2 || len(names) > 4*maxVariants || !slices.ContainsFunc(names, lex.NamesBaseline) {
			continue
		}
		if slices.ContainsFunc(names, lex.NamesChange) {
			return c
		}
		if best < 0 {
			best = c
		}
	}
	return best
}

// isTableOfRuns reports whether each row is one run, as in a script's output, so that the variants recur.
//
//	build,tps
//	master,812    true
//	master,815
func (t *annotatedTable) isTableOfRuns(results []int) bool {
	counts, most := map[[2]string]int{}, 0
	for i, h := range t.rowHeads {
		if key := [2]string{t.Rows[i].Group, h.variant}; h.statistic == "" {
			counts[key]++
			most = max(most, counts[key])
		}
	}
	if most > 1 && t.Style.IsDelimited() || t.Headerless {
		return most > 1 && !runName.MatchString(t.columns[results[0]].name)
	}
	return most > 2 && slices.ContainsFunc(results, func(c int) bool {
		h := t.columns[c]
		return h.name == "" && h.unit+h.quantity != ""
	})
}

// annotateResultColumns tells what each column of results is, from its name and the corner.
//
//	build    scan  sort               two cases
//	build    1 client  8 clients      clients=1 and clients=8
//	workers  2  4                     workers=2 and workers=4
//	build    1  2  3                  three runs
func (t *annotatedTable) annotateResultColumns(results []int, variant int) {
	names := group.Map(results, func(c int) string { return t.Header[c] })
	corner := t.columns[variant].name
	corner = strings.TrimSpace(corner[strings.LastIndexAny(corner, `\/`)+1:])
	numbered := runName.MatchString(corner) || genericName.MatchString(corner) && countsUp(names)
	byColumns, isResult := figuresOf(t.Grid, false), func(c int) bool { return slices.Contains(results, c) }
	for _, c := range results {
		h, key, name := heading{labels: measure.Labels{}}, label.Case, t.Header[c]
		if m := clientCount.FindStringSubmatch(name); m != nil {
			key, name = m[2]+"s", m[1]
		} else if figure.IsFigure(name) && factorName.MatchString(corner) {
			key = lex.Identifier(corner)
		}
		if numbered {
			key = ""
		} else if slices.ContainsFunc(t.rowHeads, func(r heading) bool { return r.labels[key] != "" }) {
			key = qualifierLabel
		}
		h.addName(name, key, true)
		if h.statistic == "" && c != results[0] && h.quantity == "" && (figure.IsRelative(t.unitOf(c)) || t.unitOf(c) == "" && (byColumns.isRatio(c, isResult) || byColumns.isShareOfFirst(c, isResult))) {
			h.statistic, h.labels = lex.Change, nil
		}
		t.columns[c] = h
	}
}

// rowVariants parses the names in the variants' column, if there is one. A blank repeats the name above.
func (t *annotatedTable) rowVariants(column int) []heading {
	var heads []heading
	name := ""
	for _, r := range t.Rows {
		if column >= 0 {
			name = cmp.Or(r.Cells[column], name)
			heads = append(heads, parseHeading(name))
		}
	}
	weighNames(heads, figuresOf(t.Grid, true))
	return heads
}

// describesVariant reports whether a column has one value for each variant, and no two share theirs.
//
//	Before  Seq Scan    940 ms
//	After   Index Scan  12 ms
func (t *annotatedTable) describesVariant(column, variant int) bool {
	if variant < 0 {
		return false
	}
	count := func(key func(freeform.Row) string) int { return len(group.By(t.Rows, key)) }
	both := count(func(r freeform.Row) string { return r.Cells[column] + "\x00" + r.Cells[variant] })
	return both == count(func(r freeform.Row) string { return r.Cells[variant] }) && both == count(func(r freeform.Row) string { return r.Cells[column] })
}

// markedBaseline finds the row that has a word such as "baseline" where the others have their changes, or returns -1.
func (t *annotatedTable) markedBaseline() int {
	for c := 1; c < len(t.Header); c++ {
		isMark := func(r freeform.Row) bool { return lex.NamesBaseline(r.Cells[c]) }
		if len(group.Filter(t.Rows, isMark)) == 1 && figure.IsRelative(t.unitOf(c)) {
			return slices.IndexFunc(t.Rows, isMark)
		}
	}
	return -1
}
