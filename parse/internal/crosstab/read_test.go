package crosstab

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
	ambiguous = "master (ms) | patched (ms)\n1,234 | 1,300"
	unitless  = "master  patched\n2  3"
)

func shapes() []shape {
	return []shape{
		{"aligned", "test   master (ms)   v3 (ms)\n-----------\nbig scan   47.4   1.2 s", "master, big scan time 47.4; v3, big scan time 1200", ""},
		{"markdown runs", "| run | patched_tps | tps_master |\n|---|--:|--:|\n| 1 | 2,094.5 | **10** |\n| 2 | 2,095.5 | 20 |\n| avg | 2,095.0 | 18 |",
			"patched tps 2094.5; master tps 10; patched tps 2095.5; master tps 20", "stated-figure"},
		{"box with sections", "+------+-------+--------+------+\n| Conf | PATCH | MASTER | Diff |\n+------+-------+--------+------+\n| cold |                      |\n|  a 1 | 90 TPS| 100 TPS| -10% |\n+------+-------+--------+------+\n| warm                         |\n|  a 1 | 50 TPS| 100 TPS| -20% |",
			"PATCH, a 1, group=cold tps 90; MASTER, a 1, group=cold tps 100; PATCH, a 1, group=warm tps 50; MASTER, a 1, group=warm tps 100", "stated-figure"},
		{"spanning header", "|         |   master    |   patched   |\n| clients | tps | lat ms| tps | lat ms|\n| 8       | 100 | 2.5   | 110 | 2.25  |",
			"master, clients=8 tps 100; master, clients=8 time 2.5; patched, clients=8 tps 110; patched, clients=8 time 2.25", ""},
		{"variants as rows", "| Version | Size 10 | Size 8K |\n| With fix | 9 TPS | 8 TPS |\n| On Master | 7 TPS | timeout |",
			"With fix, Size 10 tps 9; With fix, Size 8K tps 8; On Master, Size 10 tps 7", "missing-value"},
		{"runs as columns", "Times in seconds:\n\n         run 1   run 2   avg   speedup\nmaster   1.0     3.0     2.0\nio_uring  0.5    1.5     1.0   2.0x",
			"master time 1000; master time 3000; io_uring time 500; io_uring time 1500", ""},
		{"clients as columns", "TPS:\nclients  1  8\nHEAD  10  70\nv2  11  75", "HEAD, clients=1 tps 10; HEAD, clients=8 tps 70; v2, clients=1 tps 11; v2, clients=8 tps 75", ""},
		{"psql", " clients | mode | master_ms | patched_ms | ratio\n---------+------+---+---+---\n  4 | ro | 10.0 | 5.0 | 0.50\n(1 row)",
			"master, clients=4, mode=ro time 10; patched, clients=4, mode=ro time 5", ""},
		{"decimal commas", "ms;master;patched\n1;1.234,5;12,5\n2;1,250;13", "master time 1234.5; patched time 12.5; master time 1.25; patched time 13", ""},
		{"tabs and deviations", "query\tbefore\tafter\nq1 (ms)\t12.3 ± 0.4\t11 ± 1", "before, q1 time 12.3; after, q1 time 11", ""},
		{"only averages", "ms,master,patched\nmean,5.5,6.5\nstddev,0.1,0.2", "master time 5.5; patched time 6.5", ""},
		{"average columns", "build  avg (ms)  stddev\nmaster  5.5  0.1\npatched  6.5  0.2", "master time 5.5; patched time 6.5", ""},
		{"rows of metrics", "    master  patched\ntps  100  110\nlatency (ms)  2.5  2.2\nreads  7  3",
			"master tps 100; patched tps 110; master time 2.5; patched time 2.2; master reads 7; patched reads 3", ""},
		{"qualified columns", "ms | master cold | master warm | v1 cold | v1 warm\nq | 4 | 3 | 2 | 1",
			"master, q, column=cold time 4; master, q, column=warm time 3; v1, q, column=cold time 2; v1, q, column=warm time 1", ""},
		{"row of changes", "build | tps\nmaster | 100\npatched | 110\nchange | +25%", "master tps 100; patched tps 110", "stated-figure"},
		{"single spaces", "io_uring master\n10.5 ms 12.5 ms", "io_uring time 10.5; master time 12.5", ""},
		{"no unit", "Each run took 60 seconds.\n" + unitless, "master value 2; patched value 3", "unknown-unit"},
		{"no header", "master: 1 ms 2 ms\npatched: 3 ms 4 ms", "master time 1; master time 2; patched time 3; patched time 4", "runs-assumed"},
		{"damaged row", "t,master_ms,v1_ms\na,1,2\nb,1,2,3", "master, a time 1; v1, a time 2", "bad-lines"},
		{"a branch called dev", "ms  main  dev\nq  1  2", "main, q time 1; dev, q time 2", ""},
		{"aligned spanning header", "           master      patched\nclients  tps  lat (ms)  tps  lat (ms)\n8        10   2.5       11   2.2",
			"master, clients=8 tps 10; master, clients=8 time 2.5; patched, clients=8 tps 11; patched, clients=8 time 2.2", ""},
		{"unnamed average", "In ms\nmaster  v1\n1  2\n3  4\n---  ---\n2  3", "master time 1; v1 time 2; master time 3; v1 time 4", ""},
		{"pairs", "ms|old|new|old|new\nq|1|2|3|4", "old, q, pair=1 time 1; new, q, pair=1 time 2; old, q, pair=2 time 3; new, q, pair=2 time 4", ""},
		{"json", "{\"a\": 1, \"b\": 2, \"c\": 3\n\"before\": {x, 1, 2\n\"after\": {x, 3, 4", "", ""},
		{"a variant called worker", "ms  master  worker\nq  9  2", "master, q time 9; worker, q time 2", ""},
		{"long table", "connections,tps,version\n0,9.5,master\n0,9.6,master\n0,9.7,patched", "", ""},
		{"timed query", " old | new\n-----+-----\n 1 | 2\n(1 row)\n\nTime: 1.5 ms", "", ""},
		{"forks", " fork | pages\n-----+-----\n main | 2\n fsm | 3", "", ""},
		{"timings", "On master\nTime: 1.5 ms\nTime: 1.6 ms", "", ""},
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
