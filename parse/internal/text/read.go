package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
)

// The limits on a text file.
const (
	// MaxLine is in bytes.
	MaxLine = 16 << 20
	maxFile = 1 << 30
	// maxLines bounds the memory that short lines take. It leaves room for the
	// longest table with a rule or an empty line after every row.
	maxLines = 10_100_000
)

// Boundary is the text of the line that stands between two messages. It is claimed.
const Boundary = "\f"

// Read splits text into clean lines: those that a program printed, without
// what terminals, log collectors, mail and Markdown have added since.
func Read(source string, r io.Reader) (*Doc, error) { return ReadNumbered(source, r, nil) }

// ReadNumbered is Read for text that was decoded from a file, such as a mail.
// The text's line i, from 0, stands in that file on line numbers[i].
func ReadNumbered(source string, r io.Reader, numbers []int) (*Doc, error) {
	saved, err := Load(source, r)
	if err != nil {
		return nil, err
	}
	return saved.Clean(numbers)
}

// Load is the part of Read that needs the reader.
func Load(source string, r io.Reader) (*Saved, error) {
	saved := &Saved{source: source}
	return saved, saved.readFrom(r)
}

// Clean is the rest, with numbers as in ReadNumbered.
func (s *Saved) Clean(numbers []int) (*Doc, error) {
	doc := &Doc{Source: s.source, Lines: make([]Line, 0, s.lines), CutShort: s.cutShort}
	count := 0
	for _, chunk := range s.chunks {
		for raw := range strings.SplitSeq(chunk, string(s.lineEnd)) {
			number := count + 1
			if len(numbers) > 0 {
				number = numbers[min(count, len(numbers)-1)]
			}
			doc.addLine(number, raw)
			count++
		}
	}
	doc.stripQuotes()
	if err := doc.stripPrefixes(); err != nil {
		return nil, err
	}
	doc.stripMarkdown()
	doc.rejoinLines()
	doc.rejoinTables()
	return doc, nil
}

// addLine cleans and appends a line. As on a terminal, a carriage return erases
// what came before it, unless that is a measurement or a collector's prefix.
//
//	loading 40%\rloading 100%    loading 100%
//	tps = 812\rdone              two lines: tps = 812, done
//	10:05:01 \rtps = 812         10:05:01 tps = 812
func (d *Doc) addLine(number int, raw string) {
	line := strings.TrimRight(cleanCharacters(strings.TrimRight(raw, "\r")), "\r")
	kept := ""
	for {
		before, after, overwritten := strings.Cut(line, "\r")
		if !overwritten {
			break
		}
		if len(d.Lines) < maxLines && mayBeProgramLine(before) && programLine.MatchString(before) {
			d.Lines = append(d.Lines, Line{Number: number, Text: before})
		}
		if kept == "" && isOnlyPrefix(before) {
			kept = before
		}
		line = after
	}
	d.Lines = append(d.Lines, Line{Number: number, Text: kept + line, Claimed: line == Boundary})
}

// Saved holds a file in large pieces, which its lines share.
type Saved struct {
	source string
	// chunks hold whole lines, and lack the last one's end.
	chunks      []string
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
		if s.size > maxFile {
			return fmt.Errorf("%s: the text is over the limit of 1 GiB a file; split it", s.source)
		}
		if err := s.takeLines(pending, ended); err != nil || ended {
			return err
		}
	}
}

// takeLines moves the whole lines out of pending, and at the end the rest too.
func (s *Saved) takeLines(pending *bytes.Buffer, ended bool) error {
	data := pending.Bytes()
	if len(s.chunks) == 0 {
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
		return fmt.Errorf("%s: the text has over 10,000,000 lines, and the limit is 5,000,000 rows in a table; split it", s.source)
	}
	chunk := string(data[:end])
	if s.lineEnd == '\r' {
		chunk = strings.ReplaceAll(strings.ReplaceAll(chunk, "\r\n", "\r"), "\n", "\r")
	}
	s.chunks = append(s.chunks, chunk)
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
