package crosstab

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/table/freeform"
)

// withVariantColumns annotates a table that has a column for each variant. It
// returns nil if no column of results is named like a baseline.
//
//	query  master  stddev  patched  gain
//	scan   40.0    0.3     30.0     25%
//
// Here query is a label, master and patched are variants, stddev is the spread of
// the variant to its left, and gain is a change.
func withVariantColumns(g *freeform.Grid) *annotatedTable {
	if !slices.ContainsFunc(g.Header, lex.MayNameBaseline) {
		return nil
	}
	t := annotate(g)
	weighNames(t.columns, figuresOf(g, false))
	base := slices.IndexFunc(t.columns, func(h heading) bool {
		return !h.noResults && h.statistic != lex.Change && lex.NamesBaseline(h.name)
	})
	if base < 0 || !t.annotateColumns(base) {
		return nil
	}
	return t
}

// annotateColumns gives each column of results its variant, and the rows their labels. It
// reports false if a column of results is left without one.
func (t *annotatedTable) annotateColumns(base int) bool {
	var labelColumns []int
	previous := heading{}
	for c := range t.columns {
		h := &t.columns[c]
		switch {
		case t.isLabelColumn(c, base, previous.variant == ""):
			labelColumns, h.noResults = append(labelColumns, c), true
		case h.noResults && lex.NamesSide(h.name) && h.statistic == "" && len(t.Column(c)) > 0:
			h.noResults, h.variant = false, withoutRunNumber(h.name) // its cells are reported
		case h.noResults:
		case h.statistic == lex.Change,
			figure.IsRelative(t.unitOf(c)) && !figure.IsRelative(t.unitOf(base)) && (h.statistic == "" || h.statistic == lex.Mean):
			h.statistic = lex.Change
		case h.name == "" && h.statistic != "":
			h.variant, h.unit, h.quantity = previous.variant, previous.unit, previous.quantity
			if h.statistic == lex.Deviation {
				h.statistic = lex.Spread
			}
		default:
			h.variant = withoutRunNumber(h.name)
			h.onlyMetric = h.unit != "" && h.variant == h.name
			previous = *h
		}
		if !h.noResults && h.variant == "" && h.statistic != lex.Change {
			return false
		}
	}
	labelColumns = t.withCasesOnTheRight(labelColumns)
	t.splitQualifiers()
	t.numberRepeatedPairs()
	t.annotateRows(labelColumns, -1)
	if t.endsInUnnamedSummary(labelColumns) {
		t.rowHeads[len(t.Rows)-1].statistic = lex.Mean
	}
	return true
}

// endsInUnnamedSummary reports whether the last row has no name, and is set off from the runs above it.
//
//	41.0  35.0
//	43.0  37.0
//	----  ----
//	42.0  36.0    the averages
func (t *annotatedTable) endsInUnnamedSummary(labelColumns []int) bool {
	n := len(t.Rows)
	if n < 3 {
		return false
	}
	last, above := t.Rows[n-1], t.Rows[n-2]
	setOff := last.Line > above.Line+1 && above.Line == t.Rows[n-3].Line+1 && last.Group == above.Group
	return setOff && (len(labelColumns) == 0 || last.Cells[labelColumns[0]] == "")
}

// numberRepeatedPairs labels the columns of "master | patched | master | patched"
// with pair=1 and pair=2, since nothing says that they are repeats.
func (t *annotatedTable) numberRepeatedPairs() {
	var bases []int
	for c, h := range t.columns {
		if !h.noResults && h.statistic == "" && lex.NamesBaseline(h.variant) && (bases == nil || t.Header[c] == t.Header[bases[0]]) {
			bases = append(bases, c)
		}
	}
	if len(bases) < 2 || bases[1] == bases[0]+1 {
		return
	}
	seen := map[string]int{}
	for c, name := range t.Header {
		seen[name]++
		t.columns[c].labels = label.Merge(t.columns[c].labels, measure.Labels{"pair": strconv.Itoa(seen[name])})
	}
}

