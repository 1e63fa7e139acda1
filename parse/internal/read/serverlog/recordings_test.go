package serverlog

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/readertest"
)

func recordings(t testing.TB) map[string]string {
	paths, err := filepath.Glob(readertest.Testdata + "server-logs/pg*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	contents := map[string]string{}
	for _, path := range paths {
		contents[filepath.Base(path)] = readertest.Recording(t, "server-logs/"+filepath.Base(path))
	}
	return contents
}

// The expectations are what testdata/record.sh does.
func TestEveryVersionAndFormatShowsWhatWasDone(t *testing.T) {
	want := []string{
		"autoanalyze postgres.public.t", "autovacuum postgres.public.t", "checkpoint end-of-recovery", "checkpoint immediate", "checkpoint shutdown",
		"deadlock Lock:advisory", "error ERROR", "error ERROR", "error ERROR",
		"lock_wait Lock:advisory", "lock_wait Lock:advisory", "lock_wait Lock:relation", "lock_wait Lock:relation",
		"restart crash", "restart shutdown", "restart start", "setting work_mem", "slow_statement SELECT", "slow_statement VACUUM", "temp_file ",
	}
	for name, content := range recordings(t) {
		t.Run(name, func(t *testing.T) {
			expect(t, "detected", Detect([]byte(content)), true)
			set := whole(t, content)
			var got []string
			for _, e := range set.Events {
				subject, _, _ := strings.Cut(e.Subject, " ")
				got = append(got, e.Kind+" "+subject)
				if e.PID == 0 || e.Values["unfinished"] != 0 || e.Kind == incident.LockWait && len(e.Holders) != 1 {
					t.Errorf("not whole: %+v", e)
				}
			}
			slices.Sort(got)
			expect(t, "events", strings.Join(got, ", "), strings.Join(want, ", "))
			expect(t, "notes", spellNotes(set.Notes), "")
			counts, total := map[string]int64{}, 0.0
			for _, d := range set.Distributions {
				counts[d.Labels[metric.Query]], total = d.Count, total+*d.Mean*float64(d.Count)
			}
			const explained = "select count(*) from t where n < $1 and $2 <> $3"
			expect(t, "executions", fmt.Sprint(counts),
				fmt.Sprint(map[string]int64{"UPDATE t SET n = n + $1 WHERE id IN ($2)": 12, explained: 4, "select pg_sleep($1)": 1, "vacuum t": 1}))
			for _, m := range regexp.MustCompile(`duration: ([\d.]+) ms(  plan)?`).FindAllStringSubmatch(content, -1) {
				if millis, _ := strconv.ParseFloat(m[1], 64); m[2] == "" {
					total -= millis
				}
			}
			expect(t, "time that is lost or counted twice", math.Round(math.Abs(total)*1e6), 0)
			expect(t, "plans", len(set.Plans), 4)
			for _, p := range set.Plans {
				expect(t, "plan", fmt.Sprintf("%s: %s, %s", p.Labels[metric.Query], p.Nodes[0].Type, p.Nodes[len(p.Nodes)-1].Relation), explained+": Aggregate, t")
			}
		})
	}
}

func TestFiguresOfEvents(t *testing.T) {
	set := whole(t, recordings(t)["pg18.csv"])
	for _, want := range []string{
		"autovacuum 23:23:13.632 0 map[index_scans:1 pages_removed:8 tuples_not_removable:0 tuples_remain:100 tuples_removed:1900 wal_bytes:63990] []",
		"lock_wait 23:23:17.691 1105.708 map[] [24152]",
		"lock_wait 23:23:17.695 500.088 map[] [24152]",
		"checkpoint 23:23:20.243 37 map[buffers:94 distance_bytes:992256 longest_sync:6 sync_files:48 sync_time:32 write_time:3] []",
		"restart 23:23:20.914 172 map[recovery:1] []",
	} {
		if !slices.ContainsFunc(set.Events, func(e measure.Event) bool {
			began, _ := e.Time.MarshalText()
			return e.Duration != nil && fmt.Sprintf("%s %s %v %v %v", e.Kind, began[11:23], *e.Duration, e.Values, e.Holders) == want
		}) {
			t.Errorf("no event is %s", want)
		}
	}
}

// withoutPlaces leaves what must be alike in all formats of one log.
func withoutPlaces(set measure.Set) measure.Set {
	sets.Visit(&set, func(item sets.Item) {
		if item.Origin != nil {
			*item.Origin = measure.Origin{}
		}
	})
	for _, p := range set.Plans {
		for i := range p.Nodes {
			p.Nodes[i].Line = 0
		}
	}
	// Events of the same millisecond are in the order of their places.
	slices.SortStableFunc(set.Events, func(a, b measure.Event) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Text, b.Text)) })
	set.Notes = nil
	return set
}

