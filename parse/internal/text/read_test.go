package text

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func mustRead(t *testing.T, input string) *Doc {
	t.Helper()
	doc, err := Read("in", strings.NewReader(input))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func textOf(doc *Doc) string {
	var all strings.Builder
	for _, line := range doc.Lines {
		all.WriteString(line.Text + "\n")
	}
	return all.String()
}

func wantText(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := textOf(mustRead(t, c[0]+"\n")); got != c[1]+"\n" {
			t.Errorf("%q became %q, want %q", c[0], got, c[1]+"\n")
		}
	}
}

func TestCharactersAreCleaned(t *testing.T) {
	wantText(t, [][2]string{
		{"Dur\xe9e : 1,5 ms \x96\n5 µs", "Durée : 1,5 ms –\n5 µs"},
		{"a,b\r1,2\r3,4", "a,b\n1,2\n3,4"},
		{"10%\r100%\r\nTime: 1 ms\rTime: 2 ms\r", "100%\nTime: 1 ms\nTime: 2 ms"},
		{"\x1b[1;32mtps = 1\x1b[0m\n^[[32mtps = 2^[[m\n[01;31m[Ktps[m[K = 3\n[0mscaling factor: 1", "tps = 1\ntps = 2\ntps = 3\nscaling factor: 1"},
		{"T\bTime: 13\b2 ms", "Time: 12 ms"},
		{"tps\u00a0=\u202f1\u200b2 \u22125% 72\u202f688", "tps = 12 -5% 72\u202f688"},
		{"type: &lt;builtin&gt;&nbsp;&amp;lt; R&D;", "type: <builtin> &lt; R&D;"},
	})
}

func TestMarkdownIsTakenOff(t *testing.T) {
	wantText(t, [][2]string{
		{"## Before\n```text\n***tps = 1***\\\n```", "## Before\n\ntps = 1\n"},
		{"**Master:**\n- `Time: 3 ms`\n* _tps = 4_\n1. 12.5 ms", "Master:\nTime: 3 ms\ntps = 4\n12.5 ms"},
		{`| read\_time | **1.5** |<br>`, "| read_time | 1.5 |"},
	})
}

func TestWhatOnlyLooksDecoratedStays(t *testing.T) {
	for _, input := range []string{
		"[0ms, 1ms) 4\n[1m, 2m) 5\n[4K, 8K) 1\ntime [ms] [master]",
		"select count(*), a * b from t;\n\\timing on\n\\.\n\\N\t\\N",
		"4 -> 7 : 3 |**      |\n8 -> 15 : 9 |********|",
		"SQL script 1: a.sql\n- latency average = 1.0 ms\n - latency stddev = 1.0 ms",
		"db=> explain select 1;\n  ->  Seq Scan",
		"0-1000 | 7\n> 1000 | 3\n\n>= 5 | 1",
		"2026-03-02T10:15:00Z 12.5\n2026-03-03T10:15:00Z 12.7",
		"2026-03-02T10:15:00Z master 12.5\n2026-03-03T10:15:00Z patch 12.7",
		"at | backend_type | reads\n----+----+----\nrun-1 | walwriter | 3\nrun-2 |",
		"master: tps = 12\npsql:q.sql:3: ERROR:  no\nExecution Time: 3 ms",
		"Time: 3 ms\n(2 rows)\ntps = 12\n(without the patch it is slower)",
	} {
		wantText(t, [][2]string{{input, input}})
	}
}

func TestPrefixesComeOffEveryLine(t *testing.T) {
	for _, clean := range []string{"scaling factor: 10\n\n indented\ntps = 12.5", "name,p99_ms\nscan,12.5", "walwriter|wal|init|3\nwalwriter|wal|normal|4"} {
		for _, prefix := range []string{
			"2026-03-02T10:15:00.1234567Z ", "2026-03-02T10:15:00.123456Z 01O ", "[2026-03-02T10:15:00.123Z] ", "10:15:00 ",
			"Mar 02 10:15:00 ", "Mar  2 10:15:00 host bench.sh[71]: ", "bench-1  | ", "[pod/bench-x7/main] ", "#12 3.456 ",
			"bench\tRun it\t2026-03-02T10:15:00.1234567Z ",
		} {
			wantText(t, [][2]string{{prefix + strings.ReplaceAll(clean, "\n", "\n"+prefix), clean}})
		}
	}
	wantText(t, [][2]string{
		{"10:15:00 bench | 2026-03-02T10:15:00Z Time: 3 ms", "Time: 3 ms"},
		{"12:tps = 1\n27:tps = 2", "tps = 1\ntps = 2"},
		{"From the log:\n10:15:00 go\n10:15:01 tps = 1\nAnd\n10:16:00 was late", "From the log:\ngo\ntps = 1\nAnd\n10:16:00 was late"},
	})
}

