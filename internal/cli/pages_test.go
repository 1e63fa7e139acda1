package cli_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/browsertest"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

const markup, placeholder = "</script><b>", "__f__1__f__"

// report is a page in a browser, and the JSON of the call that wrote it.
type report struct {
	*browsertest.Page
	compare.Result
	t *testing.T
}

// openReport runs the command, and holds its page to what every page promises.
func openReport(t *testing.T, args ...string) report {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	result := decodedAs[compare.Result](t, documentOf(t, append(args, "-o", path, "--title", markup+placeholder)...))
	if info, err := os.Stat(path); err != nil || info.Size() >= 2_000_000 {
		t.Fatalf("the page is missing or too large: %v, %v", info, err)
	}
	r := report{browsertest.Open(t, path, browsertest.Options{Width: 375, Dark: true}), result, t}
	for _, width := range []int{375, 1200} {
		r.Resize(width)
		r.SetDark(width == 375)
		if r.DrawCharts() == 0 {
			t.Error("the page has no chart")
		}
		if faults := r.LayoutFaults(); len(faults) > 0 {
			t.Errorf("at %d pixels: %q", width, faults)
		}
	}
	r.shows(".masthead .title", markup+placeholder)

	bare := report{browsertest.Open(t, path, browsertest.Options{NoScripts: true}), result, t}
	bare.shows("h1", label.Printable(result.Answer.Text))
	if got, want := bare.Texts(".table tbody td"), r.Texts(".table tbody td"); len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("without scripts the tables say %q, and with them %q", got, want)
	}
	return r
}

func (r report) shows(selector, text string) {
	r.t.Helper()
	if got := r.Texts(selector); !slices.Contains(got, text) {
		r.t.Errorf("%s shows %q, and not %q", selector, got, text)
	}
}

// option is JavaScript for what ECharts drew in the first chart of a section whose title starts so.
func option(section, title string) string {
	return fmt.Sprintf(`echarts.getInstanceByDom([...document.querySelectorAll("#%s .chart")]
		.find(c => c.querySelector("figcaption b").textContent.startsWith(%q)).querySelector(".plot")).getOption()`, section, title)
}

// draws checks one dimension of a series of a chart, gaps aside. An interval has a point at either end.
func (r report) draws(option string, series, dimension int, want []float64) {
	r.t.Helper()
	got := browsertest.Eval[[]float64](r.Page, fmt.Sprintf(`%s.series[%d].data.filter((d, i) => !d.interval || i %% 2).map(d => [d.value].flat()[%d]).filter(v => v != null)`, option, series, dimension))
	if len(want) == 0 || !slices.EqualFunc(got, want, func(x, y float64) bool { return math.Abs(x-y) <= 1e-6*math.Abs(y) }) {
		r.t.Errorf("%s: series %d has %v, want %v", option, series, got, want)
	}
}

func (r report) timeline(metric, object string) (values []float64) {
	for _, timeline := range r.Timelines {
		for _, point := range timeline.Points {
			if timeline.Metric == metric && timeline.Labels["object"] == object && point.Value != nil {
				values = append(values, *point.Value)
			}
		}
	}
	return values
}

