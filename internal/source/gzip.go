package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b")) }

func decodeGzip(packed *bufio.Reader) (io.ReadCloser, error) {
	g := &gzipStreams{packed: packed}
	return io.NopCloser(g), g.next()
}

// gzipStreams joins streams itself, to allow the zeros with which BSD tar pads a pipe.
type gzipStreams struct {
	packed *bufio.Reader
	stream gzip.Reader
}

func (g *gzipStreams) next() error {
	err := g.stream.Reset(g.packed)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	g.stream.Multistream(false)
	return err
}

func (g *gzipStreams) Read(p []byte) (int, error) {
	for {
		n, err := g.stream.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		more, err := skipPadding(g.packed)
		if err != nil {
			return n, err
		}
		if !more {
			return n, io.EOF
		}
		if err := g.next(); err != nil || n > 0 {
			return n, err
		}
	}
}
