package parse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/label"
)

// grouping is a tree below r/, and how it must be paired.
type grouping struct {
	name  string
	files tree
	// roots is "r/master r/patch" unless it is given.
	roots, pattern string
	options        compare.Options
	// want lists the primary comparisons as "base>candidate case runs", sorted.
	want, notes, wantError string
}

func (g grouping) check(t *testing.T) {
	if g.roots == "" {
		g.roots = "r/master r/patch"
	}
	result, err := g.files.compare(g.roots, g.pattern, g.options)
	if err != nil || g.wantError != "" {
		if err == nil || g.wantError == "" || !strings.Contains(err.Error(), g.wantError) {
			t.Errorf("the error is %v, want %q", err, g.wantError)
		}
		return
	}
	var pairs []string
	for _, c := range result.Comparisons {
		if c.Primary {
			pair := fmt.Sprintf("%s>%s %s %dv%d", c.Base, c.Candidate, label.Pairs(c.Case), c.NBase, c.NCandidate)
			pairs = append(pairs, strings.Join(strings.Fields(strings.TrimPrefix(pair, "master>patch")), " "))
		}
	}
	slices.Sort(pairs)
	if got := strings.Join(pairs, "; "); got != g.want {
		t.Errorf("got  %s\nwant %s", got, g.want)
	}
	checkNotes(t, result, g.notes)
}

func TestNamesTellRepeatsFromCases(t *testing.T) {
	for _, g := range []grouping{
		{name: "run words", files: mirrored("run1.txt run2.txt run10.txt"), want: "3v3"},
		{name: "bare numbers", files: mirrored("1.log 2.log"), want: "2v2"},
		{name: "dates", files: mirrored("tpcb-2026-03-01.txt tpcb-2026-03-02.txt"), want: "2v2"},
		{name: "subfolders", files: mirrored("iter1/out.txt iter2/out.txt"), want: "2v2"},
		{name: "the variant's name", files: runs("r/master/master1 r/master/master2 r/patch/patch1 r/patch/patch2"), want: "2v2"},
		{name: "a deleted run", files: mirrored("select-1 select-2 select-4 select-5"), want: "4v4"},
		{name: "doubling numbers", files: mirrored("x-1 x-2 x-4"), want: "case=x-1 1v1; case=x-2 1v1; case=x-4 1v1"},
		{name: "Unix times", files: mirrored("bench-1700000000 bench-1700000100"), want: "2v2"},
		{name: "a number after a label", files: mirrored("clients=8-1 clients=8-2"), want: "2v2"},
		{name: "a number beside the run number", files: mirrored("100/run1 100/run2 1000/run1 1000/run2"), want: "case=100 2v2; case=1000 2v2"},
		{name: "two numbers", files: mirrored("pgbench_16_1 pgbench_16_2 pgbench_64_1 pgbench_64_2"), want: "case=pgbench_16 2v2; case=pgbench_64 2v2"},
		{name: "one case a side", files: runs("r/master/q1-run1 r/master/q1-run2 r/patch/q2-run1 r/patch/q2-run2"), want: "2v2", notes: "settings-differ"},
		{name: "the variant amid a name", roots: "r", files: runs("r/ro_master_c8_1 r/ro_master_c8_2 r/ro_patch_c8_1 r/ro_patch_c8_2"), want: "2v2"},
		{name: "the number first", roots: "r", files: runs("r/1-master r/2-master r/1-patch r/2-patch"), want: "2v2"},
		{name: "cases", files: mirrored("q1.txt q2.txt"), want: "case=q1 1v1; case=q2 1v1", notes: "single-run"},
		{name: "repeated cases", files: mirrored("q1-run1 q1-run2 q2-run1 q2-run2"), want: "case=q1 2v2; case=q2 2v2"},
		{name: "a number that is a parameter", files: mirrored("clients-1 clients-2"), want: "case=clients-1 1v1; case=clients-2 1v1"},
		{name: "key=value", files: mirrored("mem=8/run1 mem=8/run2 mem=8.0/run1"), want: "mem=8 2v2; mem=8.0 1v1"},
		{name: "a case on one side", files: runs("r/master/q1 r/master/q2 r/patch/q1 r/patch/q3"), want: "case=q1 1v1", notes: "unmatched"},
		{name: "pattern", files: runs("r/a/x_first r/a/x_second r/b/x_first r/b/x_second r/a/y_first r/b/y_first"), roots: "r",
			pattern: "{variant}/{benchmark}_{run}", options: compare.Options{Base: "b"}, want: "b>a benchmark=x 2v2; b>a benchmark=y 1v1"},
		{name: "a pattern that fits nothing", files: mirrored("run1"), pattern: "{run}.csv", wantError: "fits no file"},
	} {
		t.Run(g.name, g.check)
	}
}

func TestTheBaselineIsFoundByNameOrAskedFor(t *testing.T) {
	for _, g := range []grouping{
		{name: "first argument", files: mirrored("run1"), roots: "r/patch r/master", want: "patch>master 1v1"},
		{name: "folders", files: runs("r/fix/1 r/main/1 r/v2/1"), roots: "r", want: "main>fix 1v1; main>v2 1v1"},
		{name: "files", files: runs("r/old1.txt r/old2.txt r/new1.txt r/new2.txt"), roots: "r", want: "old>new 2v2"},
		{name: "variant and case in one name", files: runs("r/master-q1 r/master-q2 r/patch-q1 r/patch-q2"), roots: "r", want: "case=q1 1v1; case=q2 1v1"},
		{name: "master+patch is none", files: runs("r/master+patch/1 r/unpatched/1"), roots: "r", want: "unpatched>master+patch 1v1"},
		{name: "no name says so", files: runs("r/a/1 r/b/1"), roots: "r", wantError: "--base"},
		{name: "--base", files: mirrored("run1"), roots: "r", options: compare.Options{Base: "patch"}, want: "patch>master 1v1"},
		{name: "unknown --base", files: mirrored("run1"), options: compare.Options{Base: "trunk"}, wantError: "trunk"},
		{name: "one variant", files: runs("r/run1 r/run2"), roots: "r", wantError: "nothing to compare"},
	} {
		t.Run(g.name, g.check)
	}
}