func TestAComparisonsPageDrawsItsRunsAndIntervalAndItsControlsWork(t *testing.T) {
	example, err := filepath.Abs("../../testdata/example")
	if err != nil {
		t.Fatal(err)
	}
	r := openReport(t, "compare", example)
	x := r.Comparisons[slices.IndexFunc(r.Comparisons, func(x compare.Comparison) bool { return x.Primary && x.Metric == "tps" })]
	row := browsertest.Eval[[]float64](r.Page, `(o => o.series[0].data[o.yAxis[0].data.indexOf("tps")].value.slice(1, 4))(`+option("comparisons", "Change")+`)`)
	if want := []float64{*x.ChangePct, x.CIPct[0], x.CIPct[1]}; !slices.Equal(row, want) {
		t.Errorf("the interval of tps is drawn as %v, want %v", row, want)
	}
	for side, series := range []int{x.BaseSeries[0], x.CandidateSeries[0]} {
		var runs []float64
		for _, run := range r.Series[series].Runs {
			runs = append(runs, run.Value)
		}
		r.draws(option("runs", "tps"), side, 0, runs)
	}

	r.Click("#comparisons thead th:nth-child(4) button")
	if changes := browsertest.Eval[[]float64](r.Page, `[...document.querySelectorAll("#comparisons td:nth-child(4)")].map(c => +c.dataset.sort)`); len(changes) < 2 || !slices.IsSorted(changes) {
		t.Errorf("sorted by change: %v", changes)
	}
	r.Click("#show-sources")
	shown := browsertest.Eval[string](r.Page, `document.querySelector("#comparisons").innerText`)
	if first := r.Series[x.BaseSeries[0]].Runs[0]; !strings.Contains(shown, fmt.Sprintf("%s:%d", filepath.Base(first.Source), first.Line)) {
		t.Errorf("the sources are %s", shown)
	}
}

func TestAnIOPageDrawsItsRatesAndFiltersItsRows(t *testing.T) {
	r := openReport(t, "report", "../../testdata/pg_stat_io/pg18-series.csv")
	r.draws(option("timelines", "wal: fsyncs"), 0, 1, r.timeline("fsyncs", "wal"))
	r.Type("#io input", "walwriter")
	if rows := r.Texts("#io .table:has(input) tbody th"); !slices.Equal(rows, []string{"walwriter, wal, normal: fsyncs", "walwriter, wal, normal: writes"}) {
		t.Errorf("the filter leaves %q", rows)
	}
}

func TestAHistogramPageDrawsEachVariantsBuckets(t *testing.T) {
	r := openReport(t, "compare", "../../testdata/histogram/clean.csv", "../../testdata/histogram/clean-slow.csv", "--where", "backend_type=checkpointer")
	if len(r.Latencies) != 2 {
		t.Fatalf("%d histograms, want 2", len(r.Latencies))
	}
	for side, latency := range r.Latencies {
		var counts []float64
		for _, bucket := range slices.DeleteFunc(latency.Pooled.Buckets, func(b measure.Bucket) bool { return b.Count == 0 }) {
			counts = append(counts, float64(bucket.Count))
		}
		r.draws(option("latency", "Events"), side, 0, counts)
	}
}

// stalledLog has two minutes of transactions, and one of 4 s that starts at 70 s.
func stalledLog() string {
	var log strings.Builder
	for n, now := 1, 0; now < 120e6; n++ {
		took := 10_000
		if now == 70e6 {
			took = 4e6
		}
		now += took
		fmt.Fprintf(&log, "0 %d %d 0 %d %d\n", n, took, 1_700_000_000+now/1e6, now%1e6)
	}
	return log.String()
}

func TestALogsStopLiesFlatAndItsChartsEndWithTheRun(t *testing.T) {
	inScratch(t, map[string]string{"pgbench_log.1": stalledLog()})
	r := openReport(t, "report", "pgbench_log.1")
	stack, heat := option("stalls", ""), option("timelines", "latency heat map")
	flat := browsertest.Eval[[]float64](r.Page, stack+`.series[0].data.filter(([, tps]) => tps === 0).map(([x]) => x)`)
	if len(flat) == 0 || math.Abs(flat[0]-70) > 0.5 || math.Abs(flat[len(flat)-1]-74) > 0.5 {
		t.Errorf("the throughput is zero at %v, want from 70 to 74 s", flat)
	}
	r.shows("#latency td", "4000 ms")
	if slowest := browsertest.Eval[[]float64](r.Page, heat+`.series[0].data.map(d => d.value).sort((a, b) => b[1] - a[1])[0]`); slowest[0] < 72 || slowest[4] > 76 || slowest[3] != 1 {
		t.Errorf("the slowest cell is %v, want one event near 74 s", slowest)
	}
	ends := browsertest.Eval[[]float64](r.Page, `[...document.querySelectorAll("#stalls .plot, #timelines .plot")].map(p => echarts.getInstanceByDom(p).getOption().xAxis[0].max)`)
	if len(ends) != 2 || math.Abs(ends[0]-120) > 1 || math.Abs(ends[1]-120) > 1 {
		t.Errorf("the stack and the heat map end at %v", ends)
	}
}

