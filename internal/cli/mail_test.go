package cli_test

import (
	"bytes"
	"fmt"
	"mime"
	"net/mail"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/browsertest"
	"github.com/pgverdict/pgverdict/internal/phrase"
)

const recorded = "../../testdata/"

// emlOf returns the headers of the command's mail, and its standard error.
func emlOf(t *testing.T, args ...string) (mail.Header, string) {
	t.Helper()
	_, out, stderr := invoke(nil, append(args, "--format", "eml")...)
	message, err := mail.ReadMessage(bytes.NewReader(out))
	if err != nil {
		t.Fatalf("%v: %v: %s", args, err, stderr)
	}
	return message.Header, stderr
}

func smallComparison(flags ...string) []string {
	return append([]string{"compare", recorded + "verdicts/tps_master.txt", recorded + "verdicts/tps_patch.txt"}, flags...)
}

func TestTheDateOfAMail(t *testing.T) {
	for given, want := range map[string]string{
		"2026-03-02":                           "Mon, 02 Mar 2026 00:00:00 +0000",
		"2026-03-02 10:30":                     "Mon, 02 Mar 2026 10:30:00 +0000",
		"2026-03-02T10:30:05.25Z":              "Mon, 02 Mar 2026 10:30:05 +0000",
		"2026-03-02T10:30:05+05:30":            "Mon, 02 Mar 2026 10:30:05 +0530",
		"2026-03-02 10:30:05 -0800":            "Mon, 02 Mar 2026 10:30:05 -0800",
		"2026-03-02 10:30:05+01":               "Mon, 02 Mar 2026 10:30:05 +0100",
		"20260302T103005Z":                     "Mon, 02 Mar 2026 10:30:05 +0000",
		"Mon, 2 Mar 2026 10:30:05 +0100 (CET)": "Mon, 02 Mar 2026 10:30:05 +0100",
		"2 Mar 2026 10:30 EST":                 "Mon, 02 Mar 2026 10:30:00 -0500",
	} {
		if header, _ := emlOf(t, smallComparison("--mail-date", given)...); header.Get("Date") != want {
			t.Errorf("%q gives %q, want %q", given, header.Get("Date"), want)
		}
	}
	before := time.Now().Truncate(time.Second)
	header, _ := emlOf(t, smallComparison("--mail-date", "now")...)
	if date, err := header.Date(); err != nil || date.Before(before) || date.After(time.Now()) {
		t.Errorf("now is %v, %v", date, err)
	}
	for _, given := range []string{"", "yesterday", "03/02/2026", "2026-02-30", "0001-01-01", "2 Mar 2026 10:30 CET", "2026-03-02\r\nBcc: c@example.org"} {
		if status, _, stderr := invoke(nil, smallComparison("--mail-date", given)...); status != 2 || !strings.Contains(stderr, "write now") {
			t.Errorf("%q gives status %d: %s", given, status, stderr)
		}
	}
}

func TestOneLineSaysWhichHeadersAMailLacks(t *testing.T) {
	date, from := []string{"--mail-date", "now"}, []string{"--mail-from", "a@example.org"}
	for lacking, flags := range map[string][]string{"Date or From": nil, "From": date, "Date": from} {
		header, stderr := emlOf(t, smallComparison(flags...)...)
		if !strings.Contains(stderr, "no "+lacking+",") || strings.Count(stderr, "\n") != 1 || (header.Get("Date") == "") != strings.Contains(lacking, "Date") {
			t.Errorf("%v gives the date %q, and says %q", flags, header.Get("Date"), stderr)
		}
	}
	if status, _, stderr := invoke(nil, smallComparison("-o", t.TempDir()+"/a.eml")...); status != 0 || !strings.Contains(stderr, "--mail-date") {
		t.Errorf("a file gives status %d, and says %q", status, stderr)
	}
	for _, flags := range [][]string{{"--format", "mail-html"}, {"--format", "eml", date[0], date[1], from[0], from[1]}} {
		if _, _, stderr := invoke(nil, smallComparison(flags...)...); stderr != "" {
			t.Errorf("%v says %q", flags, stderr)
		}
	}
}

