package table

import (
	"slices"

	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Piece is a stretch of a stream, with the tables in it.
type Piece struct {
	*text.Doc
	Tables []*Table
	// End is the index of the first line that is left for the next piece.
	End int
}

// EachPiece is Find for a stream. A table that is longer than a piece comes in parts,
// each under the same header. The lines that read does not claim become the stream's rest.
func EachPiece(stream *text.Stream, wanted Wanted, read func(Piece)) error {
	var carried []text.Line
	repeated, continues := 0, false
	for !stream.Ended {
		doc, err := stream.Next(carried)
		if err != nil {
			return err
		}
		piece := Piece{Doc: doc, Tables: Find(doc, wanted), End: len(doc.Lines)}
		if continues && len(piece.Tables) > 0 {
			piece.Tables[0].Continues = true
		}
		var cut *Table
		if !stream.Ended {
			cut = piece.holdBack()
		}
		if piece.End <= repeated {
			carried = doc.Lines
			continue
		}
		var header []text.Line
		if cut != nil {
			header = slices.Clone(doc.Lines[cut.First:cut.Rows[0].Line])
		}
		carried = slices.Concat(header, doc.Lines[piece.End:])
		read(piece)
		stream.Release(doc.Lines[repeated:piece.End]...)
		repeated, continues = len(header), cut != nil
	}
	return nil
}

// holdBack ends the piece where the lines to come can no longer change how it is read,
// as they can for a cell of several lines. It returns the table that it had to cut, if any.
func (p *Piece) holdBack() (cut *Table) {
	p.End = max(0, len(p.Lines)-maxTextLines)
	open := slices.IndexFunc(p.Tables, func(t *Table) bool { return t.Last >= p.End })
	if open < 0 {
		return nil
	}
	t := p.Tables[open]
	next, _ := slices.BinarySearchFunc(t.Rows, p.End, func(row Row, line int) int { return row.Line - line })
	next = min(next, len(t.Rows)-1)
	if p.End-t.First < maxTextLines || next < 1 || t.Rows[next-1].Line == t.Rows[next].Line {
		p.Tables, p.End = p.Tables[:open], min(p.End, t.First)
		return nil
	}
	p.Tables, p.End = p.Tables[:open+1], t.Rows[next].Line
	t.Rows, t.Last, t.cutLine = t.Rows[:next], p.End-1, none
	t.damaged = slices.DeleteFunc(t.damaged, func(line int) bool { return line >= p.End })
	return t
}

// AcceptRows is Accept for samples, among which a damaged row spoils no other. It
// claims the table's lines but for the damaged ones, and returns the indexes of those.
func (t *Table) AcceptRows() (damaged []int) {
	t.doc.Claim(t.First, t.Last)
	for _, line := range t.damaged {
		t.doc.Lines[line].Claimed = false
	}
	if t.cutLine != none {
		return append(t.damaged, t.cutLine)
	}
	return t.damaged
}
