package collect

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

func TestConnections(t *testing.T) {
	for text, want := range map[string][2]string{
		"":                                   {"", ""},
		"bench":                              {"dbname=bench", ""},
		"port = 5433  host=db":               {"host=db port=5433", ""},
		`options='-c a=b' password='x \' y'`: {"options='-c a=b'", "x ' y"},
		`password=a\ b port=1 port=2 user=`:  {"port=2 user=''", "a b"},
		"postgres://me:p%40ss@a:1,[::1]:2/d%20b?sslmode=require": {"dbname='d b' host=a,::1 port=1,2 sslmode=require user=me", "p@ss"},
		"postgresql:///d?host=/run&password=a+b":                 {"dbname=d host=/run", "a+b"},
	} {
		c, err := parseConnection(text)
		if got := [2]string{c.String(), c[passwordKey]}; err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", text, got, err, want)
		}
	}
	for _, text := range []string{"password='hunter2", "options=-c a password=hunter2", "postgres://me:hunter2@x@db", "postgres://me:hunter2/x@db", "sslpassword=hunter2"} {
		if _, err := parseConnection(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func FuzzAConnectionIsReadBackAlike(f *testing.F) {
	f.Add(`host=a options='-c \'b' password=c`)
	f.Add("postgresql://u:p@h:1/d?a=b")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parseConnection(text); err == nil {
			again, err := parseConnection(c.String())
			if delete(c, passwordKey); err != nil || !maps.Equal(c, again) {
				t.Errorf("%q became %q, and then %q: %v", text, c, again, err)
			}
		}
	})
}

func TestPgbenchOptionsAreReadAsPgbenchDoes(t *testing.T) {
	for words, refusal := range map[string]string{
		"-nS -c4 -T 30 --rate 5 --progress-timestamp -l": "", "-f -hot.sql -Mprepared -D dbname=x --new-option": "",
		"-nUother": "--variant", "--us=other": "--variant", "-S -p 1": "--variant", "bench": "--variant", "--progress-timestamp bench": "--variant",
		"-qi": "no run", "--log-p=x": "folder", "-T": "lacks its value", "-f-@2": "as a file",
	} {
		if _, err := parseLoadOptions(strings.Fields(words)); (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: got %v, want %q", words, err, refusal)
		}
	}
	for words, want := range map[string]string{"-S": "pgbench -t1 -f -", "-Sv": "pgbench -t1 -f - -v", "-vn": "", "--no-vac": "", "-f -n": "pgbench -t1 -f -"} {
		options, _ := parseLoadOptions(strings.Fields(words))
		got := ""
		if vacuum := (&variant{connection: connection{}, load: options}).vacuum(); vacuum != nil {
			got = strings.Join(vacuum.words[:len(vacuum.words)-1], " ")
		}
		if got != want {
			t.Errorf("%s vacuums by %q, want %q", words, got, want)
		}
	}
}

func TestTheOrderIsBalanced(t *testing.T) {
	for count := 2; count <= 5; count++ {
		variants, places := []byte("ABCDE"[:count]), map[[2]int]int{}
		for round := 1; round <= 2*count; round += 2 {
			first, second := balanced(variants, round), balanced(variants, round+1)
			for place := range count {
				places[[2]int{int(first[place]), place}]++
				places[[2]int{int(second[place]), place}]++
				if first[place] != second[count-1-place] {
					t.Errorf("%s is not mirrored by %s", first, second)
				}
			}
		}
		if counts := slices.Collect(maps.Values(places)); len(counts) != count*count || slices.Min(counts) != slices.Max(counts) {
			t.Errorf("%d variants have the places %v", count, places)
		}
	}
}

func TestExplainGoesBeforeEachStatementThatHasAPlan(t *testing.T) {
	// @ marks where it must go.
	for _, script := range []string{
		"set jit = off; @select 1;\n-- a; comment\n@WITH a AS (select ';') table a",
		"@(select 1) union (select $x$;select $x$); /* select; */ begin; @update t set a = E'\\';'; commit;",
		"\\set n 5\n@select :n \\g\n@select 2;",
		"select 1 as n \\gset\n@select :n; select 'vacuum' \\gexec\n",
		"explain select 1; create table t as select 1; prepare p as select 1; @execute p;",
		"create function f() returns int begin atomic select case when true then 1 end; select 2; end; @select f();",
		"create rule r as on insert to t do (insert into a values (1); insert into b values (2)); @table t;",
		"copy t from stdin;\nselect; it's\n\\.\n@select 1;\n\\copy t from stdin\nselect;\n\\.\n@values (1);",
	} {
		if got := strings.ReplaceAll(withExplain(strings.ReplaceAll(script, "@", "")), explain, "@"); got != script {
			t.Errorf("got  %s\nwant %s", got, script)
		}
	}
}

func FuzzExplainChangesNothingElse(f *testing.F) {
	f.Add("select 1; \\g\ncopy t from stdin;\n\\.\n\\;")
	f.Fuzz(func(t *testing.T, script string) {
		if got := strings.ReplaceAll(withExplain(script), explain, ""); got != strings.ReplaceAll(script, explain, "") {
			t.Errorf("%q became %q", script, got)
		}
	})
}

