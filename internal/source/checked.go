package source

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// refusal is an error about data that is sound, but that we do not read.
type refusal string

func (r refusal) Error() string { return string(r) }

// checked words a layer's errors and remembers the first, which the decoder
// or the visitor that reads from it might swallow.
type checked struct {
	from io.Reader
	// layer is the name of what from decodes; outer is nil if it decodes nothing.
	layer  string
	outer  *checked
	walker *Walker
	err    error
}

func (c *checked) Read(p []byte) (int, error) {
	if c.err != nil {
		return 0, c.err
	}
	n, err := c.from.Read(p)
	if c.walker.Watch != nil {
		c.walker.Watch(c.walker.progress)
	}
	switch {
	case err == nil:
	case err == io.EOF && (c.outer == nil || c.outer.failure() == nil):
		c.err = io.EOF
	case c.outer == nil:
		c.err = fmt.Errorf("it cannot be read: %s", cause(err))
	default:
		c.err = c.outer.blame(c.layer, err)
	}
	return n, c.err
}

func (c *checked) failure() error {
	if errors.Is(c.err, io.EOF) {
		return nil
	}
	return c.err
}

// blame explains the error of a layer that reads from c. If c itself failed,
// that is the cause.
func (c *checked) blame(layer string, err error) error {
	if failure := c.failure(); failure != nil {
		return failure
	}
	if _, refused := errors.AsType[refusal](err); refused {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fmt.Errorf("the %s data is cut short; copy or download the file again", layer)
	}
	return fmt.Errorf("the %s data is broken (%w); copy or download the file again", layer, err)
}

// skipPadding passes the zeros that fill a last block, and tells whether more follows.
func skipPadding(r *bufio.Reader) (more bool, err error) {
	for range maxUnread {
		b, err := r.ReadByte()
		if errors.Is(err, io.EOF) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		if b != 0 {
			return true, r.UnreadByte()
		}
	}
	return false, errors.New("it is padded with over 1 GiB of zeros")
}

// counted adds what is read to the walker's progress.
type counted struct {
	from   io.Reader
	walker *Walker
}

func (c counted) Read(p []byte) (int, error) {
	n, err := c.from.Read(p)
	c.walker.progress.Read += int64(n)
	return n, err
}

// countedAt is counted for random access, where some bytes are read twice.
type countedAt struct {
	from   io.ReaderAt
	walker *Walker
}

func (c countedAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.from.ReadAt(p, offset)
	progress := &c.walker.progress
	progress.Read = min(progress.Read+int64(n), progress.Size)
	return n, err
}
