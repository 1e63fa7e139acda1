package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/metric"
)

// explainedLog has ten executions of one statement in one minute, each with its plan.
func explainedLog(minute int, node string, millis float64) string {
	var log strings.Builder
	for i := range 10 {
		start := fmt.Sprintf("2026-03-02 10:%02d:%02d.000 UTC [41] LOG:  duration: %.3f ms  ", minute, i, millis)
		fmt.Fprintf(&log, "%splan:\n\tQuery Text: SELECT a FROM t WHERE b = %d\n\t%s  (cost=0.00..8.00 rows=1 width=4) (actual time=0.010..%.3f rows=1 loops=1)\n", start, i, node, millis)
		fmt.Fprintf(&log, "%sstatement: SELECT a FROM t WHERE b = %d\n", start, i)
	}
	return log.String()
}

func TestServerLogsAreComparedByStatementAndPlan(t *testing.T) {
	files := tree{}
	for run := range 3 {
		files[fmt.Sprintf("before/run%d.log", run+1)] = explainedLog(2*run, "Index Scan using t_b on t", 0.2+0.002*float64(run))
		files[fmt.Sprintf("after/run%d.log", run+1)] = explainedLog(2*run+1, "Seq Scan on t", 0.8+0.008*float64(run))
	}
	for roots, verdict := range map[string]string{"before after": "regressed", "before/run1.log after/run1.log": "inconclusive"} {
		result := files.compared(t, roots)
		if len(result.Comparisons) == 0 || len(result.PlanChanges) != 1 {
			t.Fatalf("%s: %d comparisons and %d of plans", roots, len(result.Comparisons), len(result.PlanChanges))
		}
		c, plan := result.Comparisons[0], result.PlanChanges[0]
		got := fmt.Sprintf("%s of %s: %+.0f%%, %s, %v to %v", c.Metric, c.Labels[metric.Query], *c.ChangePct, c.Verdict, plan.Removed, plan.Added)
		if want := "statement_duration_mean of SELECT a FROM t WHERE b = $1: +300%, " + verdict + ", [Index Scan] to [Seq Scan]"; got != want {
			t.Errorf("%s:\n got %s\nwant %s", roots, got, want)
		}
		checkNotes(t, result, "!duplicate-file")
	}
	files["after/run3.log"] = files["after/run2.log"]
	checkNotes(t, files.compared(t, "before after"), "duplicate-file")
}

func TestRotatedServerLogsAreOneRun(t *testing.T) {
	for _, names := range [][2]string{
		{"postgresql.log.1", "postgresql.log"}, {"postgresql-Sun.log", "postgresql-Mon.log"}, {"postgresql-2026-03-02_100000.log", "postgresql-2026-03-02_100100.log"},
	} {
		files := tree{"log/" + names[0]: explainedLog(0, "Result", 0.2), "log/" + names[1]: explainedLog(1, "Result", 0.4)}
		all := files.described(t, "log").Distributions
		if len(all) != 1 || fmt.Sprintf("%d %.3f", all[0].Count, *all[0].Mean) != "20 0.300" {
			t.Errorf("%v give %+v", names, all)
		}
	}
}
