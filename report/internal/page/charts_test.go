package page_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// boxes returns the rectangles of the shapes that match a selector.
func boxes(p *browsertest.Page, selector string) []struct{ X, Y, Width, Height float64 } {
	return browsertest.Eval[[]struct{ X, Y, Width, Height float64 }](p, fmt.Sprintf(`[...document.querySelectorAll(%q)]
		.map(e => e.getBoundingClientRect()).map(b => ({X: b.x + b.width / 2, Y: b.y + b.height / 2, Width: b.width, Height: b.height}))`, selector))
}

func TestMarksStandWhereTheirNumbersSay(t *testing.T) {
	p := open(t, browsertest.Options{})
	p.DrawCharts()

	band := boxes(p, `#changes svg path[fill="#a9b0bb"]`)[0]
	slower := boxes(p, `#changes svg path[stroke="#b52a1d"]`)
	for i, want := range []float64{-7.85, -10.2, -5.5, -7.9} { // the bar, its ends, the point
		if got := (slower[i].X - band.X) / band.Width * 4; math.Abs(got-want) > 0.1 {
			t.Errorf("mark %d stands at %.2f%%, want %.2f%%", i, got, want)
		}
	}
	if hollow := boxes(p, `#changes svg path[stroke="#855c00"][fill="#ffffff"]`); len(hollow) != 1 {
		t.Errorf("%d hollow points, want 1", len(hollow))
	}
	if runs := boxes(p, `#runs svg path[fill="#dd8a00"]`); len(runs) != 10 {
		t.Errorf("%d solid runs of the second variant, want 10", len(runs))
	}

	bars := boxes(p, `#latency svg path[fill="#0072b2"]`)
	most, one := bars[0].Height, bars[9].Height
	if want := math.Log10(4e6) + 1; one < 10 || math.Abs(most/one-want) > 0.05 {
		t.Errorf("bars of 4 million and of 1 are %.1f and %.1f high, want a ratio of %.2f", most, one, want)
	}
}

func TestChartsFollowTheWindowAndTheColourScheme(t *testing.T) {
	p := open(t, browsertest.Options{})
	p.DrawCharts()
	p.SetDark(true)
	p.Run(`document.querySelector("#time").scrollIntoView()`)
	p.Wait(`document.querySelector('#time svg path[stroke="#4aa3e8"]')`)
	for _, width := range []int{1280, 800, 360} {
		p.Resize(width)
		p.DrawCharts()
		if faults := p.LayoutFaults(); len(faults) > 0 {
			t.Errorf("%d wide: %q", width, faults)
		}
	}
}

// awkward has long labels, many variants, log axes, and charts with little or nothing in them.
func awkward() *doc.Document {
	long := strings.Repeat("shared_buffers=16GB,", 8)
	variants := []string{"master", long + "a", long + "b", "v4", "v5", "v6"}
	sweep := &doc.Lines{X: doc.Axis{Title: "clients", Log: true}, Y: doc.Axis{Title: "latency (ms)", Log: true}}
	for i, variant := range variants {
		curve := doc.Curve{Name: variant, Variant: variant, Dash: i}
		for x := 1.0; x <= 256; x *= 2 {
			curve.Points = append(curve.Points, doc.XY{X: x, Y: new((x - 1) * float64(i+1) / 50)})
		}
		sweep.Curves = append(sweep.Curves, curve)
	}
	d := sample(variants[0], variants[1])
	d.Variants = variants
	d.Sections = append(d.Sections, section("more", "More", charts(
		strips(long, 0.0123, variants), doc.Chart{Title: "Sweep", Lines: sweep},
		doc.Chart{Title: "One run", Strips: &doc.Strips{Rows: []doc.Strip{{Label: "master", Runs: []doc.Mark{{Value: 5}}}}}},
		doc.Chart{Title: "Far", Intervals: &doc.Intervals{MarginLow: -2, MarginHigh: 2.04, Rows: []doc.Interval{{Label: "a", Change: 950}, {Label: "a", Change: math.NaN()}}}},
		doc.Chart{Title: "Empty", Intervals: &doc.Intervals{Axis: doc.Axis{Title: "change"}}},
		doc.Chart{Title: "Empty", Strips: &doc.Strips{Axis: doc.Axis{Title: "tps"}}},
		doc.Chart{Title: "Empty", Lines: &doc.Lines{X: doc.Axis{Title: "time"}}},
		doc.Chart{Title: "Empty", Histogram: &doc.Histogram{X: "latency"}},
		doc.Chart{Title: "Empty", Heat: &doc.Heat{X: doc.Axis{Title: "time"}}},
	)))
	return d
}

func TestAwkwardChartsAreNeitherCutNorOverlapped(t *testing.T) {
	p := browsertest.OpenHTML(t, render(t, awkward()), browsertest.Options{})
	for _, width := range []int{1280, 360} {
		p.Resize(width)
		p.DrawCharts()
		if faults := p.LayoutFaults(); len(faults) > 0 {
			t.Errorf("%d wide: %q", width, faults)
		}
	}
	wantTexts(t, p, ".omitted", "Not drawn: 6 values that the axis cannot show.", "Not drawn: 1 value that the axis cannot show.")
}

