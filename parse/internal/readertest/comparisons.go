package readertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Shape is one way of writing a comparison, with the samples and the codes of
// the notes that it must give. Without samples, it must be left unclaimed.
type Shape struct{ Name, Input, Samples, Notes string }

// Post makes a document of the lines as they are, without cleaning them.
func Post(input string) *text.Doc {
	doc := &text.Doc{Source: "post.txt"}
	for i, line := range strings.Split(input, "\n") {
		doc.Lines = append(doc.Lines, text.Line{Number: i + 1, Text: line})
	}
	return doc
}

// Spell reads a document, and writes the result as a Shape has it.
func (read Reader) Spell(t *testing.T, doc *text.Doc) (samples, notes string) {
	t.Helper()
	blocks, err := read(doc)
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	for _, block := range blocks {
		for s := range block.Samples.All {
			parts = append(parts, fmt.Sprintf("%s %s %v", label.Title(label.Merge(block.Labels, s.Labels)), s.Metric, s.Value))
		}
	}
	return strings.Join(parts, "; "), noteCodes(doc)
}

// CheckShapes runs a subtest for each shape.
func (read Reader) CheckShapes(t *testing.T, shapes []Shape) {
	for _, c := range shapes {
		t.Run(c.Name, func(t *testing.T) {
			doc := Post(c.Input)
			if samples, notes := read.Spell(t, doc); samples != c.Samples || notes != c.Notes {
				t.Errorf("got  %s [%s]\nwant %s [%s]", samples, notes, c.Samples, c.Notes)
			}
			if c.Samples == "" && slices.ContainsFunc(doc.Lines, func(l text.Line) bool { return l.Claimed }) {
				t.Error("a line was claimed")
			}
		})
	}
}

// CheckDecimalFlag takes an input in which master has 1,234 ms and patched 1,300 ms.
func (read Reader) CheckDecimalFlag(t *testing.T, input string) {
	doc := Post(input)
	if _, err := read(doc); err == nil || !strings.Contains(err.Error(), "--decimal") || !strings.HasPrefix(err.Error(), "post.txt:") {
		t.Fatalf("got %v", err)
	}
	doc.Decimal = ','
	if samples, _ := read.Spell(t, doc); samples != "master time 1.234; patched time 1.3" {
		t.Error(samples)
	}
}

// CheckValueFlag takes an input in which master has 2 and patched 3, of no unit.
func (read Reader) CheckValueFlag(t *testing.T, input string) {
	doc := Post(input)
	doc.Value = "time:s"
	if samples, notes := read.Spell(t, doc); samples != "master time 2000; patched time 3000" || notes != "" {
		t.Error(samples, notes)
	}
}

// FuzzShapes checks the errors and the samples of inputs that grow from the shapes.
func (read Reader) FuzzShapes(f *testing.F, shapes []Shape) {
	for _, c := range shapes {
		f.Add(c.Input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		doc := Post(input)
		blocks, err := read(doc)
		if err != nil && !strings.HasPrefix(err.Error(), "post.txt:") {
			t.Errorf("%v names no line", err)
		}
		checkSamples(t, doc, blocks)
		for _, block := range blocks {
			for s := range block.Samples.All {
				if s.Labels[label.Variant] == "" {
					t.Errorf("%+v has no variant", s)
				}
			}
		}
	})
}