func TestASweepsPageDrawsItsCurvesAndShowsLabelsAsText(t *testing.T) {
	table := "build,scan,clients,time_ms\n"
	for clients := 1; clients <= 6; clients++ {
		for _, scan := range []string{"seq", placeholder} {
			table += fmt.Sprintf("master,%[1]s,%[2]d,%[3]d\n%[4]s,%[1]s,%[2]d,%[5]d\n", scan, clients, 100*clients, markup, 150*clients+clients%2)
		}
	}
	inScratch(t, map[string]string{"sweep.csv": table})
	r := openReport(t, "compare", "sweep.csv", "--by", "build", "--base", "master", "--x", "clients")
	r.shows(".key .marker", markup)
	r.shows(".panel-title", "scan "+placeholder)
	r.Click(".map tbody:last-child td:last-child")
	r.Wait(`document.querySelector(".chosen svg")`)
	drawn := browsertest.Eval[[]float64](r.Page, `echarts.getInstanceByDom(document.querySelector(".chosen .plot")).getOption().series
		.filter(s => s.type === "line").flatMap(s => s.data.map(d => (d.value ?? d)[1]))`)
	var want []float64
	for _, series := range r.Series {
		if series.Labels["scan"] == "seq" {
			want = append(want, series.Runs[0].Value)
		}
	}
	if len(want) != 12 || !slices.Equal(slices.Sorted(slices.Values(drawn)), slices.Sorted(slices.Values(want))) {
		t.Errorf("the chosen chart has %v, want %v", drawn, want)
	}
}

func TestATrendsPageDrawsItsHistoryAndMarksTheChange(t *testing.T) {
	inScratch(t, map[string]string{"nightly.csv": nightlyTable("date", night)})
	r := openReport(t, "trend", "nightly.csv")
	var values []float64
	for _, point := range r.Histories[0].Points {
		values = append(values, point.Value)
	}
	history := `echarts.getInstanceByDom(document.querySelector(".plot")).getOption()`
	r.draws(history, 0, 1, values)
	if at := browsertest.Eval[float64](r.Page, history+`.series[0].markLine.data[0].xAxis`); at < stepAt-1 || at > stepAt {
		t.Errorf("the change is marked at point %v, want %d", at, stepAt)
	}
}

func TestAPlansPageMarksWhatDiffersAndFoldsTheRestWithoutScripts(t *testing.T) {
	files := map[string]string{}
	for variant, scan := range map[string]string{"master": "Seq Scan", "patched": "Tid Scan"} {
		for run := range 3 {
			node := func(indent, title string, time int) string {
				return fmt.Sprintf("%s%s  (cost=0.00..1.00 rows=1 width=4) (actual time=0.010..%d.000 rows=1 loops=1)\n", indent, title, time)
			}
			plan := node("", "Append", 1100+run) + node("  ->  ", scan+` on "`+markup+`"`, 50)
			for i := range 1000 {
				plan += node("  ->  ", fmt.Sprint("Seq Scan on part_", i), 1)
			}
			files[fmt.Sprintf("r/%s/run%d.txt", variant, run+1)] = plan + fmt.Sprintf("Execution Time: %d.000 ms\n", 1100+run)
		}
	}
	inScratch(t, files)
	r := openReport(t, "compare", "r")
	if got := r.Texts(".differs .tree-name"); len(got) != 2 || !strings.HasPrefix(got[1], "+ Tid Scan on") || !strings.Contains(got[1], markup) {
		t.Errorf("the marked nodes are %q", got)
	}
	open := browsertest.Eval[int](r.Page, `document.querySelectorAll(".tree-rows > .tree-row").length`)
	if folds := r.Texts(".tree-fold > summary"); open > 8 || len(folds) != 1 || !strings.Contains(folds[0], "nodes that are alike") {
		t.Errorf("%d rows are open, beside the folds %q", open, folds)
	}
}
