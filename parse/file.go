package parse

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/pgverdict/pgverdict/parse/internal/assemble"
	"github.com/pgverdict/pgverdict/parse/internal/leftover"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgbench/txnlog"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const sniffBytes = 64 << 10

var ownData = regexp.MustCompile(`^(record,metric,unit,|<!-- pgverdict -->|<\?xml[^>]*>\s*<testsuites name="pgverdict")`)

// isOwnOutput knows the start of a report that pgverdict wrote.
func isOwnOutput(head []byte) bool {
	return ownData.Match(head[:min(len(head), 200)]) || bytes.Contains(head, []byte(`<meta name="generator" content="pgverdict`))
}

// reading is what the files of one call share.
type reading struct {
	Options
	buffer *bufio.Reader
	logs   *txnlog.Reader
}

func newReading(options Options) *reading {
	return &reading{Options: options, buffer: bufio.NewReaderSize(nil, sniffBytes), logs: txnlog.NewReader(options.Skip)}
}

// readFile tells what a file holds.
func (r *reading) readFile(file File) (*assemble.File, error) {
	read := &assemble.File{Source: file.Source, Skipped: file.Skipped}
	read.Path = file.Path
	if file.Skipped != "" {
		return read, nil
	}
	content := r.buffer
	content.Reset(file.Content)
	head, err := content.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", file.Source, err)
	}
	switch {
	case len(head) < sniffBytes && len(bytes.TrimSpace(head)) == 0:
		read.Skipped = "it is empty"
	case bytes.IndexByte(head[:min(len(head), 1024)], 0) >= 0:
		read.Skipped = "it is a binary file"
	// Named by itself, a text with this heading may be a mail that quotes a report.
	case isOwnOutput(head) || file.Path != "" && bytes.Contains(head, []byte("\nHow this was computed\n-----")):
		read.Skipped = "it is a report that pgverdict wrote"
	default:
		for _, f := range streamedFormats() {
			if f.detect(head) {
				return read, f.stream(r, f.name, read, content)
			}
		}
		return read, readText(read, content, file.Lines, r.Options)
	}
	return read, nil
}

func (r *reading) streamLog(format string, file *assemble.File, content *bufio.Reader) error {
	return file.ReadLog(format, r.logs, content)
}

// readText lets every reader have its turn on one file.
func readText(file *assemble.File, content io.Reader, lines []int, options Options) error {
	doc, err := text.ReadNumbered(file.Source, content, lines)
	if err != nil {
		return err
	}
	doc.Decimal = options.Decimal
	if len(options.Values) > 0 {
		doc.Value = options.Values[0]
	}
	tables := options.tables()
	// If no reader takes anything, the last word is advice on making a table of the file.
	for _, f := range append(textFormats(tables), format{name: "results", read: tables.Explain}) {
		if !slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return !line.Claimed && line.Text != "" }) {
			break
		}
		blocks, err := f.read(doc)
		if err != nil {
			return err
		}
		for _, block := range blocks {
			file.Blocks = append(file.Blocks, assemble.Block{Format: f.name, Block: block})
		}
	}
	slices.SortStableFunc(file.Blocks, func(a, b assemble.Block) int { return a.FirstLine - b.FirstLine })
	leftover.Note(doc)
	file.TakeText(doc)
	return nil
}