func TestTheSubjectOfAPassSaysWhatCouldHaveGoneUnseen(t *testing.T) {
	verdicts, long := recorded+"verdicts/", strings.Repeat("é", 110)
	const bound = "a slowdown of up to %s could have gone unseen."
	inconclusive := []string{verdicts + "tps_master.txt", verdicts + "tps_patch.txt", "--margin", "0.5%"}
	for name, c := range map[string]struct {
		args []string
		want string
	}{
		"no change":    {inconclusive[:2], bound},
		"inconclusive": {inconclusive, bound + " "},
		"long names":   {[]string{"a" + long + "=" + inconclusive[0], "b" + long + "=" + inconclusive[1], "--margin", "0.5%"}, bound},
		"a history":    {[]string{"--history", recorded + "noise/nights", recorded + "noise/nights/2026-02-20.csv"}, bound},
		"improved":     {[]string{verdicts + "prewarm_patch.txt", verdicts + "prewarm_master.txt"}, "the runs leave no room for a slowdown. prewarm_master is"},
		"a budget":     {[]string{verdicts + "tps_master.txt", "--limit", "tps>=1"}, "any slowdown within the budget could have gone unseen."},
	} {
		args := append([]string{"check"}, c.args...)
		result := decodedAs[compare.Result](t, documentOf(t, args...))
		want := "Passed; " + c.want
		if strings.Contains(want, "%s") {
			want = fmt.Sprintf(want, phrase.Percent(*result.Gate.UnseenPct))
		}
		header, _ := emlOf(t, args...)
		subject, err := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
		if err != nil || !strings.HasPrefix(subject, want) || !strings.HasPrefix(result.Answer.Text, want) {
			t.Errorf("%s: the subject is %q (%v) and the answer %q, want %q", name, subject, err, result.Answer.Text, want)
		}
	}
}

// longNames is a table of runs whose variants and statements have no place to break.
func longNames(variants int) []byte {
	table := "variant,query,run,time_ms\n"
	for variant := range variants {
		for query := range 3 {
			for run := range 4 {
				table += fmt.Sprintf("%s_%d,select_%s%d,%d,%d\n", strings.Repeat("shared_buffers_128MB", 4), variant, strings.Repeat("W", 150), query, run, 1000*(query+1)+200*variant+run)
			}
		}
	}
	return []byte(table)
}

func TestNoMailIsWiderThanAPhone(t *testing.T) {
	long, folder := strings.Repeat("shared_buffers_128MB", 4), t.TempDir()+"/"+strings.Repeat("a_long_folder", 10)
	putFile(t, folder+"/two.csv", longNames(2))
	putFile(t, folder+"/many.csv", longNames(9))
	for name, args := range map[string][]string{
		"pgbench":           {"compare", recorded + "example"},
		"a histogram":       {"report", recorded + "histogram/overlap-two-columns.txt"},
		"two histograms":    {"compare", long + "a=" + recorded + "histogram/clean.csv", long + "b=" + recorded + "histogram/clean-slow.csv"},
		"I/O":               {"report", recorded + "pg_stat_io/pg16-pair"},
		"plans":             {"check", recorded + "plans/pg18-text"},
		"views":             {"compare", recorded + "views/wal-compression", "--base", "off"},
		"a stall":           {"report", recorded + "incidents/table-lock"},
		"a sweep":           {"compare", recorded + "experiments/io-method-sweep/results.csv", "--by", "io_method", "--base", "sync"},
		"a history":         {"trend", recorded + "history/step.csv"},
		"long names":        {"compare", folder + "/two.csv", "--base", long + "_0", "--title", long + long},
		"many long names":   {"check", folder + "/many.csv", "--base", long + "_0"},
		"how they are read": {"inspect", folder},
	} {
		t.Run(name, func(t *testing.T) {
			status, body, stderr := invoke(nil, append(args, "--format", "mail-html")...)
			if status == 2 {
				t.Fatal(stderr)
			}
			page := browsertest.OpenHTML(t, body, browsertest.Options{Width: 375})
			if faults := page.LayoutFaults(); len(faults) > 0 {
				t.Error(faults)
			}
			if spilled := browsertest.Eval[[]string](page, `[...document.querySelectorAll("td, th, p")]
				.filter(e => e.textContent.trim() && e.scrollWidth > e.clientWidth + 1).map(e => e.textContent.slice(0, 60))`); len(spilled) > 0 {
				t.Errorf("these spill over their neighbours: %q", spilled)
			}
			// A figure that is broken over two lines reads as two.
			if broken := browsertest.Eval[[]string](page, `(() => {
				const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
				while (texts.nextNode()) {
					if (!texts.currentNode.parentElement.closest("td[align=right]")) continue;
					for (const figure of texts.currentNode.data.matchAll(/\d[\d.,]*\d/g)) {
						range.setStart(texts.currentNode, figure.index);
						range.setEnd(texts.currentNode, figure.index + figure[0].length);
						if (range.getClientRects().length > 1) broken.push(figure[0]);
					}
				}
				return broken;
			})()`); len(broken) > 0 {
				t.Errorf("these figures are broken: %q", broken)
			}
		})
	}
}
