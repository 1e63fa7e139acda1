package parse

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/ledger"
	"github.com/pgverdict/pgverdict/parse/internal/rank"
	"github.com/pgverdict/pgverdict/parse/internal/read/headings"
	"github.com/pgverdict/pgverdict/parse/internal/read/prose"
	"github.com/pgverdict/pgverdict/parse/internal/read/psql"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// textReader is readText or queueText.
type textReader func(file *block.File, content io.Reader, lines []int) error

// readText lets every reader have its turn on one file.
func (r *reading) readText(file *block.File, content io.Reader, lines []int) error {
	saved, err := text.Load(file.Source, content)
	if err != nil {
		return postpone(file, err)
	}
	return r.readSaved(file, saved, lines, nil)
}

// queueText leaves that to the workers, once the file is in memory.
func (r *reading) queueText(file *block.File, content io.Reader, lines []int) error {
	saved, err := text.Load(file.Source, content)
	if err != nil {
		return postpone(file, err)
	}
	like := r.precedents.enter(file, saved)
	r.workers.add(file, saved.Size(), func() error {
		defer like.release(file)
		return r.readSaved(file, saved, lines, like)
	})
	return nil
}

// readSaved takes a precedent, or nil.
func (r *reading) readSaved(file *block.File, saved *text.Saved, lines []int, like *precedent) error {
	doc := saved.Split(lines)
	doc.Decimal, doc.Labels = r.Decimal, &r.labels
	if len(r.Values) > 0 {
		doc.Value = r.Values[0]
	}
	if saved.Size() <= sniffBytes && readAsPrinted(file, doc, r.formats) {
		seal(file, doc)
		return nil
	}
	if err := doc.Restore(); err != nil {
		return postpone(file, err)
	}
	tooWide := table.SetWideLineAside(doc, file.Path == "")
	untimed, err := like.takeTurns(file, doc, r.formats)
	if err != nil || file.Broken != nil {
		return err
	}
	for _, f := range r.lastResorts {
		// Advice on a table comes before the other notes, and so is not kept back by them.
		if file.Has(f.yieldsTo) || len(doc.Notes) > 0 && f.writer != byAnyProgram {
			continue
		}
		if err := f.readInto(file, doc); err != nil || file.Broken != nil {
			return err
		}
	}
	for i := 0; len(file.Blocks) > 1 && i < len(file.Blocks); i++ {
		file.Blocks[i].Unfold() // they may be held against each other
	}
	slices.SortStableFunc(file.Blocks, func(a, b *block.Block) int { return a.FirstLine - b.FirstLine })
	ledger.Audit(doc, file.Blocks)
	file.Plain = readPlain(file, doc, untimed)
	if len(file.Blocks) == 0 && tooWide >= 0 && file.Plain == nil {
		return postpone(file, doc.At(tooWide, table.ErrTooWide))
	}
	if len(file.Blocks) == 0 {
		if file.Path == "" && file.Plain == nil {
			ledger.Explain(doc)
		}
		skip(file, doc)
	} else {
		finish(file, doc)
	}
	file.Notes = doc.Notes
	rank.EmptyRestating(file)
	for _, b := range file.Blocks {
		b.Samples.Shrink()
	}
	return nil
}

// postpone leaves the error of a file inside a folder until it is known whether results lie beside it.
func postpone(file *block.File, err error) error {
	if file.Path == "" {
		return err
	}
	cause := strings.TrimPrefix(strings.TrimPrefix(err.Error(), file.Source), ": ")
	if after, hasLine := strings.CutPrefix(cause, ":"); hasLine {
		cause = "line " + after
	}
	file.Blocks, file.Broken, file.Skipped = nil, err, "it cannot be read ("+cause+")"
	return nil
}

var clientError = regexp.MustCompile(`^((pgbench|psql): (error|fatal|FATAL)|connection to .* failed|could not connect)`)

// skip gives the first thing that a reader said of the file as the reason.
func skip(file *block.File, doc *text.Doc) {
	file.Skipped, file.ErrorLines = "no measurement was found in it", psql.ErrorLines(doc)
	file.Failed = slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return clientError.MatchString(line.Text[:min(len(line.Text), 200)]) })
	if len(doc.Notes) > 0 {
		file.Skipped += fmt.Sprintf(" (line %d: %s)", doc.Notes[0].Line, strings.TrimSuffix(doc.Notes[0].Message, "."))
	}
}

// finish reads what the text around the blocks says about them. The text is then let go.
func finish(file *block.File, doc *text.Doc) {
	seal(file, doc)
	file.Prose = prose.Outline(doc, file.Blocks)
	file.Headings = headings.Find(doc, file.Blocks, file.Prose)
}

// seal gives a file the numbers of its blocks, and its digest.
func seal(file *block.File, doc *text.Doc) {
	for i, b := range file.Blocks {
		b.Number = i + 1
	}
	const part = 4096
	file.Digest = sha256.Sum256(slices.Concat(group.MapOnAllCores(slices.Collect(slices.Chunk(doc.Lines, part)), digestOf)...))
}

func digestOf(lines []text.Line) []byte {
	hash, piece := sha256.New(), make([]byte, 0, 1024)
	for i, line := range lines {
		if piece = append(append(piece, line.Text...), '\n'); len(piece) > 512 || i == len(lines)-1 {
			_, _ = hash.Write(piece) // a hash never fails
			piece = piece[:0]
		}
	}
	return hash.Sum(nil)
}
