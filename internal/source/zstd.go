package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
)

// maxWindow bounds the memory that a file may demand of a decoder. It covers
// every preset of zstd and xz.
const maxWindow = 128 << 20

const errWindow = refusal("it was compressed with a window over the limit of 128 MiB; decompress it into a pipe, and read that as -")

func isZstd(head []byte) bool {
	// pzstd starts with a skippable frame.
	skippable := len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18"
	return skippable || bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd"))
}

func decodeZstd(packed *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxWindow))
	if err != nil {
		return nil, err
	}
	return zstdFrames{decoder.IOReadCloser()}, nil
}

type zstdFrames struct{ io.ReadCloser }

func (z zstdFrames) Read(p []byte) (int, error) {
	n, err := z.ReadCloser.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return n, errWindow
	}
	return n, err
}
