package cli_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/compare"
)

const historyLength, stepAt = 24, 12

func night(i int) string { return time.Date(2026, 1, 20+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

// nightlyTime wavers by half a percent, and rises by a tenth at stepAt.
func nightlyTime(i int) float64 {
	return (100 + float64(i*7%11-5)/10) * map[bool]float64{false: 1, true: 1.1}[i >= stepAt]
}

func commitOf(i int) string { return fmt.Sprintf("%07xa", (i+1)*0x9e3779b%0xfffffff) }

func nightlyTable(column string, cell func(int) string) string {
	table := column + ",server_version,time_ms\n"
	for i := range historyLength {
		table += fmt.Sprintf("%s,%d,%.3f\n", cell(i), 17+i/stepAt, nightlyTime(i))
	}
	return table
}

func expectStep(t *testing.T, command string, at func(int) string, histories int) compare.Result {
	t.Helper()
	result := decodedAs[compare.Result](t, documentOf(t, strings.Fields(command)...))
	if len(result.Histories) != histories || len(result.ChangePoints) != 1 {
		t.Fatalf("%s: %d histories and the changes %+v", command, len(result.Histories), result.ChangePoints)
	}
	if c := result.ChangePoints[0]; c.At != at(stepAt) || c.Before != at(stepAt-1) || math.Abs(c.ChangePct-10) > 0.5 || c.Verdict != compare.Regressed {
		t.Errorf("%s: the change is %+v", command, c)
	}
	return result
}

func TestTrendOrdersATableByDatesNumbersOrAsItStands(t *testing.T) {
	number := func(i int) string { return fmt.Sprint(90 + i) }
	dayFirst := func(i int) string { return night(i)[8:] + "/" + night(i)[5:7] + "/2026" }
	reversed := func(table string) string {
		lines := strings.Split(strings.TrimSpace(table), "\n")
		slices.Reverse(lines[1:])
		return strings.Join(lines, "\n") + "\n"
	}
	inScratch(t, map[string]string{
		"a.csv": reversed(nightlyTable("started_at", night)), "b.csv": reversed(nightlyTable("build", number)),
		"c.csv": nightlyTable("commit", commitOf), "d.csv": reversed(nightlyTable("date", dayFirst)),
		"e.csv": "date,tps\n01/02/2026,5\n02/03/2026,6\n", "f.csv": nightlyTable("date", night) + ",18,500\n", "g.csv": nightlyTable("date", night) + night(30) + ",18,150\n",
	})
	if also := expectStep(t, "trend a.csv", night, 1).ChangePoints[0].Also; !slices.Equal(also, []string{"server_version (17 -> 18)"}) {
		t.Errorf("beside the change stands %q", also)
	}
	expectStep(t, "trend b.csv --x build", number, 1)
	expectStep(t, "trend c.csv --x commit", commitOf, 1)
	expectStep(t, "trend d.csv", dayFirst, 1)
	expectRun(t, nil, "trend c.csv", 2, "nothing tells when this run was made")
	expectRun(t, nil, "trend e.csv", 2, "the day cannot be told from the month")
	expectRun(t, nil, "trend f.csv", 0, "no-date")
	expectRun(t, nil, "trend f.csv", 0, "does not stand out")
	expectRun(t, nil, "trend g.csv", 0, "stands out from its stretch: time_ms is 36% slower at 2026-02-19")
	expectRun(t, nil, "trend a.csv --where server_version=17 --margin 5%", 0, "No lasting change")
	expectRun(t, nil, "trend a.csv --format csv", 0, "change_point,time_ms,ms,,2026-01-31,2026-02-01")
}

func TestTrendReadsDatedAndNumberedFoldersRawOrStored(t *testing.T) {
	build := func(i int) string { return fmt.Sprint(990 + i) }
	inScratch(t, nil)
	for i := range historyLength {
		for _, folder := range []string{"dated/" + night(i) + "-" + commitOf(i), "builds/build-" + build(i)} {
			putFile(t, folder+"/q1-run1.txt", []byte(timed(nightlyTime(i)/1.02)))
			putFile(t, folder+"/q1-run2.txt", []byte(timed(nightlyTime(i)*1.02)))
			putFile(t, folder+"/q2-run1.txt", []byte(timed(nightlyTime(i%stepAt))))
		}
		putFile(t, "kept/"+night(i)+".json", documentOf(t, "report", "builds/build-"+build(i)))
		putFile(t, "run/"+night(i)+"/"+night(i)+".txt", []byte(timed(nightlyTime(i))))
		putFile(t, "commits/"+commitOf(i)+".json", documentOf(t, "report", "run/"+night(i)))
	}
	if first := expectStep(t, "trend dated", night, 2).Histories[0].Points[0]; first.Runs != 2 || math.Abs(first.Value-nightlyTime(0)) > 0.001 {
		t.Errorf("the first point is %+v", first)
	}
	expectStep(t, "trend builds", build, 2)
	expectStep(t, "trend commits", night, 1)
	for range 2 { // the second time, the history lies among its points
		expectStep(t, "trend kept -o kept/all.json", night, 2)
	}
	expectStep(t, "trend kept/all.json", night, 2)
	expectRun(t, nil, "trend builds/build-990 builds/build-991", 0, "too short to tell")
}

func TestTrendKeepsApartWhatRunsSideBySideOrInTurns(t *testing.T) {
	table := "date,machine,time_ms\n"
	for i := range 2 * historyLength {
		table += fmt.Sprintf("%s,%s,%.3f\n", night(i), []string{"oak", "elm"}[i%2], []float64{nightlyTime(i / 2), 3 * nightlyTime(i/2%stepAt)}[i%2])
	}
	inScratch(t, map[string]string{"t.csv": table})
	expectStep(t, "trend t.csv", func(i int) string { return night(2 * i) }, 2)
}

func spelled(layout string) func(int) string {
	return func(i int) string { return time.Date(2026, 1, 20+i, 2, 0, 0, 0, time.UTC).Format(layout) }
}

func buildOf(i int) string { return fmt.Sprint(90 + i) }

func versionOf(i int) string { return fmt.Sprintf("%d.%d", 16+i/stepAt, i%stepAt) }

// anyCommit is now and then all digits.
func anyCommit(i int) string {
	if i%10 == 3 {
		return fmt.Sprint(3362591 + i)
	}
	return commitOf(i)
}

func putNights(t *testing.T, from, to int, file func(int) string) {
	for i := from; i < to; i++ {
		putFile(t, file(i), []byte(timed(nightlyTime(i))))
	}
}

func TestTrendReadsDatesInFoldersHoweverTheyAreSpelled(t *testing.T) {
	for _, layout := range []string{"2006/01/02", "2006-01/02", "02.01.2006", "02-01-2006", "01-02-2006", "02Jan2006", "Jan-02-2006", "2006-1-2", "nightly-2006-01-02-Mon"} {
		inScratch(t, nil)
		putNights(t, 0, historyLength, func(i int) string { return "all/" + spelled(layout)(i) + "/run.txt" })
		expectStep(t, "trend all", night, 1)
	}
	putNights(t, 13, 20, func(i int) string { return "open/" + spelled("02-01-2006")(i) + "/run.txt" })
	expectRun(t, nil, "trend open", 2, "the day cannot be told from the month")
}

func TestTrendFindsThePointAmongCommitsAndOtherNumbers(t *testing.T) {
	for _, c := range []struct{ folder, at func(int) string }{
		{func(i int) string { return night(i) + "/" + anyCommit(i) }, night},
		{func(i int) string { return "nightly-" + night(i) + "-" + anyCommit(i) }, night},
		{func(i int) string { return "pg18-build-" + buildOf(i) }, buildOf},
		{func(i int) string { return "REL_18_0-" + buildOf(i) + "-g" + commitOf(i) }, buildOf},
		{func(i int) string { return anyCommit(i) + "-" + buildOf(i) }, buildOf},
		{func(i int) string { return "v" + versionOf(i) }, versionOf},
	} {
		inScratch(t, nil)
		putNights(t, 0, historyLength, func(i int) string { return "all/" + c.folder(i) + "/run.txt" })
		if points := expectStep(t, "trend all", c.at, 1).Histories[0].Points; len(points) != historyLength || points[historyLength-1].At != c.at(historyLength-1) {
			t.Errorf("%s: the points are %+v", c.folder(0), points)
		}
	}
}

func TestTrendKeepsApartQueriesThatAreNamedByHashes(t *testing.T) {
	inScratch(t, nil)
	for i := range historyLength {
		putFile(t, "all/"+night(i)+"/5f3a9c1.txt", []byte(timed(nightlyTime(i))))
		putFile(t, "all/"+night(i)+"/77b20de.txt", []byte(timed(3*nightlyTime(i%stepAt))))
	}
	expectStep(t, "trend all", night, 2)
}

func TestTrendOrdersRowsThatStandNewestFirst(t *testing.T) {
	named := func(i int) string { return "b" + buildOf(i) }
	twoADay := func(i int) string { return night(i/2) + "," + commitOf(i) }
	for _, c := range []struct {
		columns, flags string
		cell, at       func(int) string
	}{
		{"build", "", named, named}, {"version", "--x version", versionOf, versionOf}, {"date,commit", "--x commit", twoADay, commitOf},
		{"date", "", spelled("20060102"), nil}, {"date", "", spelled("2006_01_02"), nil}, {"date", "", spelled("02-Jan-06"), nil},
		{"date", "", spelled("January 02 2006"), nil}, {"date", "", spelled("01/02/2006 3:04 PM"), nil},
	} {
		lines := strings.SplitAfter(nightlyTable(c.columns, c.cell), "\n")
		slices.Reverse(lines[1:])
		if inScratch(t, map[string]string{"t.csv": strings.Join(lines, "")}); c.at == nil {
			c.at = c.cell
		}
		expectStep(t, "trend t.csv "+c.flags, c.at, 1)
	}
	putFile(t, "odd.csv", []byte(nightlyTable("date", spelled("Jan 02"))))
	expectRun(t, nil, "trend odd.csv", 2, `"Jan 20" cannot be read as a date`)
	expectRun(t, nil, "trend odd.csv --x date", 0, "as they stand in the input, from Jan 20 to Feb 12")
}

func TestATableStoredByReportKeepsItsDates(t *testing.T) {
	inScratch(t, map[string]string{"t.csv": nightlyTable("date", night)})
	putFile(t, "t-2026-03-01.json", documentOf(t, "report", "t.csv"))
	expectStep(t, "trend t-2026-03-01.json", night, 1)
	expectStep(t, "trend t-2026-03-01.json --x date", night, 1)
}

func TestRawNightsContinueStoredOnes(t *testing.T) {
	const stored = 18
	inScratch(t, nil)
	for i := range stored {
		putFile(t, "results/run.txt", []byte(timed(nightlyTime(i))))
		for _, folder := range []string{"split/history/", "flat/"} {
			putFile(t, folder+"nightly-"+night(i)+".json", documentOf(t, "report", "results"))
		}
	}
	putFile(t, "whole.json", documentOf(t, "trend", "flat"))
	putNights(t, stored, historyLength, func(i int) string { return "split/raw/" + night(i) + "/run.txt" })
	putNights(t, stored-1, historyLength, func(i int) string { return "flat/" + night(i) + "/run.txt" })
	for _, inputs := range []string{"split", "flat", "split/history split/raw", "whole.json split/raw"} {
		points := expectStep(t, "trend "+inputs, night, 1).Histories[0].Points
		if len(points) != historyLength || slices.ContainsFunc(points, func(p compare.HistoryPoint) bool { return p.Runs != 1 }) {
			t.Errorf("%s: the points are %+v", inputs, points)
		}
	}
	expectRun(t, nil, "compare whole.json results", 0, "a history of 18 points")
}

func TestTrendTellsOfAHistoryThatEndedAndOfSeveralPointsOff(t *testing.T) {
	inScratch(t, nil)
	putNights(t, 0, stepAt+1, func(i int) string { return "all/" + night(i) + "/gone.txt" })
	putNights(t, 0, stepAt+3, func(i int) string { return "all/" + night(i) + "/kept.txt" })
	histories := decodedAs[compare.Result](t, documentOf(t, "trend", "all")).Histories
	if gone, kept := histories[0], histories[1]; !gone.Ended || gone.Newest != nil || kept.Ended || kept.Newest.InARow != 3 {
		t.Errorf("the histories are %+v", histories)
	}
	expectRun(t, nil, "trend all", 0, "no newest result for time (gone), last seen at "+night(stepAt))
	expectRun(t, nil, "trend all", 0, "3 points in a row, since "+night(stepAt))
}

func longCommit(i int) string { return strings.Repeat(commitOf(i), 5) }

func expectCommits(t *testing.T, command string, commit func(int) string) {
	t.Helper()
	c := expectStep(t, command, night, 1).ChangePoints[0]
	if !slices.Equal(c.CommitsBefore, []string{commit(stepAt - 1)}) || !slices.Equal(c.CommitsAt, []string{commit(stepAt)}) ||
		strings.Contains(strings.Join(c.Also, " "), commit(stepAt)) {
		t.Errorf("%s: the change is %+v", command, c)
	}
}

func TestTrendNamesTheCommitsOfATable(t *testing.T) {
	everyThirdNight := func(i int) string { return longCommit(i / 3) }
	for column, commit := range map[string]func(int) string{"commit": longCommit, "git_sha": everyThirdNight} {
		inScratch(t, map[string]string{"t.csv": nightlyTable("date,"+column, func(i int) string { return night(i) + "," + commit(i) })})
		putFile(t, "reported.json", documentOf(t, "report", "t.csv"))
		putFile(t, "followed.json", documentOf(t, "trend", "t.csv"))
		for _, input := range []string{"t.csv", "reported.json", "followed.json"} {
			expectCommits(t, "trend "+input, commit)
		}
		expectRun(t, nil, "trend t.csv", 0, "from commit "+commit(stepAt - 1)[:10]+" to "+commit(stepAt)[:10])
	}
	putFile(t, "sync.csv", []byte(nightlyTable("date,commit", func(i int) string { return night(i) + ",on" })))
	if c := expectStep(t, "trend sync.csv", night, 1).ChangePoints[0]; len(c.CommitsAt) > 0 {
		t.Errorf("a setting was taken for the commit %q", c.CommitsAt)
	}
}

func TestTrendNamesTheCommitsInPaths(t *testing.T) {
	inScratch(t, nil)
	for i := range historyLength {
		putFile(t, "beside/"+night(i)+"-"+anyCommit(i)+"/run.txt", []byte(timed(nightlyTime(i))))
		putFile(t, "below/"+night(i)+"/"+anyCommit(i)+".txt", []byte(timed(nightlyTime(i))))
		putFile(t, "results/run.txt", []byte(timed(nightlyTime(i))))
		putFile(t, "kept/"+night(i)+"-"+anyCommit(i)+".json", documentOf(t, "report", "results"))
	}
	putFile(t, "whole.json", documentOf(t, "trend", "beside"))
	for _, input := range []string{"beside", "below", "kept", "whole.json"} {
		expectCommits(t, "trend "+input, anyCommit)
	}
}

func TestTrendFollowsFailuresWhereThereAreAny(t *testing.T) {
	const summary = `transaction type: a.sql
number of clients: 4
number of transactions actually processed: %d
number of failed transactions: %d (%.3f%%)
latency average = 4.000 ms
tps = 1000.%d (without initial connection time)
`
	table := "date,tps,failed_pct,skipped_pct\n"
	inScratch(t, nil)
	for i := range historyLength {
		failed := i / stepAt * (400 + i%3)
		putFile(t, "all/"+night(i)+"-"+commitOf(i)+"/writes.txt", fmt.Appendf(nil, summary, 10000-failed, failed, float64(failed)/100, i))
		putFile(t, "all/"+night(i)+"-"+commitOf(i)+"/reads.txt", fmt.Appendf(nil, summary, 10000, 0, 0.0, i))
		table += fmt.Sprintf("%s,1000.%d,%.2f%%,0\n", night(i), i, float64(failed)/100)
	}
	putFile(t, "t.csv", []byte(table))
	for input, histories := range map[string]int{"all": 3, "t.csv": 2} {
		result := decodedAs[compare.Result](t, documentOf(t, "trend", input))
		if len(result.Histories) != histories || result.Answer.Verdict != compare.Regressed || !strings.Contains(result.Answer.Text, "rose from 0% to 4% between "+night(stepAt-1)) {
			t.Errorf("%s: %d histories, and the answer %+v", input, len(result.Histories), result.Answer)
		}
	}
	expectRun(t, nil, "trend all", 0, "from commit "+commitOf(stepAt-1)+" to "+commitOf(stepAt))
}

func TestTrendTakesAConfig(t *testing.T) {
	inScratch(t, map[string]string{
		"t.csv": nightlyTable("date", night), "wide.toml": "margin = \"30%\"\nstrict = true\nlimits = [\"time_ms<=5ms\"]\n",
		"typo.toml": "[[rule]]\nmetric = \"tmie\"\nignore = true\n",
	})
	expectRun(t, nil, "trend t.csv --config wide.toml", 0, "No lasting change")
	expectRun(t, nil, "trend t.csv --config wide.toml", 0, "not-for-history")
	expectStep(t, "trend t.csv --config wide.toml --margin 2%", night, 1)
	expectRun(t, nil, "trend t.csv --config typo.toml", 0, "unused-rule")
}
