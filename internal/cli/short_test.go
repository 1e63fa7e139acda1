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
	"github.com/rivo/uniseg"
)

func linesOfShort(t *testing.T, args ...string) []string {
	t.Helper()
	_, text, stderr := invoke(nil, args...)
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	if len(lines) > 60 || !strings.HasPrefix(lines[len(lines)-1], "--full adds ") {
		t.Errorf("%.200v gives %d lines:\n%s%s", args, len(lines), text, stderr)
	}
	for _, line := range lines {
		if uniseg.StringWidth(line) > 72 {
			t.Errorf("%.200v gives a line that is too wide: %s", args, line)
		}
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
			if note.Stall.Is(n) {
				opening = " into the run"
			} else if note.SkippedFile.Is(n) {
				opening = "may hold results"
			}
			if n.Severity == measure.Warning && !strings.Contains(text, n.Code) && !strings.Contains(text, opening) {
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

// tableOf has a row for each build, query and run. change gives the factor by which a build's query differs from 100 ms.
func tableOf(t *testing.T, builds, queries, runs int, change func(build, query int) float64) string {
	t.Helper()
	var table strings.Builder
	table.WriteString("build,query,run,time_ms\n")
	for i := range builds * queries * runs {
		b, q, name := i/runs/queries, i/runs%queries+1, "master"
		factor := 1.0
		if b > 0 {
			name, factor = fmt.Sprint("v", b), change(b, q)
		}
		fmt.Fprintf(&table, "%s,Q%d,%d,%.2f\n", name, q, i%runs+1, factor*(100+float64((i+b)*7%5)/10))
	}
	file := filepath.Join(t.TempDir(), "t.csv")
	putFile(t, file, []byte(table.String()))
	return file
}

func TestWhatShortTextLeavesOutNeverChangesTheConclusion(t *testing.T) {
	when := func(holds bool, then, otherwise float64) float64 {
		return map[bool]float64{true: then, false: otherwise}[holds]
	}
	allSlower := tableOf(t, 2, 12, 5, func(_, q int) float64 { return 1.1 + float64(q)/100 })
	history, nights := "date,query,time_ms\n", filepath.Join(t.TempDir(), "nights.csv")
	for i := range 400 {
		day, q := 1+i/20, i%20
		history += fmt.Sprintf("2026-03-%02d,q%d,%.2f\n", day, q, when(day <= 10, 1, when(q == 19, 1.2, 0.5))*(100+float64(day*7%5)/10))
	}
	putFile(t, nights, []byte(history))
	// One case is 10% slower for certain, and six are slower by more, but too noisy to tell.
	sweep, noisySweep := "build,clients,mode,scale,run,time_ms\n", filepath.Join(t.TempDir(), "sweep.csv")
	for i := range 2 * 30 * 4 {
		v1, clients, mode, scale, run := i >= 120, 1<<(i/4%5), "ab"[i/20%2:][:1], 1+i/40%3, i%4
		ms := (100 + float64(run)/10) * when(v1 && clients == 4 && mode == "b" && scale == 1, 1.1, 1) * when(v1 && clients == 16, []float64{0.6, 3, 0.8, 2.5}[run], 1)
		sweep += fmt.Sprintf("%s,%d,%s,%d,%d,%.2f\n", map[bool]string{false: "master", true: "v1"}[v1], clients, mode, scale, run+1, ms)
	}
	putFile(t, noisySweep, []byte(sweep))
	for _, c := range []struct {
		args []string
		want []string
	}{
		// Twelve queries, their mean and the budget fail, and five of those are named.
		{[]string{"check", allSlower, "--limit", "time_ms<=121ms"}, []string{"The budget time_ms<=121ms is broken", "And 9 more reasons."}},
		{[]string{"trend", nights}, []string{"q19: time_ms 2026-03-10 2026-03-11 +20", "Not shown: 8 more rows."}},
		{[]string{"compare", noisySweep}, []string{"clients=4, mode=b, scale=1, time"}},
		{[]string{"report", allSlower}, []string{"Q1, build=master", "Q1, build=v1"}},
		{[]string{"compare", tableOf(t, 2, 18, 1, func(_, q int) float64 { return when(q == 17, 1.2, 0.3) })}, []string{"The largest loss of 18 cases: Q17 is 20% slower", "Q17 100"}},
		{[]string{"compare", tableOf(t, 3, 1, 1, func(b, _ int) float64 { return when(b == 2, 2, 0.2) })}, []string{"v2 is 2.0x slower than master in one run a side: real unless runs vary by more than 25%. v1 is"}},
		{[]string{"compare", tableOf(t, 17, 3, 5, func(b, q int) float64 { return when(q > 1, 1, when(b == 16, 1.25, 0.7)) })}, []string{"geomean of 3: v16", "geomeans."}},
	} {
		text := strings.Join(strings.Fields(strings.Join(linesOfShort(t, c.args...), " ")), " ")
		for _, want := range c.want {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q:\n%s", c.args[0], want, text)
			}
		}
	}
}
