package serverlog

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/statement"
)

func span(from, to float64) Span { return Span{instant(from), instant(to)} }

func TestALogIsSharedOutByTime(t *testing.T) {
	r, logs := readAll(t, Options{}, script(t, `
		1 41 ERROR:  before
		11 41 LOG:  duration: 0.100 ms  statement: a
		15 30 LOG:  checkpoint starting: time
		25 41 LOG:  duration: 0.200 ms  statement: a
		31 41 LOG:  duration: 0.400 ms  statement: a
		35 30 LOG:  checkpoint complete: total=20.000 s`))
	for range 2 {
		within, outside, err := r.Measure(logs, nil, []Window{{Span: span(30, 40)}, {Span: span(10, 20)}, {Span: span(50, 60)}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, set := range append(within, outside) {
			got = append(got, spellStatements(set)+" "+spellEvents(set))
		}
		expect(t, "shares", strings.Join(got, "|"), "a: 1 in 0.400 checkpoint[time]@15+20000|a: 1 in 0.100 checkpoint[time]@15+20000| | error[ERROR]@1")
	}
}

func TestTheClockIsAskedForEachZone(t *testing.T) {
	r, logs := readAll(t, Options{}, "2026-10-25 02:59:59.000 CEST [30] LOG:  checkpoint starting: time\n2026-10-25 02:00:01.000 CET [30] LOG:  checkpoint complete: total=2.000 s\n")
	expect(t, "zones", fmt.Sprint(logs[0].Zones), "[CEST CET]")
	berlin := func(m lex.Moment) (measure.Instant, bool) {
		return measure.Instant(m.Add(-map[string]time.Duration{"CEST": 2 * time.Hour, "CET": time.Hour}[m.Zone]).UnixMicro()), true
	}
	_, known, _ := r.Measure(logs, berlin, nil, nil)
	began, _ := known.Events[0].Time.MarshalText()
	expect(t, "known", fmt.Sprintf("%d %s", len(known.Events), began), "1 2026-10-25T00:59:59.000Z")
	unsure := func(lex.Moment) (measure.Instant, bool) { return 0, false }
	within, outside, _ := r.Measure(logs, unsure, []Window{{Span: Span{0, math.MaxInt64}}}, nil)
	expect(t, "unknown", fmt.Sprintf("%d %d %s", len(within[0].Events), outside.Events[0].Time, outside.Events[0].LocalTime), "0 0 2026-10-25 02:59:59.000 CEST")
}

func TestTwoServersAtOnceAreNoted(t *testing.T) {
	set := whole(t, script(t, "0 7 ERROR:  a\n5 7 ERROR:  b\n10 7 ERROR:  c"), script(t, "1 8 ERROR:  d\n9 8 ERROR:  e"))
	expect(t, "read", fmt.Sprint(len(set.Events), " ", spellNotes(set.Notes)), "5 log-overlap:0")
}

func TestFoldingKeepsTotalsAndTheEventsOfStalls(t *testing.T) {
	const files = 5000
	var log strings.Builder
	for i := range files {
		log.WriteString(at(float64(i), 41, fmt.Sprintf(`LOG:  temporary file: path "a", size %d`, 1+i)))
		log.WriteString(at(float64(i), 41, fmt.Sprintf("ERROR:  error %d", i)))
	}
	log.WriteString(at(files, 30, "LOG:  checkpoint starting: time"))
	r, logs := readAll(t, Options{}, log.String())
	within, _, err := r.Measure(logs, nil, []Window{{span(0, files), []Span{span(2000.5, 2002)}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	counts, bytes, sizes := map[string]int64{}, 0.0, []float64{}
	for _, e := range within[0].Events {
		counts[e.Kind], bytes = counts[e.Kind]+incident.Count(e), bytes+e.Values["bytes"]
		if e.Kind == incident.TempFile && e.Folded == 0 {
			sizes = append(sizes, e.Values["bytes"])
		}
	}
	expect(t, "counts", fmt.Sprint(counts), "map[checkpoint:1 error:5000 temp_file:5000]")
	expect(t, "bytes", bytes, files*(files+1)/2)
	expect(t, "kept", fmt.Sprint(len(sizes), sizes[:5]), "203 [2001 2002 2003 4801 4802]")
	expect(t, "notes", spellNotes(within[0].Notes), "log-folded:0")
}

func TestTheHeaviestStatementsAreKeptAmongVeryMany(t *testing.T) {
	const distinct = 60_000
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	var log strings.Builder
	for i := range distinct {
		log.WriteString(at(float64(i)/100, 1+i, fmt.Sprintf("LOG:  duration: 0.500 ms  statement: select a_column_with_a_long_name, and_another_one from table_%d", i)))
		// Each execution is lighter than any other statement, and they begin late.
		if i >= distinct/2 && i%10 == 0 {
			log.WriteString(at(float64(i)/100, 41, "LOG:  duration: 0.100 ms  statement: often"))
		}
	}
	set := whole(t, log.String())
	first, last := set.Distributions[0], set.Distributions[len(set.Distributions)-1]
	expect(t, "kept", fmt.Sprintf("%d %s %d %s %d", len(set.Distributions), first.Labels[metric.Query], first.Count, last.Labels[metric.Query], last.Count),
		fmt.Sprintf("201 often 3000 %s %d", statement.Other, distinct-199))
	rate := set.Timelines[0]
	executions := 0.0
	for _, p := range rate.Points {
		executions += *p.Value * (p.End - p.Start) / 1000
	}
	expect(t, "timeline", fmt.Sprintf("%d %.0f %v", len(rate.Points), executions, *rate.Start == instant(0)), "119 63000 true")

	t.Setenv("TMPDIR", filepath.Join(folder, "missing"))
	if _, err := readOne(NewReader(Options{}), "a.log", log.String()); os.TempDir() == os.Getenv("TMPDIR") && (err == nil || !strings.Contains(err.Error(), "TMPDIR")) {
		t.Errorf("without room for a temporary file: %v", err)
	}
}

func TestPercentilesLieWithinTheirBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Many statements leave each of them room for fewer exact values than the first has.
	for count, exact := range map[int]bool{1000: true, 30_000: false} {
		var log strings.Builder
		var values []float64
		for i := range count {
			values = append(values, math.Round(1000*math.Exp(2*random.NormFloat64()))/1000)
			log.WriteString(at(1, 41, fmt.Sprintf("LOG:  duration: %.3f ms  statement: a", values[i])))
		}
		for i := range 190 {
			log.WriteString(at(1, 41, fmt.Sprintf("LOG:  duration: 0.001 ms  statement: b%d", i)))
		}
		d := whole(t, log.String()).Distributions[0]
		slices.Sort(values)
		var sum, squares float64
		for _, value := range values {
			sum, squares = sum+value, squares+value*value
		}
		mean := sum / float64(count)
		expect(t, "moments", fmt.Sprintf("%.8f %.6f %v", *d.Mean, *d.Stddev, *d.Max), fmt.Sprintf("%.8f %.6f %v", mean, math.Sqrt(squares/float64(count)-mean*mean), values[count-1]))
		for _, percent := range hist.DefaultPercentiles() {
			rank, share := math.Modf(percent / 100 * float64(count-1))
			want, got := values[int(rank)]*(1-share)+values[int(rank)+1]*share, d.Percentiles[hist.Name(percent)]
			if got.Low > want+1e-9 || *got.High < want-1e-9 || *got.High > 1.01*got.Low || percent == 99 && exact != (got.Low == *got.High) {
				t.Errorf("p%v of %d is %v, but got %v to %v", percent, count, want, got.Low, *got.High)
			}
		}
		for _, b := range d.Buckets {
			low, _ := slices.BinarySearch(values, b.Low)
			high, _ := slices.BinarySearch(values, *b.High)
			expect(t, fmt.Sprint("the bucket from ", b.Low), b.Count, int64(high-low))
		}
	}
}

func TestPlansAreSpreadOverTheWindow(t *testing.T) {
	var log strings.Builder
	for i := range 100 {
		log.WriteString(at(float64(i), 41, fmt.Sprintf("LOG:  duration: 0.100 ms  plan:\n\tQuery Text: select 1\n\tSeq Scan on t%d  (cost=0.00..0.01 rows=1 width=4)", i)))
	}
	set := whole(t, log.String())
	var tables []string
	for _, p := range set.Plans {
		tables = append(tables, p.Nodes[0].Relation)
	}
	if !reflect.DeepEqual(tables, []string{"t0", "t20", "t40", "t60", "t80"}) || spellNotes(set.Notes) != "log-folded:0" {
		t.Errorf("kept %v, with %s", tables, spellNotes(set.Notes))
	}
}

func TestEntriesWithoutADateCountOnlyForASoleRun(t *testing.T) {
	content := "LOG:  duration: 0.400 ms  statement: a\n" + script(t, "1 41 LOG:  duration: 0.100 ms  statement: a\n9 41 LOG:  duration: 0.200 ms  statement: a")
	r, logs := readAll(t, Options{}, content)
	expect(t, "notes", spellNotes(logs[0].Notes), "log-undated:1")
	for window, want := range map[Span]string{span(1, 9): "a: 3 in 0.700", span(0, 5): "a: 1 in 0.100"} {
		within, _, err := r.Measure(logs, nil, []Window{{Span: window}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, "statements", spellStatements(within[0]), want)
	}
}

func TestTheEndsOfALogAreOnOneClock(t *testing.T) {
	_, logs := readAll(t, Options{}, "2026-03-02 11:00:00.000 CET [7] ERROR:  a\n2026-03-02 10:30:00.000 GMT [8] FATAL:  b\n2026-03-02 11:40:00.000 CET [9] ERROR:  c\n")
	watch := logs[0].Block.Watch
	expect(t, "ends", watch.First.Format("15:04 ")+watch.First.Zone+watch.Last.Format(" 15:04 ")+watch.Last.Zone, "11:00 CET 11:40 CET")
}
