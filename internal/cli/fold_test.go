package cli_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/cli"
	"github.com/pgverdict/pgverdict/parse"
)

// longHistory has 60 days of 12 queries, of which some slow down on day 30. row gets each one's day, query and time.
func longHistory(header string, row func(day string, i int, ms float64) string) string {
	random, lines := rand.New(rand.NewPCG(3, 4)), []string{header}
	for i := range 720 {
		ms := float64(10+i%12) * (1 + random.Float64()/50)
		if i >= 360 && i%4 == 0 {
			ms *= 1.3
		}
		lines = append(lines, row(fmt.Sprintf("2026-%02d-%02d", 3+i/12/20, 1+i/12%20), i, ms))
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestAFoldedHistoryGivesTheSameReport(t *testing.T) {
	plain := longHistory("date,query,time_ms", func(day string, i int, ms float64) string { return fmt.Sprintf("%s,q%d,%.2f", day, i%12, ms) })
	tables := map[string]map[string]string{
		"plain":  {"h.csv": plain},
		"titled": {"h.csv": "scale=10\n" + plain},
		"two":    {"h.csv": plain, "older.csv": strings.ReplaceAll(plain, "2026-", "2025-")},
		"copied": {"h.csv": plain, "start.csv": strings.Split(plain, "2026-05-15")[0]},
		"repeats": {"h.csv": longHistory("night,commit,query,run,tps,p99_ms", func(day string, i int, ms float64) string {
			return fmt.Sprintf("%s,abc%04x,q%d,%d,%.1f,%.3f", day, i/12, i%4, 1+i%12/4, 9000/ms, ms)
		})},
		"gaps": {"h.csv": longHistory("query,day,status,time_run1,time_run2", func(day string, i int, ms float64) string {
			return fmt.Sprintf("q%d,%s,%s,%.1f,%s", i%12, day, map[bool]string{false: "ok", true: "failed"}[i%97 == 0], ms, map[bool]string{false: fmt.Sprint(ms)[:5]}[i%31 == 0])
		})},
	}
	for name, files := range tables {
		folder := t.TempDir()
		for file, content := range files {
			if err := os.WriteFile(filepath.Join(folder, file), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for _, flags := range [][]string{nil, {"--format", "markdown"}, {"--x", "query"}} {
			run := func(more ...string) string {
				var out bytes.Buffer
				status := cli.Run(append(append([]string{"trend", folder}, flags...), more...), nil, &out, &out)
				return fmt.Sprint(status, out.String())
			}
			// JSON lists the series, and so keeps them from being folded.
			folded, whole := run(), run("-o", filepath.Join(t.TempDir(), "r.json"))
			if folded != whole || flags == nil && !strings.Contains(folded, "slower") {
				t.Errorf("%s %v:\n%s\nbut unfolded:\n%s", name, flags, folded, whole)
			}
		}
	}

	set, err := parse.Read([]parse.Input{parse.Text("h.csv", strings.NewReader(plain))}, parse.Options{History: true, FoldDates: true})
	if err != nil || len(set.Series) != 12 || set.Series[0].Along != "date" {
		t.Fatalf("the table was not folded: %v", err)
	}
	if result, err := compare.Trend(set, compare.Options{}); err != nil || len(result.ChangePoints) != 3 {
		t.Errorf("the three changes were not found: %v", err)
	}
}
