package parse_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/runrecord"
	"github.com/pgverdict/pgverdict/parse"
)

// collected is five rounds as collect leaves them. Each variant is 10% slower than the one before it.
func collected(root string, looks int, variants ...string) tree {
	files := tree{}
	for round := 1; round <= 5; round++ {
		for i, variant := range variants {
			record, _ := json.Marshal(runrecord.Record{
				Stamp: runrecord.Current(), Collection: sceneStart.Add(time.Duration(len(root)) * time.Hour), Variants: variants, Variant: variant, Round: round, Looks: looks,
				Results: "pgbench.txt", Start: sceneTime(float64(100*round + 20*i)), End: sceneTime(float64(100*round + 20*i + 10)), Finished: true,
			})
			folder := fmt.Sprintf("%s/%s/run%d/", root, variant, round)
			files[folder+runrecord.Name], files[folder+"pgbench.txt"] = string(record), pgbench(4, "simple", float64(1000-100*i+(round*(i+3))%7+len(root)))
		}
	}
	return files
}

func TestRecordsPlaceRunsWhateverTheirNames(t *testing.T) {
	for _, names := range []string{"zeta alpha", "patched master", "before after", "cold warmup", "run2 run1", "2026-01-02 2026-01-01", "load summary"} {
		variants := strings.Fields(names)
		result := collected("r", 0, variants...).compared(t, "r")
		if c := result.Comparisons[0]; c.Base != variants[0] || c.Candidate != variants[1] || c.NBase != 5 || c.NCandidate != 5 || len(c.Rounds) != 5 || c.Verdict != compare.Regressed {
			t.Errorf("%s: %+v", names, c)
		}
		checkNotes(t, result, "!skipped-file !set-aside !grouping-doubt")
	}
}

func TestTwoCollectionsAreComparedVariantByVariant(t *testing.T) {
	files := collected("monday", 0, "a", "b")
	maps.Copy(files, collected("tuesday", 0, "a", "b"))
	var cases []string
	for _, c := range files.compared(t, "monday tuesday").Comparisons {
		if c.Primary {
			cases = append(cases, fmt.Sprint(c.Base, " ", c.Candidate, " ", c.Case["case"], " ", c.NBase))
		}
	}
	if got := strings.Join(cases, "; "); got != "monday tuesday a 5; monday tuesday b 5" {
		t.Error(got)
	}
}

func TestCollectedRunsWithEqualFiguresAreNoCopies(t *testing.T) {
	files := collected("r", 0, "a", "b")
	files["r/a/run1/pgbench.txt"] = pgbench(4, "simple", 1003.418725)
	files["r/a/run3/pgbench.txt"] = files["r/a/run1/pgbench.txt"]
	if result := files.compared(t, "r"); len(result.Runs) != 10 {
		t.Errorf("%d runs, and the notes %+v", len(result.Runs), result.Notes)
	}
}

func TestAnUnfinishedRunCountsNowhere(t *testing.T) {
	files := collected("r", 0, "a", "b")
	files["r/b/run5/about.json"] = strings.Replace(files["r/b/run5/about.json"], `"finished":true`, `"finished":false`, 1)
	result := files.compared(t, "r")
	if checkNotes(t, result, "set-aside"); len(result.Runs) != 9 {
		t.Errorf("the runs are %+v", result.Runs)
	}
}

func TestRunsThatWereCollectedUntilSettledKeepTheirLevel(t *testing.T) {
	fixed := collected("r", 0, "a", "b").compared(t, "r")
	looked := collected("r", 4, "a", "b").compared(t, "r")
	stored, _ := json.Marshal(looked)
	for how, result := range map[string]*compare.Result{
		"the folder": looked, "its sides": collected("r", 4, "a", "b").compared(t, "r/a r/b"), "stored": tree{"r.json": string(stored)}.compared(t, "r.json"),
	} {
		wide, narrow := result.Comparisons[0].CIPct, fixed.Comparisons[0].CIPct
		// At about 8 degrees of freedom, t is 3.21 at 98.75% and 2.31 at 95%.
		if ratio := (wide[1] - wide[0]) / (narrow[1] - narrow[0]); result.ConfidencePct != 98.75 || ratio < 1.38 || ratio > 1.42 || !strings.Contains(answerOf(result), "98.75% confidence") {
			t.Errorf("%s: %v%%, %v times as wide: %s", how, result.ConfidencePct, ratio, answerOf(result))
		}
	}
}

func TestARecordOfALaterReleaseIsRefused(t *testing.T) {
	files := collected("r", 0, "a", "b")
	files["r/b/run5/about.json"] = strings.Replace(files["r/b/run5/about.json"], `"schema":1`, `"schema":2`, 1)
	if _, err := parse.Read(files.inputs("r"), parse.Options{}); err == nil || !strings.Contains(err.Error(), "r/b/run5/about.json: it has schema 2") {
		t.Error(err)
	}
}
