// Package crosstab reads the tables in which authors set variants side by
// side, as columns or as rows, and checks the arithmetic in them.
package crosstab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// maxTries is how many lines of one stretch of rows are tried as its header.
const maxTries = 3

// Read returns a block for each table that compares variants, and claims its lines.
func Read(doc *text.Doc) ([]block.Block, error) {
	var blocks []block.Block
	var tried [styles]struct{ count, until int }
	near := baselineFinder{doc: doc, at: -1}
	for i := range doc.Lines {
		for s := range styles {
			if doc.Lines[i].Claimed || !near.within(i) || tried[s].count >= maxTries && i <= tried[s].until {
				continue
			}
			g := gather(doc, i, s)
			if g == nil || len(g.rows) == 0 {
				continue
			}
			block, err := interpret(doc, g)
			if err != nil {
				return nil, err
			}
			if block != nil {
				blocks = append(blocks, *block)
			}
			if i > tried[s].until {
				tried[s].count = 0
			}
			tried[s].count, tried[s].until = tried[s].count+1, max(tried[s].until, g.last)
		}
	}
	return blocks, nil
}

// baselineFinder spares the search for tables where no baseline is named.
type baselineFinder struct {
	doc *text.Doc
	// at is the next line that may name one.
	at int
}

// within reports whether a table that begins at the line could name a baseline in its first rows.
func (f *baselineFinder) within(line int) bool {
	for f.at < line || f.at < len(f.doc.Lines) && !mayNameBaseline(f.doc.Lines[f.at]) {
		f.at++
	}
	return f.at < len(f.doc.Lines) && f.at-line <= 3*maxVariants
}

func mayNameBaseline(line text.Line) bool {
	return !line.Claimed && len(line.Text) <= maxLine && lex.MayNameBaseline(line.Text)
}

// interpret returns nil, and leaves no trace, if the grid is not a comparison.
func interpret(doc *text.Doc, g *grid) (*block.Block, error) {
	l := byColumns(g)
	if l == nil {
		l = byRows(g)
	}
	if l == nil {
		return nil, nil
	}
	entries, notes := l.entries(doc)
	hasUnits := l.settleKinds(doc, entries)
	if !l.isComparison(doc, hasUnits) || !slices.ContainsFunc(entries, func(e entry) bool { return e.statistic != change }) {
		return nil, nil
	}
	if err := readValues(doc, entries); err != nil {
		return nil, err
	}
	doc.Claim(g.first, g.last)
	doc.Notes = append(doc.Notes, notes...)
	if !hasUnits {
		doc.Note(g.first, figure.UnknownUnitNote())
	}
	l.noteShape(doc)
	l.heedDirection(doc, entries)
	l.promoteCentres(entries)
	l.checkSummaries(doc, entries)
	l.checkChanges(doc, entries)
	return l.block(doc, entries), nil
}

// isComparison tells results from other tables in which a word such as "old" or "main" occurs.
func (l *annotated) isComparison(doc *text.Doc, hasUnits bool) bool {
	variants := l.variants()
	if len(variants) < 2 || len(variants) > maxVariants || !slices.ContainsFunc(variants, lex.NamesBaseline) ||
		slices.ContainsFunc(variants, func(name string) bool { return strings.HasSuffix(name, "=") || strings.ContainsAny(name, `"{}`) }) {
		return false
	}
	if slices.ContainsFunc(variants, lex.SpeaksOfPatching) {
		return true
	}
	if doc.TimedAfter(l.last, 2) {
		return false
	}
	return hasUnits && l.style != words || slices.ContainsFunc(variants, lex.NamesChange) || slices.Contains(variants, "HEAD")
}

func (l *annotated) noteShape(doc *text.Doc) {
	if l.misfit > 0 {
		doc.Note(l.misfit, note.BadLines.Say("%.80q does not fit the columns above it, so the table was read only up to here.", doc.Lines[l.misfit].Text).
			Advise("If it is a row of the table, give it one cell for each column."))
	}
	if l.headerless {
		doc.Note(l.first, note.RunsAssumed.Say("The table has no header, so the figures in a row were read as repeated runs.").
			Advise("If they are different cases, add a header that names them."))
	}
}

func (l *annotated) block(doc *text.Doc, entries []entry) *block.Block {
	block := &block.Block{FirstLine: doc.Lines[l.first].Number, LastLine: doc.Lines[l.last].Number, Compares: true}
	results := group.Filter(entries, func(e entry) bool { return e.statistic == "" })
	caseOf := func(e entry) string { return label.Key(label.Without(e.labels, quantityLabel)) }
	measured := map[string][]metric.Metric{}
	for _, e := range results {
		if !slices.Contains(measured[caseOf(e)], e.kind.Meaning) {
			measured[caseOf(e)] = append(measured[caseOf(e)], e.kind.Meaning)
		}
	}
	for _, e := range results {
		sample := e.kind.Sample(e.value, label.Merge(e.labels, measure.Labels{label.Variant: e.variant}), doc.Origin(e.written.Line))
		sample.Role = e.kind.Meaning.RoleAmong(measured[caseOf(e)])
		block.Samples = append(block.Samples, sample)
	}
	block.Content = fmt.Sprintf("table of %s, %s", unit.Plural(len(l.variants()), "variant"), unit.Plural(len(block.Samples), "figure"))
	return block
}
