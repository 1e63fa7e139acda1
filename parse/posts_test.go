package parse_test

import (
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
)

const chat = "I ran the usual loop on the small box in the corner of the lab.\nNothing else was running on it at the time as far as I can tell.\n\n"

func post(parts ...string) tree { return tree{"post.txt": chat + strings.Join(parts, "\n")} }

func under(heading string, times ...float64) string { return heading + "\n" + timed("", times...) }

func TestHeadingsSortBlocksIntoSections(t *testing.T) {
	fast, slow := []float64{100, 101, 102}, []float64{110, 111, 112, 113}
	for _, g := range []grouping{
		{name: "two blocks", files: post(under("On master:", fast...), under("With my patch applied:", slow...)), want: "3v4"},
		{name: "the baseline last", files: post(under("patch", slow...), under("HEAD", fast...)), want: "HEAD>patch 3v4"},
		{name: "everyday words", files: post(under("Currently this takes:", fast...), under("With the attached it drops to:", slow...)), want: "currently>patch 3v4"},
		{name: "a paragraph that opens with it", want: "3v4", files: post(under("First, master. I built it without any assertions in it.\nThe table has ten million rows and fits in memory.\n", fast...),
			under("Next, the patch. It has the same options and the same table.\n", slow...))},
		{name: "unlike sub-headings", files: post("master:", under("seq scan:", fast...), "patch:", under("index scan:", slow...)), want: "master, seq scan>patch, index scan 3v4"},
		{name: "a negation", files: post(under("w/o the patch", fast...), under("v2:", slow...)), want: "unpatched>v2 3v4"},
		{name: "before and after", files: post(under("## Before", fast...), under("## After", slow...)), want: "before>after 3v4"},
		{name: "the baseline in an aside", want: "3v4",
			files: post(under("Master:", fast...), under("And here is what I see with the patch (which is rebased on\nmaster, of course)", slow...))},
		{name: "the baseline as a reference", files: post(under("Master:", fast...), under("Patch, compared to master:", slow...)), want: "3v4"},
		{name: "two machines", want: "section=EPYC 7003 4v3; section=part 1 3v4", files: post(under("Master:", fast...), under("Patch:", slow...),
			"Then I moved to the EPYC 7003.\n", under("Master:", slow...), under("Patch:", fast...))},
		{name: "baselines first", want: "master + 1 client>patch section=part 1 3v4; master + 8 clients>patch section=part 2 4v3", files: post(
			under("master with 1 client:", fast...), under("master with 8 clients:", slow...), under("1 client, patch:", slow...), under("8 clients, patch:", fast...))},
		{name: "cases under each variant", want: "heading=index scan 4v3; heading=seq scan 3v4", files: post(
			"master:", under("seq scan:", fast...), under("index scan:", slow...), "patch:", under("seq scan:", slow...), under("index scan:", fast...))},
		{name: "a control", files: post(under("Master:", fast...), under("Patch:", slow...), under("Master once more:", slow...)), want: "3v4"},
		{name: "other settings", want: "3v4", notes: "unpaired",
			files: post(under("Master:", fast...), under("Patch:", slow...), under("Patch, with work_mem=1GB:", fast...))},
		{name: "a quoted block whose first figure occurs twice", want: "3v3", files: post(under("Master:", fast...), under("Patch:", 101, 111, 112),
			"> Master:\n> Time: 100 ms\n> Time: 101 ms\n> Time: 102 ms\n>\n> Patch:\n> Time: 101 ms\n> Time: 111 ms\n> Time: 112 ms\n")},
		{name: "a quoted block", want: "3v4; master>v2 3v3", files: post(under("Master:", fast...), under("Patch:", slow...),
			"> Master:\n> Time: 100.000 ms\n> Time: 101.000 ms\n", under("With v2:", 90, 91, 92))},
		{name: "a script that alternates", want: "2v2", files: tree{"post.txt": under("== master", 1) + under("== patch", 2) + under("== master", 3) + under("== patch", 4)}},
		{name: "numbers", files: post("master (tps)\n1,200.5\n1,210.5\n", "patch\n1,100.5\n1,110.5\n1,120.5\n"), want: "2v3"},
		{name: "numbers on the heading's line", files: post("master: 12.5, 12.7 ms\npatch: 13.5, 13.7, 13.9 ms\n"), want: "2v3"},
		{name: "numbers of unknown meaning", files: post("master\n12.5\n12.7\n", "patch\n13.5\n13.7\n"), wantError: "--value"},
		{name: "an ambiguous comma", files: post("master, in ms\n1,250\n1,270\n", "patch\n1,350\n1,370\n"), wantError: "--decimal"},
		{name: "no baseline", files: post(under("v1:", fast...), under("v2:", slow...)), wantError: "--base"},
		{name: "--base", files: post(under("v1:", fast...), under("v2:", slow...)), options: compare.Options{Base: "v2"}, want: "v2>v1 4v3"},
	} {
		g.roots = "post.txt"
		t.Run(g.name, g.check)
	}
}

