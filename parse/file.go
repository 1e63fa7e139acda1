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
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const sniffBytes = 64 << 10

// ownOutput matches the start of a report that pgverdict wrote.
var ownOutput = regexp.MustCompile(`^(\{\s*"schema":\s*\d+,\s*"generator":\s*"pgverdict|record,metric,unit,)|<meta name="generator" content="pgverdict`)

// readFile lets every reader have its turn on one file.
func readFile(file File, options Options) (*assemble.File, error) {
	read := &assemble.File{Source: file.Source, Skipped: file.Skipped}
	read.Path = file.Path
	if file.Skipped != "" {
		return read, nil
	}
	content := bufio.NewReaderSize(file.Content, sniffBytes)
	head, err := content.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", file.Source, err)
	}
	switch {
	case len(head) < sniffBytes && len(bytes.TrimSpace(head)) == 0:
		read.Skipped = "it is empty"
	case bytes.IndexByte(head[:min(len(head), 1024)], 0) >= 0:
		read.Skipped = "it is a binary file"
	case ownOutput.Match(head):
		read.Skipped = "it is a report that pgverdict wrote"
	default:
		return read, readText(read, content, options)
	}
	return read, nil
}

func readText(file *assemble.File, content io.Reader, options Options) error {
	doc, err := text.Read(file.Source, content)
	if err != nil {
		return err
	}
	doc.Decimal = options.Decimal
	for _, f := range formats() {
		blocks, err := f.read(doc)
		if err != nil {
			return err
		}
		for _, block := range blocks {
			file.Blocks = append(file.Blocks, assemble.Block{Format: f.name, Block: block})
		}
	}
	slices.SortStableFunc(file.Blocks, func(a, b assemble.Block) int { return a.FirstLine - b.FirstLine })
	file.TakeText(doc)
	return nil
}
