// Package prose reads the text around the figures of a mail, an issue or a
// script's log: which variant each block belongs to, and which baseline it is set against.
//
//	On master:
//	41.0 ms, 42.1 ms    a block of the variant "master", the baseline
//	With the patch:
//	35.2 ms, 35.9 ms    a block of "patch"; the two make a section
//
// [ReadNumbers] and [ReadShellTimes] are readers, for figures that have no format
// of their own. [Outline] runs once all readers have had a file, and
// [LabelSections] once all files are read.
package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// entry is a block with its surroundings.
type entry struct {
	*block.Block
	// above holds the indexes of the free lines since the block before, and
	// below those up to the next.
	above, below []int
	// since holds the free lines since the result before, across snapshots, and
	// banners those in force, from the top down. Only results have them.
	since   []int
	banners []banner
	// first is the index of the block's first line.
	first   int
	heading heading
	// original is the block that this one quotes.
	original *entry
	section  *section
	// average is what the author gives below the block.
	average *figure.Printed
}

// Outline gives each block, in order, its Part. It claims the lines that it takes
// for headings, notes what the text admits or gets wrong, and reports whether a
// person wrote it rather than a script.
func Outline(doc *text.Doc, blocks []*block.Block) bool {
	byPerson, entries := doc.IsProse(), entriesOf(doc, blocks)
	markQuotations(doc, entries)
	for _, e := range entries {
		if !e.Compares {
			checkAverages(doc, e)
		}
	}
	measured := markPreparation(doc, placeUnderBanners(doc, entries, byPerson || doc.Markdown || block.AreTyped(blocks)))
	figures := readHeadings(doc, entries)
	readCaptions(doc, figures)
	nameByContrast(doc, figures)
	adoptSiblings(doc, figures)
	if !byPerson {
		separateCasesFromVariants(figures)
	}
	sections := sectionsOf(doc, figures, byPerson)
	for _, s := range sections {
		nameCases(doc, group.Map(s.groups, (*variantBlocks).results))
	}
	if measured = group.Filter(measured, func(e *entry) bool { return !e.Compares }); len(sections) == 0 && len(measured) > 0 {
		nameCases(doc, [][]*entry{measured})
	}
	sections = append(sections, comparisonSections(entries)...)
	slices.SortStableFunc(sections, func(x, y *section) int { return cmp.Compare(x.line, y.line) })
	assignParts(sections)
	for _, s := range sections {
		checkPercentages(doc, s)
	}
	notePickedRuns(doc)
	return byPerson
}

// readHeadings reads the heading of each block that may belong to a variant, and returns
// those. The banners above a block that is passed over go to the next.
//
//	== master ==
//	warm-up:      passed over, with its tps
//	run 1:        the heading is "master", numbered
func readHeadings(doc *text.Doc, entries []*entry) []*entry {
	var figures []*entry
	var warmedUp mention
	read := 0
	for _, e := range entries {
		if e.Compares {
			read = e.first
			continue
		}
		for _, b := range slices.Backward(e.banners) {
			if b.index >= read && b.index < e.first && !b.prepares && !slices.Contains(e.above, b.index) {
				e.above = slices.Insert(slices.Clone(e.above), 0, b.index)
			}
		}
		e.heading = headingOf(doc, e)
		switch {
		case e.Part.Prepares != 0:
			warmedUp = e.heading.withoutPreparation()
		case len(e.Snapshots) == 0 || e.heading.certain:
			if e.heading.side == neither && warmedUp.side != neither {
				e.heading.mention = warmedUp
			}
			figures, read, warmedUp = append(figures, e), e.first, mention{}
		}
	}
	return figures
}

