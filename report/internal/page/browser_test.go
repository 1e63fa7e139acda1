package page_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
)

func open(t *testing.T, o browsertest.Options) *browsertest.Page {
	t.Helper()
	return browsertest.OpenHTML(t, render(t, sample("master", "patched")), o)
}

func wantTexts(t *testing.T, p *browsertest.Page, selector string, want ...string) {
	t.Helper()
	if got := p.Texts(selector); !slices.Equal(got, want) {
		t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func TestTablesSortAndFilter(t *testing.T) {
	p := open(t, browsertest.Options{})
	const head, cells = "#changes thead th:nth-child(4) button", "#changes td:nth-child(4)"
	p.Click(head)
	wantTexts(t, p, cells, "-7.9%", "-1.8%", "+0.2%", "+3.0%", "+12.4%", "+0.9%")
	p.Type(head, "\r")
	wantTexts(t, p, cells, "+12.4%", "+3.0%", "+0.2%", "-1.8%", "-7.9%", "+0.9%")
	wantTexts(t, p, "#changes tbody:nth-of-type(4) .remark", "About 19 runs a side would settle it.")
	p.Click(head)
	wantTexts(t, p, cells, "-7.9%", "-1.8%", "+3.0%", "+0.2%", "+12.4%", "+0.9%")

	wantTexts(t, p, "#changes input")
	p.Type("#io input", "CHECK vacuum")
	wantTexts(t, p, "#io tbody th", "checkpointer", "checkpointer")
	wantTexts(t, p, "#io output", "2 of 16 rows")
}

func TestSourcesAreTextThatCanBeFoundAndCopied(t *testing.T) {
	const places = "results/master/run1.txt:71, results/master/run2.txt:71, " + markup
	d := sample("master", "patched")
	d.Sections[0].Blocks[0].Table.Rows[0].Cells[1].Source = places
	p := browsertest.OpenHTML(t, render(t, d), browsertest.Options{Width: 375})
	const found = `(getSelection().empty(), find("master/run2.txt:71"))`
	if browsertest.Eval[bool](p, found) {
		t.Error("a source shows before it is asked for")
	}
	p.Click("#show-sources")
	if !browsertest.Eval[bool](p, found) {
		t.Error("the browser's search does not find a source")
	}
	if got := browsertest.Eval[string](p, `(getSelection().selectAllChildren(document.querySelector(".shown-source")), String(getSelection()))`); got != places {
		t.Errorf("a selected source reads %q", got)
	}
	if faults := p.LayoutFaults(); len(faults) > 0 {
		t.Errorf("with sources: %q", faults)
	}
	p.Click("#show-sources")
	wantTexts(t, p, ".shown-source")
}

func TestANoteLinkLeadsToItsFoldedNote(t *testing.T) {
	p := open(t, browsertest.Options{})
	p.Click(".note-link")
	wantTexts(t, p, ".note:target .source", "patched/run4.txt:71")
	p.Click(".note:target summary")
	wantTexts(t, p, ".note:target .source", "patched/run4.txt:71", "run2.txt:71")
}

func TestTheSummaryIsCopiedWholeWithoutAClipboardAPI(t *testing.T) {
	p := open(t, browsertest.Options{})
	p.Run(`Object.defineProperty(navigator, "clipboard", {value: undefined});
		addEventListener("copy", () => { const e = document.activeElement; window.copied = e.value.slice(e.selectionStart, e.selectionEnd) })`)
	p.Click("#copy-summary")
	p.Wait(`document.querySelector("#copy-summary").textContent === "Copied"`)
	if got := browsertest.Eval[string](p, "copied"); got != "patched is slower\n  by 7.9%\n" {
		t.Errorf("copied %q", got)
	}
}

func TestWithoutScriptsOrStylesThePageReadsAndNothingIsDead(t *testing.T) {
	html := regexp.MustCompile(`(?s)<style>.*?</style>`).ReplaceAll(render(t, sample("master", "patched")), nil)
	for name, p := range map[string]*browsertest.Page{
		"styled":   open(t, browsertest.Options{NoScripts: true}),
		"unstyled": browsertest.OpenHTML(t, html, browsertest.Options{NoScripts: true}),
	} {
		t.Log(name)
		wantTexts(t, p, "h1", "patched is slower than master in 1 of 5 cases, by 7.9%.")
		wantTexts(t, p, "#changes .badge", "slower", "inconclusive", "inconclusive", "same", "faster", "inconclusive")
		wantTexts(t, p, "#changes .alt", "Five changes, from -7.9% to +12.4%.")
		wantTexts(t, p, "button, input, .plot")
		wantTexts(t, p, ".counts tbody tr:is(:first-child, :nth-child(11)) > *", "< 8 us", "4,000,000", "3,100,000", ">= 8 ms", "1", "2")
	}
}

func TestPrintingDrawsEveryChartAndOpensWhatIsFolded(t *testing.T) {
	p := open(t, browsertest.Options{Dark: true})
	const state = `[document.querySelectorAll(".plot svg").length, document.querySelectorAll("main details[open]").length]`
	if before := browsertest.Eval[[]int](p, state); before[0] >= 6 {
		t.Errorf("%d charts were drawn before they came into view", before[0])
	}
	p.Run(`addEventListener("beforeprint", () => { window.printed = ` + state + `; window.ink = document.querySelector("#time svg").innerHTML })`)
	p.Print(t.TempDir() + "/page.pdf")
	if got := browsertest.Eval[[]int](p, "printed"); !slices.Equal(got, []int{6, 2}) {
		t.Errorf("printed with %v charts and open details, want 6 and 2", got)
	}
	if !browsertest.Eval[bool](p, `ink.includes("#0072b2")`) {
		t.Error("charts were not printed in the light colours")
	}
	wantTexts(t, p, "main details[open]")
}
