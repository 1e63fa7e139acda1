//go:build unix

package livetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/cli"
	"github.com/pgverdict/pgverdict/measure"
)

const lookup = "\\set aid random(1, 100000)\nselect abalance, probe() from pgbench_accounts where aid = :aid;\n"

func collect(t *testing.T, s *server) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	for name, script := range map[string]string{"fast.sql": lookup, "slow.sql": lookup + "select pg_sleep(0.01);\n"} {
		if err := os.WriteFile(filepath.Join(s.folder, name), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s.output(s.command(filepath.Join(s.bin, "pgbench"), "-i", "-q"))
	s.numbers("\\i " + root + "/testdata/example-setup/histogram.sql")
	order := s.output(s.command("/bin/sh", root+"/scripts/collect.sh", "-o", "results", "-A", "-f fast.sql", "-B", "-f slow.sql", "--", "-n", "-c2", "-j2", "-t100"))
	if want := "base/run1\nresults/patched/run1\nresults/patched/run2\nresults/base/run2\n"; !strings.Contains(order, want) {
		t.Errorf("the runs were not interleaved:\n%s", order)
	}
	return filepath.Join(s.folder, "results")
}

func equal(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(x, y float64) bool { return math.Abs(x-y) <= 1e-9*max(1, math.Abs(y)) })
}

func TestAgainstALiveServer(t *testing.T) {
	s := startServer(t)
	results := collect(t, s)
	var stdout, stderr bytes.Buffer
	status := cli.Run([]string{"check", results, "--format", "json"}, nil, &stdout, &stderr)
	var result compare.Result
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil {
		t.Fatalf("exit status %d, %s: %v", status, stderr.String(), err)
	}
	run := filepath.Join(results, "patched", "run3")

	t.Run("a planted slowdown fails the check", func(t *testing.T) {
		if c := result.Comparisons[0]; status != 1 || c.Metric != "tps" || c.Verdict != compare.Regressed || c.NBase != 5 || c.NCandidate != 5 {
			t.Errorf("exit status %d, and first %+v", status, c)
		}
		for _, file := range result.Files {
			if file.Skipped != "" {
				t.Errorf("%s was skipped: %s", file.Source, file.Skipped)
			}
		}
	})

	distribution := func(metric string) measure.Distribution {
		at := slices.IndexFunc(result.Distributions, func(d measure.Distribution) bool { return d.Metric == metric && strings.HasPrefix(d.Source, run) })
		if at < 0 {
			t.Fatalf("%s has no %s", run, metric)
		}
		return result.Distributions[at]
	}

	t.Run("percentiles equal percentile_cont", func(t *testing.T) {
		want := s.numbers(fmt.Sprintf(`create temp table log (client int, n int, micros float8, script int, seconds bigint, fraction int);
\copy log from program 'cat %s/pgbench_log.*' (delimiter ' ')
select unnest(percentile_cont(array[0.5, 0.9, 0.95, 0.99, 0.999]) within group (order by micros / 1000)) from log;`, run))
		var got []float64
		for _, name := range []string{"p50", "p90", "p95", "p99", "p99.9"} {
			got = append(got, *distribution("latency").Percentiles[name].Value)
		}
		if !equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})

	t.Run("I/O differences equal the server's", func(t *testing.T) {
		want := s.numbers(fmt.Sprintf(`create temp table b as select now() as ts, * from pg_stat_io limit 0;
create temp table a (like b);
\copy b from '%[1]s/pg_stat_io.before.csv' csv header
\copy a from '%[1]s/pg_stat_io.after.csv' csv header
select sum(a.reads - b.reads), sum(a.read_time - b.read_time), sum(a.writes - b.writes), sum(a.hits - b.hits), sum(a.evictions - b.evictions)
from a join b using (backend_type, object, context);`, run))
		got := make([]float64, 5)
		for _, row := range result.IO {
			for i, counter := range []string{"reads", "read_time", "writes", "hits", "evictions"} {
				if strings.HasPrefix(row.Source, run) {
					got[i] += row.Counters[counter]
				}
			}
		}
		if !equal(got, want) || got[0] < 50 {
			t.Errorf("got %v, want %v, with the reads of 200 lookups", got, want)
		}
	})

	t.Run("the histogram counts the run's own events", func(t *testing.T) {
		if count := distribution("io_latency").Count; count != 200 {
			t.Errorf("%d events, want one for each of 200 transactions", count)
		}
	})
}
