// Package readertest holds what the tests of several readers share.
package readertest

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Testdata is the folder of recordings, as seen from a reader's package.
const Testdata = "../../../../testdata/"

// Reader is the function that a format has in the table of inputs.
type Reader func(*text.Doc) ([]block.Block, error)

// Recording returns the content of a file under Testdata.
func Recording(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(Testdata + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Read cleans the input and reads it. Any error fails the test.
func (read Reader) Read(t *testing.T, input string) (*text.Doc, []block.Block) {
	t.Helper()
	doc, err := text.Read("in", strings.NewReader(input))
	if err != nil {
		t.Fatal(err)
	}
	blocks, err := read(doc)
	if err != nil {
		t.Fatal(err)
	}
	return doc, blocks
}

// Snapshots gives each reader its turn, and returns the codes of their notes too.
func Snapshots(input string, readers ...Reader) (snapshots []block.Snapshot, codes string, err error) {
	doc, err := text.Read("in", strings.NewReader(input))
	if err != nil {
		return nil, "", err
	}
	for _, read := range readers {
		blocks, err := read(doc)
		if err != nil {
			return nil, "", err
		}
		for _, block := range blocks {
			snapshots = append(snapshots, block.Snapshots...)
		}
	}
	return snapshots, noteCodes(doc), nil
}

func noteCodes(doc *text.Doc) string {
	var codes []string
	for _, note := range doc.Notes {
		codes = append(codes, note.Code)
	}
	return strings.Join(codes, " ")
}

// Unclaimed returns the lines that no reader understood, blank ones aside.
func Unclaimed(doc *text.Doc) (lines []string) {
	for _, line := range doc.Lines {
		if !line.Claimed && strings.TrimSpace(line.Text) != "" {
			lines = append(lines, line.Text)
		}
	}
	return lines
}

// Values returns those of the samples that are kept, in order.
func Values(blocks []block.Block, keep func(block.Sample) bool) (kept []float64) {
	for _, block := range blocks {
		for sample := range block.Samples.All {
			if keep(sample) {
				kept = append(kept, sample.Value)
			}
		}
	}
	return kept
}

// Sketch writes the blocks, the notes and the unclaimed lines on one line.
func Sketch(doc *text.Doc, blocks []block.Block, describe func(block.Sample) string) string {
	var parts []string
	for _, block := range blocks {
		var samples []string
		for s := range block.Samples.All {
			samples = append(samples, describe(s))
		}
		parts = append(parts, "["+strings.Join(samples, " | ")+"]")
	}
	for _, note := range doc.Notes {
		parts = append(parts, "!"+note.Code)
	}
	for _, line := range Unclaimed(doc) {
		parts = append(parts, "<"+line+">")
	}
	return strings.Join(parts, " ")
}

// FuzzRecordings checks the samples of inputs that grow from a folder under Testdata.
func (read Reader) FuzzRecordings(f *testing.F, folder string) {
	paths, err := filepath.Glob(Testdata + folder + "/*")
	if err != nil || len(paths) == 0 {
		f.Fatal("no seeds", err)
	}
	for _, path := range paths {
		f.Add(Recording(f, folder+"/"+filepath.Base(path)))
	}
	f.Fuzz(func(t *testing.T, input string) {
		doc, blocks := read.Read(t, input)
		checkSamples(t, doc, blocks)
	})
}

// checkSamples wants each sample to be a measurement, from a claimed line of its block.
func checkSamples(t *testing.T, doc *text.Doc, blocks []block.Block) {
	t.Helper()
	claimed := map[int]bool{} // lines that were joined or split skip or share numbers
	for _, line := range doc.Lines {
		claimed[line.Number] = claimed[line.Number] || line.Claimed
	}
	for _, block := range blocks {
		for s := range block.Samples.All {
			if !(s.Value >= 0) || math.IsInf(s.Value, 0) || s.Resolution <= 0 {
				t.Errorf("%+v is no measurement", s)
			}
			if s.Line < block.FirstLine || s.Line > block.LastLine || !claimed[s.Line] {
				t.Errorf("line %d is unclaimed or outside its block", s.Line)
			}
		}
	}
}