func TestMarkupInLabelsStaysText(t *testing.T) {
	const markup, marker = "</script><b>", "__f__1__f__"
	p := browsertest.OpenHTML(t, render(t, sample(marker, markup)), browsertest.Options{})
	p.DrawCharts()
	wantTexts(t, p, "#changes thead .marker", marker, markup)
	for _, id := range []string{"#runs", "#time", "#latency"} {
		if texts := p.Texts(id + " svg text"); !slices.Contains(texts, markup) || !slices.Contains(texts, marker) {
			t.Errorf("%s shows %q", id, texts)
		}
	}
	for _, c := range []struct{ id, mark, want string }{
		{"#changes", `path[stroke="#855c00"][fill="#ffffff"]`, "connect with " + markup},
		{"#runs", `path[fill="#dd8a00"]`, markup + " run"},
		{"#time", `path[stroke="#dd8a00"]`, markup + " run 6"},
		{"#latency", `path[fill="#dd8a00"]`, markup + "3,100,000"},
		{"#latency .chart + .chart", `path[fill^="rgb"]`, "99 transactions"},
	} {
		p.Run(fmt.Sprintf(`document.querySelector(%q).scrollIntoView()`, c.id))
		at := boxes(p, c.id+" svg "+c.mark)[0]
		p.Hover(at.X, at.Y)
		p.Wait(fmt.Sprintf(`document.querySelector(%q)`, c.id+" .tip"))
		if got := p.Texts(c.id + " .tip"); len(got) != 1 || !strings.Contains(got[0], c.want) {
			t.Errorf("%s has the tooltip %q, want %q in it", c.id, got, c.want)
		}
	}
}

func TestZoomTakesKeysAndCtrlButLeavesTheWheelToThePage(t *testing.T) {
	p := open(t, browsertest.Options{})
	p.DrawCharts()
	const zoom = `(({start, end}) => [start, end])(echarts.getInstanceByDom(document.querySelector("#time .plot")).getOption().dataZoom[0])`
	p.Type("#time .plot", "+")
	p.Resize(1000)
	p.DrawCharts()
	if got := browsertest.Eval[[]float64](p, zoom); !slices.Equal(got, []float64{25, 75}) {
		t.Errorf("zoomed to %v", got)
	}
	p.Click("#time .reset")
	if got := browsertest.Eval[[]float64](p, zoom); !slices.Equal(got, []float64{0, 100}) {
		t.Errorf("reset to %v", got)
	}
	wantTexts(t, p, ".reset")

	for _, ctrl := range []bool{false, true} {
		at := boxes(p, "#time svg")[0]
		scrolls := browsertest.Eval[bool](p, fmt.Sprintf(`document.querySelector("#time svg").dispatchEvent(new WheelEvent("mousewheel",
			{bubbles: true, cancelable: true, deltaY: -120, wheelDeltaY: 120, ctrlKey: %v, clientX: %f, clientY: %f}))`, ctrl, at.X, at.Y))
		if scrolls == ctrl {
			t.Errorf("with Ctrl %v, the page scrolls: %v", ctrl, scrolls)
		}
	}
	p.Wait(zoom + "[0] > 0")
}

func TestZoomFitsYToWhatIsInViewAndResetUndoesIt(t *testing.T) {
	curve := doc.Curve{Name: "a"}
	for x := range 101 {
		curve.Points = append(curve.Points, doc.XY{X: float64(x), Y: new(10 + float64(x%2))})
	}
	curve.Points[3].Y = new(5000.0)
	x, y := doc.Axis{Title: "time", FromZero: true, End: 100}, doc.Axis{Title: "latency", FromZero: true}
	steps := curve
	steps.From, steps.Points = new(0.0), curve.Points[1:]
	p := browsertest.OpenHTML(t, render(t, &doc.Document{Sections: []doc.Section{
		section("lines", "Lines", charts(doc.Chart{Title: "A", Lines: &doc.Lines{X: x, Y: y, Curves: []doc.Curve{curve}}})),
		section("stack", "Stack", charts(doc.Chart{Title: "B", Stack: &doc.Stack{X: x, Unit: "s", UnitMS: 1000, Tracks: []doc.Track{{Y: y, Curves: []doc.Curve{steps}}}}})),
	}}), browsertest.Options{})
	p.DrawCharts()
	for _, id := range []string{"#lines", "#stack"} {
		wantTop := func(when string, low, high float64) {
			t.Helper()
			// The first pixels of a plot lie above its axis.
			top := browsertest.Eval[float64](p, fmt.Sprintf(`echarts.getInstanceByDom(document.querySelector("%s .plot")).convertFromPixel({yAxisIndex: 0}, 30)`, id))
			if top < low || top > high {
				t.Errorf("%s, %s: y reaches %.0f, want %.0f to %.0f", id, when, top, low, high)
			}
		}
		wantTop("at first", 4000, 8000)
		p.Type(id+" .plot", "+")
		wantTop("zoomed", 10, 20)
		p.Resize(900)
		p.DrawCharts()
		wantTop("redrawn", 10, 20)
		p.Click(id + " .reset")
		wantTop("reset", 4000, 8000)
		p.Resize(1280)
		p.DrawCharts()
	}
}
