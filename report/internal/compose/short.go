package compose

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// A short report takes in what bears on the answer up to usualLines, and any other note up to spareLines.
const (
	usualLines = 30
	spareLines = 22
)

// room is how much of each essential part a short report has, if it then fits in so many lines.
type room struct {
	lines                              int
	sentences, rows, warnings, reasons int
	// quietRows is the size up to which a table is filled with rows that show nothing.
	quietRows int
	// letters is the length at which any text is cut.
	letters int
}

// rooms are tried in turn. The last fits whatever the names are.
func rooms() []room {
	return []room{
		{lines: usualLines, sentences: 6, rows: 12, quietRows: 12, warnings: 6, reasons: 5, letters: 600},
		{lines: 40, sentences: 6, rows: 9, quietRows: 4, warnings: 6, reasons: 5, letters: 600},
		{lines: 48, sentences: 4, rows: 6, quietRows: 3, warnings: 6, reasons: 4, letters: 300},
		{lines: 60, sentences: 3, rows: 4, quietRows: 2, warnings: 4, reasons: 3, letters: 300},
		{lines: 60, sentences: 1, rows: 2, quietRows: 1, warnings: 2, reasons: 1, letters: 200},
		{lines: 60, reasons: 1, letters: 80},
	}
}

// draft is a short report whose parts can still be changed.
type draft struct {
	*composer
	room     room
	head     doc.Document
	main     []doc.Block
	exhibits []doc.Block
	notes    shortNotes
	outcome  doc.Section
	closing  string
}

// Short words a result as a reply that someone would post. lines measures a document as text.
func Short(result *compare.Result, options Options, lines func(*doc.Document) int) *doc.Document {
	options.Brief = true
	c := newComposer(result, options)
	c.lines = lines
	full := c.whole()
	var d *draft
	for _, r := range rooms() {
		if d = c.essentials(full, r); lines(d.document()) <= r.lines {
			break
		}
	}
	d.tell(group.Filter(d.notes.untold, note.IsNotable), usualLines)
	for _, exhibit := range c.exhibitsOf(full, d.main) {
		d.try(usualLines, func() { d.exhibits = slices.Concat(d.exhibits, []doc.Block{exhibit}) })
	}
	d.tell(d.notes.untold, spareLines)
	return d.document()
}

func (c *composer) essentials(full *doc.Document, r room) *draft {
	d := &draft{composer: c, room: r, head: *full, closing: closingWith(nil, full)}
	details := c.mainDetails()
	if d.head.Lead, d.head.Setup = details[:min(len(details), r.sentences)], joined(" ", c.setup(), strings.Join(c.nights(), "")); len(details) > r.sentences {
		d.closing = closingWith([]string{unit.Plural(len(details)-r.sentences, "more remark")}, full)
	}
	if r.rows > 0 {
		d.main = c.mainBlocks(full, r)
	}
	d.notes, d.outcome = c.shortNotes(r.warnings, d.head.Lead), c.shortGate(r.reasons)
	return d
}

func (c *composer) mainDetails() []string {
	return c.Answer.Details[:max(0, len(c.Answer.Details)-max(0, c.Answer.Asides))]
}

// try takes a change back unless the draft then has at most so many lines.
func (d *draft) try(lines int, change func()) {
	before := *d
	if change(); d.lines(d.document()) > lines {
		*d = before
	}
}

func (d *draft) tell(notes []measure.Note, lines int) {
	for _, n := range notes {
		d.try(lines, func() { d.notes = d.notes.telling(n, d.noteInBrief(n)) })
	}
}

func (d *draft) document() *doc.Document {
	short := d.head
	short.Sections = group.Filter([]doc.Section{
		{ID: "answer", Untitled: true, Blocks: slices.Concat(d.main, d.exhibits)}, {ID: "notes", Untitled: true, Blocks: d.notes.blocks()},
		d.outcome, {ID: "more", Untitled: true, Blocks: []doc.Block{{Paragraph: d.closing}}},
	}, func(s doc.Section) bool { return len(s.Blocks) > 0 })
	return short.Clipped(d.room.letters)
}

// closingWith names, in one line, what the whole report has besides.
func closingWith(parts []string, full *doc.Document) string {
	const opening, page, width = "--full adds ", "; -o FILE.html adds charts.", 72
	nouns := map[string]string{
		"notes": "notes", "plans": "plans", "statements": "statements", "io": "I/O", "latency": "latency", "counters": "counters", "waits": "waits",
		"log": "the log", "factors": "factors", "rankings": "rankings", "histories": "histories", "runs": "runs", "method": "the method",
	}
	for _, section := range full.Sections {
		if noun := nouns[section.ID]; noun != "" && slices.ContainsFunc(section.Blocks, func(b doc.Block) bool { return b.Only != doc.Page }) {
			parts = append(parts, noun)
		}
	}
	line := opening + phrase.And(parts) + page
	for n := len(parts) - 1; len(line) > width && n > 0; n-- {
		line = opening + strings.Join(parts[:n], ", ") + " and more" + page
	}
	return line
}
