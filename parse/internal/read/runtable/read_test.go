package runtable

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

func docOf(t testing.TB, content string) *text.Doc {
	t.Helper()
	doc, err := text.Read("t.csv", strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func samplesOf(t *testing.T, content string, options Options) ([]block.Sample, *text.Doc) {
	t.Helper()
	doc := docOf(t, content)
	blocks, err := options.Read(doc)
	if err != nil {
		t.Fatalf("%v in\n%s", err, content)
	}
	var samples []block.Sample
	for _, block := range blocks {
		samples = append(samples, block.Samples.List()...)
	}
	return samples, doc
}

func expect(t *testing.T, content string, options Options, want ...string) *text.Doc {
	t.Helper()
	samples, doc := samplesOf(t, content, options)
	var got []string
	for _, s := range samples {
		got = append(got, strings.Join(strings.Fields(fmt.Sprintln(s.Metric, s.Value, strings.ReplaceAll(label.Pairs(s.Labels), ",", ""), s.Excluded)), " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q from\n%s", got, want, content)
	}
	return doc
}

func expectNote(t *testing.T, doc *text.Doc, code, says string) {
	t.Helper()
	if !slices.ContainsFunc(doc.Notes, func(n measure.Note) bool { return n.Code == code && strings.Contains(n.Message+n.Advice, says) }) {
		t.Errorf("no note %s that says %q in %v", code, says, doc.Notes)
	}
}

func TestEveryFormGivesTheSameSamples(t *testing.T) {
	for name, content := range map[string]string{
		"commas":          "build,time_ms\nold,1200.5\nnew,7.25\n",
		"quoted":          "\"\",\"Build\",\"Time (ms)\"\n1,\"old\",\"1,200.5\"\n2,\"new\",7.25\n",
		"decimal commas":  "Night run, second try\n\nBUILD;TIME_MS\nold;1.200,5\n;\nnew;7,25\n",
		"tabs":            "# by hand\nbuild\ttime_ms\nold\t1 200.5\nnew\t7.25\n",
		"repeated header": "build|time_ms\nold|1200.5\n\nbuild|time_ms\nnew|7.25\n",
		"spaces":          "# build time (ms)\nold 1200.5\n\n# build time (ms)\nnew   7.25\n",
		"psql":            " build | time_ms\n-------+--------\n old   |  1200.5\n new   |    7.25\n(2 rows)\n",
		"markdown":        "| build | time_ms |\n|---|--:|\n| old | 1200.5 |\n| new | 7.25 |\n",
		"units in cells":  "build,time_ms\nold,1.2005 s\nnew,7250us\n",
		"row of units":    "build,time_ms\n,ms\nold,1200.5\nnew,7.25\n",
		"total":           "build,time_ms\nold,1200.5\nnew,7.25\nTotal,1207.75\n",
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, content, Options{}, "time_ms 1200.5 build=old", "time_ms 7.25 build=new")
		})
	}
}

func TestColumnsNameAHeaderlessTableOrReplaceItsHeader(t *testing.T) {
	for _, content := range []string{"a 8.0 1.5\nb 8 2\n", "a,8.0,1.5\nb,8,2\n", "a 8.0 1,5\nb 8 2,0\n", "x;y;z\na;8.0;1.5\nx;y;z\nb;8;2\n", "x y z\na 8.0 1.5\nb 8 2\n"} {
		expect(t, content, Options{Columns: []string{"Build", "n", "cold"}, Values: []string{"cold:s"}}, "cold 1500 build=a n=8.0", "cold 2000 build=b n=8")
	}
}

func TestNamesGiveUnitDirectionAndWeight(t *testing.T) {
	samples, doc := samplesOf(t, "tps,latency_avg,p99_us,latency_stddev_ms,failed,elapsed (min),duration,commit_delay_us\n10.5,2,1500,1,0,2,60,5\n", Options{})
	var got []string
	for _, s := range samples {
		got = append(got, fmt.Sprint(s.Metric, " ", s.Value, " ", s.Resolution, " ", s.Unit, " ", s.Better, " ", s.Role == measure.Primary))
	}
	want := []string{
		"tps 10.5 0.1 tps higher true", "latency_avg 2 1 ms lower false", "p99_us 1.5 0.001 ms lower true",
		"latency_stddev_ms 1 1 ms lower false", "failed 0 1 count lower false",
	}
	if !slices.Equal(got, want) || label.Pairs(samples[0].Labels) != "commit_delay_us=5, duration=60, elapsed_min=2" || samples[0].Line != 2 {
		t.Errorf("got %q with %v", got, samples[0])
	}
	expectNote(t, doc, "unit-assumed", "--value latency_avg:<UNIT>")
}

