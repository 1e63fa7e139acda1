package page_test

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/pgverdict/pgverdict/internal/browsertest"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

const (
	firstMarks  = `svg path[fill="#0072b2"]:not([fill-opacity])`
	secondMarks = `svg path[fill="#dd8a00"]:not([fill-opacity])`
)

func openGrids(t *testing.T, o browsertest.Options, grids ...*doc.Grid) *browsertest.Page {
	t.Helper()
	return browsertest.OpenHTML(t, render(t, gridDocument(grids...)), o)
}

func chosen(p *browsertest.Page) string {
	return browsertest.Eval[string](p, `(() => {
		const panel = document.querySelector(".chosen"), {top, bottom} = panel.getBoundingClientRect();
		return top >= 0 && bottom <= innerHeight && panel === document.activeElement && panel.querySelector("svg") ? panel.ariaLabel : "out of sight";
	})()`)
}

func TestACellLeadsToItsChartByClickOrKeyAndLeavesOtherGridsAlone(t *testing.T) {
	p := openGrids(t, browsertest.Options{}, storage(), storage())
	p.Click("#grid1 .map tbody:last-child td:last-child")
	if got := chosen(p); got != "scan index, cache warm, disk hdd" {
		t.Errorf("the click led to %q", got)
	}
	wantTexts(t, p, ".chosen .panel-change", "patched+50.0%")
	p.Type(".chosen", kb.Escape+kb.ArrowUp+kb.ArrowLeft+kb.Enter)
	if got := chosen(p); got != "scan index, cache cold, disk nvme" {
		t.Errorf("the keys led to %q", got)
	}
	if got := browsertest.Eval[[]string](p, `[...document.querySelectorAll("[name=factor-2]")].map(e => e.selectedOptions[0].text)`); !slices.Equal(got, []string{"ssd", "nvme"}) {
		t.Errorf("the two grids' selectors say %q", got)
	}
}

func TestSelectorsRearrangeTheGridAndNeverEmptyIt(t *testing.T) {
	g := storage()
	g.Panels = slices.DeleteFunc(g.Panels, func(p doc.Panel) bool { return p.At[1] == 0 && p.At[2] == 2 })
	p := openGrids(t, browsertest.Options{}, g)
	wantTexts(t, p, ".panel-row > p", "cache cold", "cache warm")
	p.Choose("[name=columns]", "disk")
	wantTexts(t, p, ".panel-row:first-child .panel-title", "disk ssd", "disk nvme", "disk hdd")
	wantTexts(t, p, ".panel-row:first-child .unmeasured", "Not measured")
	p.Choose("[name=rows]", "disk")
	wantTexts(t, p, ".panel-row:first-child .panel-title", "cache cold", "cache warm")
	p.Choose("[name=rows]", "(none)")
	p.Choose("[name=columns]", "scan")
	p.Choose("[name=factor-2]", "hdd")
	wantTexts(t, p, ".sweep-shown", "2 of 10 charts. At cache = warm, disk = hdd. x: clients. y: time (ms), fitted to each chart.")
}

func TestSwitchesMoveThePointsWhereTheirNumbersSay(t *testing.T) {
	p := openGrids(t, browsertest.Options{}, sweep([]string{"a", "b"}, 4, numbered("n", 2)))
	near := func(what string, got, want float64) {
		t.Helper()
		if !(math.Abs(got-want) < 0.03) {
			t.Errorf("%s is %.3f, want %.3f", what, got, want)
		}
	}
	growth := func(x, y float64) {
		t.Helper()
		m := boxes(p, firstMarks)
		near("the second step in x over the first", (m[2].X-m[1].X)/(m[1].X-m[0].X), x)
		near("the second step in y over the first", (m[2].Y-m[1].Y)/(m[1].Y-m[0].Y), y)
	}
	growth(2, 2)
	p.Click("[name=logX]")
	growth(1, 2)
	p.Click("[name=sharedY]")
	m := boxes(p, firstMarks)
	near("the second panel's rise over the first's", (m[7].Y-m[4].Y)/(m[3].Y-m[0].Y), 2)
	p.Click("[name=logY]")
	growth(1, 1)

	p.Click("[name=relative]")
	base, next := boxes(p, firstMarks), boxes(p, secondMarks)
	near("the baseline's rise", base[7].Y-base[0].Y, 0)
	near("the candidate's rise", next[7].Y-next[4].Y, 0)
	if labels := p.Texts(".panel svg text"); next[4].Y >= base[4].Y || !slices.Contains(labels, "+40%") {
		t.Errorf("a change of +50%% is at %.0f, the baseline at %.0f, and the labels are %q", next[4].Y, base[4].Y, labels)
	}
	p.Click(".sweep-key button")
	wantTexts(t, p, firstMarks)
}

