package report_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/metric"
)

const (
	hostile = "</script><b>{a|x}"
	stack   = `echarts.getInstanceByDom(document.querySelector("#stack-1 .plot"))`
)

func openPage(t *testing.T, r *recording, o browsertest.Options) *browsertest.Page {
	t.Helper()
	p := browsertest.OpenHTML(t, []byte(written(t, "html", &r.Result)), o)
	if !o.NoScripts {
		p.DrawCharts()
	}
	return p
}

func wantTexts(t *testing.T, p *browsertest.Page, selector string, want ...string) {
	t.Helper()
	if got := p.Texts(selector); !slices.Equal(got, want) {
		t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

// pointAt moves the mouse to a second of a track or a lane, and returns what the cursor then reads.
func pointAt(p *browsertest.Page, row int, second float64) string {
	at := browsertest.Eval[[2]float64](p, fmt.Sprintf(`(chart => {
		chart.getDom().scrollIntoView();
		const frame = chart.getDom().getBoundingClientRect();
		return [frame.x + chart.convertToPixel({xAxisIndex: %[2]d}, %[3]f), frame.y + chart.getOption().grid[%[2]d].top + 10];
	})(%[1]s)`, stack, row, second))
	p.Hover(at[0], at[1])
	p.Wait(`document.querySelector("#stack-1 .readout:not([hidden])")`)
	return browsertest.Eval[string](p, `[...document.querySelectorAll("#stack-1 .tip > *")].map(e => e.innerText.replace("\n", " ")).join("|")`)
}

// shaded returns the seconds from and to which each track and lane is shaded.
func shaded(p *browsertest.Page) [][2]float64 {
	return browsertest.Eval[[][2]float64](p, `(chart => [...chart.getDom().querySelectorAll('path[fill^="#b52a1d"], path[fill^="rgb(181"]')].map(e => e.getBBox())
		.map(box => [box.x, box.x + box.width].map(x => chart.convertFromPixel({xAxisIndex: 0}, x))))(`+stack+`)`)
}

// axisEnds returns the whole seconds at which each track and lane begins and ends.
func axisEnds(p *browsertest.Page) [][2]float64 {
	return browsertest.Eval[[][2]float64](p, `(chart => chart.getOption().grid.map(({left, right}, xAxisIndex) =>
		[left, chart.getWidth() - right].map(x => Math.round(chart.convertFromPixel({xAxisIndex}, x)))))(`+stack+`)`)
}

func TestTheWheelOverAnyTrackZoomsThemAllAndTheCursorFollows(t *testing.T) {
	p := openPage(t, lockedRun("orders"), browsertest.Options{})
	pointAt(p, 4, 21)
	p.Run(fmt.Sprintf(`{
		const chart = %s, frame = chart.getDom().getBoundingClientRect();
		const at = {clientX: frame.x + frame.width / 2, clientY: frame.y + chart.getOption().grid[4].top + 10};
		chart.getDom().querySelector("svg").dispatchEvent(new WheelEvent("mousewheel", {...at, deltaY: -120, wheelDeltaY: 120, ctrlKey: true, bubbles: true}));
	}`, stack))
	p.Wait(`!document.querySelector("#stack-1 .reset").hidden`)
	if ends := slices.Compact(axisEnds(p)); len(ends) != 1 || ends[0][0] <= 0 || ends[0][1] >= 40 {
		t.Errorf("the axes show %v, want the same part of the run in all", ends)
	}
	if got := pointAt(p, 2, 22.5); !strings.Contains(got, "Throughput (tps) 0|") {
		t.Errorf("zoomed in, the cursor reads %q", got)
	}
	p.Click("#stack-1 .reset")
	if ends := slices.Compact(axisEnds(p)); !slices.Equal(ends, [][2]float64{{0, 40}}) {
		t.Errorf("after a reset the axes show %v", ends)
	}
}

func TestAStackHasOneCursorThatReadsEveryTrack(t *testing.T) {
	p := openPage(t, lockedRun(hostile), browsertest.Options{})
	// The nearest end of an interval is at 20 s, where the throughput was still high.
	got := pointAt(p, 3, 20.15)
	for _, want := range []string{"20.1", " s into the run, 12:00:20.1", "Stall of 3.0 s: lock, Lock:relation, pid 13238", "Throughput (tps) 0|", "Latency (ms), mean 2,500", "|Lock 4|", hostile + " written 0", "user 1|"} {
		if !strings.Contains(got, want) {
			t.Errorf("the cursor reads %q, without %q", got, want)
		}
	}
	if got := pointAt(p, 0, 10.5); !strings.Contains(got, "|CPU 2|Lock 0.5|"+hostile+" 1|") || strings.Contains(got, "Stall") {
		t.Errorf("outside the stall the cursor reads %q", got)
	}
	if !browsertest.Eval[bool](p, `(grids => document.querySelector(".cursor").offsetHeight >= grids.at(-1).top - grids[0].top)(`+stack+`.getOption().grid)`) {
		t.Error("the cursor does not cross all tracks")
	}
	if got := pointAt(p, 6, 21); !strings.Contains(got, "lock wait of 3 s: "+hostile+"|postgresql.log:2") {
		t.Errorf("over its lane, a lock wait reads %q", got)
	}
}

func TestAStallsLinksLeadToItsEvidenceAndZoomEveryTrack(t *testing.T) {
	p := openPage(t, lockedRun(hostile), browsertest.Options{})
	wantShades := func() {
		t.Helper()
		all := shaded(p)
		if len(all) != 8 || slices.ContainsFunc(all, func(s [2]float64) bool { return math.Abs(s[0]-20) > 0.05 || math.Abs(s[1]-23) > 0.05 }) {
			t.Errorf("shaded are %v, want 20 to 23 s in five tracks and three lanes", all)
		}
	}
	wantShades()
	wantTexts(t, p, "#stalls tbody td", "12:00:20.0", "20.0 s", "3.0 s", "none", "lock", "Lock:relation, pid 13238")
	p.Click("#stalls tbody a")
	wantTexts(t, p, ".finding:target dd", "All 4 clients waited for "+hostile+". waits.csv:412", "The checkpoint had ended. postgresql.log:1")
	p.Click(".finding:target a")
	p.Wait(`!document.querySelector("#stack-1 .reset").hidden`)
	if ends := axisEnds(p); len(ends) != 8 || !slices.Equal(slices.Compact(ends), [][2]float64{{14, 29}}) {
		t.Errorf("the axes show %v, want 14 to 29 s in all", ends)
	}
	wantShades()
}

func TestAStackFitsPhonesAndPaperAndReadsWithoutScripts(t *testing.T) {
	r := lockedRun(strings.Repeat(hostile, 8))
	r.WaitProfiles = append(r.WaitProfiles, profile("master", []string{"CPU"}, 2), profile(hostile, []string{hostile, "CPU"}, 3, 2))
	p := openPage(t, r, browsertest.Options{Dark: true})
	for _, width := range []int{1280, 375} {
		p.Resize(width)
		if charts, faults := p.DrawCharts(), p.LayoutFaults(); charts != 2 || len(faults) > 0 {
			t.Errorf("%d wide: %d charts, want the stack and the waits; faults: %q", width, charts, faults)
		}
	}
	p.Print(t.TempDir() + "/page.pdf")
	bare := openPage(t, r, browsertest.Options{NoScripts: true})
	wantTexts(t, bare, "#stack-1 .alt", "Over 40 s: Throughput (tps), Latency (ms), Waits (sessions), Disk (MiB/s), CPU (%), 1 checkpoint, 1 lock wait, 1 error. It has 1 stall; the longest lasted 3.0 s.")
	wantTexts(t, bare, ".finding dt", "cause", "ruled out")
}

// atZero returns the stretches, in seconds, in which the lines of a chart with minutes on its axis lie at zero.
func atZero(p *browsertest.Page, selector string) [][2]float64 {
	return browsertest.Eval[[][2]float64](p, fmt.Sprintf(`echarts.getInstanceByDom(document.querySelector(%q)).getOption().series
		.filter(s => s.type === "line" && !s.areaStyle).map(s => s.data.map(d => d.value ?? d))
		.flatMap(points => points.flatMap(([x, y], i) => y === 0 && points[i - 1][1] !== 0
			? [[x, points[points.findIndex((p, j) => j > i && p[1] !== 0) - 1][0]].map(x => Math.round(x * 600) / 10)] : []))`, selector))
}

func TestDeadStopsOfALongRunLieFlatAtZeroForJustTheirLength(t *testing.T) {
	r := manyRuns(6, 7200, func(r *recording, run int) {
		if run == 3 {
			r.stop(1000, 47)
			r.stop(4000, 2)
			r.stop(4005, 1)
		}
	})
	p := openPage(t, r, browsertest.Options{})
	for _, chart := range []string{"#stack-1 .plot", "#timelines .plot"} {
		if got, want := atZero(p, chart), [][2]float64{{1000, 1047}, {4000, 4002}, {4005, 4006}}; !slices.Equal(got, want) {
			t.Errorf("%s is at zero in %v, want %v", chart, got, want)
		}
	}
	wantTexts(t, p, "figcaption b", "patch/run2.txt", "tps", "master/run1.txt")
}

func TestTheWorstRunsAreStackedAndThePageStaysSmall(t *testing.T) {
	r := manyRuns(60, 3000, func(r *recording, run int) {
		r.stop(100, run+1)
		for i := range 2000 {
			r.log(incident.SlowStatement, float64(i), 0.2, "").Query = strings.Repeat("select 1 ", 50)
		}
	})
	if size := len(written(t, "html", &r.Result)); size > 2_000_000 {
		t.Errorf("the page has %d bytes", size)
	}
	p := openPage(t, r, browsertest.Options{})
	wantTexts(t, p, "#stalls figcaption b", "patch/run30.txt", "master/run30.txt", "patch/run29.txt", "master/run29.txt", "patch/run28.txt", "master/run28.txt")
	wantTexts(t, p, "#stalls > p", "Not drawn: 54 more runs with shorter stalls. Report a run by itself to see it.")
	wantTexts(t, p, "#stalls > .table a",
		"Stall 56: patch/run28.txt", "Stall 57: master/run29.txt", "Stall 58: patch/run29.txt", "Stall 59: master/run30.txt", "Stall 60: patch/run30.txt")
	p.Click("#stalls summary")
	if listed := p.Texts("#stalls .folded tbody a"); len(listed) != 60 {
		t.Errorf("%d stalls are listed, want all 60", len(listed))
	}
	p.Click("#stalls .folded tbody:last-child a")
	wantTexts(t, p, ".finding:target b", "Stall 60: 60.0 s, 100.0 s into patch/run30.txt")
}

func TestWhatIsNotAlignedNeverSharesTheRunsAxis(t *testing.T) {
	r := &recording{seconds: 40}
	r.addRun("pgbench.txt:1", "")
	r.stop(20, 3)
	r.add(metric.CPUUser, "vmstat.log", level(50)).Start = nil
	r.add(metric.Sessions, "waits.csv", level(2), "wait_event_type", "IO").Start = new(after(7))
	r.add(metric.DeviceBusy, "iostat.log", level(9)).Start = new(after(0.003))
	r.log(incident.Checkpoint, 5, 1, "").Run = ""
	r.log(incident.Autovacuum, 5, 1, "").Time = 0
	p := openPage(t, r, browsertest.Options{NoScripts: true})
	wantTexts(t, p, ".alt", "Over 40 s: Throughput (tps), Disk busy (%). It has 1 stall; the longest lasted 3.0 s.", "Over 40 s: CPU (%).", "Over 40 s: Waits (sessions).")
	wantTexts(t, p, "#timelines figcaption b", "vmstat.log, from its own beginning: not aligned with the run", "waits.csv, from its own beginning: not aligned with the run")
}
