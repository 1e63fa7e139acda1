// Package ledger checks the readers. In a table, a list or a block that is used, every
// number must end as a run, a label, or a figure that the author derived from the
// others; around them, so must all that looks like a result. The rest gets a note.
//
//	master, 8 clients: 41.0 ms (+3%, 39.2 ms warm)    a label, a run, a derived figure, and one that is left
package ledger

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	// mostListed is how many figures a note names.
	mostListed = 6
	// longestLine is more than any row or item takes, in bytes.
	longestLine = 4096
)

// Audit notes what the readers left. The blocks must be in the order of their lines.
func Audit(doc *text.Doc, blocks []*block.Block) {
	notePrinted(doc)
	if len(blocks) == 0 {
		return
	}
	a := newAudit(doc, blocks)
	for _, b := range blocks {
		if b.Typed || isEntered(b) && a.pasted && doc.Value == "" {
			a.noteUnread(a.auditBlock(b))
		}
	}
	a.noteUnread(a.auditRest())
}

// isEntered reports a block whose reader says which numbers it took, and that is short enough to have been pasted.
func isEntered(b *block.Block) bool {
	return b.Typed || b.Samples.Len() > 0 && b.Samples.At(0).Text != "" && b.MayBePasted()
}

// audit is the ledger of one file.
type audit struct {
	doc    *text.Doc
	blocks []*block.Block
	// pasted says that a person put the text together.
	pasted bool
	// noted has the numbers of the lines of which another note already says that they were not used.
	noted map[int]bool
	// read is worked out once a figure is to be held against it.
	read func() results
}

func newAudit(doc *text.Doc, blocks []*block.Block) *audit {
	a := &audit{doc: doc, blocks: blocks, pasted: doc.Markdown || doc.IsProse() || block.AreTyped(blocks), noted: map[int]bool{}}
	for _, n := range group.Filter(doc.Notes, note.StopsGate) {
		a.noted[n.Line] = true
	}
	a.read = sync.OnceValue(func() results { return resultsOf(blocks) })
	return a
}

// line is a line's text, made plain, and the figures in it that are still to be accounted for.
type line struct {
	text    string
	figures []figure.Found
}

// beforeSpread matches the "±" of a spread, and a statistic's name that comes after a figure, as in "41 ms (min 39".
var beforeSpread = regexp.MustCompile(`(?i)(±|\+/?-|\d[^|\t]*?[(\[,; ](` + lex.StatisticWords() + `|sd|σ|med) ?[:=]?) ?$`)

// lineAt reads the line at index. top is the index of the first line of its table or paragraph, which shows whether commas part cells.
func (a *audit) lineAt(index, top int) line {
	content := a.doc.Lines[index].Text
	if len(content) > longestLine || a.noted[a.doc.Lines[index].Number] || !strings.ContainsAny(content, "0123456789") {
		return line{text: content}
	}
	if header := a.doc.Lines[top].Text; commaBorder.MatchString(header) && !strings.ContainsAny(header, text.Bars+"\t;") {
		content = withSemicolons(content)
	}
	l := line{text: figure.Plain(content)}
	// Ratios and spreads are derived by their form. The readers check them.
	l.figures = slices.DeleteFunc(figure.Find(l.text, index), func(f figure.Found) bool {
		return figure.IsRelative(f.Unit) || beforeSpread.MatchString(l.text[max(0, f.From-60):f.From])
	})
	return l
}

var commaBorder = regexp.MustCompile(`[^\d ],\S|,[^\d ]`)

// withSemicolons replaces the commas of CSV, so that "8,812,840" is not taken for one number.
func withSemicolons(row string) string {
	parts := strings.Split(row, `"`)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], ",", ";")
	}
	return strings.Join(parts, `"`)
}

// indexOf returns the index of the first line that has the number, or a later one.
func (a *audit) indexOf(number int) int {
	index, _ := slices.BinarySearchFunc(a.doc.Lines, number, func(l text.Line, number int) int { return l.Number - number })
	return index
}

func (a *audit) noteUnread(unread []figure.Found) {
	if len(unread) == 0 {
		return
	}
	listed := group.Map(unread, func(f figure.Found) string {
		return fmt.Sprintf("%s (line %d)", strings.TrimSpace(f.Number+" "+f.Unit), a.doc.Lines[f.Line].Number)
	})
	a.doc.Note(unread[0].Line, note.UnreadFigures.Say("The answer leaves out %s of %s: %s.",
		unit.Plural(len(unread), "figure"), a.doc.Source, phrase.Listed(listed, mostListed)))
}