func TestWritersAreKeptApart(t *testing.T) {
	wantText(t, [][2]string{
		{"master/run1.txt:tps = 1\nmaster/run2.txt:tps = 2\npatch/run1.txt:9:tps = 3", "file=master\ntps = 1\ntps = 2\nfile=patch\ntps = 3"},
		{"q1:Time: 1 ms\nq2:Time: 2 ms", "file=q1\nTime: 1 ms\nfile=q2\nTime: 2 ms"},
		{"a-1 | tps = 1\nb-1 | tps = 2\na-1 | tps = 3", "container=a-1\ntps = 1\ncontainer=b-1\ntps = 2\ncontainer=a-1\ntps = 3"},
	})
	doc := mustRead(t, "a-1 | scaling factor: 1\ndb-1 | LOG: checkpoint\na-1 | tps = 1\n")
	if textOf(doc) != "scaling factor: 1\ntps = 1\n" || len(doc.Notes) != 1 || doc.Notes[0].Line != 2 {
		t.Errorf("the server's log: %q, notes %v", textOf(doc), doc.Notes)
	}
	_, err := Read("in", strings.NewReader("a-1 | scaling factor: 1\nb-1 | scaling factor: 2\na-1 | tps = 1\n"))
	if err == nil || !strings.HasPrefix(err.Error(), `in:2: the output of the containers "a-1" and "b-1" is interleaved`) {
		t.Errorf("interleaved runs: %v", err)
	}
}

func TestWrappedMeasurementsAreRejoined(t *testing.T) {
	rule := strings.Repeat("-", 40) + "+----------+-------------------------"
	wantText(t, [][2]string{
		{"tps = 1.0 (without initial\nconnection time)\ntps = 2.0", "tps = 1.0 (without initial connection time)\ntps = 2.0"},
		{"Time: 4644.346 ms\n(00:04.644)", "Time: 4644.346 ms (00:04.644)"},
		{"scan base= 2.0ms patch= 1.0ms 2.00x\n( 50.0%) (reads=9->3,\nio_time=2->1ms)", "scan base= 2.0ms patch= 1.0ms 2.00x ( 50.0%) (reads=9->3, io_time=2->1ms)"},
		{
			"a | b |\nc\n" + rule + "\nx | 1\n| 2\na name that is long enough to be wrapped | 3 | 2026-03-02\n10:15:00+00\n(2 rows)",
			"a | b | c\n" + rule + "\nx | 1 | 2\na name that is long enough to be wrapped | 3 | 2026-03-02 10:15:00+00\n(2 rows)",
		},
	})
}

func TestLinesKeepTheirPlaceAndTheirDepth(t *testing.T) {
	saved, _ := Load("in", strings.NewReader("> > Time: 1 ms\n> (00:00.001)\n>>>  a\n\f\n&gt; b"))
	doc := saved.Split([]int{7, 8, 10, 11, 20})
	err := doc.Restore()
	want := []Line{{Number: 7, Text: "Time: 1 ms (00:00.001)", Quote: 2}, {Number: 10, Text: " a", Quote: 3}, {Number: 11, Text: Boundary, Claimed: true}, {Number: 20, Text: "b", Quote: 1}}
	if err != nil || !slices.Equal(doc.Lines, want) || !doc.CutShort {
		t.Errorf("got %+v, %v", doc, err)
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestRefusalsNameTheLimit(t *testing.T) {
	for fill, want := range map[endless]string{'x': "in:2: the line is over the limit of 16 MiB", '\n': "10,100,000 lines"} {
		if _, err := Read("in", io.MultiReader(strings.NewReader("a\n"), fill)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if doc := mustRead(t, strings.Repeat("x", MaxLine)+"\r\ny\r\n"); len(doc.Lines) != 2 {
		t.Errorf("the longest line gave %d lines", len(doc.Lines))
	}
}

func FuzzLinesAreValidAndInOrder(f *testing.F) {
	paths, _ := filepath.Glob("../../../testdata/p[sg]*/*.txt") // the pattern is well formed
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil && len(data) < 2000 {
			f.Add(string(data))
		}
	}
	f.Add("a-1 | 10:15:00 tps = 1 (without\nb/c.txt:1:Time: 1 ms\r> > **x**\\\n[0m\b&gt;\xe9\na |\nb\n" + strings.Repeat("-", 60) + "+--\n1\n| 2")
	f.Fuzz(func(t *testing.T, input string) {
		doc, err := Read("in", strings.NewReader(input))
		if err != nil {
			return
		}
		for i, line := range doc.Lines {
			if !utf8.ValidString(line.Text) || strings.ContainsAny(line.Text, "\r\n\b") || i > 0 && line.Number < doc.Lines[i-1].Number-1 {
				t.Fatalf("line %d of %+v", i, doc.Lines)
			}
		}
	})
}
