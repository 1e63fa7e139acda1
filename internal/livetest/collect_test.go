//go:build unix

package livetest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/cli"
	"github.com/pgverdict/pgverdict/measure"
)

// TestMain lets the test program stand in for pgverdict, which so gets the server's environment and real signals.
func TestMain(m *testing.M) {
	if os.Getenv("BE_PGVERDICT") != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

func (s *server) pgverdict(args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		s.t.Fatal(err)
	}
	command := s.command(self, args...)
	command.Env = append(command.Env, "BE_PGVERDICT=yes")
	return command
}

// collect takes flags that are parted by spaces, and then some that hold spaces.
func (s *server) collect(flags string, more ...string) *exec.Cmd {
	own, ofPgbench, _ := strings.Cut(flags, " -- ")
	return s.pgverdict(slices.Concat([]string{"collect", "-o", "out"}, more, strings.Fields(own), []string{"--"}, strings.Fields(ofPgbench))...)
}

// compared gives compare no flag, and holds that it uses every file.
func (s *server) compared() (result compare.Result) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.output(s.pgverdict("compare", "out", "--format", "json"))), &result); err != nil {
		s.t.Fatal(err)
	}
	for _, file := range result.Files {
		if file.Skipped != "" {
			s.t.Errorf("%s was skipped: %s", file.Source, file.Skipped)
		}
	}
	return result
}

func (s *server) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.folder, name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(content)
}

func (s *server) glob(pattern string) []string {
	found, _ := filepath.Glob(filepath.Join(s.folder, pattern))
	return found
}

func (s *server) fails(command *exec.Cmd, says string) {
	s.t.Helper()
	out, err := command.CombinedOutput()
	if exit, failed := errors.AsType[*exec.ExitError](err); !failed || exit.ExitCode() != 2 || !strings.Contains(string(out), says) {
		s.t.Errorf("got %v, want status 2 and %q in:\n%s", err, says, out)
	}
}

func filledServer(t *testing.T) *server {
	s := startServer(t)
	s.output(s.command(filepath.Join(s.bin, "pgbench"), "-iq"))
	return s
}

