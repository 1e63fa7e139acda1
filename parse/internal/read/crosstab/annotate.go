package crosstab

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/table/freeform"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	// groupLabel holds the title of the section that a row is in.
	groupLabel = "group"
	// quantityLabel tells apart two quantities in one unit.
	quantityLabel = "quantity"
	// qualifierLabel tells apart the columns of one variant, as "cold" and "warm" do.
	qualifierLabel = "column"
)

// annotatedTable says what each column and each row of a grid stands for.
type annotatedTable struct {
	*freeform.Grid
	columns, rowHeads []heading
	variantsAreRows   bool
	// corner is what the headings of the label columns say about all results, as "query (ms)" does.
	corner heading
	// marked is the variant whose row says "baseline" in place of a change, or empty.
	marked string
	// pooled is the note on a column of remarks that may name cases, or nil.
	pooled *note.Draft
}

// annotate parses the header, and marks the columns that hold no results.
func annotate(g *freeform.Grid) *annotatedTable {
	t := &annotatedTable{Grid: g}
	for i, name := range g.Header {
		h, cells := parseHeading(name), g.Column(i)
		cells = cells[:min(len(cells), maxVariantRows)]
		h.noResults = !holdsResults(cells) && (!lex.NamesSide(h.name) && h.unit == "" || !slices.ContainsFunc(cells, figure.IsResult))
		h.noResults = h.noResults || i == 0 && !slices.ContainsFunc(cells, figure.IsFigure) // a row may be called "failed"
		t.columns = append(t.columns, h)
	}
	return t
}

func (t *annotatedTable) isBase(variant string) bool {
	return variant == t.marked && variant != "" || t.marked == "" && lex.NamesBaseline(variant)
}

// holdsResults reports whether at least half of the cells are figures, or stand-ins such as "n/a".
func holdsResults(cells []string) bool {
	results := group.Count(cells, figure.StandsForResult)
	return results > 0 && 2*results >= len(cells)
}