func TestHeadingsWithoutVariantsTellCasesApart(t *testing.T) {
	log := under("=== huge pages on ===", 10, 11) + under("=== huge pages off ===", 20, 21)
	grouping{files: tree{"r/master/log": log, "r/patch/log": log}, want: "heading=huge pages off 2v2; heading=huge pages on 2v2"}.check(t)
}

func TestTheAuthorsArithmeticIsChecked(t *testing.T) {
	for below, notes := range map[string]string{
		"avg = 111.5 ms":                                   "!stated-figure",
		"Average: 111":                                     "!stated-figure",
		"avg = 0.112 s":                                    "!stated-figure",
		"avg = 113 ms":                                     "stated-figure",
		"median: 110 ms":                                   "stated-figure",
		"avg = 111 (110.3%)":                               "!stated-figure",
		"That is 10.4% slower.":                            "!stated-figure",
		"That is 1.1x slower.":                             "!stated-figure",
		"That is 15% slower.":                              "stated-figure",
		"That is about 15% slower.":                        "!stated-figure",
		"I dropped the slowest run each time.":             "filtered-runs",
		"These are the best 3 of 10.":                      "filtered-runs",
		"That is 10.4% faster.":                            "stated-figure",
		"So master is 9.4% faster.":                        "!stated-figure",
		"The overhead goes once 50% of the rows are gone.": "!stated-figure",
		"Average 64 byte rows were used.":                  "!stated-figure",
		"avg: 9 tps":                                       "!stated-figure",
		"I kept the three fastest.":                        "filtered-runs",
		"I threw away two runs.":                           "filtered-runs",
		"It took the fastest path.":                        "!filtered-runs",
		"No outliers were removed.":                        "!filtered-runs",
	} {
		files := post(under("Master:", 100, 101, 102), under("Patch:", 110, 111, 112, 113)+below+"\n")
		t.Run(below, grouping{roots: "post.txt", files: files, want: "3v4", notes: notes}.check)
	}
}