func TestCollectThreeVariantsOfASettingThatNeedsARestart(t *testing.T) {
	s := filledServer(t)
	asOwner := ""
	if owner := unprivileged(t); owner != nil {
		asOwner = fmt.Sprintf("setpriv --reuid=%d --regid=%d --clear-groups ", owner.Uid, owner.Gid)
	}
	// pg_ctl does not wait for the start, so collect must.
	restart := `echo $PGVERDICT_ROUND$PGVERDICT_VARIANT >> order; psql -Xqc "alter system set max_connections = $PGVERDICT_VARIANT" && ` + asOwner + `pg_ctl restart -W -D data -l server.log`
	said := s.output(s.collect("--variant 30= --variant 20=password=hunter2 --variant 40= --rounds 3 --server-log server.log -- -S -t50", "--before", restart))

	if order := strings.Fields(s.read("order")); strings.Join(order, " ") != "030 020 040 130 120 140 240 220 230 320 340 330" {
		t.Errorf("the order was %v", order)
	}
	result := s.compared()
	var changes []string
	for _, change := range result.SettingChanges {
		changes = append(changes, fmt.Sprint(change.Name, " ", *change.BaseValue, " ", *change.CandidateValue))
	}
	if !slices.Contains(changes, "max_connections 30 20") || !slices.Contains(changes, "max_connections 30 40") || len(result.Comparisons[0].Rounds) != 3 {
		t.Errorf("the changes are %v, and first %+v", changes, result.Comparisons[0])
	}
	if flowing := strings.Join(strings.Fields(said), " "); !strings.Contains(flowing, "scale 1, 1 client, 50 transactions a client, 3 runs a side; ") || !strings.Contains(said, " s left\n") {
		t.Errorf("it said:\n%s", said)
	}
	for _, row := range result.Counters {
		if row.Values["vacuum_count"] > 0 {
			t.Errorf("a vacuum fell between the snapshots: %+v", row)
		}
	}
	if vacuums := s.numbers("select vacuum_count from pg_stat_user_tables where relname = 'pgbench_tellers'"); vacuums[0] != 13 {
		t.Errorf("%v vacuums, want one for the load and for each of 12 runs", vacuums)
	}
	err := filepath.WalkDir(filepath.Join(s.folder, "out"), func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("hunter2")) {
			t.Errorf("%s has the password", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestCollectASweepWithAllSamplers(t *testing.T) {
	s := filledServer(t)
	s.numbers("create extension pg_stat_statements; alter system set log_min_duration_statement = 0; select pg_reload_conf()::int")
	s.save("nap.sql", "select pg_sleep(:ms / 1000.0);\n")
	s.output(s.collect("--variant a= --variant b= --options b=-Mprepared --sweep clients=1,2 --sweep ms=100 --rounds 2 --no-warm-up --sample waits,vmstat,iostat --server-log server.log -- -n -f nap.sql -t22"))
	result := s.compared()
	var cases []string
	for _, c := range result.Comparisons {
		if c.Metric == "tps" {
			cases = append(cases, fmt.Sprintf("%s %s %d", c.Labels["clients"], c.Labels["ms"], c.NCandidate))
		}
	}
	if strings.Join(cases, "; ") != "1 100 2; 2 100 2" || len(result.Waits) != 8 {
		t.Errorf("the cases are %v, with %d runs of waits", cases, len(result.Waits))
	}
	for _, run := range result.Runs {
		logged := slices.IndexFunc(result.Distributions, func(d measure.Distribution) bool {
			return d.Run == run.ID && strings.Contains(d.Labels["query"], "pg_sleep")
		})
		counted := slices.IndexFunc(result.Counters, func(c measure.Counters) bool {
			return c.Run == run.ID && strings.Contains(c.Labels["query"], "pg_sleep") && c.Values["calls"] == float64(*run.Transactions)
		})
		if logged < 0 || counted < 0 || (run.Labels["query_mode"] == "prepared") != (run.Labels["variant"] == "b") {
			t.Errorf("%s with %d transactions: its statement is at %d in the log and %d in the view", run.ID, *run.Transactions, logged, counted)
		}
	}
	for _, monitor := range []string{"vmstat.log", "iostat.log"} {
		if !slices.ContainsFunc(result.Timelines, func(t measure.Timeline) bool { return strings.HasSuffix(t.Source, monitor) }) {
			t.Errorf("%s gave no timeline", monitor)
		}
	}
}

func TestCollectStatementsWithAPlanChange(t *testing.T) {
	s := filledServer(t)
	s.save("q.sql", "set max_parallel_workers_per_gather = 0;\nselect abalance\n  from pgbench_accounts where aid = 7;\nselect count(*) from pgbench_tellers;\n")
	said := s.output(s.collect("--sql q.sql --rounds 3", "--variant", "index=", "--variant", "scan=options='-c enable_indexscan=off -c enable_bitmapscan=off'"))
	result := s.compared()
	changed := slices.DeleteFunc(result.PlanChanges, func(c compare.PlanChange) bool { return !slices.Contains(c.Kinds, "shape") })
	if len(changed) != 1 || !slices.Contains(changed[0].Added, "Seq Scan") || !strings.Contains(said, "are executed") {
		t.Errorf("the changes are %+v, after:\n%s", changed, said)
	}
	primary := slices.DeleteFunc(result.Comparisons, func(c compare.Comparison) bool { return !c.Primary })
	if len(primary) != 2 || primary[0].Metric != "time" || len(primary[0].Rounds) != 3 {
		t.Errorf("the comparisons are %+v", primary)
	}
}

func TestCollectIsInterruptedAndResumed(t *testing.T) {
	s := filledServer(t)
	// The fourth run hangs in a child of pgbench's, which writes its pid to a pipe.
	s.save("hang.sh", "[ ! -e hang ] || { echo $$ > hanging; exec sleep 600; }\n")
	s.save("script.sql", "select 1;\n\\shell sh hang.sh\n")
	if err := syscall.Mkfifo(filepath.Join(s.folder, "hanging"), 0o666); err != nil {
		t.Fatal(err)
	}
	const flags = "--variant a= --variant b= --rounds 3 -- -n -f script.sql -t5"
	before := []string{"--before", `[ $PGVERDICT_ROUND$PGVERDICT_VARIANT != 2a ] || [ -e resumed ] || touch hang`}
	first := s.collect(flags, before...)
	var said bytes.Buffer
	if first.Stderr = &said; first.Start() != nil {
		t.Fatal("it did not start")
	}
	pid := strings.TrimSpace(s.read("hanging"))
	s.fails(s.collect("--resume"), "another collect is at work")
	if err := first.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if _ = first.Wait(); first.ProcessState.ExitCode() != 130 || !strings.Contains(said.String(), "3 finished runs are kept") {
		t.Errorf("status %d after:\n%s", first.ProcessState.ExitCode(), &said)
	}
	if state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output(); len(state) > 0 && state[0] != 'Z' {
		t.Errorf("process %s is left, in the state %s", pid, state)
	}
	if runs := s.glob("out/*/run*"); len(runs) != 3 {
		t.Errorf("the runs are %v", runs)
	}

	kept := s.read("out/b/run2/about.json")
	s.save("resumed", "")
	if err := os.Remove(filepath.Join(s.folder, "hang")); err != nil {
		t.Fatal(err)
	}
	s.fails(s.collect(flags, before...), "--resume")
	s.fails(s.collect("--resume "+strings.Replace(flags, "-t5", "-t6", 1), before...), `"pgbench" is not as it was`)
	s.output(s.collect("--resume"))
	if c := s.compared().Comparisons[0]; c.NBase != 3 || c.NCandidate != 3 || s.read("out/b/run2/about.json") != kept {
		t.Errorf("a finished run was made again, or one is missing: %+v", c)
	}
	elsewhere := s.collect("--resume --rounds 4")
	elsewhere.Env = append(elsewhere.Env, "PGDATABASE=template1")
	s.fails(elsewhere, "its earlier runs were made on")
	if s.output(s.collect("--resume")); len(s.compared().Runs) != 8 {
		t.Error("no fourth round was added")
	}
	s.save("script.sql", "select 2;\n")
	s.fails(s.collect("--resume"), "script.sql has changed")
}

func TestCollectKeepsWhatWasFinishedWhenARunFails(t *testing.T) {
	s := filledServer(t)
	s.fails(s.collect("--variant a= --variant b=dbname=nowhere -- -S -t5"), `database "nowhere" does not exist`)
	s.fails(s.collect("--variant a= --variant b= -- -S -t5", "--before", "echo no such build; exit 3"), "no such build")
	if left := s.glob("out"); len(left) > 0 {
		t.Fatalf("a failed warm-up left %v", left)
	}
	s.numbers("create table divisor as select 1 as n")
	s.save("divide.sql", "select 1 / n from divisor;\n")
	s.fails(s.collect("--variant a= --variant b= --rounds 3 -- -n -f divide.sql -t5", "--before",
		`[ $PGVERDICT_ROUND != 3 ] || [ -e mended ] || psql -Xqc 'update divisor set n = 0'`), "division by zero")
	if result := s.report("out"); len(result.Runs) != 4 || !strings.Contains(s.read("out/a/run3/pgbench.txt"), "aborted") {
		t.Errorf("the runs are %+v", result.Runs)
	}
	s.save("mended", "")
	s.numbers("update divisor set n = 1")
	if s.output(s.collect("--resume")); len(s.compared().Runs) != 6 {
		t.Error("the resume did not make all runs")
	}
}

func TestCollectStopsAtThePlantedSlowdown(t *testing.T) {
	s := startServer(t)
	s.save("nap.sql", "select pg_sleep(:ms / 1000.0);\n")
	said := s.output(s.collect("--variant a= --variant b= --options a=-Dms=10 --options b=-Dms=60 --until-settled --margin 10% -- -n -f nap.sql -t5"))
	// A busy machine may need the second look.
	if result := s.compared(); result.Answer.Verdict != compare.Regressed || result.ConfidencePct != 98.75 || result.MarginPct != 10 || len(result.Runs) > 20 ||
		!strings.Contains(said, "Settled after") || !strings.Contains(said, "98.75% interval") {
		t.Errorf("%d runs, at %v%%, after:\n%s", len(result.Runs), result.ConfidencePct, said)
	}
}

func TestCollectStartsNoRoundBeyondItsTime(t *testing.T) {
	s := startServer(t)
	s.save("nap.sql", "select pg_sleep(0.01);\n")
	said := s.output(s.collect("--variant a= --variant b= --until-settled --max-time 1ms -- -n -f nap.sql -t1"))
	if runs := s.glob("out/*/run*"); len(runs) != 2 || !strings.Contains(said, "Stopped after 1 round") {
		t.Errorf("the runs are %v, after:\n%s", runs, said)
	}
}

func TestAnInterruptEndsTheStatementOnTheServer(t *testing.T) {
	s := startServer(t)
	s.save("long.sql", "select pg_sleep(600);\n")
	first := s.collect("--variant a= --variant b= -- -n -f long.sql -t1")
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	const sleeping = "select count(*) from pg_stat_activity where wait_event = 'PgSleep'"
	for tries := 0; s.numbers(sleeping)[0] == 0 && tries < 1000; tries++ {
		time.Sleep(20 * time.Millisecond)
	}
	if err := first.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if _ = first.Wait(); first.ProcessState.ExitCode() != 130 || s.numbers(sleeping)[0] > 0 {
		t.Errorf("status %d, or the statement goes on", first.ProcessState.ExitCode())
	}
}