// entriesOf gives each block, other than those of settings, the unclaimed lines around it.
func entriesOf(doc *text.Doc, blocks []*block.Block) []*entry {
	var entries []*entry
	at := 0
	free := func(before int) []int {
		var lines []int
		for ; at < len(doc.Lines) && doc.Lines[at].Number < before; at++ {
			switch line := doc.Lines[at]; {
			case line.Text == text.Boundary:
				lines = nil
			case !line.Claimed:
				lines = append(lines, at)
			}
		}
		return lines
	}
	for _, b := range blocks {
		if len(b.Settings) > 0 {
			continue
		}
		e := &entry{Block: b, above: withoutTables(doc, free(b.FirstLine))}
		e.first = min(at, len(doc.Lines)-1)
		if len(entries) > 0 {
			entries[len(entries)-1].below = e.above
		}
		e.Part.Quoted = doc.Lines[e.first].Quote > 0
		entries = append(entries, e)
	}
	if len(entries) > 0 {
		entries[len(entries)-1].below = free(doc.Lines[len(doc.Lines)-1].Number + 1)
	}
	return entries
}

// firstRuns returns at most so many of the values that the block counts as results.
func (e *entry) firstRuns(most int) (runs []block.Sample) {
	for i := 0; i < e.Samples.Len() && len(runs) < most; i++ {
		if s := e.Samples.At(i); s.Role == measure.Primary && s.Excluded == "" {
			runs = group.Append(runs, s)
		}
	}
	return runs
}

func (e *entry) runs() []block.Sample { return e.firstRuns(e.Samples.Len()) }

func (e *entry) hasRuns(least int) bool { return len(e.firstRuns(least)) == least }

// fingerprint spells a block's figures, as in "|time 41||time 42.1|". That of a
// quotation which was trimmed at either end is a substring of the original's.
func fingerprint(b *block.Block) string {
	var out strings.Builder
	for sample := range b.Samples.All {
		if sample.Role == measure.Primary {
			fmt.Fprintf(&out, "|%s %v|", sample.Metric, sample.Value)
		}
	}
	for _, snapshot := range b.Snapshots {
		for _, row := range snapshot.Rows {
			if row.Values != nil {
				fmt.Fprintf(&out, "|%v|", row.Values)
			}
			for _, bucket := range row.Buckets {
				fmt.Fprintf(&out, "|%v %v|", bucket.Low, bucket.Count)
			}
		}
	}
	return out.String()
}

// markQuotations finds the quoted blocks whose figures stand elsewhere in the file:
// in a longer block, or in one that is quoted less or earlier.
//
//	41.0 ms, 42.1 ms, 41.7 ms    the original
//	> 42.1 ms, 41.7 ms           repeats it
func markQuotations(doc *text.Doc, entries []*entry) {
	depth := func(e *entry) int { return int(doc.Lines[e.first].Quote) }
	if !slices.ContainsFunc(entries, func(e *entry) bool { return depth(e) > 0 }) {
		return
	}
	type printed struct {
		*entry
		print string
	}
	all := group.Map(entries, func(e *entry) printed { return printed{e, fingerprint(e.Block)} })
	slices.SortStableFunc(all, func(x, y printed) int {
		return cmp.Or(cmp.Compare(len(y.print), len(x.print)), cmp.Compare(depth(x.entry), depth(y.entry)))
	})
	byFigure := map[string][]printed{}
	for _, p := range all {
		figures := strings.Split(strings.Trim(p.print, "|"), "||")
		if p.print != "" && depth(p.entry) > 0 {
			// A figure may stand in several blocks. The original is among those of any, so the rarest serves.
			holders := byFigure[slices.MinFunc(figures, func(x, y string) int { return len(byFigure[x]) - len(byFigure[y]) })]
			if at := slices.IndexFunc(holders, func(whole printed) bool { return strings.Contains(whole.print, p.print) }); at >= 0 {
				p.original, p.Part.Repeats = holders[at].entry, holders[at].FirstLine
				continue
			}
		}
		for _, figure := range group.Unique(figures) {
			byFigure[figure] = append(byFigure[figure], p)
		}
	}
}
