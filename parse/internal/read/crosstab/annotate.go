package crosstab

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

const (
	// groupLabel holds the title of the section that a row is in.
	groupLabel = "group"
	// quantityLabel tells apart two quantities in one unit.
	quantityLabel = "quantity"
)

// annotated says what each column and each row of a grid stands for.
type annotated struct {
	*grid
	columns, rowHeads []heading
	variantsAreRows   bool
	// corner is what the headings of the label columns say about all results.
	corner heading
}

func annotate(g *grid) *annotated {
	l := &annotated{grid: g}
	for i, name := range g.header {
		h, cells := parseHeading(name), g.column(i)
		cells = cells[:min(len(cells), maxVariantRows)]
		h.skip = !holdsResults(cells) && (!lex.NamesSide(h.name) && h.unit == "" || !slices.ContainsFunc(cells, isResult))
		h.skip = h.skip || i == 0 && !slices.ContainsFunc(cells, isResult) // a row may be called "failed"
		l.columns = append(l.columns, h)
	}
	return l
}

func holdsResults(cells []string) bool {
	results := 0
	for _, c := range cells {
		if isFigure(c) || missingCell.MatchString(c) {
			results++
		}
	}
	return results > 0 && 2*results >= len(cells)
}

func (l *annotated) variants() []string {
	heads := l.columns
	if l.variantsAreRows {
		heads = l.rowHeads
	}
	var names []string
	for _, h := range heads {
		if h.variant != "" && !h.skip {
			names = append(names, h.variant)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isWholeStatistic tells a row of averages from a case called "avg over a join".
func (h heading) isWholeStatistic() bool {
	if h.statistic == change && lex.NamesSide(h.name) {
		return true
	}
	return h.statistic != "" && slices.Contains([]string{"", "of runs", "geometric", "standard", "percent"}, strings.ToLower(h.name))
}

// nameRows reads the label columns. The column variant, unless it is -1, names each row's variant.
func (l *annotated) nameRows(labelColumns []int, variant int) {
	names := l.labelNames(labelColumns)
	carried := make([]string, len(l.header))
	for _, r := range l.rows {
		h := heading{labels: measure.Labels{}}
		if r.group != "" {
			h.labels[groupLabel] = r.group
		}
		leading := true
		for _, c := range labelColumns {
			if leading = leading && r.cells[c] == ""; !leading {
				carried[c] = r.cells[c]
			}
			h.absorb(carried[c], names[c], l.variantsAreRows)
		}
		if variant >= 0 {
			carried[variant] = cmp.Or(r.cells[variant], carried[variant])
			own := parseHeading(carried[variant])
			h.unit, h.quantity = cmp.Or(own.unit, h.unit), cmp.Or(own.quantity, h.quantity)
			h.statistic = cmp.Or(own.statistic, h.statistic)
			if own.statistic != change {
				h.variant = withoutRun(own.name)
			}
		}
		l.rowHeads = append(l.rowHeads, h)
	}
	for _, c := range slices.Backward(append([]int{variant}, labelColumns...)) {
		if c >= 0 && (!factorName.MatchString(l.header[c]) || metric.OfCase(l.header[c]).Quantity == metric.Rate) && (l.columns[c].quantity != "" || blandName.MatchString(l.columns[c].name) || !holdsResults(l.column(c))) {
			l.corner.unit = cmp.Or(l.columns[c].unit, l.corner.unit)
			l.corner.quantity = cmp.Or(l.columns[c].quantity, l.corner.quantity)
			if whole := metric.OfCase(l.header[c]); whole.Measures() && whole.Is(metric.Spread) {
				l.corner.quantity = whole.Name
			}
		}
	}
}

// absorb adds what one name says; key is the label that it goes under, or empty for a run's number.
func (h *heading) absorb(raw, key string, namesVariant bool) {
	own := parseHeading(raw)
	if isFigure(raw) {
		own = heading{name: raw, title: raw}
	}
	h.unit, h.onlyMetric = cmp.Or(own.unit, h.unit), h.onlyMetric || own.unit != "" && own.name == ""
	if own.name == "" || unit.IsTime(own.unit) || isDuration(own.quantity) {
		h.quantity = cmp.Or(own.quantity, h.quantity)
	}
	switch {
	case own.isWholeStatistic() && (!namesVariant || own.statistic != change || own.name == "" || lex.NamesSide(own.name)):
		h.statistic = own.statistic
	case key != "" && own.name != "" && !runName.MatchString(own.name):
		h.labels[key] = own.title
	}
}

// labelNames gives the label that each column's cells go under.
func (l *annotated) labelNames(columns []int) map[int]string {
	names, taken := map[int]string{}, map[string]bool{groupLabel: true, label.Variant: true, "": true}
	for _, c := range columns {
		head, cells := l.columns[c], l.column(c)
		bland := blandName.MatchString(head.name)
		if runName.MatchString(head.name) || bland && countsUp(cells) {
			continue
		}
		name := lex.Identifier(l.header[c])
		if !taken[label.Case] && (bland || !factorName.MatchString(l.header[c]) && (!holdsResults(cells) || name == "test")) {
			name = label.Case
		}
		if taken[name] {
			name = "column_" + strconv.Itoa(c+1)
		}
		names[c], taken[name] = name, true
	}
	return names
}

// countsUp reports whether the cells number runs: 1, 2, 3, perhaps anew in each section.
func countsUp(cells []string) bool {
	last := 0
	for _, c := range cells {
		n, err := strconv.Atoi(strings.TrimRight(c, ".:)"))
		switch {
		case err != nil && parseHeading(c).isWholeStatistic():
		case err != nil || n != last+1 && n != 1:
			return false
		default:
			last = n
		}
	}
	return last > 1
}

// withoutRun makes "master" of "master run 2" and "master #2".
func withoutRun(name string) string {
	for i, r := range name {
		if rest := strings.Trim(name[i:], " _-()"); i > 0 && strings.ContainsRune(" _-", r) && runName.MatchString(rest) {
			return name[:i]
		}
	}
	return name
}
