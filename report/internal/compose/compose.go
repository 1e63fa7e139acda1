// Package compose words a result as a document, once, for every format that
// people read. It computes no statistic and decides no verdict.
package compose

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// Options hold what a document says beyond the result.
type Options struct {
	Title   string
	Command string
	// Rows and Columns name the factors that a sweep's grid starts with.
	Rows, Columns string
	// Brief spares the work that only a page shows.
	Brief bool
}

type composer struct {
	*compare.Result
	// Comparisons stands in for the result's, which are too large to copy whenever they are sorted. None may be changed.
	Comparisons []*compare.Comparison
	options     Options
	notes       noteIndex
	// primary holds the comparisons that count towards the answer.
	primary []*compare.Comparison
	stacks  stacks
	// runFolder is the folder that all runs lie in, and folder that of all files.
	runFolder, folder string
	// lines measures a document as text, where a short one is made.
	lines func(*doc.Document) int
	// restated names the labels that the titles of cases can do without.
	restated []string
	// setup gives setupLine, and works it out once.
	setup func() string
	// repeated, links and spreads do so for casesWithRepeats, gridLinks and spreadsOfRuns.
	repeated func() [][]compare.Description
	links    func() gridLinks
	spreads  func() map[[2]string]float64
	// byNews has the primary comparisons by news, and sorts them once.
	byNews func() []*compare.Comparison
	// drawn has the results of drawnRuns.
	drawn map[int][]int
	// byKind is made when sourceAmong first needs it.
	byKind map[string][]*sourced
}

// Report words a whole result.
func Report(result *compare.Result, options Options) *doc.Document {
	return newComposer(result, options).whole()
}

func (c *composer) whole() *doc.Document {
	if len(c.Histories) > 0 {
		return c.trend()
	}
	if c.isMostlyUnpaired() {
		d := c.document(c.Answer.Text, c.gate(doc.Page), c.noteSection(), c.method(), c.gate(doc.Brief))
		d.Tone, d.Lead = c.tone(), slices.Clone(c.Answer.Details)
		return d
	}
	c.stacks = c.chooseStacks()
	first, second := c.timelines(), c.io()
	if !c.hasResults() && len(c.Latencies) == 0 { // the answer is about I/O
		first, second = second, first
	}
	d := c.document(c.Answer.Text, c.gate(doc.Page), c.comparisons(), c.overview(), c.stalls(), c.grids(), c.factors(), c.rankings(), c.plans(), c.noteSection(),
		c.allComparisons(), c.runs(), c.rounds(), c.details(),
		c.statements(), c.waits(), c.serverLog(), first, second, c.counters(), c.histograms(), c.settings(), c.method(), c.gate(doc.Brief))
	d.Tone, d.Lead, d.AnswerLink = c.tone(), slices.Clone(c.Answer.Details), c.answerLink()
	return d
}

func newComposer(result *compare.Result, options Options) *composer {
	all := group.Pointers(result.Comparisons)
	c := &composer{
		Result: result, Comparisons: all, options: options, notes: indexNotes(result.Notes),
		primary:   group.Map(group.Filter(all, func(x *compare.Comparison) bool { return x.Primary || x.Control }), shown),
		restated:  restatedIn(result),
		runFolder: commonFolder(group.Map(result.Runs, func(r measure.Run) string { return r.ID })),
		folder:    commonFolder(group.Map(result.Files, func(f measure.File) string { return f.Source })),
	}
	c.setup, c.drawn = sync.OnceValue(c.setupLine), map[int][]int{}
	c.repeated, c.links, c.spreads = sync.OnceValue(c.casesWithRepeats), sync.OnceValue(c.gridLinks), sync.OnceValue(c.spreadsOfRuns)
	c.byNews = sync.OnceValue(c.sortByNews)
	return c
}

func (c *composer) isShort() bool { return c.lines != nil }

// document keeps the sections that have something in them, and settles the units of their tables.
func (c *composer) document(answer string, sections ...doc.Section) *doc.Document {
	for _, section := range sections {
		for _, block := range group.Filter(section.Blocks, func(b doc.Block) bool { return b.Table != nil }) {
			inOneUnit(block.Table)
		}
	}
	return &doc.Document{
		Title: cmp.Or(c.options.Title, c.title()), Answer: answer, Doubts: c.doubts(), Pattern: c.pattern(),
		Variants: group.Unique(group.Map(c.Variants, func(v measure.Variant) string { return v.Name })),
		Sections: slices.DeleteFunc(sections, func(s doc.Section) bool { return len(s.Blocks) == 0 }),
	}
}

func (c *composer) title() string {
	switch {
	case len(c.Files) == 1:
		return path.Base(c.Files[0].Source)
	case len(c.Comparisons) > 0 && len(c.Variants) == 2:
		return c.Variants[1].Name + " against " + c.Variants[0].Name
	case len(c.Comparisons) > 0:
		return fmt.Sprintf("%d variants compared", len(c.Variants))
	}
	return "PostgreSQL measurements"
}

// shortPlace is a file and line without the folder that all files share.
func (c *composer) shortPlace(origin measure.Origin) string {
	if c.folder != "" {
		origin.Source = strings.TrimPrefix(origin.Source, c.folder+"/")
	}
	return phrase.Place(origin)
}

func toneOf(verdict compare.Verdict) doc.Tone {
	return map[compare.Verdict]doc.Tone{
		compare.Regressed: doc.Bad, compare.Improved: doc.Good, compare.NoChange: doc.Level, compare.Inconclusive: doc.Unsure, compare.Suspect: doc.Unsure,
	}[verdict]
}
