package cli_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// scatteredSweep has 3 x 40 cases for each method and its workers, and two columns that are drawn anew for each row, from so many values.
func scatteredSweep(repeats, draws int, methods ...string) string {
	random := rand.New(rand.NewPCG(1, uint64(len(methods[0]))))
	table := "method,workers,scan,cnt,start_val,end_val,host,time_ms\n"
	for _, method := range methods {
		for kind, scan := range []string{"bitmap", "index", "seq"} {
			for i := range 40 * repeats {
				count := 3 + 7*(i/repeats)
				table += fmt.Sprintf("%s,%s,%d,%d,%d,db1,%.2f\n", method, scan, count, 1001+random.IntN(draws), 70001+random.IntN(draws), float64(count*(1+2*kind))*(1+random.Float64()/50))
			}
		}
	}
	return table
}

var advisedFactors = regexp.MustCompile(`^(?:In doubt: P|pgverdict: p)ass --factors\s(\S+), `)

func TestTooManyColumnsToPairLeadToFactors(t *testing.T) {
	by, three := []string{"--by", "method,workers", "--base", "sync/3"}, []string{"sync,3", "worker,3", "worker,12"}
	inScratch(t, map[string]string{
		"once.csv": scatteredSweep(1, 30, three...), "repeated.csv": scatteredSweep(3, 30, three...),
		"chance.csv": scatteredSweep(2, 7, three...), "four.csv": scatteredSweep(1, 30, append(three, "sync,12")...),
		"a.csv": scatteredSweep(1, 30, three[0]), "b.csv": scatteredSweep(1, 30, three[2]),
	})
	for name, c := range map[string]struct {
		args []string
		// more are the flags that the call lacks besides.
		more []string
	}{
		"one run a case":      {args: append([]string{"compare", "once.csv"}, by...)},
		"curves":              {args: append([]string{"compare", "once.csv", "--x", "cnt"}, by...)},
		"repeats":             {args: append([]string{"compare", "repeated.csv"}, by...)},
		"some pair by chance": {args: append([]string{"compare", "chance.csv"}, by...)},
		"a gate":              {args: append([]string{"check", "once.csv"}, by...)},
		"two tables":          {args: []string{"compare", "a.csv", "b.csv"}},
		"no variants":         {[]string{"compare", "four.csv"}, []string{"--by", "workers", "--base", "3"}},
		"no baseline":         {[]string{"compare", "once.csv", "--by", "method,workers"}, by[2:]},
	} {
		status, text, stderr := invoke(nil, c.args...)
		advice := advisedFactors.FindStringSubmatch(stderr + string(text))
		if advice == nil || advice[1] != "cnt,method,scan,workers" || (status == 2) != (c.more != nil) || !strings.Contains(stderr, strings.Join(c.more, " ")) {
			t.Errorf("%s: status %d, with\n%s%.600s", name, status, stderr, text)
			continue
		}
		if _, page, _ := invoke(nil, append(c.args, "--format", "html")...); len(page) > 100_000 || strings.Count(string(text), "\n") > 60 {
			t.Errorf("%s: the page has %d bytes, and the text is\n%s", name, len(page), text)
		}
		result := decodedAs[compare.Result](t, documentOf(t, slices.Concat(c.args, c.more, []string{"--factors", advice[1]})...))
		if len(result.Comparisons) == 0 || len(result.Unmatched) > 0 {
			t.Errorf("%s: the advice gives %d comparisons, and leaves %d results alone", name, len(result.Comparisons), len(result.Unmatched))
		}
	}
}

func TestATableOfWhichNextToNothingPairsIsDoubtedThoughNoFactorsAreFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	table := "build,scan,pick,time_ms\n"
	for _, build := range []string{"master", "patched"} {
		for i := range 200 { // times too far apart for repeats
			table += fmt.Sprintf("%s,s%d,%d,%d.5\n", build, i%10, 1001+random.IntN(400), 1+random.IntN(900))
		}
	}
	inScratch(t, map[string]string{"runs.csv": table})
	_, text, _ := invoke(nil, "compare", "runs.csv")
	if !strings.HasPrefix(strings.Join(strings.Fields(string(text)), " "), "In doubt: Under a tenth of the table's results pair. Columns such as pick may") {
		t.Errorf("%s", text)
	}
}

func TestManyNewCasesOfTheCandidateRaiseNoDoubt(t *testing.T) {
	table := "build,query_id,time_ms\n"
	for build, cases := range map[string]int{"master": 12, "patched": 400} {
		for i := range 3 * cases {
			table += fmt.Sprintf("%s,%d,%d.%d\n", build, 1003+7*(i/3), 50+9*(i/3), i%3)
		}
	}
	inScratch(t, map[string]string{"runs.csv": table})
	if status, text, _ := invoke(nil, "check", "runs.csv"); status != 0 {
		t.Errorf("status %d:\n%s", status, text)
	}
}

func TestFactorsAreNotAdvisedForSidesThatRanOtherCases(t *testing.T) {
	for name, row := range map[string]func(side, i int) string{
		"other sizes":   func(side, i int) string { return fmt.Sprintf("s%d,%d,50.5", i%10, 1000*(1+i/10+20*side)) },
		"other queries": func(side, i int) string { return fmt.Sprintf("s%d,q%d,%d.5", i%10, i+200*side, 1+i*i) },
	} {
		table := "build,suite,subject,time_ms\n"
		for side, build := range []string{"master", "patched"} {
			for i := range 150 {
				table += build + "," + row(side, i) + "\n"
			}
		}
		inScratch(t, map[string]string{"runs.csv": table})
		result := decodedAs[compare.Result](t, documentOf(t, "check", "runs.csv"))
		_, page, _ := invoke(nil, "check", "runs.csv", "--format", "html")
		if strings.Contains(string(page), "grouping-doubt") || len(page) > 100_000 || len(result.Unmatched) != 300 || result.Gate.Outcome != compare.Undecided {
			t.Errorf("%s: %d bytes, %d unmatched, and the notes %+v", name, len(page), len(result.Unmatched), result.Notes)
		}
	}
}
