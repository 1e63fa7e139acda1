package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/browsertest"
)

// sweepTable has some runs at each of 12 client counts, for two builds, three scales, and two modes and disks.
// The patch takes as many times as long as ratio says.
func sweepTable(runs int, ratio func(scale, clients int) float64) string {
	var table strings.Builder
	table.WriteString("build,scale,mode,disk,clients,run,time_ms\n")
	n := 0
	for _, scale := range []int{10, 100, 1000} {
		for _, setting := range []string{"simple,ssd", "simple,hdd", "prepared,ssd", "prepared,hdd"} {
			for clients := 1; clients <= 12; clients++ {
				for run := range runs {
					n++
					slower := ratio(scale, clients)
					if setting != "simple,ssd" {
						slower = 1
					}
					fmt.Fprintf(&table, "master,%d,%s,%d,%d,%.2f\n", scale, setting, clients, run+1, 100+float64(n%3)/10)
					fmt.Fprintf(&table, "patch,%d,%s,%d,%d,%.2f\n", scale, setting, clients, run+1, slower*(100+float64(n%4)/10))
				}
			}
		}
	}
	return table.String()
}

func openSweep(t *testing.T, table string) *browsertest.Page {
	t.Helper()
	inScratch(t, map[string]string{"sweep.csv": table})
	return browsertest.Open(t, writePage(t, "compare", "sweep.csv", "--by", "build", "--base", "master", "--x", "clients"), browsertest.Options{})
}

func TestWhereCurvesCrossTheMapAndTheLinksShowTheHeadlinesRegression(t *testing.T) {
	p := openSweep(t, sweepTable(3, func(scale, clients int) float64 {
		switch {
		case scale != 1000:
			return 1
		case clients > 6:
			return 1.3
		}
		return 1 / 1.3
	}))
	if cells := p.Texts(`.map td[class^="worse"]`); len(cells) != 1 || !strings.HasPrefix(cells[0], "+30.") {
		t.Errorf("the map's regressions are %q, under the headline %q", cells, p.Texts("h1"))
	}
	wantChosen := func(when string) {
		t.Helper()
		got := browsertest.Eval[string](p, `document.querySelector(".chosen")?.ariaLabel ?? ""`)
		if got != "disk ssd, mode simple, scale 1000" {
			t.Errorf("%s, the marked chart is %q", when, got)
		}
	}
	wantChosen("at first")
	for _, link := range []string{".answer a", "#rankings tbody a"} {
		p.Click(".map td.unshaded")
		p.Click(link)
		wantChosen("after " + link)
	}
	p.Click(".map td.unshaded")
	p.Run(`document.querySelector("#rankings").scrollIntoView()`)
	p.Wait(`document.querySelector("#rankings svg text")`)
	p.Run(`[...document.querySelectorAll("#rankings svg text")].find(e => e.textContent.includes("scale=1000")).id = "row"`)
	p.Click("#row")
	p.Wait(`location.hash.includes("scale=1000")`)
	wantChosen("after the chart of the worst")

	sheets := browsertest.Sheets(t, p)
	if len(sheets) > 7 || !strings.Contains(strings.Join(sheets, " "), "comparisons (not printed;") {
		t.Errorf("want a few sheets that say what they leave out, and got %d: %q", len(sheets), sheets)
	}
}

func TestASlowStretchOfAFasterCurveIsNotCalledImproved(t *testing.T) {
	p := openSweep(t, sweepTable(1, func(_, clients int) float64 {
		if clients > 10 {
			return 1.29
		}
		return 0.4
	}))
	const first = "#rankings .table:nth-of-type(1) tbody:first-of-type "
	got := p.Texts(first + ":is(td:nth-child(4), .badge.unsure, .remark)")
	if len(got) != 3 || !strings.HasPrefix(got[0], "+29.") || got[1] != "local loss" || !strings.HasPrefix(got[2], "the whole curve: improved, -") {
		t.Errorf("the worst row says %q", got)
	}
	if best := p.Texts("#rankings .badge.good"); !slices.Contains(best, "improved") {
		t.Errorf("the best rows say %q", best)
	}
}

func TestHeatMapsShareTheirAxesAndColours(t *testing.T) {
	log := func(seconds, least int) string {
		var lines strings.Builder
		for n, now := 1, 0; now < seconds*1e6; n++ {
			took := least * (1 + n%4)
			now += took
			fmt.Fprintf(&lines, "0 %d %d 0 %d %d\n", n, took, 1_700_000_000+now/1e6, now%1e6)
		}
		return lines.String()
	}
	inScratch(t, map[string]string{"master/pgbench_log.1": log(20, 1000), "patch/pgbench_log.2": log(30, 9000)})
	p := browsertest.Open(t, writePage(t, "compare", "master", "patch"), browsertest.Options{})
	p.DrawCharts()
	maps := browsertest.Eval[[]struct {
		Axes            string
		Lowest, Highest int
	}](p, `[...document.querySelectorAll("#timelines .plot")].map(plot => echarts.getInstanceByDom(plot).getOption()).filter(o => o.visualMap?.length).map(o => {
		const rows = o.series[0].data.map(cell => cell.value[1]);
		return {Axes: [o.xAxis[0].max, o.visualMap[0].max, o.yAxis[0].data].join(" "), Lowest: Math.min(...rows), Highest: Math.max(...rows)};
	})`)
	if len(maps) != 2 || maps[0].Axes != maps[1].Axes || maps[0].Highest >= maps[1].Lowest {
		t.Errorf("want two maps on the same axes, the slower one higher up: %+v", maps)
	}
}