func TestARunsStretchOfALogSurvivesRotation(t *testing.T) {
	for name, c := range map[string]struct {
		rotate func(log string) error
		want   string
	}{
		"none":    {func(string) error { return nil }, "early\nlate\n"},
		"renamed": {func(log string) error { return os.Rename(log, log+".1") }, "early\nlate\n"},
		"emptied": {func(log string) error { return os.Truncate(log, 0) }, "late\n"},
	} {
		for _, given := range []string{"", "pg.log"} {
			folder, run := t.TempDir(), t.TempDir()
			log := filepath.Join(folder, "pg.log")
			write := func(line string) {
				old, _ := os.ReadFile(log)
				if err := os.WriteFile(log, append(old, line...), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			write("from before the run\n")
			mark, err := markLog(filepath.Join(folder, given))
			if write("early\n"); err != nil || c.rotate(log) != nil {
				t.Fatal(err)
			}
			write("late\n")
			err = mark.copyTo(run)
			mark.close()
			older, _ := os.ReadFile(filepath.Join(run, "server-pg.log.1"))
			newer, _ := os.ReadFile(filepath.Join(run, "server-pg.log"))
			if got := string(older) + string(newer); err != nil || got != c.want {
				t.Errorf("%s, given %q: got %q and %v", name, given, got, err)
			}
		}
	}
}

// simulate collects until it is settled. Runs vary by cv, and the candidate's take factor times as long.
func simulate(t *testing.T, random *rand.Rand, cases int, cv, factor float64) (verdict compare.Verdict, rounds int) {
	set := &measure.Set{Variants: []measure.Variant{{Name: "base", Baseline: true}, {Name: "new"}}, Runs: []measure.Run{{ID: "a", Looks: len(looks)}}}
	for i := range 2 * cases {
		labels := measure.Labels{"variant": set.Variants[i%2].Name, "benchmark": fmt.Sprint("q", i/2)}
		set.Series = append(set.Series, measure.Series{Metric: "time", Unit: "ms", Better: measure.Lower, Role: measure.Primary, Labels: labels})
	}
	for line := 1; ; {
		rounds++
		for i := range cases {
			for _, side := range balanced([]int{0, 1}, rounds) {
				value := 100 * math.Pow(factor, float64(side)) * math.Exp(cv*random.NormFloat64())
				line++
				set.Series[2*i+side].Runs = append(set.Series[2*i+side].Runs, measure.Sample{Value: value, Origin: measure.Origin{Source: "runs", Line: line}})
			}
		}
		if slices.Contains(looks, rounds) {
			result, err := compare.Compare(set, compare.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if settles(result) || rounds == slices.Max(looks) {
				return result.Answer.Verdict, rounds
			}
		}
	}
}

func TestRatesOfCollectingUntilItIsSettled(t *testing.T) {
	for _, c := range []struct {
		name          string
		trials, cases int
		cv, factor    float64
		least, most   float64
	}{
		{"false alarms, runs vary by 1%", 2000, 1, 0.01, 1, 0, 5},
		{"false alarms, runs vary by 10%", 4000, 1, 0.1, 1, 2, 5},
		{"false alarms over 12 cases", 1000, 12, 0.1, 1, 0, 5},
		{"a 5% slowdown found, runs vary by 3%", 500, 1, 0.03, 1.05, 98, 100},
	} {
		random, changes, rounds := rand.New(rand.NewPCG(3, 18)), 0, 0
		for range c.trials {
			verdict, taken := simulate(t, random, c.cases, c.cv, c.factor)
			if rounds += taken; verdict == compare.Regressed || verdict == compare.Improved && c.factor == 1 {
				changes++
			}
		}
		rate := 100 * float64(changes) / float64(c.trials)
		if t.Logf("%s: %.1f%% of %d, after %.1f rounds", c.name, rate, c.trials, float64(rounds)/float64(c.trials)); rate < c.least || rate > c.most {
			t.Errorf("%s: want from %v%% to %v%%", c.name, c.least, c.most)
		}
	}
}

func TestACopiedLogHasNoPassword(t *testing.T) {
	const log = "2026-03-02 10:00:00.000 UTC [7] LOG:  statement: alter role app\n\t password\n\t'hunter2';\n" +
		"2026-03-02 10:00:00.000 UTC,,,7,LOG,00000,\"statement: alter role app\npassword\n'hunter2';\",,\n" +
		`{"timestamp":"2026-03-02 10:00:00.000 UTC","message":"statement: alter role app\npassword\n'hunter2';"}` + "\n"
	folder, run := t.TempDir(), t.TempDir()
	mark, err := markLog(folder)
	if err = errors.Join(err, os.WriteFile(filepath.Join(folder, "pg.log"), []byte(log), 0o666), mark.copyTo(run)); err != nil {
		t.Fatal(err)
	}
	if copied, _ := os.ReadFile(filepath.Join(run, "server-pg.log")); strings.Count(string(copied), "'(hidden)'") != 3 || strings.Count(string(copied), "\n") != strings.Count(log, "\n") {
		t.Errorf("the copy is:\n%s", copied)
	}
}
