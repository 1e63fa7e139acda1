// Package spool keeps records to be read again, in memory while they are few and in a temporary file after that.
package spool

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/pgverdict/pgverdict/internal/scratch"
)

// inMemory is the most bytes that wait for the file.
const inMemory = 4 << 20

// Spool is a list of records that only grows. The zero value is empty.
type Spool struct {
	file *os.File
	// written counts the bytes in the file, which come before those in recent.
	written int64
	recent  []byte
	err     error
	reader  *bufio.Reader
}

// End is the place after the last record.
func (s *Spool) End() int64 { return s.written + int64(len(s.recent)) }

// Add appends a record. A failure shows in Err.
func (s *Spool) Add(record []byte) {
	s.recent = append(binary.AppendUvarint(s.recent, uint64(len(record))), record...)
	if len(s.recent) < inMemory {
		return
	}
	if s.err == nil {
		s.err = s.spill()
	}
	s.written, s.recent = s.End(), s.recent[:0]
}

func (s *Spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = scratch.File(); err != nil {
			return err
		}
	}
	_, err = s.file.Write(s.recent)
	return err
}

// Err tells why records were lost, if any were.
func (s *Spool) Err() error {
	if s.err == nil {
		return nil
	}
	return fmt.Errorf("a log of this length needs a temporary file (%w); set TMPDIR to a folder with room", s.err)
}

// Each visits the records between two places that End gave, until visit reports false. A record is valid only during its visit.
func (s *Spool) Each(from, to int64, visit func(record []byte) bool) error {
	if s.err != nil {
		return s.Err()
	}
	var content io.Reader = bytes.NewReader(s.recent[max(0, from-s.written):max(0, to-s.written)])
	if from < s.written {
		content = io.MultiReader(io.NewSectionReader(s.file, from, min(to, s.written)-from), content)
	}
	if s.reader == nil {
		s.reader = bufio.NewReaderSize(nil, 64<<10)
	}
	s.reader.Reset(content)
	var record []byte
	for {
		length, err := binary.ReadUvarint(s.reader)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			record = slices.Grow(record[:0], int(length))[:length]
			_, err = io.ReadFull(s.reader, record)
		}
		if err != nil {
			return fmt.Errorf("reading a temporary file: %w", err)
		}
		if !visit(record) {
			return nil
		}
	}
}

// Close removes the file, if there is one.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing more can be done about a failure
	}
	*s = Spool{err: os.ErrClosed}
}
