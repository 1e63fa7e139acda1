// Package text turns a file into clean, numbered lines, once, for all readers,
// and keeps track of which lines they have used. Cleaning removes what was
// added after a program printed a line: colours, a mail's quote marks and
// wrapping, a log collector's prefixes, and Markdown.
//
//	> [10:05:01] tps = 812.4    gives "tps = 812.4", with Quote 1
package text

import (
	"fmt"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
)

// Line is one line of a file, without its line end.
type Line struct {
	// Number is the line's place in the file as it was saved, from 1.
	Number int
	Text   string
	// Quote is how deep the line was quoted in a mail; the marks are not in Text.
	Quote int32
	// Claimed says that a reader has understood the line. Later readers pass
	// over it, and it is not taken for a heading.
	Claimed bool
	// Reserved marks a claimed line that is kept for a reader whose turn comes later.
	Reserved bool
	// Statistics marks the last line of a statistics view's dump, whose query is no benchmark.
	Statistics bool
}

// Doc is a text file that the readers take turns on.
type Doc struct {
	Source string
	Lines  []Line
	// Value is what the user said that numbers without a name are, as NAME or NAME:UNIT.
	Value string
	// CutShort says that the last line has no line end.
	CutShort bool
	// Markdown says that the text had a fence, or the rule of a Markdown table.
	Markdown bool
	// Decimal is the decimal mark that the user named, for tables that do not
	// show theirs: a point, a comma, or 0 if none was named.
	Decimal rune
	Notes   []measure.Note
	// TablesFound counts those whose header a reader knew, whether or not it then took them.
	TablesFound int
	// Labels lets the texts of one call share theirs. It may be nil.
	Labels *label.Drafts
	// Sketch is nil for a text that is short, or too varied to gain by one.
	Sketch *Sketch
	// Reservation is what a reader found in the lines that it reserved, for its later turn.
	Reservation Reservation
}

// Reservation spares a reader a second search. Its type is the reader's own, which this package cannot import.
type Reservation interface {
	// Holds reports whether the lines are claimed as they were at the search.
	Holds(*Doc) bool
}

// Origin is the place of the line at index.
func (d *Doc) Origin(index int) measure.Origin {
	return measure.Origin{Source: d.Source, Line: d.Lines[index].Number}
}

// ChangesVoice reports whether the line at index starts another message, or
// another depth of quotation. No measurement goes on across it.
//
//	> Time: 41.0 ms
//	> Time: 42.0 ms    false
//	Time: 35.0 ms      true
func (d *Doc) ChangesVoice(index int) bool {
	return d.Lines[index].Text == Boundary || index > 0 && d.Lines[index].Quote != d.Lines[index-1].Quote
}

// Claim marks the lines from index first to index last, inclusive, as understood.
func (d *Doc) Claim(first, last int) {
	for i := first; i <= last; i++ {
		d.Lines[i].Claimed = true
	}
}

// Note records a note about the line at index.
func (d *Doc) Note(index int, draft note.Draft) {
	d.Notes = append(d.Notes, draft.At(d.Origin(index)))
}

// At puts the file and the line at index in front of an error.
func (d *Doc) At(index int, err error) error {
	return fmt.Errorf("%s:%d: %w", d.Source, d.Lines[index].Number, err)
}
