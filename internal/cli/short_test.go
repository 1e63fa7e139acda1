package cli_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
)

func linesOfShort(t *testing.T, args ...string) []string {
	t.Helper()
	_, text, stderr := invoke(nil, args...)
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	if len(lines) > 60 || !strings.HasPrefix(lines[len(lines)-1], "--full adds ") {
		t.Errorf("%.200v gives %d lines:\n%s%s", args, len(lines), text, stderr)
	}
	return lines
}

func TestTextIsShortAndHidesNoWarning(t *testing.T) {
	t.Chdir(storedData)
	var lengths []int
	for _, args := range goldenCalls(t) {
		status, stored, _ := invoke(nil, append(slices.Clone(args), "--format", "json")...)
		if status == 2 || args[0] == "inspect" {
			continue
		}
		lines := linesOfShort(t, args...)
		var result compare.Result
		if err := json.Unmarshal(stored, &result); err != nil {
			t.Fatal(err)
		}
		if len(result.Comparisons) > 0 {
			lengths = append(lengths, len(lines))
		}
		text := strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
		for _, n := range result.Notes {
			opening, _, _ := strings.Cut(n.Message, ". ")
			if n.Severity == measure.Warning && !note.Stall.Is(n) && !strings.Contains(text, n.Code) && !strings.Contains(text, opening) {
				t.Errorf("%v says nothing of %s", args, n.Code)
			}
		}
	}
	if slices.Sort(lengths); len(lengths) < 20 || lengths[len(lengths)/2] > 27 {
		t.Errorf("comparisons take these lines: %v", lengths)
	}
}

func TestTextStaysShortWhateverTheNames(t *testing.T) {
	for _, size := range []struct{ variants, cases, letters int }{{2, 1, 3000}, {2, 19, 150}, {30, 1, 90}, {9, 40, 400}} {
		var table strings.Builder
		table.WriteString("build,query,run,tps,time_ms\n")
		for i := range size.variants * size.cases * 3 {
			v, c := i/3/size.cases, i/3%size.cases
			name := strings.Repeat("long words ", size.letters/11)
			build := fmt.Sprint("v", v, name)
			if v == 0 {
				build = "master"
			}
			fmt.Fprintf(&table, "%s,q%d %s,%d,%d,%d\n", build, c, name, i%3+1, 9000-v*(200+c)+i%3*7, 100+v*9+i%3+i%5/4*70)
		}
		file := filepath.Join(t.TempDir(), "t.csv")
		putFile(t, file, []byte(table.String()))
		for _, command := range []string{"compare", "check", "report"} {
			linesOfShort(t, command, file)
		}
	}
}

func TestMarkdownAndMailAreShortToo(t *testing.T) {
	t.Chdir(storedData)
	for _, format := range []string{"text", "markdown", "mail-html"} {
		_, short, _ := invoke(nil, "compare", "example", "--format", format)
		_, full, _ := invoke(nil, "compare", "example", "--format", format, "--full")
		if 3*len(short) > len(full) || !strings.Contains(string(short), "scale 5") || strings.Contains(string(short), "Welch") || !strings.Contains(string(full), "Welch") {
			t.Errorf("%s has %d bytes, and %d in full:\n%s", format, len(short), len(full), short)
		}
	}
}
