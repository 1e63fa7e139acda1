package source

import (
	"bufio"
	"compress/bzip2"
	"io"
)

// isBzip2 also looks at the mark of the first block, or of an empty stream's
// end, because "BZh9" could be the start of a text.
func isBzip2(head []byte) bool {
	if len(head) < 4 || string(head[:3]) != "BZh" || head[3] < '1' || head[3] > '9' {
		return false
	}
	mark := string(head[4:min(len(head), 10)]) // shorter, if the file is cut
	return mark == "1AY&SY"[:len(mark)] || mark == "\x17\x72\x45\x38\x50\x90"[:len(mark)]
}

func decodeBzip2(packed *bufio.Reader) (io.ReadCloser, error) {
	return io.NopCloser(bzip2.NewReader(packed)), nil
}
