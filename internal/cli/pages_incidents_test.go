package cli_test

import (
	"encoding/csv"
	"fmt"
	"html"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
)

func TestEachIncidentsPageListsAndShadesTheStallThatItsAnswerTells(t *testing.T) {
	for name, rows := range map[string][]string{
		"table-lock":           {"Throughput", "Latency", "Waits", "Disk", "CPU", "checkpoint", "lock wait"},
		"row-lock":             {"Throughput", "Latency", "lock wait"},
		"standby":              {"Throughput", "Waits", "changed setting"},
		"frozen":               {"Throughput", "Waits", "Run queue"},
		"busy-cpu":             {"Throughput", "CPU", "Run queue"},
		"no-clock":             {"Throughput", "Latency"},
		"snapshots-start-late": {"Throughput", "I/O time"},
	} {
		t.Run(name, func(t *testing.T) {
			r := openReport(t, "report", filepath.Join("../../testdata/incidents", name))
			if len(r.Stalls) != 1 {
				t.Fatalf("%d stalls, want 1", len(r.Stalls))
			}
			stall, figures := r.Stalls[0], r.Texts(`#stalls td[align="right"]`)
			for _, figure := range figures[:len(figures)-1] { // the last is the throughput
				if !strings.Contains(r.Answer.Text, " "+figure) {
					t.Errorf("the list has %q, and the answer is %q", figure, r.Answer.Text)
				}
			}
			titles := browsertest.Eval[[]string](r.Page, option("stalls", "")+`.title.map(t => t.text)`)
			for _, row := range rows {
				if !slices.ContainsFunc(titles, func(title string) bool { return strings.Contains(title, row) }) {
					t.Errorf("the stack has %q, without %q", titles, row)
				}
			}
			shaded := browsertest.Eval[[]float64](r.Page, option("stalls", "")+`.series.filter(s => s.z === 20).flatMap(s => s.data.flat())`)
			if len(shaded) != len(titles) || slices.ContainsFunc(shaded, func(from float64) bool { return math.Abs(from*1000-stall.Start) > 1 }) {
				t.Errorf("shading begins at %v s, want %v ms in each of %d rows", shaded, stall.Start, len(titles))
			}
			r.Click("#stalls tbody a")
			if shown := r.Texts(".finding:target dd"); len(shown) == 0 || len(shown) != len(stall.Evidence) || !strings.HasPrefix(shown[0], stall.Evidence[0].Text) {
				t.Errorf("the link leads to %q, want %v", shown, stall.Evidence)
			}
		})
	}
}

// oddName means something in HTML, in Markdown, to a spreadsheet and to a terminal.
const oddName = "=</script><blink>|*x*\x1b[2J"

// oddLog has oddName in a statement, in the name of a table and as an error.
func oddLog() string {
	var log strings.Builder
	for second, entry := range []string{
		`LOG:  duration: 1500.000 ms  statement: select 1 from "statement` + oddName + `"`,
		`LOG:  automatic vacuum of table "db.public.table` + oddName + "\": index scans: 0\n\tsystem usage: CPU: user: 0.02 s, system: 0.00 s, elapsed: 0.35 s",
		`ERROR:  ` + oddName + ` failed`,
		`LOG:  duration: 2.000 ms  statement: select 2`,
	} {
		fmt.Fprintf(&log, "2026-03-02 12:00:%02d.000 UTC [41] %s\n", 10+5*second, entry)
	}
	return log.String()
}

func TestWhatALogSaysStaysTextInEveryFormat(t *testing.T) {
	inScratch(t, map[string]string{"postgresql.log": oddLog()})
	const head = "=</script><blink>|*x*"
	places := []string{"statement" + head, "table" + head, " failed"}
	output := func(format string) string {
		status, out, stderr := invoke(nil, "report", "postgresql.log", "--format", format)
		if status != 0 || strings.Contains(string(out), "\x1b") {
			t.Errorf("%s: status %d (%s), or an escape character", format, status, stderr)
		}
		return string(out)
	}
	wantPlaces := func(format, read string) {
		for _, place := range places {
			if !strings.Contains(read, place) {
				t.Errorf("%s lacks %q:\n%s", format, place, read)
			}
		}
	}
	wantPlaces("text", output("text"))

	markdown := output("markdown")
	wantPlaces("markdown", strings.NewReplacer(`\|`, "|", `\*`, "*").Replace(html.UnescapeString(markdown)))
	for _, markup := range []string{"<blink", ";|", "|*x"} {
		if strings.Contains(markdown, markup) {
			t.Errorf("the Markdown has %q", markup)
		}
	}

	body := output("mail-html")
	wantPlaces("mail-html", html.UnescapeString(body))
	if strings.Contains(body, "<blink") {
		t.Error("the mail has an element from the log")
	}

	records, err := csv.NewReader(strings.NewReader(output("csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	cells := slices.Concat(records...)
	wantPlaces("csv", strings.Join(cells, "\n"))
	if at := slices.IndexFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, "=") }); at >= 0 {
		t.Errorf("%q is a formula", cells[at])
	}

	r := openReport(t, "report", "postgresql.log")
	wantPlaces("the page", strings.Join(r.Texts("#log tbody"), "\n"))
	if made := r.Texts("blink"); len(made) > 0 {
		t.Errorf("the page has elements from the log: %q", made)
	}
}
