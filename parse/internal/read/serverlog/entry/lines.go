package entry

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// line is one line of a file, without its end.
type line struct {
	number int
	text   []byte
	// time and pid are those that a log collector added, if any.
	time Stamp
	pid  int
}

// eachLine passes over what a line has beyond text.MaxLine.
func eachLine(content *bufio.Reader, take func(line)) (count int, cutShort bool, err error) {
	var long []byte
	for {
		piece, err := content.ReadSlice('\n')
		if isFull := errors.Is(err, bufio.ErrBufferFull); isFull || len(long) > 0 {
			long = append(long, piece[:min(len(piece), text.MaxLine-len(long))]...)
			if isFull {
				continue
			}
			piece, long = long, long[:0]
		}
		atEnd := err == io.EOF //nolint:errorlint // a wrapped EOF is a broken stream
		if err != nil && !atEnd {
			return count, false, err
		}
		if len(piece) > 0 {
			count++
			take(line{number: count, text: trimLine(piece)})
		}
		if atEnd {
			return count, !isBlank(piece), nil
		}
	}
}

// colour is what docker compose and its like put around a name.
var colour = regexp.MustCompile(`\x1b\[[\d;]*[mK]`)

// noBreakSpace is what a web page makes of a space beside another.
const noBreakSpace = "\u00a0"

// trimLine also drops colours, and the zero bytes that a crash, or rotation by truncating, leaves before the next entry.
func trimLine(piece []byte) []byte {
	if bytes.IndexByte(piece, '\x1b') >= 0 {
		piece = colour.ReplaceAll(piece, nil)
	}
	if bytes.Contains(piece, []byte(noBreakSpace)) {
		piece = bytes.ReplaceAll(piece, []byte(noBreakSpace), []byte(" "))
	}
	for len(piece) > 0 && (piece[len(piece)-1] == '\n' || piece[len(piece)-1] == '\r') {
		piece = piece[:len(piece)-1]
	}
	for len(piece) > 0 && piece[0] == 0 {
		piece = piece[1:]
	}
	return piece
}

// linesOf cuts the head of a file.
func linesOf(head []byte) []line {
	var lines []line
	for piece := range bytes.Lines(head) {
		lines = append(lines, line{number: len(lines) + 1, text: trimLine(piece)})
	}
	return lines
}
