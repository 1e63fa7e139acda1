//go:build unix

package livetest

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func (s *server) script(args ...string) *exec.Cmd {
	script, err := filepath.Abs("../../scripts/collect.sh")
	if err != nil {
		s.t.Fatal(err)
	}
	return s.command("/bin/sh", append([]string{script, "-o", "out", "-n", "1"}, args...)...)
}

func TestTheScriptRefusesAnotherServerAndSaysWhatFailed(t *testing.T) {
	s := startServer(t)
	for _, option := range []string{"-nUother", "--us=other", "-Sp1", "--db=other"} {
		s.fails(s.script("--", option), "as part of -a or -b")
	}
	s.fails(s.script("-b", "options='-c work_mem=much'"), "candidate's connection (-b), for the reason above")
}

func TestTheScriptKeepsTheVacuumOutOfTheSnapshotsAndAwaitsNamedSessions(t *testing.T) {
	s := filledServer(t)
	// Dropping these as it exits keeps a session from reporting its I/O for a while.
	s.save("temporary.sql", "do $$ begin for i in 1..1000 loop execute format('create temp table t%s (a int)', i); end loop; end $$;\n")
	s.output(s.script("-a", "application_name=mine", "--", "-v", "-f", "temporary.sql", "-t1"))
	if vacuums := s.numbers("select vacuum_count from pg_stat_user_tables where relname = 'pgbench_accounts'"); vacuums[0] != 5 {
		t.Errorf("%v vacuums, want one for the load and for each of 4 runs", vacuums)
	}
	hits := map[string]float64{}
	for _, row := range s.report("out/base").IO {
		hits[row.Labels["context"]] += row.Counters["hits"] + row.Counters["reads"]
	}
	if hits["vacuum"] > 0 || hits["normal"] < 100_000 {
		t.Errorf("the vacuum was counted, or the run's own work is missing: %v", hits)
	}
}
