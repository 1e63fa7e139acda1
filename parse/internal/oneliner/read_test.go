package oneliner

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

type shape struct{ name, input, samples, notes string }

const (
	ambiguous = "master: 1,234 ms, patched: 1,300 ms"
	unitless  = "master=2 patched=3"
)

func shapes() []shape {
	return []shape{
		{"wrapped", "scan  base= 200.0ms  patch=  50.0ms  4.00x\n( 75.0%)  (reads=20→10, io_time=3.5->1.5ms)",
			"base, scan time 200; patch, scan time 50; base, scan reads 20; patch, scan reads 10; base, scan io_time 3.5; patch, scan io_time 1.5", ""},
		{"patch first", "q1 new: 1.5 s old: 900 ms (reads=4->2)", "new, q1 time 1500; old, q1 time 900; old, q1 reads 4; new, q1 reads 2", ""},
		{"wrong ratio", "q base=300.0ms patch=100.0ms speedup=4.9x", "base, q time 300; patch, q time 100", "stated-figure"},
		{"arrow", "big sort: 120 ms -> 95 ms (-21%)", "before, big sort time 120; after, big sort time 95", ""},
		{"wrong percentage", "sort: 120 -> 95 ms (-31%)", "before, sort time 120; after, sort time 95", "stated-figure"},
		{"three variants", "master: 980 tps, v1: 1010 tps (+3.1%), io_uring: 990 tps", "master tps 980; v1 tps 1010; io_uring tps 990", ""},
		{"labels", "method=worker n=2\na base=1ms patch=2ms\n\nb base=3ms patch=4ms\nAnd then:\nc base=5ms patch=6ms",
			"base, a, method=worker, n=2 time 1; patch, a, method=worker, n=2 time 2; base, b, method=worker, n=2 time 3; patch, b, method=worker, n=2 time 4; base, c time 5; patch, c time 6", ""},
		{"setting in the name", "clients=8 master=5tps patched=6tps", "master, clients=8 tps 5; patched, clients=8 tps 6", ""},
		{"no unit", unitless, "master value 2; patched value 3", "unknown-unit"},
		{"prose", "a=b\nWith base=1ms it is fine.\nWe saw base=1ms patch=2ms but only on that one machine.", "", ""},
		{"settings", "shared_buffers: 128 MB -> 8 GB\nrow old=1 new=2\n  128 -> 255 : 484", "", ""},
	}
}

func read(t *testing.T, doc *text.Doc) (samples, codes string) {
	t.Helper()
	blocks, err := Read(doc)
	if err != nil {
		t.Fatal(err)
	}
	var parts, notes []string
	for _, block := range blocks {
		for _, s := range block.Samples {
			parts = append(parts, fmt.Sprintf("%s %s %v", label.Title(label.Merge(block.Labels, s.Labels)), s.Metric, s.Value))
		}
	}
	for _, note := range doc.Notes {
		notes = append(notes, note.Code)
	}
	return strings.Join(parts, "; "), strings.Join(notes, " ")
}

func document(input string) *text.Doc {
	doc := &text.Doc{Source: "post.txt"}
	for i, line := range strings.Split(input, "\n") {
		doc.Lines = append(doc.Lines, text.Line{Number: i + 1, Text: line})
	}
	return doc
}

func TestEachShapeGivesItsFiguresAndNotes(t *testing.T) {
	for _, c := range shapes() {
		t.Run(c.name, func(t *testing.T) {
			doc := document(c.input)
			if samples, notes := read(t, doc); samples != c.samples || notes != c.notes {
				t.Errorf("got  %s [%s]\nwant %s [%s]", samples, notes, c.samples, c.notes)
			}
			if c.samples == "" && slices.ContainsFunc(doc.Lines, func(l text.Line) bool { return l.Claimed }) {
				t.Error("a line was claimed")
			}
		})
	}
}

func TestAnAmbiguousCommaNeedsTheFlag(t *testing.T) {
	doc := document(ambiguous)
	if _, err := Read(doc); err == nil || !strings.Contains(err.Error(), "--decimal") || !strings.HasPrefix(err.Error(), "post.txt:") {
		t.Fatalf("got %v", err)
	}
	doc.Decimal = ','
	if samples, _ := read(t, doc); samples != "master time 1.234; patched time 1.3" {
		t.Error(samples)
	}
}

func TestTheUserMayNameTheUnit(t *testing.T) {
	doc := document(unitless)
	doc.Value = "time:s"
	if samples, notes := read(t, doc); samples != "master time 2000; patched time 3000" || notes != "" {
		t.Error(samples, notes)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range shapes() {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		doc := document(input)
		blocks, err := Read(doc)
		if err != nil && !strings.HasPrefix(err.Error(), "post.txt:") {
			t.Errorf("%v names no line", err)
		}
		for _, block := range blocks {
			for _, s := range block.Samples {
				if !(s.Value >= 0) || math.IsInf(s.Value, 0) || s.Resolution <= 0 || s.Labels[label.Variant] == "" {
					t.Errorf("%+v is no measurement", s)
				}
				if s.Line < block.FirstLine || s.Line > block.LastLine || !doc.Lines[s.Line-1].Claimed {
					t.Errorf("line %d is unclaimed or outside its block", s.Line)
				}
			}
		}
	})
}
