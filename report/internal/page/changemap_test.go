package page_test

import (
	"bytes"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/page"
)

func TestTheMapReadsWithoutScriptsAndGathersARegressionUnderItsFactor(t *testing.T) {
	p := browsertest.OpenHTML(t, render(t, gridDocument(storage())), browsertest.Options{NoScripts: true})
	wantTexts(t, p, ".map tbody th", "ssd", "nvme", "hdd")
	wantTexts(t, p, ".map thead .value", "seq", "index", "cold", "warm", "cold", "warm")
	wantTexts(t, p, ".map tbody:last-child .worse-3", "+50.0%", "+50.0%", "+50.0%", "+50.0%")
	if muted := p.Texts(".map td.unshaded"); len(muted) != 8 {
		t.Errorf("muted cells are %q, want 8", muted)
	}
	wantTexts(t, p, ".sweep .alt", "Time by clients.")
	wantTexts(t, p, "button, input, select, .map-hint")
}

func TestADenseMapHasShortNumbersShadedByRatio(t *testing.T) {
	g := sweep([]string{"a", "b"}, 1, numbered("x", 7), numbered("y", 7))
	g.HigherIsBetter = true
	changes := []doc.PanelChange{
		{Pct: 3592, Tone: doc.Good}, {Pct: 12.4, Tone: doc.Good}, {Pct: -99.99, Tone: doc.Bad},
		{Pct: -21, Tone: doc.Bad}, {Pct: -3.26, Tone: doc.Bad}, {Pct: 80, Tone: doc.Unsure},
	}
	for i := range changes {
		g.Panels[i].Curves[1].Change = &changes[i]
	}
	p := browsertest.OpenHTML(t, render(t, gridDocument(g)), browsertest.Options{NoScripts: true})
	wantTexts(t, p, `.better-4[data-panel="0"]`, "37×")
	wantTexts(t, p, `.better-2[data-panel="1"]`, "+12")
	wantTexts(t, p, `.worse-4[data-panel="2"]`, "-99.9")
	wantTexts(t, p, `.worse-3[data-panel="3"]`, "-21")
	wantTexts(t, p, `.worse-1[data-panel="4"]`, "-3.3")
	wantTexts(t, p, `.unshaded[data-panel="5"]`, "+80")
	wantTexts(t, p, ".map-scale :is(.better-2, .worse-3)", "+10 to +25%", "-20 to -50%")
}

func TestThereIsNoMapOfOnePanelOrOfNoChanges(t *testing.T) {
	for name, g := range map[string]*doc.Grid{"one panel": scaling(), "no changes": sweep([]string{"a"}, 2, numbered("x", 3))} {
		if bytes.Contains(render(t, gridDocument(g)), []byte("<table>")) {
			t.Errorf("%s: the page has a map", name)
		}
	}
}

func TestALargeSweepMakesASmallPageAndTheSameOneEachTime(t *testing.T) {
	g := sweep([]string{"a", "b", "c", "d"}, 33, numbered("v", 9), numbered("w", 5), numbered("x", 3), numbered("y", 2))
	html := render(t, gridDocument(g))
	if len(html) > 1800<<10 {
		t.Errorf("35,640 points make a page of %d bytes", len(html))
	}
	if cells := bytes.Count(html, []byte(`" data-panel="`)); cells != 810 {
		t.Errorf("the map has %d cells, want 810", cells)
	}
	if !bytes.Equal(html, render(t, gridDocument(g))) {
		t.Error("two pages of one grid differ")
	}
}

func TestValuesAreRoundedAndThoseNotFiniteAreCounted(t *testing.T) {
	g := sweep([]string{"a"}, 4)
	for i, y := range []float64{1.23456789, 1234567.8, math.NaN(), 0} {
		g.Panels[0].Curves[0].Steps[i].Y = &y
	}
	html := string(render(t, gridDocument(g)))
	for _, want := range []string{`"y":[1.2346,1234568,null,0]`, "Not drawn: 1 value that is not finite."} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestAGridThatContradictsItselfIsAnError(t *testing.T) {
	for want, spoil := range map[string]func(*doc.Grid){
		"no factor 3":                  func(g *doc.Grid) { g.Rows = 3 },
		"the same factor":              func(g *doc.Grid) { g.Rows = g.Columns },
		"starts at panel 1, and has 0": func(g *doc.Grid) { g.Panels = nil },
		"has 0 values for 3 factors":   func(g *doc.Grid) { g.Panels[1].At = nil },
		`unknown value of "cache"`:     func(g *doc.Grid) { g.Panels[1].At[1] = 2 },
		"place of an earlier one":      func(g *doc.Grid) { g.Panels[1] = g.Panels[0] },
	} {
		g := storage()
		spoil(g)
		if err := page.Write(io.Discard, gridDocument(g)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