func TestDirectionIsAskedForWhereTheNameDoesNotTell(t *testing.T) {
	const content = "build,score\na,1\n"
	_, doc := samplesOf(t, content, Options{Values: []string{"score"}})
	expectNote(t, doc, "direction-unknown", "--better score=higher")
	_, doc = samplesOf(t, "build,time_saved_ms\na,1\n", Options{Values: []string{"time_saved_ms"}})
	expectNote(t, doc, "direction-unknown", "--better time_saved_ms=higher")
	for _, better := range []string{"higher", "Score=higher"} {
		if samples, _ := samplesOf(t, content, Options{Values: []string{"score"}, Better: []string{better}}); samples[0].Better != measure.Higher {
			t.Errorf("--better %s gave %s", better, samples[0].Better)
		}
	}
}

func TestRunsComeInOrderAndEmptyFactorsArePresent(t *testing.T) {
	expect(t, "rep,limit,tps\n10,,3\n2,,2\n1,4,1\navg,,2\n", Options{}, "tps 1 limit=4", "tps 2 limit=", "tps 3 limit=")
}

func TestADateIsALabelOnlyWhenWanted(t *testing.T) {
	const content = "time,tps\n2026-01-02,2\n2026-01-01,1\n"
	expect(t, content, Options{}, "tps 1", "tps 2")
	expect(t, content, Options{Keep: []string{"time"}}, "tps 1 time=2026-01-01", "tps 2 time=2026-01-02")
}

func TestOutputsOfTheRunAreNoFactors(t *testing.T) {
	sweep, curve := "build,run,pages,tps\n", "pages,tps\n"
	for i := range 12 {
		sweep += fmt.Sprintf("b%d,%d,%d,5\n", i%2, i/2, 900+i)
		curve += fmt.Sprintf("%d,5\n", 900+i)
	}
	samples, doc := samplesOf(t, sweep, Options{})
	if got := label.Pairs(samples[0].Labels); got != "build=b0" {
		t.Errorf("a sweep has the labels %s", got)
	}
	expectNote(t, doc, "column-roles", "not used: pages")
	if samples, _ = samplesOf(t, curve, Options{}); samples[0].Labels["pages"] != "900" {
		t.Errorf("a curve's only factor was lost: %v", samples[0].Labels)
	}
}

func TestKeepAddsToFactors(t *testing.T) {
	const content = "a,b,c,tps\nx,y,z,1\n"
	expect(t, content, Options{Factors: []string{"a"}, Keep: []string{"b"}}, "tps 1 a=x b=y")
	expect(t, content, Options{Factors: []string{"a"}, Keep: []string{"typo"}}, "tps 1 a=x b=y c=z")
}

func TestMissingAndEmptyValuesAreCounted(t *testing.T) {
	const content = "run,time_s\n1,-1.0\n2,\n3,2\n"
	doc := expect(t, content, Options{Missing: []string{"-1"}}, "time_s -1 missing", "time_s 2000")
	expectNote(t, doc, "missing-values", "1 value of time_s")
	expectNote(t, doc, "empty-values", "1 row")
	expectNote(t, expect(t, content, Options{}, "time_s -1000", "time_s 2000"), "negative-values", "--missing")
}

func TestDerivedColumnsAreSpelledWithoutNoise(t *testing.T) {
	expect(t, "range,t0,t1\n3,100000.1,100000.3\n7,1,-1\n",
		Options{Derive: []string{"pct=range*0.1", "took=-(t0-t1)"}, Values: []string{"took:s"}, Factors: []string{"pct"}},
		"took 200 pct=0.3", "took -2000 pct=0.7")
	expect(t, "cnt,time_ms\n4,2\n8,-1\n",
		Options{Derive: []string{"half=cnt/2", "each=time_ms/cnt"}, Values: []string{"each"}, Keep: []string{"half"}, Missing: []string{"-1"}},
		"each 0.5 half=2", "each -1 half=4 missing")
}

func TestMistakesAreNamed(t *testing.T) {
	const good = "build,n,time_ms\na,0,1\n"
	for _, c := range []struct {
		content string
		options Options
		says    string
	}{
		{good, Options{Values: []string{"timems"}}, "the columns are build, n, time_ms; the nearest is time_ms"},
		{good, Options{Factors: []string{"biuld"}}, "the nearest is build"},
		{good, Options{Derive: []string{"x=m*2"}}, `--derive names "m"`},
		{good, Options{Derive: []string{"x=1/n"}}, "t.csv:2: --derive x divides by zero"},
		{good, Options{Derive: []string{"x=n//2"}}, "NAME=ARITHMETIC"},
		{good, Options{Better: []string{"up"}}, "write higher"},
		{good, Options{Columns: []string{"a", "b"}}, "gives 2 names, but the table has 3"},
		{good + "a,1,timeout\n", Options{}, `t.csv:3: "timeout" in column 3 (time_ms) is not a number; correct it, or pass --missing timeout`},
		{good + "a,1,NaN\n", Options{}, "is not a number"},
		{"build tps\na 1\na 2 3\nb 4\n", Options{}, "t.csv:3: the row has 3 cells"},
		{"build;tps\na;1,234\n", Options{}, "--decimal"},
		{"tps,TPS\n1,2\n", Options{}, "two columns are named tps"},
	} {
		if _, err := c.options.Read(docOf(t, c.content)); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %q", err, c.says)
		}
	}
}