func TestRunsAreDrawnAndMissingOnesShown(t *testing.T) {
	g := scaling()
	g.Panels[0].Curves[0].Steps[0].Runs[0] = 0
	p := openGrids(t, browsertest.Options{}, g)
	if runs := boxes(p, `svg path[fill="#0072b2"][fill-opacity]`); len(runs) != 8 {
		t.Errorf("%d runs of the baseline are drawn, want 8", len(runs))
	}
	base, marks := boxes(p, firstMarks), boxes(p, secondMarks)
	slices.SortFunc(marks, func(a, b struct{ X, Y, Width, Height float64 }) int { return cmp.Compare(a.X, b.X) })
	if len(marks) != 4 || marks[2].Y >= marks[3].Y || math.Abs(marks[2].X-base[2].X) > 4 {
		t.Errorf("want three points and, above them at the third x, a cross: %v", marks)
	}
	p.Hover(base[2].X, base[2].Y)
	p.Wait(`document.querySelector(".tip")?.textContent.includes("clients: 4")`)
	wantTexts(t, p, ".tip > div", "time (ms)", "master40", "Runs: 36; 44", "patchedno value", "2 runs gave no value")
	p.Click("[name=logY]")
	wantTexts(t, p, ".panel-remark", "Crosses at the top: 2 runs gave no value", "Not drawn: 1 value that a log axis cannot show")
}

func TestAwkwardGridsFitAnyWindowAndTheirLabelsStayText(t *testing.T) {
	p := openGrids(t, browsertest.Options{Dark: true}, awkwardGrids()...)
	for _, width := range []int{1280, 360} {
		p.Resize(width)
		if count := p.DrawCharts(); count != 13 {
			t.Errorf("%d charts, want 13", count)
		}
		if faults := p.LayoutFaults(); len(faults) > 0 {
			t.Errorf("at %d pixels: %q", width, faults)
		}
		p.Click("#grid0 [name=relative]")
	}
	if !slices.Contains(p.Texts(".sweep-key .marker"), markup) || browsertest.Eval[int](p, "document.images.length") > 0 {
		t.Error("markup in a label did not stay text")
	}
	wantTexts(t, p, "#grid2 :is([name=relative], .map)")
}

func TestChartsInViewAreDrawnAtLoadWithoutWaitingForAFrame(t *testing.T) {
	o := browsertest.Options{Before: `IntersectionObserver.prototype.observe = requestAnimationFrame = () => {}`}
	for name, d := range map[string]*doc.Document{
		"grid":  gridDocument(scaling()),
		"chart": {Sections: []doc.Section{section("a", "A", charts(timeline([]string{"a", "b"})))}},
	} {
		if p := browsertest.OpenHTML(t, render(t, d), o); len(p.Texts(".plot svg text")) == 0 {
			t.Errorf("the %s is blank", name)
		}
	}
}

func TestOnlyPanelsInViewAreDrawnUntilTheGridIsPrinted(t *testing.T) {
	p := openGrids(t, browsertest.Options{Dark: true}, sweep([]string{"a", "b"}, 3, numbered("x", 2), numbered("y", 8)))
	const drawn = `document.querySelectorAll(".panel svg").length`
	if count := browsertest.Eval[int](p, drawn); count == 0 || count > 8 {
		t.Errorf("%d of 16 panels were drawn at load", count)
	}
	p.Run(`addEventListener("beforeprint", () => { window.printed = ` + drawn + `; window.ink = document.querySelector(".panel svg").innerHTML })`)
	p.Print(t.TempDir() + "/page.pdf")
	if count := browsertest.Eval[int](p, "printed"); count != 16 {
		t.Errorf("%d panels were printed, want 16", count)
	}
	if !strings.Contains(browsertest.Eval[string](p, "ink"), "#0072b2") {
		t.Error("panels were not printed in the light colours")
	}
}
