package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/pgverdict/pgverdict/internal/scratch"
)

// Saved holds a file in large pieces, which its lines share.
type Saved struct {
	source string
	// chunks hold whole lines, and lack the last one's end.
	chunks []string
	// waiting has them until the text is known to be within the limits.
	waiting     scratch.Queue
	lineEnd     byte
	size, lines int
	cutShort    bool
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (s *Saved) readFrom(r io.Reader) error {
	pending := buffers.Get().(*bytes.Buffer)
	defer func() { pending.Reset(); buffers.Put(pending) }()
	for {
		n, err := io.CopyN(pending, r, 1<<20)
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended {
			return fmt.Errorf("%s: %w", s.source, err)
		}
		s.size += int(n)
		if s.size > MaxFile {
			return fmt.Errorf("%s: %w", s.source, ErrTooLarge)
		}
		if err := s.takeLines(pending, ended); err != nil || ended {
			return err
		}
	}
}

// takeLines moves the whole lines out of pending, and at the end the rest too.
func (s *Saved) takeLines(pending *bytes.Buffer, ended bool) error {
	data := pending.Bytes()
	if s.lines == 0 {
		s.lineEnd = lineEndOf(data)
	}
	if ended && s.lineEnd == '\r' {
		data = bytes.TrimSuffix(data, []byte("\n"))
	}
	first, _, _ := bytes.Cut(data, []byte{s.lineEnd})
	if len(bytes.TrimSuffix(first, []byte("\r"))) > MaxLine {
		return fmt.Errorf("%s:%d: the line is over the limit of 16 MiB", s.source, s.lines+1)
	}
	end := bytes.LastIndexByte(data, s.lineEnd)
	if ended && end < len(data)-1 {
		end, s.cutShort = len(data), len(data) == pending.Len()
	}
	if end < 0 {
		return nil
	}
	s.lines += bytes.Count(data[:end], []byte{s.lineEnd}) + 1
	if s.lines > maxLines {
		return fmt.Errorf("%s: the text has over 10,100,000 lines, and the limit is 5,000,000 rows in a table; split it", s.source)
	}
	chunk := data[:end]
	if s.lineEnd == '\r' {
		chunk = bytes.ReplaceAll(bytes.ReplaceAll(chunk, []byte("\r\n"), []byte("\r")), []byte("\n"), []byte("\r"))
	}
	s.waiting.Add(chunk)
	pending.Next(end + 1)
	return nil
}

// lineEndOf returns '\r' for text whose lines end in nothing else, as spreadsheets on a Mac save it, and otherwise '\n'.
func lineEndOf(start []byte) byte {
	start = bytes.TrimSuffix(start, []byte("\n"))
	if bytes.IndexByte(start, '\n') < 0 && bytes.IndexByte(start, '\r') >= 0 {
		return '\r'
	}
	return '\n'
}

// Size is in bytes.
func (s *Saved) Size() int { return s.size }

// HasFewLines reports a text that is too short for a sketch, though its lines may be as wide as those of pg_settings.
func (s *Saved) HasFewLines() bool { return s.lines < shortestSketched && s.size < 4<<20 }

// AppendShape appends the text with a 0 for each run of digits.
func (s *Saved) AppendShape(shape []byte) []byte {
	for _, chunk := range s.chunks {
		at, afterDigit := len(shape), 0
		shape = append(slices.Grow(shape, len(chunk)+1), chunk...)
		for _, c := range shape[at:] { // without a branch, which the digits would often mislead
			isDigit := 0
			if c-'0' < 10 {
				isDigit, c = 1, '0'
			}
			shape[at] = c
			at, afterDigit = at+1-isDigit&afterDigit, isDigit
		}
		shape = append(shape[:at], s.lineEnd)
	}
	if s.cutShort {
		return shape[:len(shape)-1]
	}
	return shape
}
