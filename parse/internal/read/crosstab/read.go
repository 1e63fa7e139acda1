// Package crosstab reads the tables in which authors set variants side by side,
// as columns or as rows, and checks the arithmetic in them.
//
//	query  master (ms)  patched (ms)  change
//	scan   40.0         30.0          -25%
//
// This gives two samples of the case "scan", and a note if -25% is wrong. Package
// freeform finds the grid. Here its columns and rows are annotated with what they
// stand for, each cell becomes an entry, and the entries that are measurements,
// not statistics or changes, become samples.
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
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/table/freeform"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// maxTries is how many lines of one stretch of rows are tried as its header, in
// each style. A long table that compares nothing is then not read from every row.
const maxTries = 3

// Read returns a block for each table that compares variants, and claims its lines.
func Read(doc *text.Doc) ([]block.Block, error) {
	near := baselineFinder{doc: doc, at: -1}
	return readGrids(doc, freeform.Styles, near.isNear, readComparison)
}

// readGrids tries the grids that begin at the lines that pass the test, in the styles before the given one.
func readGrids(doc *text.Doc, styles freeform.Style, mayBegin func(index int) bool, read func(*text.Doc, *freeform.Grid) (*block.Block, error)) ([]block.Block, error) {
	var blocks []block.Block
	var tried [freeform.Styles]struct{ count, until int }
	for i := range doc.Lines {
		for s := range styles {
			if doc.Lines[i].Claimed || !mayBegin(i) || tried[s].count >= maxTries && i <= tried[s].until {
				continue
			}
			g := freeform.At(doc, i, s, hasName)
			if g == nil || len(g.Rows) == 0 || slices.ContainsFunc(doc.Lines[g.First:g.Last], isProgramsLine) {
				continue
			}
			b, err := read(doc, g)
			if err != nil {
				return nil, err
			}
			if b != nil {
				blocks = append(blocks, *b)
			}
			if i > tried[s].until {
				tried[s].count = 0
			}
			tried[s].count++
			tried[s].until = max(tried[s].until, g.Last)
		}
	}
	return blocks, nil
}

var programsLine = regexp.MustCompile(`^\s*(tps = [\d.]+( \([a-z ]+\))?|(Execution |Planning )?Time: [\d.]+ ms( \([\d:.]+\))?|latency average = [\d.]+ ms)\s*$`)

// isProgramsLine reports whether a line is one figure as pgbench or psql prints it. The
// lines around it are then headings, however well they line up.
//
//	master, 8 clients:
//	tps = 812.4           true
//	patched, 8 clients:
func isProgramsLine(line text.Line) bool { return programsLine.MatchString(line.Text) }

// baselineFinder spares the search for tables where no baseline is named.
type baselineFinder struct {
	doc *text.Doc
	// at is the next line that may name one.
	at int
}

// isNear reports whether a table that begins at the line could name a baseline in its first rows.
func (f *baselineFinder) isNear(line int) bool {
	for f.at < line || f.at < len(f.doc.Lines) && !mayNameBaseline(f.doc.Lines[f.at]) {
		f.at++
	}
	return f.at < len(f.doc.Lines) && f.at-line <= 3*maxVariants
}

func mayNameBaseline(line text.Line) bool {
	return !line.Claimed && len(line.Text) <= freeform.MaxLine && lex.MayNameBaseline(line.Text)
}

// readComparison makes a block of the grid and claims its lines. It returns nil,
// and leaves no trace, if the grid is not a comparison.
func readComparison(doc *text.Doc, g *freeform.Grid) (*block.Block, error) {
	t := withVariantColumns(g)
	if t == nil {
		t = withVariantRows(g)
	}
	if t == nil {
		return nil, nil
	}
	return t.read(doc, func(hasUnits bool) bool { return t.isComparison(doc, hasUnits) })
}

// read makes the block and claims the lines, if the table passes the test.
func (t *annotatedTable) read(doc *text.Doc, accept func(hasUnits bool) bool) (*block.Block, error) {
	t.takeCountersForCases(doc)
	entries, notes := t.readEntries(doc)
	hasUnits := t.assignKinds(doc, entries)
	if !accept(hasUnits) || !slices.ContainsFunc(entries, func(e entry) bool { return e.statistic != lex.Change }) {
		return nil, nil
	}
	if err := readValues(doc, entries); err != nil {
		return nil, err
	}
	doc.Claim(t.First, t.Last)
	doc.Notes = append(doc.Notes, notes...)
	if !hasUnits {
		doc.Note(t.First, figure.UnknownUnitNote())
	}
	noteBorrowed(doc, entries)
	t.noteDifferences(doc)
	t.noteShape(doc)
	t.applyDirectionHint(doc, entries)
	if slices.ContainsFunc(entries, func(e entry) bool { return e.statistic != "" && e.statistic != lex.Change }) {
		t.takeTotalsForCases(entries)
		t.promoteSummaries(entries)
		t.checkSummaries(doc, entries)
	}
	if slices.ContainsFunc(entries, func(e entry) bool { return e.statistic == lex.Change }) {
		t.checkChanges(doc, entries)
	}
	return t.toBlock(doc, entries), nil
}