func TestContentTellsCasesApart(t *testing.T) {
	sides := func(content func(t float64) string) tree {
		return tree{"r/master": content(10), "r/patch": content(11)}
	}
	scripts := tree{}
	for i, name := range []string{"master/run1", "master/run2", "patch/run1", "patch/run2"} {
		scripts["r/"+name] = timed("", 1+float64(i)/100, 500+float64(i))
	}
	for _, g := range []grouping{
		{name: "headings", want: "rows=10 2v2; rows=20 1v1",
			files: sides(func(t float64) string { return "Rows: 10\n" + timed("", t, t+1) + "Rows: 20\n" + timed("", 2*t) })},
		{name: "a heading that numbers runs", want: "2v2",
			files: sides(func(t float64) string { return "run=1\n" + timed("", t) + "run=2\n" + timed("", t+1) })},
		{name: "SET at a long prompt", want: "jit=off 2v2; jit=on 1v1", files: sides(func(t float64) string {
			const prompt = "me@host db=# "
			vacuum := prompt + "VACUUM t;\nVACUUM\n"
			return timed(prompt+"SET jit = off;\nSET\n", 0.1) + timed(vacuum, t, t+1) + timed(prompt+"SET jit = on;\nSET\n", 0.1) + timed(vacuum, t)
		})},
		{name: "SET", want: "jit=off 2v2; jit=on 1v1", files: sides(func(t float64) string {
			return timed("SET jit = off;\nSET\n", 0.1) + timed("VACUUM t;\nVACUUM\n", t, t+1) + timed("SET jit = on;\nSET\n", 0.1) + timed("VACUUM t;\nVACUUM\n", t)
		})},
		{name: "echoed statements", want: "benchmark=VACUUM a 2v2; benchmark=VACUUM b 1v1", notes: "!mixed-statements",
			files: sides(func(t float64) string {
				return timed("VACUUM a;\nVACUUM\n", t, t+1) + timed("VACUUM b;\nVACUUM\n", 99*t)
			})},
		{name: "position", files: scripts, want: "benchmark=statement 1 2v2; benchmark=statement 2 2v2", notes: "!mixed-statements"},
		{name: "over 10x", files: sides(func(t float64) string { return timed("", t, 11*t, t) }), want: "3v3", notes: "mixed-statements"},
		{name: "under 10x", files: sides(func(t float64) string { return timed("", t, 9*t, t) }), want: "3v3", notes: "!mixed-statements"},
		{name: "a stray file", want: "1v1", notes: "skipped-file",
			files: tree{"r/master/run1": timed("", 5), "r/master/README": "hello\n", "r/patch/run1": timed("", 6)}},
	} {
		t.Run(g.name, g.check)
	}
}

func TestLabelsSeparateCasesOrAreWhatChanged(t *testing.T) {
	sweep := tree{
		"r/master/run1": pgbench(1, "simple", 100), "r/master/run2": pgbench(4, "simple", 400),
		"r/patch/run1": pgbench(4, "prepared", 440), "r/patch/run2": pgbench(1, "prepared", 110),
	}
	where := func(filter string) compare.Options { return compare.Options{Where: []string{filter}} }
	for _, g := range []grouping{
		{name: "varying within a side", files: sweep, want: "clients=1 1v1; clients=4 1v1", notes: "settings-differ !unmatched"},
		{name: "--where", files: sweep, options: where("clients=4"), want: "1v1"},
		{name: "--where with an unknown value", files: sweep, options: where("clients=8"), wantError: "1, 4"},
		{name: "--where with an unknown label", files: sweep, options: where("client=4"), wantError: "clients"},
		{name: "--where drops", files: mirrored("q1 q2 q3"), options: where("case!=q2"), want: "case=q1 1v1; case=q3 1v1", notes: "!settings-differ"},
		{name: "--by", files: sweep, roots: "r/master", options: compare.Options{By: []string{"clients"}, Base: "1"}, want: "1>4 1v1", notes: "!settings-differ"},
		{name: "--by two labels", files: runs("r/a=1,b=x r/a=2,b=y"), roots: "r", options: compare.Options{By: []string{"a", "b"}, Base: "2/y"}, want: "2/y>1/x 1v1"},
		{name: "--merge over runs", files: sweep, options: compare.Options{Merge: []string{"clients"}}, want: "2v2"},
	} {
		t.Run(g.name, g.check)
	}
}

func TestAChangeOfLoadIsToldFromAChangeOfSetting(t *testing.T) {
	for candidate, load := range map[string]bool{pgbench(8, "simple", 700): true, pgbench(1, "prepared", 120): false} {
		changes := tree{"a": pgbench(1, "simple", 100), "b": candidate}.compared(t, "a b").SettingChanges
		if len(changes) != 1 || changes[0].Load != load {
			t.Errorf("want one change with Load %v: %+v", load, changes)
		}
	}
}
