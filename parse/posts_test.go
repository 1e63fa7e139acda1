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
		{name: "a negation", files: post(under("w/o the patch", fast...), under("v2:", slow...)), want: "unpatched>v2 3v4"},
		{name: "before and after", files: post(under("## Before", fast...), under("## After", slow...)), want: "before>after 3v4"},
		{name: "the baseline in an aside", want: "3v4",
			files: post(under("Master:", fast...), under("And here is what I see with the patch (which is rebased on\nmaster, of course)", slow...))},
		{name: "the baseline as a reference", files: post(under("Master:", fast...), under("Patch, compared to master:", slow...)), want: "3v4"},
		{name: "two machines", want: "section=EPYC 7003, line 18 4v3; section=line 5 3v4", files: post(under("Master:", fast...), under("Patch:", slow...),
			"Then I moved to the EPYC 7003.\n", under("Master:", slow...), under("Patch:", fast...))},
		{name: "baselines first", want: "master + 1 client>patch section=line 5 3v4; master + 8 clients>patch section=line 10 4v3", files: post(
			under("master with 1 client:", fast...), under("master with 8 clients:", slow...), under("1 client, patch:", slow...), under("8 clients, patch:", fast...))},
		{name: "cases under each variant", want: "heading=index scan 4v3; heading=seq scan 3v4", files: post(
			"master:", under("seq scan:", fast...), under("index scan:", slow...), "patch:", under("seq scan:", slow...), under("index scan:", fast...))},
		{name: "a control", files: post(under("Master:", fast...), under("Patch:", slow...), under("Master once more:", slow...)), want: "3v4"},
		{name: "other settings", want: "3v4", notes: "unpaired",
			files: post(under("Master:", fast...), under("Patch:", slow...), under("Patch, with work_mem=1GB:", fast...))},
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
		"avg = 111.5 ms":                       "!stated-figure",
		"Average: 111":                         "!stated-figure",
		"avg = 0.112 s":                        "!stated-figure",
		"avg = 113 ms":                         "stated-figure",
		"median: 110 ms":                       "stated-figure",
		"avg = 111 (110.3%)":                   "!stated-figure",
		"That is 10.4% slower.":                "!stated-figure",
		"That is 1.1x slower.":                 "!stated-figure",
		"That is 15% slower.":                  "stated-figure",
		"That is about 15% slower.":            "!stated-figure",
		"I dropped the slowest run each time.": "filtered-runs",
		"These are the best 3 of 10.":          "filtered-runs",
		"No outliers were removed.":            "!filtered-runs",
	} {
		files := post(under("Master:", 100, 101, 102), under("Patch:", 110, 111, 112, 113)+below+"\n")
		t.Run(below, grouping{roots: "post.txt", files: files, want: "3v4", notes: notes}.check)
	}
}