// isComparison tells results from other tables in which a word such as "old" or
// "main" occurs. Such everyday words need units or a counterpart that names a
// change, and no \timing line below, which would make the table a query's result.
//
//	master | patched           true
//	old (ms) | new (ms)        true
//	main | fsm | vm            false
func (t *annotatedTable) isComparison(doc *text.Doc, hasUnits bool) bool {
	variants := t.variants()
	isCode := func(name string) bool { return strings.HasSuffix(name, "=") || strings.ContainsAny(name, `"{}`) }
	if len(variants) < 2 || len(variants) > maxVariants ||
		!slices.ContainsFunc(variants, t.isBase) || slices.ContainsFunc(variants, isCode) {
		return false
	}
	if t.marked != "" || slices.ContainsFunc(variants, lex.SpeaksOfPatching) {
		return true
	}
	if doc.TimedAfter(t.Last, 2) {
		return false
	}
	return hasUnits && t.Style != freeform.Words || slices.ContainsFunc(variants, lex.NamesChange) || slices.Contains(variants, "HEAD")
}

func (t *annotatedTable) noteShape(doc *text.Doc) {
	if t.pooled != nil {
		doc.Note(t.First, *t.pooled)
	}
	if t.Headerless {
		doc.Note(t.First, note.RunsAssumed.Say("The table has no header, so the figures in a row were read as repeated runs.").
			Advise("If they are different cases, add a header that names them."))
	}
}

// toBlock makes samples of the measurements. Their roles depend on what else was measured for the same case.
func (t *annotatedTable) toBlock(doc *text.Doc, entries []entry) *block.Block {
	b := &block.Block{FirstLine: doc.Lines[t.First].Number, LastLine: doc.Lines[t.Last].Number, Compares: true, Baseline: t.marked}
	results := group.Filter(group.Pointers(entries), func(e *entry) bool { return e.statistic == "" })
	measuredWith := t.measuredWith(results)
	labels := group.MapOnAllCores(results, func(e *entry) measure.Labels { return label.Merge(e.labels, measure.Labels{label.Variant: e.variant}) })
	b.Samples.Grow(len(results))
	for i, e := range results {
		sample := e.kind.Sample(e.value, labels[i], doc.Origin(e.written.Line))
		if sample.Role = e.kind.Meaning.RoleAmong(measuredWith(e)); e.aside {
			sample.Role = measure.Detail
		}
		b.Samples.Add(sample)
	}
	for _, e := range entries {
		if e.derived {
			b.Derived = append(b.Derived, block.Derived{Line: doc.Lines[e.written.Line].Number, Text: e.written.Number})
		}
	}
	b.Content = fmt.Sprintf("table of %s, %s", unit.Plural(len(t.variants()), "variant"), unit.Plural(b.Samples.Len(), "figure"))
	return b
}

// measuredWith returns a function that lists what the table measures for the case of a result.
func (t *annotatedTable) measuredWith(results []*entry) func(*entry) []metric.Metric {
	if all := group.Unique(group.Map(results, func(e *entry) metric.Metric { return e.kind.Meaning })); len(all) == 1 {
		return func(*entry) []metric.Metric { return all }
	}
	caseOf := group.Remember(func(labels measure.Labels) string {
		return label.Key(label.Without(labels, quantityLabel, qualifierLabel))
	})
	measured := map[string][]metric.Metric{}
	add := func(key string, m metric.Metric) {
		if !slices.Contains(measured[key], m) {
			measured[key] = append(measured[key], m)
		}
	}
	for _, e := range results {
		add(caseOf(e.labels), e.kind.Meaning)
		if row := t.rowHeads[e.row]; row.quantity+row.unit != "" { // a bare row "reads" goes with "scan (ms)" too
			add(label.Key(label.Without(e.labels, quantityLabel, qualifierLabel, label.Case)), e.kind.Meaning)
		}
	}
	return func(e *entry) []metric.Metric { return measured[caseOf(e.labels)] }
}