func TestUnlikeBlocksAreNeitherPooledNorPaired(t *testing.T) {
	fast, slow := []float64{100, 101, 102}, []float64{110, 111, 112, 113}
	pair := under("master:", fast...) + under("patch:", slow...)
	runs := func(ms float64) string {
		return under("master run 1:", ms) + under("master run 2:", ms+1) + under("patch run 1:", ms+2) + under("patch run 2:", ms+3)
	}
	for _, g := range []grouping{
		{name: "a timing of something else", files: post(pair, under("For scale, an empty query on this box takes", 1)), want: "3v4", notes: "unpaired"},
		{name: "again, but differently", files: post(pair, under("Again, no fsync, on tmpfs:", 90, 91)), want: "3v4; master>Again, no fsync, on tmpfs 3v2", notes: "variant-assumed"},
		{name: "a reply's own timing", files: post("> master:\n> Time: 10.000 ms\n> patch:\n> Time: 11.000 ms\n", timed("", 70)), want: "1v1", notes: "unpaired"},
		{name: "another load", files: post(pair, under("patch, 64 clients:", slow...)), want: "3v4", notes: "unpaired"},
		{name: "the order turns", files: post(pair, under("patch:", fast...), under("master:", slow...)), want: "section=part 1 3v4; section=part 2 4v3"},
		{name: "a baseline alone", files: post(pair, under("master:", fast...)), want: "section=part 1 3v4", notes: "unpaired"},
		{name: "numbered runs on two machines", files: tree{"post.txt": "small\n" + runs(100) + "large\n" + runs(20)}, want: "section=large 2v2; section=small 2v2"},
		{name: "two statements", files: tree{"post.txt": "select f(1);\nmaster: 10 ms\npatch: 11 ms\nselect f(2);\nmaster: 20 ms\npatch: 21 ms\n"},
			want: "section=select f(1); 1v1; section=select f(2); 1v1"},
		{name: "my changes on master", files: post(under("master:", fast...), under("master + my changes:", slow...)), want: "master>master + patch 3v4"},
		{name: "a reverted patch", files: post(under("With the attached:", slow...), under("With the patch reverted:", fast...)), want: "unpatched>patch 3v4"},
		{name: "a script's clock", want: "2v2", files: tree{"post.txt": under("09:00:01 master", 1) + under("09:00:02 patch", 2) + under("09:00:03 master", 3) + under("09:00:04 patch", 4)}},
		{name: "a script's chatter", files: tree{"post.txt": under("== master", 1, 2) + under("Syncing disks...", 3, 4) + under("== patch", 5, 6)}, want: "4v2"},
	} {
		g.roots = "post.txt"
		t.Run(g.name, g.check)
	}
}

func TestFiguresAreReadAsWrittenOrReported(t *testing.T) {
	const table = "test | master | patch | change\na | 100 ms | 110 ms | -10%\nb | 100 ms | 90 ms | +10%\n"
	for _, g := range []grouping{
		{name: "names in front", files: post("master: tps = 10.5 (without initial connection time)\npatch: tps = 11.5\nmaster: tps = 10.6\n"), want: "2v1"},
		{name: "names behind", files: post("Time: 10.100 ms (master)\nTime: 10.200 ms (master)\n\nTime: 11.000 ms <- patch\n"), want: "2v1"},
		{name: "a unit on each", files: post("master: 1.21 s, 1.25 s, 1.22 s\npatch: 980 ms, 990 ms, 1.01 s\n"), want: "3v3"},
		{name: "spaced thousands", files: post("master: 12 345 tps\npatch: 13 056 tps\n"), want: "1v1"},
		{name: "a change behind", files: post("master: 1000 tps\npatch: 1100 tps (+10%)\n"), want: "1v1"},
		{name: "a remark behind", files: post("master:\n10 ms\n19 ms (cold)\n11 ms\n", "patch:\n12 ms\n"), want: "2v1", notes: "bad-lines"},
		{name: "statistics", files: post("min/avg/max in ms\nmaster: 1/2/9\npatch: 1/3/8\n"), wantError: "statistics"},
		{name: "keys that count no runs", files: post("master (tps)\n1: 10\n4: 38\n", "patch\n1: 11\n4: 41\n"), want: "case=1 1v1; case=4 1v1"},
		{name: "signs that mean better", files: post(table), want: "case=a 1v1; case=b 1v1", notes: "!stated-figure"},
		{name: "a sign against the rest", files: post(table + "c | 100 ms | 120 ms | +20%\n"), want: "case=a 1v1; case=b 1v1; case=c 1v1", notes: "stated-figure"},
		{name: "a one-liner the wrong way round", files: post("q master=10ms patch=20ms 2x faster\n"), want: "1v1", notes: "stated-figure"},
		{name: "a decimal mark from another line", files: post("a master=1,250ms patch=1,350ms\nb master=1,5ms patch=1,6ms\n"),
			want: "section=a 1v1; section=b 1v1"},
	} {
		g.roots = "post.txt"
		t.Run(g.name, g.check)
	}
}
