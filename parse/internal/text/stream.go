package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
)

// PieceBytes is how much of a stream is cut into lines at a time.
const PieceBytes = 2 << 20

// Stream hands a text to one reader in pieces, for files that may not fit in memory
// as lines. Only the characters are cleaned: a sampler's time in front of a line stays.
type Stream struct {
	Source string
	// Ended says that the latest piece was the last.
	Ended bool
	Notes []measure.Note

	content    io.Reader
	numbers    []int
	pieceBytes int64
	pending    bytes.Buffer
	lineEnd    byte
	count      int

	rest        strings.Builder
	restNumbers []int
	inGap       bool
}

// NewStream takes the numbers of the lines as Split does, and about how many bytes make a piece.
func NewStream(source string, content io.Reader, numbers []int, pieceBytes int64) *Stream {
	return &Stream{Source: source, content: content, numbers: numbers, pieceBytes: pieceBytes, inGap: true}
}

// Next returns the next piece, which begins with the lines that the reader carries over from the last.
func (s *Stream) Next(carried []Line) (*Doc, error) {
	_, err := io.CopyN(&s.pending, s.content, s.pieceBytes)
	s.Ended = errors.Is(err, io.EOF)
	if err != nil && !s.Ended {
		return nil, fmt.Errorf("%s: %w", s.Source, err)
	}
	data := s.pending.Bytes()
	if s.count == 0 {
		s.lineEnd = lineEndOf(data)
	}
	end := bytes.LastIndexByte(data, s.lineEnd) + 1
	if len(data)-end > MaxLine {
		return nil, fmt.Errorf("%s:%d: the line is over the limit of 16 MiB", s.Source, s.count+1)
	}
	doc := &Doc{Source: s.Source, CutShort: s.Ended && end < len(data)}
	doc.Lines = append(make([]Line, 0, len(carried)+bytes.Count(data, []byte{s.lineEnd})+1), carried...)
	if s.Ended {
		end = len(data)
	}
	for whole := string(s.pending.Next(end)); whole != ""; s.count++ {
		var raw string
		raw, whole, _ = strings.Cut(whole, string(rune(s.lineEnd)))
		number := s.count + 1
		if len(s.numbers) > 0 {
			number = s.numbers[min(s.count, len(s.numbers)-1)]
		}
		doc.addLine(number, raw)
	}
	return doc, nil
}

// Release keeps, of the lines that the reader is done with, those that it did not claim.
// One blank line stands for each stretch of the others.
func (s *Stream) Release(lines ...Line) {
	for _, line := range lines {
		isGap := line.Claimed || IsBlank(line.Text)
		if isGap && s.inGap {
			continue
		}
		if !isGap {
			s.rest.WriteString(line.Text)
		}
		s.rest.WriteByte('\n')
		s.restNumbers, s.inGap = append(s.restNumbers, line.Number), isGap
	}
}

// Rest returns the text that was released unclaimed, and the number of each of its lines.
func (s *Stream) Rest() (rest string, numbers []int) { return s.rest.String(), s.restNumbers }

// Note records a note about the line of that number.
func (s *Stream) Note(number int, draft note.Draft) {
	s.Notes = append(s.Notes, draft.At(measure.Origin{Source: s.Source, Line: number}))
}
