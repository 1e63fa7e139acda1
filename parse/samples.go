package parse

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// hasSamples knows a sampler's output. Samples that a post or a mail quotes are of no run that is here.
func hasSamples(head []byte) bool {
	if !slices.ContainsFunc(sampleFormats(), func(f sampleFormat) bool { return f.detect(head) }) {
		return false
	}
	doc, err := text.Read("", bytes.NewReader(head))
	return err == nil && !doc.Markdown && !slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return line.Quote > 0 || line.Text == text.Boundary })
}

// sifted is a file whose samples have been taken out.
type sifted struct {
	blocks []*block.Block
	notes  []measure.Note
	// rest is what no sampler printed, and numbers has the number of each of its lines.
	rest    string
	numbers []int
}

// streamSamples reads a file of samples. Results that stand among them are read as in any other
// file, with the samples in their place as long as those fit in memory.
func (r *reading) streamSamples(file *block.File, content *bufio.Reader) error {
	head, _ := content.Peek(sniffBytes) // the caller has seen any error
	formats := group.Filter(sampleFormats(), func(f sampleFormat) bool { return f.detect(head) })
	var whole heldText
	samples, err := sift(file.Source, io.TeeReader(content, &whole), formats)
	if err != nil {
		return postpone(file, err)
	}
	// The user may name a column of the samples as what was measured.
	if len(samples.blocks) > 0 && len(r.Values) == 0 && !r.holdsAny(*file, samples) {
		file.Blocks, file.Notes = samples.blocks, samples.notes
		numberBlocks(file)
		return nil
	}
	if whole.overflowed {
		err = r.readOther(file, strings.NewReader(samples.rest), samples.numbers)
	} else {
		err = r.readOther(file, &whole.kept, nil)
	}
	if err == nil && file.Broken == nil {
		samples.addTo(file)
	}
	return err
}

// sift lets each format take its lines out of what the one before it left.
func sift(source string, content io.Reader, formats []sampleFormat) (sifted, error) {
	var s sifted
	for _, f := range formats {
		stream := text.NewStream(source, content, s.numbers, text.PieceBytes)
		b, err := f.read(stream)
		if err != nil {
			return s, err
		}
		if b != nil {
			s.blocks = append(s.blocks, b)
		}
		s.notes = append(s.notes, stream.Notes...)
		s.rest, s.numbers = stream.Rest()
		content = strings.NewReader(s.rest)
	}
	return s, nil
}

// holdsAny reports whether a reader makes anything of what stands between the samples.
func (r *reading) holdsAny(file block.File, samples sifted) bool {
	if samples.rest == "" {
		return false
	}
	err := r.readOther(&file, strings.NewReader(samples.rest), samples.numbers)
	return err != nil || isTaken(&file)
}

// readOther reads a text of no streamed format.
func (r *reading) readOther(file *block.File, source io.Reader, lines []int) error {
	content := bufio.NewReaderSize(source, sniffBytes)
	if head, _ := content.Peek(sniffBytes); file.Path != "" && len(head) == sniffBytes { // the text is in memory
		return r.readLong(file, content, head, lines, r.readText)
	}
	return r.readText(file, content, lines)
}

// addTo gives the samples to a file that the other readers have had. They come last, so that no block changes its number.
// A single listing among results is a picture, and no measure of a run's waits.
func (s sifted) addTo(file *block.File) {
	timed := group.Filter(s.blocks, func(b *block.Block) bool { return b.Watch.Last.After(b.Watch.First.Time) })
	switch {
	case file.Skipped == "" && !file.Prose && len(timed) > 0:
		file.Blocks, file.Notes = append(file.Blocks, timed...), append(file.Notes, s.notes...)
	case isTaken(file):
	case len(s.blocks) > 0:
		*file = block.File{Source: file.Source, Path: file.Path, Blocks: s.blocks, Notes: s.notes}
	case len(s.notes) > 0:
		file.Notes = s.notes
		file.Skipped = fmt.Sprintf("its samples cannot be used (line %d: %s)", s.notes[0].Line, strings.TrimSuffix(s.notes[0].Message, "."))
	}
	numberBlocks(file)
}

func numberBlocks(file *block.File) {
	for i, b := range file.Blocks {
		if b.Kind == block.Witness {
			b.Number = i + 1
		}
	}
}

// heldText keeps what is written to it, unless that becomes too much.
type heldText struct {
	kept       bytes.Buffer
	overflowed bool
}

func (h *heldText) Write(p []byte) (int, error) {
	const most = 16 << 20
	if h.overflowed || h.kept.Len()+len(p) > most {
		*h = heldText{overflowed: true}
		return len(p), nil
	}
	return h.kept.Write(p)
}
