package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// The limits on a text file, in bytes.
const (
	MaxLine = 16 << 20
	maxFile = 1 << 30
)

// escape matches a terminal's control sequences: colours, modes and window titles.
var escape = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\)|[()][0-9A-B]|[=>])`)

// Read splits UTF-8 text into clean lines.
func Read(source string, r io.Reader) (*Doc, error) {
	doc := &Doc{Source: source}
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, MaxLine+2)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if atEOF && len(data) > 0 && bytes.IndexByte(data, '\n') < 0 {
			doc.CutShort = true
		}
		return bufio.ScanLines(data, atEOF)
	})
	size := 0
	for scanner.Scan() {
		if size += len(scanner.Bytes()) + 1; size > maxFile {
			return nil, fmt.Errorf("%s: the text is over the limit of 1 GiB a file; split it", source)
		}
		doc.Lines = append(doc.Lines, Line{Number: len(doc.Lines) + 1, Text: clean(scanner.Text())})
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("%s:%d: the line is over the limit of 16 MiB", source, len(doc.Lines)+1)
	}
	if err := scanner.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return doc, nil
}

// clean returns the line as a terminal would have shown it.
func clean(line string) string {
	line = strings.TrimPrefix(line, "\ufeff")
	if strings.Contains(line, "\x1b") {
		line = escape.ReplaceAllString(line, "")
	}
	line = strings.TrimRight(line, "\r")
	return line[strings.LastIndexByte(line, '\r')+1:]
}
