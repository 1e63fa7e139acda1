package parse

import (
	"hash/maphash"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// precedent is what the readers made of the first short text of one shape. The files of a benchmark's
// runs differ only in their figures, so the first is for the others what a sketch is for a long text.
type precedent struct {
	first *block.File
	// settled is closed once the first has had its turns.
	settled chan struct{}
	// readers is nil unless a few will do. outcome is what they must then do.
	readers []format
	outcome outcome
}

// outcome is the lines that the readers took, and the kinds and places of their notes.
type outcome struct {
	claimed []bool
	notes   []measure.Note
}

func outcomeOf(doc *text.Doc) outcome {
	return outcome{group.Map(doc.Lines, func(line text.Line) bool { return line.Claimed }), slices.Clone(doc.Notes)}
}

func (o outcome) isLike(other outcome) bool {
	return slices.Equal(o.claimed, other.claimed) &&
		slices.EqualFunc(o.notes, other.notes, func(x, y measure.Note) bool { return x.Code == y.Code && x.Severity == y.Severity && x.Line == y.Line })
}

// precedents has one for each shape. Files are entered in their order, so the pace of the cores decides nothing.
type precedents struct {
	byShape map[uint64]*precedent
	shape   []byte
}

var shapeSeed = maphash.MakeSeed()

// enter returns nil for a text that is too long, or one shape too many.
func (all *precedents) enter(file *block.File, saved *text.Saved) *precedent {
	const mostShapes = 1024
	if saved.Size() > sniffBytes && !saved.HasFewLines() {
		return nil
	}
	all.shape = saved.AppendShape(all.shape[:0])
	key := maphash.Bytes(shapeSeed, all.shape)
	p := all.byShape[key]
	if p == nil && len(all.byShape) < mostShapes {
		p = &precedent{first: file, settled: make(chan struct{})}
		all.byShape[key] = p
	}
	return p
}

// release lets the others go on, however the reading of the first has ended.
func (p *precedent) release(file *block.File) {
	if p != nil && p.first == file {
		close(p.settled)
	}
}

// takeTurns is the function of that name for a text that may set a precedent, or follow one.
func (p *precedent) takeTurns(file *block.File, doc *text.Doc, formats []format) (untimed []*block.Block, err error) {
	if p == nil || doc.Sketch != nil {
		return takeTurns(file, doc, formats)
	}
	if p.first != file {
		<-p.settled // its turn with the workers came earlier
		return tryFirst(p.readers, func() bool { return outcomeOf(doc).isLike(p.outcome) }, file, doc, formats)
	}
	acted := make([]bool, len(formats))
	untimed, err = giveTo(formats, file, doc, func(i int) { acted[i] = true })
	if err == nil && len(file.Blocks) > 0 && !slices.ContainsFunc(doc.Notes, func(n measure.Note) bool { return n.Severity == measure.Warning }) {
		p.readers, p.outcome = readersLike(formats, acted, true), outcomeOf(doc)
	}
	return untimed, err
}
