package crosstab

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
)

// maxVariants keeps out lists, such as a history, in which one entry is called HEAD.
const maxVariants = 16

// maxVariantRows is where a table with variants as rows is surely a long one.
const maxVariantRows = 2000

var clientCount = regexp.MustCompile(`^(\d+) (client|thread|worker|connection)s?$`)

// byRows lays out a table that has a row for each variant, or returns nil.
func byRows(g *grid) *annotated {
	if len(g.rows) > maxVariantRows {
		return nil
	}
	l := annotate(g)
	l.variantsAreRows = true
	variant := l.variantColumn()
	if variant < 0 || g.headerless && len(g.header) < 3 {
		return nil
	}
	var labelColumns, results []int
	for c, h := range l.columns {
		switch {
		case c == variant:
			l.columns[c].skip = true
		case h.skip && len(results) > 0:
		case h.skip || c < variant && h.unit+h.quantity == "" || isFactor(h):
			labelColumns, l.columns[c].skip = append(labelColumns, c), true
		default:
			results = append(results, c)
		}
	}
	l.nameRows(labelColumns, variant)
	if len(results) == 0 || l.isLong(results) {
		return nil
	}
	l.nameColumns(results, variant)
	return l
}

func isFactor(h heading) bool {
	return h.unit == "" && !strings.ContainsAny(h.name, "0123456789") && (factorName.MatchString(h.name) || runName.MatchString(h.name))
}

// variantColumn is the column of names that has a baseline's, or -1.
func (l *annotated) variantColumn() int {
	best := -1
	for c, h := range l.columns {
		if !h.skip {
			continue
		}
		names := slices.Compact(slices.Sorted(slices.Values(l.column(c))))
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

// isLong reports whether this is a table with one observation in each row.
func (l *annotated) isLong(results []int) bool {
	counts, most := map[[2]string]int{}, 0
	for i, h := range l.rowHeads {
		if key := [2]string{l.rows[i].group, h.variant}; h.statistic == "" {
			counts[key]++
			most = max(most, counts[key])
		}
	}
	if most > 1 && l.style.delimited() || l.headerless {
		return most > 1 && !runName.MatchString(l.columns[results[0]].name)
	}
	return most > 2 && slices.ContainsFunc(results, func(c int) bool {
		h := l.columns[c]
		return h.name == "" && h.unit+h.quantity != ""
	})
}

func (l *annotated) nameColumns(results []int, variant int) {
	var names []string
	for _, c := range results {
		names = append(names, l.header[c])
	}
	corner := l.columns[variant].name
	corner = strings.TrimSpace(corner[strings.LastIndexAny(corner, `\/`)+1:])
	numbered := runName.MatchString(corner) || blandName.MatchString(corner) && countsUp(names)
	for _, c := range results {
		h, key, name := heading{labels: measure.Labels{}}, label.Case, l.header[c]
		if m := clientCount.FindStringSubmatch(name); m != nil {
			key, name = m[2]+"s", m[1]
		} else if isFigure(name) && factorName.MatchString(corner) {
			key = lex.Identifier(corner)
		}
		if numbered {
			key = ""
		} else if slices.ContainsFunc(l.rowHeads, func(r heading) bool { return r.labels[key] != "" }) {
			key = "column"
		}
		h.absorb(name, key, true)
		if h.statistic == "" && isRelative(l.unitOf(c)) && c != results[0] && h.quantity == "" {
			h.statistic, h.labels = change, nil
		}
		l.columns[c] = h
	}
}
