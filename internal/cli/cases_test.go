package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/cli"
)

// printedFor runs a command on a folder of some files.
func printedFor(t *testing.T, files map[string]string, args ...string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out bytes.Buffer
	if status := cli.Run(append(args, folder), nil, &out, &out); status != 0 {
		t.Fatalf("exit %d: %s", status, out.String())
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func manyRows(count int, row func(i int) string) (rows []string) {
	for i := range count {
		rows = append(rows, row(i)+"\n")
	}
	return rows
}

func TestRowsThatNoFormatShowsAreCounted(t *testing.T) {
	cases := map[string]string{"a.csv": "query,time_ms\n" + strings.Join(manyRows(1500, func(i int) string {
		return fmt.Sprintf("q%d,%.2f", i, map[int]float64{1400: 70, 1450: -7}[i]+10+float64(i%7)/10)
	}), "")}
	sides := map[string]string{"a.txt": "query | master (ms) | patched (ms)\n" + strings.Join(manyRows(1500, func(i int) string {
		return fmt.Sprintf("q%d | 10.%d | %.1f", i, i%7, map[int]float64{1400: 70}[i]+10.3)
	}), "")}
	for _, c := range []struct {
		files      map[string]string
		args, want []string
	}{
		{cases, []string{"report"}, []string{"q1400: time (ms) 1 80.00", "q1450: time (ms) 1 3.100", "Not shown: 1,488 more rows."}},
		{cases, []string{"report", "--full"}, []string{"Not shown: 1,480 more rows."}},
		{cases, []string{"report", "--format", "html"}, []string{"Not shown: 500 more rows."}},
		{sides, []string{"compare", "--full"}, []string{"q1400: time (ms) 10.00 80.30", "geomean of 1500", "Not shown: 1,480 more rows."}},
		{sides, []string{"compare", "--format", "html"}, []string{"Not shown: 500 more rows."}},
	} {
		got := printedFor(t, c.files, c.args...)
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%v lacks %q:\n%.3000s", c.args, want, got)
			}
		}
	}
}

func TestATableThatLooksSortedAnewStaysAndIsNoted(t *testing.T) {
	const header = "query | master (ms) | patched (ms)\n"
	rows := manyRows(12, func(i int) string {
		return fmt.Sprintf("q%d | %.3f | %.3f", i, 41.237*float64(i+1), 35.719*float64(i+2))
	})
	first := header + strings.Join(rows, "")
	slices.Reverse(rows)
	second := header + strings.Join(rows, "")
	for other, notes := range map[string]int{second: 1, first: 0, strings.Replace(second, "41.237", "41.911", 1): 0, strings.ReplaceAll(second, "q1", "s1"): 0} {
		got := printedFor(t, map[string]string{"by-time.txt": first, "by-gain.txt": other}, "check", "--noise", "90%", "--format", "json")
		if count := strings.Count(got, `"n_base"`); count != 24 || strings.Count(got, `"same-rows"`) != notes {
			t.Errorf("%d comparisons and %d notes with:\n%s", count, strings.Count(got, `"same-rows"`), other)
		}
	}
}