func TestOtherTablesAreLeftAlone(t *testing.T) {
	for _, content := range []string{
		" clients | time_ms\n---------+--------\n       1 |     2.5\n(1 row)\n\nTime: 1.5 ms\n",
		"song,artist,duration\nIntro,Someone,215\nOutro,Someone,180\n",
		"I ran it twice, and the time was\nabout 3 minutes, or 4\n",
		"setting | clients\nsmall | 1\nlarge | 8\n",
		"Device tps kB_read/s\nsda 1.5 20\nsdb 2.5 30\n",
		`{"build": "a", "elapsed_ms": 5}` + "\n" + `{"build": "b", "more": {"x": 1}}` + "\n",
		"queryid,calls,total_exec_time\n1,2,3.5\n",
	} {
		if doc := expect(t, content, Options{}); slices.ContainsFunc(doc.Lines, func(l text.Line) bool { return l.Claimed }) {
			t.Errorf("lines were claimed in\n%s", content)
		}
	}
}

func TestOnlyLongTablesAreCertain(t *testing.T) {
	for content, want := range map[string]int{
		"version clients run tps\nmaster 1 1 10.5\npatched 1 1 11.5\n": 1,
		"version,clients,tps\nmaster,1,10.5\npatched,1,11.5\n":         1,
		"clients,master tps,patched tps\n1,10.5,11.5\n":                0,
		"build,tps,change\nmaster,10,\npatched,11,+10%\n":              0,
	} {
		if blocks, err := (Options{}).ReadCertain(docOf(t, content)); err != nil || len(blocks) != want {
			t.Errorf("got %d blocks and %v from\n%s", len(blocks), err, content)
		}
	}
}

func TestASingleNamedColumnIsReadLast(t *testing.T) {
	blocks, err := (Options{}).Explain(docOf(t, "tps\n10.5\n11\n"))
	if err != nil || len(blocks) != 1 || blocks[0].Samples.Len() != 2 || blocks[0].Samples.At(1).Value != 11 {
		t.Errorf("got %v and %v", blocks, err)
	}
}

func TestValuesThatDifferOnlyInCaseAreReported(t *testing.T) {
	expectNote(t, expect(t, "build,tps\nMain,1\nmain,2\n", Options{}, "tps 1 build=Main", "tps 2 build=main"), "similar-labels", `"Main" and "main"`)
}

func FuzzRead(f *testing.F) {
	f.Add("build,run,time_ms\na,1,1.5\nb,2,-1\n", "x=time_ms/run", false)
	f.Add("# build tps (1/s)\na 1,5\n\"b c\" 2\n", "", false)
	f.Add("a 1 2\nb 3 4\n", "x=1", true)
	f.Fuzz(func(t *testing.T, content, derive string, named bool) {
		doc, err := text.Read("t.csv", strings.NewReader(content))
		if err != nil {
			return
		}
		options := Options{Missing: []string{"-1"}, Derive: strings.Fields(derive)}
		if named {
			options.Columns = []string{"build", "run", "tps"}
		}
		blocks, _ := options.Read(doc)
		_, _ = options.Explain(doc)
		for _, block := range blocks {
			for s := range block.Samples.All {
				if math.IsNaN(s.Value) || math.IsInf(s.Value, 0) || s.Line < block.FirstLine || s.Line > block.LastLine {
					t.Errorf("unsound sample %+v", s)
				}
			}
		}
	})
}

func BenchmarkReadSweep(b *testing.B) {
	var content strings.Builder
	for i := range 36_000 {
		fmt.Fprintf(&content, "%d %d set%d scan%d %d method%d%s %d.125\n", i, i%33, i%10, i%9, i%7, i%4, strings.Repeat(" 10000008", 12), i)
	}
	options := Options{Columns: strings.Fields("seq cnt dataset scan eic method a b c d e f g h i j k l time_ms"), Factors: strings.Fields("cnt dataset scan eic method")}
	for b.Loop() {
		b.StopTimer()
		doc := docOf(b, content.String())
		b.StartTimer()
		if blocks, err := options.Read(doc); err != nil || len(blocks) != 1 {
			b.Fatal(blocks, err)
		}
	}
}