// unitOf is the unit of a column's first figure, or else of its heading.
func (t *annotatedTable) unitOf(column int) string {
	for _, r := range t.Rows {
		if written, _, ok := figure.ParseResultCell(r.Cells[column]); ok {
			if written.Unit != "" {
				return written.Unit
			}
			break
		}
	}
	return t.columns[column].unit
}

// isLabelColumn reports whether column c tells rows apart, even if it holds
// numbers. base is the baseline's column, and leading says that no variant stands
// to the left. A column of an unknown name is a variant if its figures are like the baseline's.
//
//	fanout  io_uring  master  patched
//	4       39.5      41.0    35.2       fanout is a label, io_uring a variant
func (t *annotatedTable) isLabelColumn(c, base int, leading bool) bool {
	h := t.columns[c]
	switch {
	case c == base || !h.noResults && lex.NamesSide(h.name):
		return false
	case h.noResults:
		return leading
	case runName.MatchString(h.name):
		return true
	case h.statistic == "" && factorName.MatchString(h.name) && (leading && h.unit == "" || !t.haveLikeFigures(c, base)):
		return true
	case !leading:
		return false
	case genericName.MatchString(h.name):
		return true
	}
	others := slices.ContainsFunc(t.columns[base+1:], func(h heading) bool { return !h.noResults && h.statistic == "" })
	sameUnit := t.unitOf(c) != "" && t.unitOf(c) == t.unitOf(base)
	return others && !sameUnit && !t.haveLikeFigures(c, base)
}

// haveLikeFigures reports whether in every row the figures of two columns are
// within a factor of three, and a's has decimals if b's has.
func (t *annotatedTable) haveLikeFigures(a, b int) bool {
	for _, r := range t.Rows {
		x, _, isX := figure.ParseCell(r.Cells[a])
		y, _, isY := figure.ParseCell(r.Cells[b])
		p, q := roughValue(x), roughValue(y)
		if isX && isY && (p > 3*q || q > 3*p || strings.Contains(y.Number, ".") && !strings.Contains(x.Number, ".")) {
			return false
		}
	}
	return true
}

// roughValue reads a figure before the table's decimal mark is settled.
func roughValue(w figure.Written) float64 { return append(w.Readings(), figure.Printed{})[0].Value }

// splitQualifiers takes the words that the variants share out of their names.
// Words that count 1, 2, 3 number runs, and give no label.
//
//	master cold | master warm | v2 cold | v2 warm    master and v2, each with column=cold and column=warm
//	master 1 | master 2 | v2 1 | v2 2                master and v2, each with two runs
func (t *annotatedTable) splitQualifiers() {
	var qualifiers []string
	for _, h := range t.columns {
		if !h.noResults && lex.NamesBaseline(h.variant) {
			rest := slices.DeleteFunc(token.FindAllString(h.variant, -1), lex.NamesBaseline)
			qualifiers = append(qualifiers, strings.Join(rest, " "))
		}
	}
	qualifiers = group.Unique(qualifiers)
	if len(qualifiers) < 2 {
		return
	}
	for _, q := range qualifiers {
		rests := map[int]string{}
		shared := false
		for c, h := range t.columns {
			name := " " + strings.Join(token.FindAllString(h.variant, -1), " ") + " "
			if before, after, has := strings.Cut(name, " "+q+" "); has && !h.noResults && before+after != "" {
				rests[c] = strings.ReplaceAll(strings.TrimSpace(before+" "+after), " ", separatorIn(h.variant))
				shared = shared || !lex.NamesBaseline(rests[c])
			}
		}
		if !shared {
			continue
		}
		for c, rest := range rests {
			t.columns[c].variant, t.columns[c].onlyMetric = rest, false
			if !countsUp(qualifiers) {
				t.columns[c].labels = measure.Labels{qualifierLabel: q}
			}
		}
	}
}

func separatorIn(name string) string {
	if strings.Contains(name, "_") {
		return "_"
	}
	return " "
}
