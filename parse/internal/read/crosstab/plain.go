package crosstab

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/table/freeform"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// maxPlainLines is the longest text that is searched for a table without a baseline. A longer one is a log.
const maxPlainLines = 2000

// ReadPlain reads the tables that name no baseline, but whose cells show by their units that they are
// results. The columns get the label "column", so that --base can make variants of them or of the rows.
//
//	|        | fsync=on | fsync=off |
//	| import | 8400 ms  | 3100 ms   |
func ReadPlain(doc *text.Doc) ([]block.Block, error) {
	if len(doc.Lines) > maxPlainLines {
		return nil, nil
	}
	return readGrids(doc, freeform.Words, func(int) bool { return true }, readPlain)
}

func readPlain(doc *text.Doc, g *freeform.Grid) (*block.Block, error) {
	if _, isFooter := text.RowCount(doc.Lines[g.Last].Text); isFooter || g.Headerless {
		return nil, nil
	}
	// Without bars, a program's list of "name:   figure" would pass for a table.
	if g.Style != freeform.Bars && slices.ContainsFunc(g.Header, func(name string) bool { return strings.HasSuffix(name, ":") }) {
		return nil, nil
	}
	t := annotate(g)
	weighNames(t.columns, figuresOf(g, false))
	first := t.firstResults(doc)
	// Names that come again head a second table beside the first.
	named := group.Filter(g.Header, func(name string) bool { return name != "" })
	if first < 0 || len(group.Unique(named)) < len(named) {
		return nil, nil
	}
	for c, h := range t.columns {
		if c >= first && h.name == "" && h.statistic != lex.Change && (h.statistic == "" || h.statistic == lex.Total || t.columns[first].name == "" || t.columns[first].statistic != "") {
			t.columns[c].name, t.columns[c].statistic = cmp.Or(t.Header[c], strconv.Itoa(c+1)), ""
			t.columns[c].quantity = strings.TrimSpace(h.quantity + " " + spreadWord(h.statistic))
		}
	}
	if !t.annotateColumns(first) {
		return nil, nil
	}
	b, err := t.read(doc, func(bool) bool { return true })
	if b == nil {
		return nil, err
	}
	several := len(t.variants()) > 1
	for s := range b.Samples.All {
		if several {
			s.Labels[qualifierLabel] = s.Labels[label.Variant]
		}
		delete(s.Labels, label.Variant)
	}
	b.Compares, b.Content = false, "table of "+unit.Plural(b.Samples.Len(), "figure")
	return b, nil
}

// spreadWord keeps, of a column's statistic, what makes its figures a detail.
func spreadWord(s lex.Statistic) string {
	return map[lex.Statistic]string{lex.Minimum: "min", lex.Maximum: "max", lex.Deviation: "stddev", lex.Spread: "stddev"}[s]
}

// firstResults returns the first column of times or throughputs, or -1. Their unit stands in the cells, or, in
// Markdown, in the corner, the text above or --value. Round figures alone may be settings, unless there are two such columns.
func (t *annotatedTable) firstResults(doc *text.Doc) int {
	isSpeed := func(word string) bool { return unit.IsTime(word) || unit.IsRate(word) }
	above := t.unitsAbove(doc)
	hasUnit := doc.Markdown && t.Style == freeform.Bars && (isSpeed(t.columns[0].unit) || len(above) == 1 && isSpeed(above[0]) || figure.NamesSpeed(doc.Value))
	var results []int
	measured := false
	for c, h := range t.columns {
		cells := t.Column(c)
		if c == 0 || h.noResults || h.statistic == lex.Change {
			continue
		}
		if !slices.ContainsFunc(cells, figure.IsMeasured) && (!hasUnit || isFactor(h)) {
			// It takes no unit from its neighbours, which need not be variants.
			t.columns[c].noResults = results != nil && t.unitOf(c)+h.quantity == "" && h.statistic == ""
			continue
		}
		results = append(results, c)
		measured = measured || h.quantity != "" || slices.ContainsFunc(cells, func(cell string) bool {
			written, _, ok := figure.ParseResultCell(cell)
			return ok && (isSpeed(written.Unit) || hasUnit) && !written.IsRound()
		})
	}
	if !measured && len(results) < 2 {
		return -1
	}
	return results[0]
}
