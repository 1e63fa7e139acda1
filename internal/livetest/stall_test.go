//go:build unix

package livetest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/cli"
	"github.com/pgverdict/pgverdict/measure"
)

const (
	logLocks = `alter system set log_lock_waits = on;
alter system set deadlock_timeout = '200ms';
alter system set log_timezone = 'Asia/Kolkata';
select pg_reload_conf()::int;`
	// holdLock waits until the run has been going for three seconds, and prints its own pid.
	holdLock = `do $$ begin
	while not exists (select from pg_stat_activity where application_name = 'pgbench' and backend_start < clock_timestamp() - interval '3 s') loop
		perform pg_sleep(0.05), pg_stat_clear_snapshot();
	end loop;
end $$;
begin;
lock pgbench_branches;
select pg_backend_pid() from pg_sleep(2);
commit;`
	sampleWaits = `select now(), pid, state, wait_event_type, wait_event, pg_blocking_pids(pid) from pg_stat_activity where application_name = 'pgbench' \watch 0.1
`
)

// watchRun leaves a run with its samples in a folder, and calls meanwhile while it goes on.
func (s *server) watchRun(folder string, meanwhile func()) {
	var samples, summary bytes.Buffer
	s.save(folder+"/waits.csv", "")
	sampler := s.command(filepath.Join(s.bin, "psql"), "-Xq", "--csv")
	sampler.Stdin, sampler.Stdout = strings.NewReader(sampleWaits), &samples
	load := s.command(filepath.Join(s.bin, "pgbench"), "-n", "-c4", "-R200", "-T8", "-l", "--log-prefix="+folder+"/pgbench_log")
	load.Stdout, load.Stderr = &summary, &summary
	if err := sampler.Start(); err != nil {
		s.t.Fatal(err)
	}
	defer func() {
		_ = sampler.Process.Signal(os.Interrupt) // it may have ended already
		_ = sampler.Wait()
		s.save(folder+"/waits.csv", samples.String())
	}()
	if err := load.Start(); err != nil {
		s.t.Fatal(err)
	}
	meanwhile()
	if err := load.Wait(); err != nil {
		s.t.Fatal(err, summary.String())
	}
	s.save(folder+"/pgbench.txt", summary.String())
}

func (s *server) report(inputs ...string) (result compare.Result) {
	s.t.Chdir(s.folder)
	var stdout, stderr bytes.Buffer
	status := cli.Run(append([]string{"report", "--format", "json"}, inputs...), nil, &stdout, &stderr)
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil || status != 0 {
		s.t.Fatalf("status %d, %v: %s", status, err, &stderr)
	}
	return result
}

func TestAHeldLockIsTracedToItsHolderAndACalmRunHasNoStall(t *testing.T) {
	s := startServer(t)
	s.numbers(logLocks)
	s.output(s.command(filepath.Join(s.bin, "pgbench"), "-iq"))
	holder := 0
	s.watchRun("locked", func() { holder = int(s.numbers(holdLock)[0]) })
	s.watchRun("calm", func() { s.numbers("select 1 from pg_sleep(3); checkpoint") })

	logs, _ := filepath.Glob(filepath.Join(s.folder, "locked", "pgbench*"))
	for _, witness := range []string{"server.log", "locked/waits.csv"} {
		stalls := s.report(append(logs, witness)...).Stalls
		if !slices.ContainsFunc(stalls, func(stall measure.Stall) bool {
			return stall.Blocker != nil && *stall.Blocker == holder && *stall.Cause == "lock" && *stall.WaitEvent == "Lock:relation"
		}) {
			t.Errorf("by %s, no stall is put down to pid %d: %+v", witness, holder, stalls)
		}
	}

	calm := s.report("calm", "server.log")
	if !slices.ContainsFunc(calm.Events, func(e measure.Event) bool { return e.Kind == "checkpoint" && e.Run != "" }) || len(calm.Waits) != 1 {
		t.Errorf("the calm run has the events %+v and the waits %+v", calm.Events, calm.Waits)
	}
	// A busy machine can truly stall a run. Then some transaction was that slow, and the files show no cause.
	for _, stall := range calm.Stalls {
		if slowest := *calm.Distributions[0].Max; slowest < stall.Duration/2 || stall.Blocker != nil {
			t.Errorf("the calm run, whose slowest transaction took %v ms, has the stall %+v", slowest, stall)
		}
	}
}
