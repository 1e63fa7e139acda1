package parse_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pgverdict/pgverdict/parse"
)

// intervals logs one thread that makes so many transactions a second, from so many seconds after an epoch.
func intervals(start, count, length, tps int) string {
	var text strings.Builder
	for i := range count {
		n := tps * length
		fmt.Fprintf(&text, "%d %d %d %d 100 100\n", 1_790_000_000+start+i*length, n, 100*n, 10_000*n)
	}
	return text.String()
}

func sortedLines(text string) string { return strings.Join(slices.Sorted(strings.Lines(text)), "") }

func TestJoinedLogsAreTakenApartIntoTheirRuns(t *testing.T) {
	steady := func(client, start, count, tps int) string { return thread(client, start, count, always(1e6/tps)) }
	everyTenth := func(log string) (sample string) {
		for i, line := range slices.Collect(strings.Lines(log)) {
			if i%10 == 7 {
				sample += line
			}
		}
		return sample
	}
	for name, c := range map[string]struct {
		log, tps, notes string
	}{
		"later":                        {intervals(0, 5, 1, 100) + intervals(60, 5, 1, 200), "[100 200]", "joined-logs !stall"},
		"earlier":                      {intervals(60, 3, 1, 100) + intervals(0, 3, 1, 200), "[100 200]", "joined-logs !wild-timestamp"},
		"a day later":                  {intervals(0, 3, 1, 100) + intervals(86400, 4, 1, 200), "[100 200]", "!wild-timestamp"},
		"one second between":           {intervals(0, 5, 1, 100) + intervals(6, 5, 1, 200), "[100 200]", ""},
		"other intervals":              {intervals(0, 9, 1, 100) + intervals(20, 4, 10, 200) + intervals(63, 2, 5, 300), "[100 200 300]", ""},
		"threads":                      {intervals(0, 5, 1, 100) + intervals(0, 6, 1, 0) + intervals(0, 5, 1, 200), "[240]", "joined-logs"},
		"threads of two runs":          {intervals(0, 5, 1, 10) + intervals(60, 5, 1, 30) + intervals(0, 5, 1, 20) + intervals(60, 5, 1, 40), "[30 70]", ""},
		"sorted threads":               {sortedLines(intervals(0, 5, 1, 10) + intervals(60, 5, 1, 30) + intervals(0, 5, 1, 20) + intervals(60, 5, 1, 40)), "[30 70]", ""},
		"twice":                        {intervals(0, 5, 1, 100) + intervals(0, 5, 1, 100), "[100 100]", "duplicate-file"},
		"a wrong time":                 {intervals(0, 4, 1, 100) + intervals(900, 1, 1, 100) + intervals(5, 4, 1, 100), "[100]", "wild-timestamp !joined-logs"},
		"a damaged line":               {intervals(0, 4, 1, 100) + "?\n" + intervals(5, 4, 1, 100), "[87.5]", "bad-lines !joined-logs"},
		"transactions":                 {steady(0, 0, 100, 100) + steady(0, 60, 100, 200), "[100 200]", "joined-logs !stall"},
		"short runs, far apart":        {steady(0, 0, 10, 100) + steady(0, 9000, 10, 200) + steady(0, 4000, 10, 500), "[100 200 500]", "!wild-timestamp"},
		"more clients":                 {steady(0, 0, 100, 100) + steady(1, 2, 100, 100) + steady(0, 2, 100, 100), "[100 200]", "!log-differs"},
		"threads, back to back":        {steady(0, 0, 5000, 1000) + steady(1, 0, 5000, 1000) + steady(0, 5, 5000, 500) + steady(1, 5, 5000, 500), "[2000 1000]", "!log-differs"},
		"threads, then an earlier run": {steady(0, 9, 100, 100) + steady(1, 9, 100, 100) + "0 1 100 0 1790000000 100\n" + steady(1, 0, 100, 100), "[200 101]", ""},
		"samples":                      {everyTenth(steady(0, 0, 1000, 100)) + everyTenth(steady(0, 11, 1000, 100)), "[]", "joined-logs sampled-log"},
		"sorted as text":               {sortedLines(steady(0, 0, 300, 100)), "[]", "log-differs !joined-logs"},
	} {
		t.Run(name, func(t *testing.T) {
			result := tree{"log": c.log}.described(t, "log")
			if got := fmt.Sprint(wholeRunValues(result, "tps")); got != c.tps {
				t.Errorf("the throughputs are %s, want %s", got, c.tps)
			}
			checkNotes(t, result, c.notes)
		})
	}
}

func TestFilesGiveTheSameRunsWhetherOrNotTheyAreJoined(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		apart, aggregate := tree{}, rapid.Bool().Draw(r, "aggregate")
		for run := range rapid.IntRange(1, 3).Draw(r, "runs") {
			seconds := rapid.IntRange(2, 6).Draw(r, "seconds")
			for client := range rapid.IntRange(1, 3).Draw(r, "threads") {
				tps := rapid.SampledFrom([]int{5, 100, 1000}).Draw(r, "tps") + client
				name := strings.TrimSuffix(fmt.Sprintf("r/pgbench_log.%d.%d", 500+run, client), ".0")
				if apart[name] = thread(client, 9*run, seconds*tps, always(1e6/tps)); aggregate {
					apart[name] = intervals(9*run, seconds, 1, tps)
				}
			}
		}
		var logs []string
		for _, log := range apart {
			logs = append(logs, log)
		}
		slices.Sort(logs)
		joined := tree{"r/all": strings.Join(rapid.Permutation(logs).Draw(r, "order"), "")}
		want, got := wholeRunValues(apart.described(t, "r"), "tps"), wholeRunValues(joined.described(t, "r"), "tps")
		slices.Sort(want)
		slices.Sort(got)
		if !slices.EqualFunc(got, want, func(x, y float64) bool { return math.Abs(x-y) < 1e-3 }) {
			r.Fatalf("joined they give %v, apart %v", got, want)
		}
	})
}

func TestASlowThreadJoinedAfterAnotherRunFindsItsOwn(t *testing.T) {
	log := thread(0, 9, 10, always(200000)) + thread(0, 0, 30, always(200000)) + thread(1, 9, 10, always(200000))
	got := wholeRunValues(tree{"r/all": log}.described(t, "r"), "tps")
	if slices.Sort(got); !slices.Equal(got, []float64{5, 10}) {
		t.Errorf("the runs have %v tps, want 5 and 10", got)
	}
}

func TestEachOfTheJoinedLogsFindsItsSummaryOrCanBePicked(t *testing.T) {
	files := tree{"r/out": pgbench(1, "simple", 200) + pgbench(1, "simple", 100), "r/all.log": tenSeconds(0, 100) + tenSeconds(60, 50) + tenSeconds(120, 200)}
	var runs []string
	for _, d := range files.described(t, "r").Distributions {
		runs = append(runs, d.Run)
	}
	if got := strings.Join(runs, " "); got != "r/out:11 r/all.log:1001 r/out:1" {
		t.Errorf("the logs are of %s", got)
	}
	inputs := files.inputs("r/all.log")
	inputs[0].Block = 2
	if set, err := parse.Read(inputs, parse.Options{}); err != nil || len(set.Distributions) != 1 || set.Distributions[0].Count != 500 {
		t.Errorf("picked %+v, %v", set, err)
	}
}
