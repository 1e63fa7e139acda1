package crosstab

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
)

// byColumns lays out a table that has a column for each variant, or returns nil.
func byColumns(g *grid) *annotated {
	l := annotate(g)
	base := slices.IndexFunc(l.columns, func(h heading) bool {
		return !h.skip && h.statistic != change && lex.NamesBaseline(h.name)
	})
	if base < 0 {
		return nil
	}
	var labelColumns []int
	previous := heading{}
	for c := range l.columns {
		h := &l.columns[c]
		switch {
		case l.isLabel(c, base, previous.variant == ""):
			labelColumns, h.skip = append(labelColumns, c), true
		case h.skip && lex.NamesSide(h.name) && h.statistic == "" && len(l.column(c)) > 0:
			h.skip, h.variant = false, withoutRun(h.name) // its cells are reported
		case h.skip:
		case h.statistic == change || isRelative(l.unitOf(c)) && !isRelative(l.unitOf(base)) && (h.statistic == "" || h.statistic == mean):
			h.statistic = change
		case h.name == "" && h.statistic != "":
			h.variant, h.unit, h.quantity = previous.variant, previous.unit, previous.quantity
			if h.statistic != mean && h.statistic != median {
				h.statistic = spread
			}
		default:
			h.variant = withoutRun(h.name)
			h.onlyMetric = h.unit != "" && h.variant == h.name
			previous = *h
		}
		if !h.skip && h.variant == "" && h.statistic != change {
			return nil
		}
	}
	l.splitQualifiers()
	l.numberTwins()
	l.nameRows(labelColumns, -1)
	// Under a rule of its own, a last row without a name sums up the runs.
	if n := len(l.rows); n > 2 && l.rows[n-1].line > l.rows[n-2].line+1 && l.rows[n-2].line == l.rows[n-3].line+1 &&
		l.rows[n-1].group == l.rows[n-2].group && (len(labelColumns) == 0 || l.rows[n-1].cells[labelColumns[0]] == "") {
		l.rowHeads[n-1].statistic = mean
	}
	return l
}

// numberTwins keeps apart the pairs of "master | patched | master | patched",
// since nothing says that they are repeats.
func (l *annotated) numberTwins() {
	var bases []int
	for c, h := range l.columns {
		if !h.skip && h.statistic == "" && lex.NamesBaseline(h.variant) && (bases == nil || l.header[c] == l.header[bases[0]]) {
			bases = append(bases, c)
		}
	}
	if len(bases) < 2 || bases[1] == bases[0]+1 {
		return
	}
	seen := map[string]int{}
	for c, name := range l.header {
		seen[name]++
		l.columns[c].labels = label.Merge(l.columns[c].labels, measure.Labels{"pair": strconv.Itoa(seen[name])})
	}
}

// unitOf is the unit of a column's first figure, or else of its heading.
func (l *annotated) unitOf(column int) string {
	for _, r := range l.rows {
		if written, _, ok := figureIn(r.cells[column]); ok {
			if written.Unit != "" {
				return written.Unit
			}
			break
		}
	}
	return l.columns[column].unit
}

// isLabel reports whether a column tells rows apart, and holds no results.
func (l *annotated) isLabel(c, base int, leading bool) bool {
	h := l.columns[c]
	switch {
	case c == base || !h.skip && lex.NamesSide(h.name):
		return false
	case h.skip:
		return leading
	case runName.MatchString(h.name) || h.statistic == "" && factorName.MatchString(h.name) && (leading && h.unit == "" || !l.resembles(c, base)):
		return true
	case !leading:
		return false
	case blandName.MatchString(h.name):
		return true
	}
	others := slices.ContainsFunc(l.columns[base+1:], func(h heading) bool { return !h.skip && h.statistic == "" })
	sameUnit := l.unitOf(c) != "" && l.unitOf(c) == l.unitOf(base)
	return others && !sameUnit && !l.resembles(c, base)
}

// resembles reports whether two columns have figures of much the same size in every row.
func (l *annotated) resembles(a, b int) bool {
	for _, r := range l.rows {
		x, _, isX := figureIn(r.cells[a])
		y, _, isY := figureIn(r.cells[b])
		p, _ := strconv.ParseFloat(strings.ReplaceAll(x.Number, ",", ""), 64)
		q, _ := strconv.ParseFloat(strings.ReplaceAll(y.Number, ",", ""), 64)
		if isX && isY && (p > 3*q || q > 3*p || strings.Contains(y.Number, ".") && !strings.Contains(x.Number, ".")) {
			return false
		}
	}
	return true
}

// splitQualifiers reads "master cold | master warm | patched cold | patched warm"
// as two variants in two cases. Qualifiers that are 1, 2, 3 number runs.
func (l *annotated) splitQualifiers() {
	var qualifiers []string
	for _, h := range l.columns {
		if !h.skip && lex.NamesBaseline(h.variant) {
			rest := slices.DeleteFunc(token.FindAllString(h.variant, -1), lex.NamesBaseline)
			if q := strings.Join(rest, " "); !slices.Contains(qualifiers, q) {
				qualifiers = append(qualifiers, q)
			}
		}
	}
	for _, q := range qualifiers {
		rests := map[int]string{}
		shared := false
		for c, h := range l.columns {
			name := " " + strings.Join(token.FindAllString(h.variant, -1), " ") + " "
			if before, after, has := strings.Cut(name, " "+q+" "); has && !h.skip && before+after != "" {
				rests[c] = strings.ReplaceAll(strings.TrimSpace(before+" "+after), " ", separatorIn(h.variant))
				shared = shared || !lex.NamesBaseline(rests[c])
			}
		}
		if !shared || len(qualifiers) < 2 {
			continue
		}
		for c, rest := range rests {
			l.columns[c].variant, l.columns[c].onlyMetric = rest, false
			if !countsUp(qualifiers) {
				l.columns[c].labels = measure.Labels{"column": q}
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