func (t *annotatedTable) variants() []string {
	heads := t.columns
	if t.variantsAreRows {
		heads = t.rowHeads
	}
	var names []string
	for _, h := range heads {
		if h.variant != "" && !h.noResults {
			names = append(names, h.variant)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isOnlyStatistic tells the rows "avg", "mean of runs" and "v2 vs master" from a case called "avg over a join".
func (h heading) isOnlyStatistic() bool {
	if h.statistic == lex.Change && lex.NamesSide(h.name) {
		return true
	}
	return h.statistic != "" && slices.Contains([]string{"", "of runs", "geometric", "standard", "percent"}, strings.ToLower(h.name))
}

// annotateRows gives each row its heading, from the label columns and, unless it
// is -1, the column that names the variant. Leading blanks repeat the cells above.
//
//	mode  clients  master  patched
//	ro    8        812     840        mode=ro, clients=8
//	      32       2950    3010       mode=ro, clients=32
func (t *annotatedTable) annotateRows(labelColumns []int, variant int) {
	names, variants := t.labelNames(labelColumns, variant), t.rowVariants(variant)
	carried := make([]string, len(t.Header))
	t.rowHeads = make([]heading, 0, len(t.Rows))
	for at, r := range t.Rows {
		h := heading{labels: make(measure.Labels, len(labelColumns))}
		if r.Group != "" {
			h.labels[groupLabel] = r.Group
		}
		leading := true
		for _, c := range labelColumns {
			leading = leading && r.Cells[c] == ""
			if !leading {
				carried[c] = r.Cells[c]
			}
			h.addName(carried[c], names[c], t.variantsAreRows)
		}
		if variant >= 0 {
			own := variants[at]
			h.unit, h.quantity = cmp.Or(own.unit, h.unit), cmp.Or(own.quantity, h.quantity)
			h.statistic = cmp.Or(own.statistic, h.statistic)
			if own.statistic != lex.Change {
				h.variant = withoutRunNumber(own.name)
			}
		}
		t.rowHeads = append(t.rowHeads, h)
	}
	for _, c := range slices.Backward(labelColumns) {
		t.addToCorner(c)
	}
	if variant >= 0 {
		t.addToCorner(variant)
	}
}

// takeCountersForCases makes a benchmark of a row that is named like a count of
// mishaps, but holds fractions, in a table that gives one unit to all.
//
//	test (tps)  master  patched
//	deadlocks   150.25  100.75    a throughput; 150 and 100 would be counts
func (t *annotatedTable) takeCountersForCases(doc *text.Doc) {
	isBenchmark := func(h heading) bool { return h.labels[label.Case] != "" && h.unit+h.quantity == "" }
	if t.variantsAreRows || t.corner.unit == "" && (!slices.ContainsFunc(t.rowHeads, isBenchmark) || len(t.unitsAbove(doc)) != 1) {
		return
	}
	hasFraction := func(cell string) bool {
		n, ok := lex.ParseNumber(cell, '.')
		return ok && !n.IsCount() && n.Value > 100 // less may be a percentage
	}
	for r, h := range t.rowHeads {
		if h.asCase != nil && metric.OfHeading(h.quantity).Is(metric.Unwanted) && slices.ContainsFunc(t.Rows[r].Cells, hasFraction) {
			t.rowHeads[r].quantity, t.rowHeads[r].labels = "", label.Merge(h.labels, h.asCase)
		}
	}
}

// addToCorner takes a unit and a quantity for all results from the heading of a
// label column. "query (ms)" and "TPS" speak of the results, but "size (MB)" of its own cells.
func (t *annotatedTable) addToCorner(column int) {
	h, whole := t.columns[column], metric.OfCase(t.Header[column])
	if factorName.MatchString(t.Header[column]) && whole.Quantity != metric.Rate {
		return
	}
	if h.quantity == "" && (h.unit == "" && !whole.Measures() || !genericName.MatchString(h.name) && holdsResults(t.Column(column))) {
		return
	}
	t.corner.unit = cmp.Or(h.unit, t.corner.unit)
	t.corner.quantity = cmp.Or(h.quantity, t.corner.quantity)
	if whole.Measures() && whole.Is(metric.Spread) {
		t.corner.quantity = whole.Name
	}
}

// addName adds what the name of a row or a column says. key is the label that a
// case goes under, or empty where the names only number runs.
//
//	scan (ms)    the label key=scan, and the unit ms
//	median       the statistic
//	run 2        nothing
func (h *heading) addName(raw, key string, namesVariant bool) {
	own := parseName(raw)
	h.unit = cmp.Or(own.unit, h.unit)
	h.onlyMetric = h.onlyMetric || own.unit != "" && own.name == ""
	if own.quantity != "" && (own.name == "" || unit.IsTime(own.unit) || isDuration(own.quantity)) {
		h.quantity = cmp.Or(own.quantity, h.quantity)
	}
	switch {
	case own.isOnlyStatistic() && (!namesVariant || own.statistic != lex.Change || own.name == "" || lex.NamesSide(own.name)):
		h.statistic = own.statistic
	case key != "" && own.name != "" && !runName.MatchString(own.name):
		h.labels[key] = own.title
	case key != "" && own.unit == "" && own.name == "":
		h.asCase = measure.Labels{key: own.title}
	}
}

// parseName is parseHeading for a name that may be a figure, and that recurs down a column.
var parseName = group.Memo(func(raw string) *heading {
	if figure.IsFigure(raw) {
		return &heading{name: raw, title: raw}
	}
	return new(parseHeading(raw))
})

// labelNames gives the label that each column's cells go under. The first column
// of plain names is the case, a factor keeps its name, and run numbers get none. A remark
// that goes with the variant keeps its name too, and so is shown as what differs.
//
//	query  clients  run    case, clients, none
//	scan   8        1
func (t *annotatedTable) labelNames(columns []int, variant int) map[int]string {
	names, taken := map[int]string{}, map[string]bool{groupLabel: true, label.Variant: true, "": true}
	for _, c := range columns {
		if t.onlyNumbers(c) {
			continue
		}
		generic, cells := genericName.MatchString(t.columns[c].name), t.Column(c)
		name := lex.Identifier(t.Header[c])
		if !taken[label.Case] && !t.describesVariant(c, variant) && (generic || !factorName.MatchString(t.Header[c]) && (!holdsResults(cells) || name == "test")) {
			name = label.Case
		}
		if taken[name] {
			name = "column_" + strconv.Itoa(c+1)
		}
		names[c], taken[name] = name, true
	}
	return names
}

// onlyNumbers reports a label column that numbers the rows, and so tells no cases apart.
func (t *annotatedTable) onlyNumbers(column int) bool {
	name := t.columns[column].name
	return runName.MatchString(name) || genericName.MatchString(name) && countsUp(t.Column(column))
}

// countsUp reports whether the cells number runs: 1, 2, 3, perhaps anew in each section.
func countsUp(cells []string) bool {
	last := 0
	for _, c := range cells {
		n, err := strconv.Atoi(strings.TrimRight(c, ".:)"))
		switch {
		case err != nil && parseHeading(c).isOnlyStatistic():
		case err != nil || n != last+1 && n != 1:
			return false
		default:
			last = n
		}
	}
	return last > 1
}

// withoutRunNumber makes "master" of "master run 2" and "master #2".
func withoutRunNumber(name string) string {
	for i, r := range name {
		if rest := strings.Trim(name[i:], " _-()"); i > 0 && strings.ContainsRune(" _-", r) && runName.MatchString(rest) {
			return name[:i]
		}
	}
	return name
}