func TestFormatsOfOneLogAgreeAndCountOnceTogether(t *testing.T) {
	all := recordings(t)
	for _, names := range [][]string{{"pg15.log", "pg15.json"}, {"pg18.csv", "pg18.json"}, {"pg18.json", "pg18.log", "pg18.csv"}} {
		first := withoutPlaces(whole(t, all[names[0]]))
		var contents []string
		for _, name := range names {
			contents = append(contents, all[name])
		}
		if len(names) == 2 && !reflect.DeepEqual(first, withoutPlaces(whole(t, contents[1]))) {
			t.Errorf("%v differ", names)
		}
		together := whole(t, contents...)
		expect(t, "notes", spellNotes(together.Notes), strings.TrimSpace(strings.Repeat("log-repeated:0 ", len(names)-1)))
		if !reflect.DeepEqual(first, withoutPlaces(together)) {
			t.Errorf("%v together differ from the first alone", names)
		}
	}
}

func TestRotatedFilesAreOneLogInAnyOrder(t *testing.T) {
	content := recordings(t)["pg18.json"]
	want := withoutPlaces(whole(t, content))
	lines := strings.SplitAfter(content, "\n")
	for cut := 2; cut < len(lines)-2; cut++ {
		if got := whole(t, strings.Join(lines[cut:], ""), strings.Join(lines[:cut], "")); !reflect.DeepEqual(withoutPlaces(got), want) {
			t.Errorf("a rotation before line %d changes the result", cut+1)
		}
	}
	slices.Reverse(lines)
	if !reflect.DeepEqual(withoutPlaces(whole(t, strings.Join(lines, ""))), want) {
		t.Error("a log with the newest entry first gives another result")
	}
}

func TestOffsetsThatALogProves(t *testing.T) {
	for name, want := range map[string]string{
		"pg13.log": `00:23:00 false ["CET"] 85 entries, prefix "%t [%p]: [..."`,
		"pg13.csv": `23:23:00 true [] 85 entries`,
		"pg14.log": `23:23:00 true [] 84 entries, prefix "%t:...%p..."`,
		"pg15.log": `23:23:00 true [] 84 entries, prefix "%m ...%p..."`,
		"pg16.log": `23:23:12 true [] 84 entries, prefix "%s %c %m ..."`,
		"pg17.log": `23:23:12 true [] 84 entries, prefix "%m %n pid=%p "`,
		"pg18.log": `17:23:12 false ["CST"] 84 entries, prefix "%m [%p] "`,
	} {
		_, logs := readAll(t, Options{}, recordings(t)[name])
		first := logs[0].Block.Watch.First
		expect(t, name, fmt.Sprintf("%s %v %q %s", first.Format("15:04:05"), first.Absolute, logs[0].Zones, logs[0].Block.Content), want)
	}
}

var prefixes = map[string]string{
	"pg13.log": "%t [%p]: [%l-1] user=%u,db=%d,app=%a,client=%h ", "pg14.log": "%t:%r:%u@%d:[%p]:", "pg15.log": "%m %x %l %p %q%u@%d ",
	"pg16.log": "%s %c %m %-10a %e ", "pg17.log": "%m %n pid=%p ", "pg18.log": "%m [%p]",
}

func TestAGivenPrefixReadsAsTheDetectedOne(t *testing.T) {
	for name, prefix := range prefixes {
		r, logs := readAll(t, Options{Prefix: prefix}, recordings(t)[name])
		_, got, err := r.Measure(logs, nil, nil, nil)
		if err != nil || !reflect.DeepEqual(got, whole(t, recordings(t)[name])) {
			t.Errorf("%s differs under its prefix (%v)", name, err)
		}
	}
	_, err := readOne(NewReader(Options{Prefix: "%p %m "}), "a.log", recordings(t)["pg18.log"])
	if err == nil || !strings.HasPrefix(err.Error(), "a.log:1: no line starts as --log-line-prefix") {
		t.Errorf("a wrong prefix gives %v", err)
	}
	if err := (Options{Prefix: "%m %y"}).Check(); err == nil || !strings.Contains(err.Error(), `"%y"`) {
		t.Errorf("an unknown escape gives %v", err)
	}
}

func TestAnotherLanguageIsRefused(t *testing.T) {
	contents := []string{
		"\n\n" + at(0, 7, "СООБЩЕНИЕ:  продолжительность: 1.5 мс"), "\n\n" + at(0, 7, "LOG:  durée : 1.5 ms, instruction : select 1"),
		"\n\n" + at(0, 7, "LOGG:  varaktighet: 1.5 ms"), "\n\n" + at(0, 7, "\xd1\xce\xce\xc1:  \xef\xf0\xee: 1.5"),
	}
	for _, format := range []string{"log", "csv", "json"} {
		content, err := os.ReadFile("testdata/pg15-german." + format)
		if err != nil {
			t.Fatal(err)
		}
		contents = append(contents, string(content))
	}
	for _, content := range contents {
		_, err := readOne(NewReader(Options{}), "a.log", content)
		if !Detect([]byte(content)) || err == nil || !strings.HasPrefix(err.Error(), "a.log:3: ") || !strings.Contains(err.Error(), "lc_messages=C") {
			t.Errorf("%.60q gives %v", content, err)
		}
	}
	raised := at(0, 7, "LOG:  Überweisung gebucht") + at(0, 7, "STATEMENT:  call pay()")
	expect(t, "what a function logs", spellNotes(whole(t, raised).Notes), "")
}
