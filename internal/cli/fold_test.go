package cli_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/cli"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
	reports "github.com/pgverdict/pgverdict/report"
)

// longHistory has 60 days of 12 queries, of which some slow down on day 30. row gets each one's day, query and time.
func longHistory(header string, row func(day string, i int, ms float64) string) string {
	random, lines := rand.New(rand.NewPCG(3, 4)), []string{header}
	for i := range 720 {
		ms := float64(10+i%12) * (1 + random.Float64()/50)
		if i >= 360 && i%4 == 0 {
			ms *= 1.3
		}
		lines = append(lines, row(fmt.Sprintf("2026-%02d-%02d", 3+i/12/20, 1+i/12%20), i, ms))
	}
	return strings.Join(lines, "\n") + "\n"
}

// reportsOf has a trend's text, JSON and CSV, or its error.
func reportsOf(t *testing.T, files map[string]string, fold bool, options compare.Options) string {
	t.Helper()
	var inputs []parse.Input
	for _, name := range slices.Sorted(maps.Keys(files)) {
		inputs = append(inputs, parse.Input{Path: "nightly", Files: func(yield func(parse.File, error) bool) {
			yield(parse.File{Source: "nightly/" + name, Path: name, Content: strings.NewReader(files[name])}, nil)
		}})
	}
	set, err := parse.Read(inputs, parse.Options{History: true, FoldDates: fold, HideConstants: true})
	if err != nil {
		t.Fatal(err)
	}
	result, err := compare.Trend(set, options)
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	for _, format := range []string{"text", "json", "csv"} {
		if err := reports.Write(&out, format, result, reports.Options{Full: true}); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func TestARemarkAfterALongTableChangesNothing(t *testing.T) {
	table := func(variant string, rows int) string {
		lines := strings.SplitAfter(longHistory("variant,query,run,time_ms", func(_ string, i int, ms float64) string {
			return fmt.Sprintf("%s,q%d,%d,%.4f", cmp.Or(variant, []string{"master", "patched"}[i/360]), i%12, 60-i/12, ms*float64(len(variant)+1))
		}), "\n")
		return strings.Join(lines[:1+rows], "")
	}
	for name, files := range map[string]map[string]string{
		"one":       {"a.csv": table("", 720)},
		"two":       {"a.csv": table("master", 720), "b.csv": table("patched", 720)},
		"gaps":      {"a.csv": regexp.MustCompile(`(?m)^(\w+,q[0-3],\d+,).*`).ReplaceAllString(table("", 720), "$1")},
		"copy":      {"a.csv": table("", 720), "backup/a.csv": table("", 720)},
		"continued": {"master.csv": strings.ReplaceAll(table("x", 600), ",run,", ",id,"), "patched.csv": strings.ReplaceAll(table("x", 720), ",run,", ",id,")},
	} {
		folder := t.TempDir()
		var results [2]string
		// A remark might be about single runs, which then keep their spelling.
		for i, remark := range []string{"", "\nthe end\n"} {
			for file, content := range files {
				if err := errors.Join(os.MkdirAll(filepath.Join(folder, "backup"), 0o700), os.WriteFile(filepath.Join(folder, file), []byte(content+remark), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			var out bytes.Buffer
			if status := cli.Run([]string{"compare", folder, "--format", "json"}, nil, &out, &out); status != 0 {
				t.Fatalf("%s: %s", name, out.String())
			}
			results[i] = out.String()
		}
		if results[0] != results[1] {
			t.Errorf("%s:\n%.2000s\nbut with a remark:\n%.2000s", name, results[0], results[1])
		}
	}
}

func TestAFoldedHistoryGivesTheSameReport(t *testing.T) {
	plain := longHistory("date,query,time_ms", func(day string, i int, ms float64) string { return fmt.Sprintf("%s,q%d,%.2f", day, i%12, ms) })
	commits := longHistory("date,commit,query,time_ms", func(day string, i int, ms float64) string {
		return fmt.Sprintf("%s,abc%04x,q%d,%.2f", day, i/24, i%12, ms)
	})
	hashes := strings.Replace(commits, "commit", "source", 1)
	builds := longHistory("build,query,time_ms", func(_ string, i int, ms float64) string { return fmt.Sprintf("%d,q%d,%.2f", 100+i/12, i%12, ms) })
	tables := map[string]map[string]string{
		"plain":   {"h.csv": plain},
		"titled":  {"h.csv": "scale=10\n" + plain},
		"two":     {"h.csv": plain, "older.csv": strings.ReplaceAll(plain, "2026-", "2025-")},
		"copied":  {"h.csv": plain, "start.csv": strings.Split(plain, "2026-05-15")[0]},
		"one day": {"h.csv": plain, "day.csv": regexp.MustCompile(`2026-\d\d-\d\d`).ReplaceAllString(plain, "2026-06-01")},
		"short":   {"h.csv": plain, "late.csv": "date,query,time_ms\n2026-06-01,q0,13.1\n2026-06-01,q1,11.2\n"},
		"overlap": {"h.csv": plain, "late.csv": "date,query,time_ms\n2026-05-20,q10,20.1\n2026-05-20,q11,21.2\n"},
		"sparse":  {"h.csv": regexp.MustCompile(`(?m)^(.*,q[1-35-7],).*`).ReplaceAllString(plain, "$1")},
		"repeats": {"h.csv": longHistory("night,commit,query,run,tps,p99_ms", func(day string, i int, ms float64) string {
			return fmt.Sprintf("%s,abc%04x,q%d,%d,%.1f,%.3f", day, i/12, i%4, 1+i%12/4, 9000/ms, ms)
		})},
		"commits":         {"h.csv": commits},
		"hashed variants": {"h.csv": strings.Replace(commits, "commit", "variant", 1)},
		"hashed queries":  {"h.csv": regexp.MustCompile(`,q(\d+),`).ReplaceAllString(plain, ",abcdef$1,")},
		"hashes":          {"h.csv": hashes},
		"commit again":    {"h.csv": commits, "late.csv": "date,commit,query,time_ms\n2026-05-20,abc001d,q10,20.1\n2026-05-21,abc001d,q11,21.2\n2026-05-22,abd0001,q0,13.2\n"},
		"one commit":      {"h.csv": commits, "later.csv": regexp.MustCompile(`abc00..`).ReplaceAllString(strings.ReplaceAll(commits, "2026-", "2027-"), "abc001d")},
		"no commit":       {"h.csv": strings.Replace(commits, "abc0000", "", 13), "late.csv": "date,query,time_ms\n2026-05-21,q10,20.1\n"},
		"detail": {"h.csv": longHistory("date,commit,query,tps,latency_ms", func(day string, i int, ms float64) string {
			return fmt.Sprintf("%s,abc%04x,q%d,%.1f,%.3f", day, i/24, i%12, 9000/ms, ms)
		})},
		"build between":  {"a.csv": builds, "b.csv": "build,query,time_ms\n159,q10,20.1\n159,q11,21.2\n", "c.csv": regexp.MustCompile(`(?m)\d$`).ReplaceAllString(builds, "7")},
		"builds":         {"h.csv": builds},
		"build again":    {"h.csv": builds, "late.csv": "build,query,time_ms\n159,q10,20.1\n159,q11,21.2\n"},
		"commit in path": {"commit=old/h.csv": commits},
		"rival builds": {"h.csv": longHistory("date,version,query,time_ms", func(day string, i int, ms float64) string {
			return fmt.Sprintf("%s,17.%d,q0,%.2f", day, i%12, ms)
		})},
		"gaps": {"h.csv": longHistory("query,day,status,time_run1,time_run2", func(day string, i int, ms float64) string {
			return fmt.Sprintf("q%d,%s,%s,%.1f,%s", i%12, day, map[bool]string{false: "ok", true: "failed"}[i%97 == 0], ms, map[bool]string{false: fmt.Sprint(ms)[:5]}[i%31 == 0])
		})},
	}
	for name, files := range tables {
		for _, options := range []compare.Options{{}, {X: "query"}, {Where: []string{"query!=q1"}}, {Merge: []string{"query"}}, {By: []string{"query"}},
			{Where: []string{"date!=2026-03-05"}}, {Where: []string{"date=2026-03-05", "date=2026-04-01"}}, {Merge: []string{"date"}}, {Where: []string{"absent=1"}},
			{X: "commit"}, {Where: []string{"commit!=abc0003"}}, {Where: []string{"build!=105"}}, {Merge: []string{"commit"}}, {Merge: []string{"build"}}, {By: []string{"version"}},
			{Where: []string{"commit=abc0001", "commit=abc0010"}}, {Rules: []compare.Rule{{Metric: "latency_ms", Labels: map[string]string{"commit": "abc*"}, Gate: true}}},
			{Rules: []compare.Rule{{Labels: map[string]string{"commit": "abc*"}, MarginPct: 50}}}, {Where: []string{"source!=abc0003"}}} {
			folded, whole := reportsOf(t, files, true, options), reportsOf(t, files, false, options)
			if folded != whole || reflect.ValueOf(options).IsZero() && name != "hashed variants" && !strings.Contains(folded, "slower") {
				t.Errorf("%s %+v:\n%.3000s\nbut unfolded:\n%.3000s", name, options, folded, whole)
			}
		}
	}

	for name, table := range map[string]string{"dates": plain, "commits": commits, "hashes": hashes, "builds": builds} {
		set, err := parse.Read([]parse.Input{parse.Text("h.csv", strings.NewReader(table))}, parse.Options{History: true, FoldDates: true})
		if err != nil || len(set.Series) != 12 {
			t.Fatalf("the table of %s was not folded: %v", name, err)
		}
		if result, err := compare.Trend(set, compare.Options{}); err != nil || len(result.ChangePoints) != 3 {
			t.Errorf("the three changes were not found among %s: %v", name, err)
		}
		if result, err := compare.Trend(set, compare.Options{Rules: []compare.Rule{{Labels: map[string]string{"commit": "abc*"}, Ignore: true}}}); err != nil || len(result.Series) != 12 {
			t.Errorf("a rule unfolded the table of %s: %v", name, err)
		}
	}

	set, err := parse.Read([]parse.Input{parse.Text("h.csv", strings.NewReader(tables["detail"]["h.csv"]))}, parse.Options{History: true, FoldDates: true})
	if err != nil {
		t.Fatal(err)
	}
	result, err := compare.Trend(set, compare.Options{Rules: []compare.Rule{{Labels: map[string]string{"commit": "abc0003"}, Ignore: true}}})
	if err != nil || len(result.Series) != 24 || !slices.ContainsFunc(result.Notes, func(n measure.Note) bool { return n.Code == "unused-rule" }) {
		t.Errorf("a rule that names no detail unfolded them, or passed for one that has an effect: %v", err)
	}
}
