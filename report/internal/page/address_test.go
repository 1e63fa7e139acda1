package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// gridState is JavaScript for all that the grids' controls say, and the charts that they show.
const gridState = `[...document.querySelectorAll(".sweep :is(select, input, [aria-pressed], .panel)")]
	.map(e => e.matches("select") ? e.checkVisibility() && e.value : e.matches(".panel") ? e.className + e.ariaLabel : e.checked ?? e.ariaPressed).join("|")`

func fragment(p *browsertest.Page) string { return browsertest.Eval[string](p, "location.hash") }

func goBack(p *browsertest.Page) {
	p.Run(`await new Promise(done => { addEventListener("popstate", done, {once: true}); history.back() })`)
}

func TestTheSelectionLivesInTheAddressSoThatBackAndALinkLeadToIt(t *testing.T) {
	p := openGrids(t, browsertest.Options{}, storage(), storage())
	steps := []struct {
		act  func()
		want string
	}{
		{func() { p.Choose("#grid0 [name=factor-2]", "hdd") }, "#sweep-1?at.disk=hdd"},
		{func() { p.Click("#grid0 [name=logY]") }, "#sweep-1?at.disk=hdd&logy=1"},
		{func() { p.Run(`location.hash = "grid1"`) }, "#grid1"},
		{func() { p.Click("#grid1 .sweep-key button") }, "#sweep-2?at.disk=ssd&hide=master;sweep-1?at.disk=hdd&logy=1"},
		{func() { p.Choose("#grid0 [name=rows]", "disk") }, "#sweep-1?at.cache=cold&rows=disk&logy=1;sweep-2?at.disk=ssd&hide=master"},
		{func() { p.Click("#grid0 .map tbody:last-child td:last-child") }, "#sweep-1?at.scan=index&at.cache=warm&at.disk=hdd&rows=disk&logy=1;sweep-2?at.disk=ssd&hide=master"},
	}
	states := []string{browsertest.Eval[string](p, gridState)}
	for _, step := range steps {
		if step.act(); fragment(p) != step.want {
			t.Fatalf("the address is %s, want %s", fragment(p), step.want)
		}
		states = append(states, browsertest.Eval[string](p, gridState))
	}
	for i := len(steps) - 1; i >= 0; i-- {
		goBack(p)
		if got := browsertest.Eval[string](p, gridState); got != states[i] {
			t.Errorf("back before step %d, the grids show %s, want %s", i+1, got, states[i])
		}
	}
	p.Load(steps[len(steps)-1].want)
	if got := browsertest.Eval[string](p, gridState); got != states[len(steps)] || chosen(p) != "scan index, cache warm, disk hdd" {
		t.Errorf("the link shows %s at %q, want %s", got, chosen(p), states[len(steps)])
	}

	p.Load("#sweep-1?at.disk=tape&at.scan=index&rows=nothing&cols=cache&hide=nobody&logy=%;sweep-9?x")
	wantTexts(t, p, ".sweep-astray", "This report lacks the case that the link names; the nearest is shown.")
	wantTexts(t, p, "#grid0 .panel-title", "cache cold", "cache warm")
}

func TestLinksLeadToTheirChartsWhateverTheLabelsSayAndBackReturns(t *testing.T) {
	const odd = "a&b=c;d?e#f+g %41 日本" + markup
	g := sweep([]string{"master", "patched"}, 4, factor(odd, "plain", odd), factor("rows", "1", "2"), factor("disk", "ssd", "hdd"))
	d := gridDocument(g)
	link := doc.PanelLink(g.ID, map[string]string{odd: odd, "rows": "2", "disk": "hdd"})
	d.AnswerLink = link
	d.Sections = append(d.Sections, section("far", "Far", doc.Block{Code: strings.Repeat("\n.", 100)},
		doc.Block{Table: &doc.Table{Columns: []doc.Column{{}}, Rows: []doc.Row{{Cells: []doc.Cell{{Text: "worst", Link: link, Variant: "patched"}}}}}}))
	html, want := render(t, d), odd+" "+odd+", rows 2, disk hdd"

	p := browsertest.OpenHTML(t, html, browsertest.Options{})
	p.Click("#far a.marker")
	if got := chosen(p); got != want {
		t.Errorf("the row leads to %q", got)
	}
	written := fragment(p)
	goBack(p)
	p.Wait(`document.querySelector("#far a").getBoundingClientRect().top < innerHeight`)
	for _, address := range []string{written, browsertest.Eval[string](p, `document.querySelector(".answer a").hash`)} {
		if p.Load(address); chosen(p) != want {
			t.Errorf("%s leads to %q", address, chosen(p))
		}
	}

	bare := browsertest.OpenHTML(t, html, browsertest.Options{NoScripts: true})
	bare.Click(".answer a")
	wantTexts(t, bare, ":target > figcaption", "Time")
}

func TestOnAPhoneTheMapKeepsItsHeadingsAndEachChartNamesItsCase(t *testing.T) {
	g := sweep([]string{"master", "a", "b", "c"}, 2, numbered("x", 6), numbered("y", 9), numbered("z", 7))
	p := openGrids(t, browsertest.Options{Width: 375}, g)
	p.Wait(`document.querySelector(".map.pinned")`)
	p.Run(`const box = document.querySelector(".map .scroll"); box.scrollIntoView(); box.scrollTo(9999, 9999)`)
	if !browsertest.Eval[bool](p, `(box => box.scrollLeft > 0 && box.scrollTop > 0)(document.querySelector(".map .scroll"))`) {
		t.Fatal("the map does not scroll both ways")
	}
	for _, heading := range []string{".candidate:last-child span", ".value:last-child", "tbody:last-child th span", "tbody:last-child tr:last-child th"} {
		if !browsertest.Eval[bool](p, fmt.Sprintf(`(e => { const b = e.getBoundingClientRect();
			return e.contains(document.elementFromPoint(b.x + b.width / 2, b.y + b.height / 2)) })(document.querySelector(%q))`, ".map "+heading)) {
			t.Errorf("%s has scrolled away", heading)
		}
	}
	p.Click(".map tbody:last-child tr:last-child td:last-child")
	wantTexts(t, p, ".chosen :is(.panel-head p, .panel-base)", "x x5", "y=y8, z=z6; time (ms) by clients", "master (baseline)")
}
