package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
)

const longName, longerName = "shared_buffers_128MB", "shared_buffers_16GB_huge_pages_on_0123456789abcdef0123456789abcdef01234567"

// pageKinds has a command for each kind of page, to be run in testdata.
func pageKinds() [][]string {
	return [][]string{
		{"comparison", "compare", longName + "=example/base", longerName + "=example/commit-delay"},
		{"plans", "compare", "plans/pg18-text"},
		{"views", "compare", "views/index-dropped"},
		{"io", "report", "pg_stat_io/pg18-series.csv"},
		{"histogram", "compare", longName + "=histogram/clean.csv", longerName + "=histogram/clean-slow.csv"},
		{"log", "report", "pgbench-log/pg17-plain-j2"},
		{"incident", "report", "incidents/table-lock"},
		{"sweep", "compare", "experiments/io-method-sweep/results.csv", "--by", "io_method", "--base", "sync"},
		{"trend", "trend", "history/step.csv"},
		{"check", "check", "verdicts/prewarm_master.txt", "verdicts/prewarm_patch.txt"},
		{"inspect", "inspect", "example"},
	}
}

func writePage(t *testing.T, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	if status, _, stderr := invoke(nil, slices.Concat(args, []string{"-o", path})...); status == 2 {
		t.Fatalf("%v: %s", args, stderr)
	}
	return path
}

func TestEveryKindOfPageFitsAPhoneAndKeepsItsVerdictsInSight(t *testing.T) {
	t.Chdir("../../testdata")
	p := browsertest.OpenHTML(t, []byte("<!DOCTYPE html>"), browsertest.Options{})
	for _, kind := range pageKinds() {
		p.Resize(1280)
		p.Visit(writePage(t, kind[1:]...))
		p.Run(`for (const fold of document.querySelectorAll("main details")) fold.open = true`)
		if browsertest.Eval[bool](p, `[...document.querySelectorAll("#comparisons .scroll")].some(box => box.scrollWidth > box.clientWidth)`) {
			t.Errorf("%s: the first table does not fit 1280 pixels", kind[0])
		}
		p.Run(`document.querySelector("#show-sources")?.click()`)
		for _, width := range []int{1280, 700, 375} {
			p.Resize(width)
			p.Run(`await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))`)
			if width == 375 {
				p.DrawCharts()
			}
			if faults := p.LayoutFaults(); len(faults) > 0 {
				t.Errorf("%s at %d pixels: %q", kind[0], width, faults)
			}
		}
	}
}

func TestEveryKindOfPageWorksInFirefox(t *testing.T) {
	firefox := browsertest.StartFirefox(t)
	broken := filepath.Join(t.TempDir(), "broken.html")
	if err := os.WriteFile(broken, []byte(`<!DOCTYPE html><meta charset="utf-8"><script>missing()</script>`), 0o600); err != nil {
		t.Fatal(err)
	}
	firefox.Open(broken, 1280)
	if problems := firefox.Problems(); len(problems) != 1 {
		t.Fatalf("a script's error shows as %q", problems)
	}

	t.Chdir("../../testdata")
	for _, kind := range pageKinds() {
		name := kind[0]
		firefox.Open(writePage(t, kind[1:]...), 1280)
		if charts := firefox.DrawCharts(); (charts == 0) != (name == "inspect") {
			t.Errorf("%s has %d charts", name, charts)
		}
		if faults := firefox.LayoutFaults(); len(faults) > 0 {
			t.Errorf("%s: %q", name, faults)
		}
		if name == "sweep" {
			useGrid(t, firefox)
		}
		if problems := firefox.Problems(); len(problems) > 0 {
			t.Errorf("%s logs %q", name, problems)
		}
	}
	printLongTable(t, firefox)
}

func printLongTable(t *testing.T, firefox *browsertest.Firefox) {
	t.Helper()
	inScratch(t, map[string]string{"sweep.csv": sweepTable(3, func(int, int) float64 { return 1.1 })})
	firefox.Open(writePage(t, "compare", "sweep.csv", "--by", "build", "--base", "master", "--where", "scale=10"), 1280)
	browsertest.FirefoxEval[bool](firefox, `document.querySelector("#all details").open = true`)
	sheets := slices.DeleteFunc(browsertest.Sheets(t, firefox), func(sheet string) bool { return !strings.Contains(sheet, "3 v 3") })
	if len(sheets) < 2 || slices.ContainsFunc(sheets, func(sheet string) bool { return !strings.Contains(sheet, "interval runs") }) {
		t.Errorf("want the table's heading on each of several sheets: %q", sheets)
	}
}

// useGrid follows a link to a chart, saves that, and goes back.
func useGrid(t *testing.T, firefox *browsertest.Firefox) {
	t.Helper()
	got := browsertest.FirefoxEval[struct{ Address, Picture, After string }](firefox, `(async () => {
		document.querySelector("#rankings tbody a").click();
		const Address = location.hash;
		const Picture = await new Promise(done => {
			HTMLAnchorElement.prototype.click = function () { done(this.href.slice(0, 15)) };
			document.querySelector(".chosen .save").click();
		});
		await new Promise(done => { addEventListener("popstate", done); history.back() });
		return {Address, Picture, After: location.hash};
	})()`)
	if !strings.HasPrefix(got.Address, "#sweep-1?at.") || got.Picture != "data:image/png;" || got.After != "" {
		t.Errorf("using the grid gives %+v", got)
	}
}
