package text_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/parse/internal/text"
)

func TestOneOddLineInALongTextIsStillRestored(t *testing.T) {
	for odd, want := range map[string]string{
		"> tps = 812.5":      "tps = 812.5",
		"**Time: 4.100 ms**": "Time: 4.100 ms",
		"10:05:01 tps = 812": "tps = 812",
		"tps = 812.4 (without initial\nconnection time)": "tps = 812.4 (without initial connection time)",
	} {
		var content strings.Builder
		for i := range 5000 {
			if fmt.Fprintf(&content, "latency average = %d.250 ms\n", i); i == 3210 {
				content.WriteString(odd + "\n")
			}
		}
		doc, err := text.Read("a", strings.NewReader(content.String()))
		if err != nil || doc.Sketch == nil || len(doc.Sketch.Lines) > 200 {
			t.Fatalf("%q: no short sketch, or %v", odd, err)
		}
		if got := doc.Lines[3211].Text; got != want || !doc.HasLine(func(line string) bool { return line == want }) {
			t.Errorf("%q became %q", odd, got)
		}
	}
}

func TestALongTableIsRefusedInAnyFormButALongTranscriptIsNot(t *testing.T) {
	for content, line := range map[[2]string]int{
		{"q,ms\n", "a,1\n"}:                          text.MaxRows + 2,
		{"q | ms\n--+---\n", "a | 1\n"}:              text.MaxRows + 3,
		{"q,ms\n\"a,b\",1\n", "a,1\n"}:               text.MaxRows + 2,
		{"q,ms\n\"a\nb\",1\n", "a,1\n"}:              text.MaxRows + 3,
		{"q | ms\n--+---\na +| 1\nb |\n", "a | 1\n"}: text.MaxRows + 4,
		{"", `{"ms":1}` + "\n"}:                      text.MaxRows + 1,
		{"[\n", ` {"ms":1},` + "\n"}:                 text.MaxRows + 2,
		{"q,ms\na\"b,1\n", "a,1\n"}:                  text.MaxRows + 2,
		{"q,ms\n\"a,1\n", "a,1\n"}:                   text.MaxRows + 2,
		{"", "a,1\n"}:                                text.MaxRows + 1,
		{"tps = 5\n", `{"a":1,"b":2}` + "\n"}:        0,
		{"q,ms\n", "q,ms\n"}:                         0,
		{"q   ms\n", " a 1\n"}:                       text.MaxRows + 2,
		{"select 1 ;\n", "Time: 1 ms\n"}:             0,
	} {
		_, err := text.Load("a", strings.NewReader(content[0]+strings.Repeat(content[1], text.MaxRows+1)))
		if want := fmt.Sprintf("a:%d: %v", line, text.ErrTooLong); (err != nil) != (line > 0) || err != nil && err.Error() != want {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestLinesOfOneRowCountOnce(t *testing.T) {
	for _, content := range [][2]string{{"q,ms\n", "\"a\nb\",1\n"}, {"q | ms\n--+---\n", "a+| 1\nb |\n"}} {
		if _, err := text.Load("a", strings.NewReader(content[0]+strings.Repeat(content[1], text.MaxRows/2+5))); err != nil {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestAVeryLongTextIsHeldInMemoryIfThereIsNoTemporaryFolder(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	TestAVeryLongTextKeepsEveryLine(t)
}

func TestAVeryLongTextKeepsEveryLine(t *testing.T) {
	const count = 110_000
	lineOf := func(i int) string { return fmt.Sprint(i, strings.Repeat("x", 1000)) }
	var content strings.Builder
	for i := range count {
		content.WriteString(lineOf(i) + "\n")
	}
	doc, err := text.Read("a", strings.NewReader(content.String()))
	if err != nil || len(doc.Lines) != count {
		t.Fatal(err)
	}
	if at := slices.IndexFunc(doc.Lines, func(line text.Line) bool { return line.Text != lineOf(line.Number-1) }); at >= 0 {
		t.Errorf("line %d is %.20q", at+1, doc.Lines[at].Text)
	}
}
