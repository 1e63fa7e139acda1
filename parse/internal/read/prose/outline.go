// Package prose reads the shape of a mail, an issue or a script's log: which
// variant each block of figures belongs to, and which baseline it is set against.
package prose

import (
	"cmp"
	"fmt"
	"regexp"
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
	first        int
	heading      heading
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
	byPerson, entries := isProse(doc), entriesOf(doc, blocks)
	markQuoted(doc, entries)
	var figures []*entry
	for _, e := range entries {
		if !e.Compares {
			checkAverages(doc, e)
		}
	}
	for _, e := range entries {
		if !e.Compares {
			if e.heading = headingOf(doc, e); len(e.Snapshots) == 0 || e.heading.strong {
				figures = append(figures, e)
			}
		}
	}
	takeCaptions(doc, figures)
	sections := slices.Concat(sectionsOf(doc, figures, byPerson), ownSections(entries))
	if len(sections) == 0 || !slices.ContainsFunc(figures, func(e *entry) bool { return e.section != nil }) {
		nameCases(figures, byPerson)
	}
	slices.SortStableFunc(sections, func(x, y *section) int { return cmp.Compare(x.line, y.line) })
	publish(sections, byPerson)
	for _, s := range sections {
		checkPercentages(doc, s)
	}
	noteFiltering(doc)
	return byPerson
}

func entriesOf(doc *text.Doc, blocks []*block.Block) []*entry {
	var entries []*entry
	at := 0
	free := func(before int) []int {
		var lines []int
		for ; at < len(doc.Lines) && doc.Lines[at].Number < before; at++ {
			switch line := doc.Lines[at]; {
			case line.Text == "\f": // another message begins
				lines = nil
			case !line.Claimed:
				lines = append(lines, at)
			}
		}
		return lines
	}
	for _, block := range blocks {
		if len(block.Settings) > 0 {
			continue
		}
		e := &entry{Block: block, above: free(block.FirstLine)}
		if e.first = min(at, len(doc.Lines)-1); len(entries) > 0 {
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

var sentenceLike = regexp.MustCompile(`(?:^| )(?:[A-Za-z][a-z']*,? ){7}`)

func isProse(doc *text.Doc) bool {
	sentences := 0
	for _, line := range doc.Lines {
		if line.Quote > 0 || line.Text == "\f" {
			return true
		}
		if !line.Claimed && sentenceLike.MatchString(line.Text) {
			if sentences++; sentences == 2 {
				return true
			}
		}
	}
	return false
}

// runs are the values that the block counts as results.
func (e *entry) runs() []block.Sample {
	return group.Filter(e.Samples, func(s block.Sample) bool { return s.Role == measure.Primary && s.Excluded == "" })
}

// fingerprint is equal for blocks of the same figures. That of a block that
// was trimmed at either end is part of the whole block's.
func fingerprint(block *block.Block) string {
	var out strings.Builder
	for _, sample := range block.Samples {
		if sample.Role == measure.Primary {
			fmt.Fprintf(&out, "|%s %v|", sample.Metric, sample.Value)
		}
	}
	for _, snapshot := range block.Snapshots {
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

// markQuoted finds the quoted blocks whose figures stand elsewhere in the file, quoted less or earlier.
func markQuoted(doc *text.Doc, entries []*entry) {
	depth := func(e *entry) int { return doc.Lines[e.first].Quote }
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
	byFigure := map[string]printed{}
	for _, p := range all {
		figures := strings.Split(strings.Trim(p.print, "|"), "||")
		if whole, seen := byFigure[figures[0]]; seen && p.print != "" && depth(p.entry) > 0 && strings.Contains(whole.print, p.print) {
			p.original, p.Part.Repeats = whole.entry, whole.FirstLine
			continue
		}
		for _, figure := range figures {
			if _, seen := byFigure[figure]; !seen {
				byFigure[figure] = p
			}
		}
	}
}

// nameCases keeps the blocks of a file without variants apart by their
// headings, if each has one and they differ.
func nameCases(entries []*entry, prose bool) {
	current, names := "", map[string]bool{}
	cases := make([]string, len(entries))
	for i, e := range entries {
		// Above a summary, a script may print anything; only what is set off is a heading.
		if h := e.heading; h.sub != "" && !h.again && (h.setOff || len(e.runs()) > 1) {
			current = h.sub
		} else if h.sentence != "" && prose && !h.again && !h.numbered {
			current = fmt.Sprintf("line %d", e.FirstLine)
		}
		if current == "" {
			return
		}
		cases[i], names[current] = current, true
	}
	if len(names) < 2 {
		return
	}
	for i, e := range entries {
		e.Part.Case = cases[i]
	}
}
