package readertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Sampler is the function that a format of samples has in the table of inputs.
type Sampler func(*text.Stream) (*block.Block, error)

// Sifted is what a Sampler made of a text.
type Sifted struct {
	*block.Block
	// Notes has "code:line" for each note, and Rest the lines that were not claimed.
	Notes, Rest string
}

// Sift reads the input in pieces of about that many bytes. Any error fails the test.
func (read Sampler) Sift(t *testing.T, input string, pieceBytes int64) Sifted {
	t.Helper()
	stream := text.NewStream("in", strings.NewReader(input), nil, pieceBytes)
	b, err := read(stream)
	if err != nil {
		t.Fatal(err)
	}
	var notes []string
	for _, n := range stream.Notes {
		notes = append(notes, fmt.Sprintf("%s:%d", n.Code, n.Line))
	}
	rest, _ := stream.Rest()
	return Sifted{b, strings.Join(notes, " "), strings.TrimSpace(rest)}
}

// Names lists the recordings of a folder under Testdata.
func Names(t testing.TB, folder string) []string {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(Testdata, folder))
	if err != nil || len(entries) == 0 {
		t.Fatal("no recordings", err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
