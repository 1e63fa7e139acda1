package parse

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// recordedPlans returns the sessions in an archive of testdata/explain by name.
func recordedPlans(t *testing.T, name string) map[string]string {
	t.Helper()
	packed, err := os.ReadFile("testdata/explain/" + name + ".tar.gz")
	if err != nil {
		t.Fatal(err)
	}
	plain, err := gzip.NewReader(strings.NewReader(string(packed)))
	if err != nil {
		t.Fatal(err)
	}
	sessions := map[string]string{}
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return sessions
		} else if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(archive)
		if err != nil {
			t.Fatal(err)
		}
		sessions[header.Name] = string(content)
	}
}

// printedTimes finds a session's times without the reader: it drops all that frames and wraps add.
func printedTimes(session string) []string {
	packed := regexp.MustCompile(`(?m)[.…][|│║]?\n(?:[ |│║]*[ |│║][.…]|^[.…]?)`)
	atBorder0 := regexp.MustCompile(`[.…]\n`)
	var times []string
	for _, joined := range []string{packed.ReplaceAllString(session, ""), atBorder0.ReplaceAllString(session, "")} {
		var found []string
		for _, m := range regexp.MustCompile(`(?m)(?:(?:Planning|Execution)[ -]Time"*[:>] ?|^Time: )(\d+\.\d{3})`).FindAllStringSubmatch(joined, -1) {
			found = append(found, m[1])
		}
		if len(found) > len(times) {
			times = found
		}
	}
	return times
}

func checkPlans(t *testing.T, name, session string, want []string) {
	t.Helper()
	file := &block.File{Source: name}
	if err := plainReading(t).readText(file, strings.NewReader(session), nil); err != nil {
		t.Fatal(err)
	}
	// A line that no reader claims would end the block.
	if len(file.Blocks) != 1 || len(file.Notes) > 0 {
		t.Errorf("%s: %d blocks, and the notes %v", name, len(file.Blocks), file.Notes)
		return
	}
	if first := file.Blocks[0].FirstLine; first != 1 {
		t.Errorf("%s: the block starts on line %d", name, first)
	}
	table, _, _ := strings.Cut(name, "-")
	var got []string
	for s := range file.Blocks[0].Samples.All {
		got = append(got, fmt.Sprintf("%.3f", s.Value))
		if s.Plan == nil || len(s.Plan.Shape) != 2 || !slices.Equal(s.Plan.Relations, []string{table}) {
			t.Errorf("%s: the plan of line %d is %+v", name, s.Line, s.Plan)
		}
	}
	if len(got) != 6 || !slices.Equal(got, want) {
		t.Errorf("%s: the times are %v, want %v", name, got, want)
	}
}

func TestPlansAreReadInEveryFormOfPsql(t *testing.T) {
	sessions := recordedPlans(t, "forms")
	if len(sessions) < 600 {
		t.Fatalf("only %d recordings", len(sessions))
	}
	for name, session := range sessions {
		checkPlans(t, name, session, printedTimes(session))
	}
}

func TestPlansAreReadAsPostsLeaveThem(t *testing.T) {
	replace := func(pattern, with string) func(string) string {
		return func(s string) string { return regexp.MustCompile(pattern).ReplaceAllString(s, with) }
	}
	damages := map[string]func(string) string{
		"indentation lost": replace(`(?m)^ +`, ""),
		"spaces folded":    replace(` +`, " "),
		"indented":         replace(`(?m)^(.)`, "    $1"),
		"quoted":           replace(`(?m)^(.*\n)`, "> $1"),
		"ends trimmed":     replace(`(?m) +$`, ""),
		"ends padded":      replace(`(?m)(.)$`, "$1  "),
		"no footer":        replace(`\(\d+ rows?\)\n`, ""),
		"wrapped":          replace(`(?m)^(.{50,72}) (.{20,}[^ +])$`, "$1\n$2"),
	}
	for name, session := range recordedPlans(t, "forms") {
		if !regexp.MustCompile(`-(border1-ascii|unaligned|border1-ascii-wrapped-x)(-t)?\.txt$`).MatchString(name) {
			continue
		}
		for what, damage := range damages {
			// What psql has wrapped needs its margins, and only sentences are wrapped at spaces.
			losesMargin := strings.Contains(name, "wrapped") && (what == "indentation lost" || what == "spaces folded")
			if !losesMargin && (what != "wrapped" || strings.Contains(name, "-text-unaligned")) {
				checkPlans(t, name+", "+what, damage(session), printedTimes(session))
			}
		}
	}
}

func TestADecimalCommaMakesNoTableOfTimings(t *testing.T) {
	file := &block.File{Source: "in"}
	err := plainReading(t).readText(file, strings.NewReader("SELECT max(total) FROM invoice;\n\\watch 2\nTime: 52,118 ms\nTime: 47,903 ms\n"), nil)
	if err != nil || len(file.Blocks) != 1 || file.Blocks[0].Samples.Len() != 2 || file.Blocks[0].Samples.At(0).Value != 52.118 {
		t.Errorf("got %+v, %v", file.Blocks, err)
	}
}

func TestAPlanInACellLeavesItsTableWhole(t *testing.T) {
	const row = "q%d,%d.5,\"Aggregate  (cost=1.00..2.00 rows=1 width=8)\n  ->  Seq Scan on t  (cost=0.00..1.00 rows=5 width=0)\n        Filter: (a = 1)\"\n"
	file := &block.File{Source: "in"}
	err := plainReading(t).readText(file, strings.NewReader("query,time_ms,plan\n"+fmt.Sprintf(row, 1, 10)+fmt.Sprintf(row, 2, 20)), nil)
	if err != nil || len(file.Blocks) != 1 || file.Blocks[0].Samples.Len() != 2 {
		t.Errorf("got %+v, %v", file.Blocks, err)
	}
}

func plainReading(t *testing.T) *reading {
	t.Helper()
	r, err := newReading(Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}
