package report_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

// manyBenchmarks has a regression of 1%, 2%, ... in its benchmarks, each named by name and its number.
func manyBenchmarks(count int, name string) *measure.Set {
	set := &measure.Set{Variants: []measure.Variant{{Name: "master", Baseline: true}, {Name: "patch"}}}
	for side, variant := range set.Variants {
		for i := range count {
			series := measure.Series{Metric: "time", Unit: "ms", Better: measure.Lower, Role: measure.Primary,
				Labels: measure.Labels{"variant": variant.Name, "benchmark": fmt.Sprintf("%s%d", name, i)}}
			for line, value := range []float64{99.8, 99.9, 100, 100.1, 100.2} {
				series.Runs = append(series.Runs, measure.Sample{Value: value + float64(side*i), Origin: measure.Origin{Source: "f", Line: line + 1}})
			}
			set.Series = append(set.Series, series)
		}
	}
	return set
}

func checked(t *testing.T, set *measure.Set, limits ...string) *compare.Result {
	t.Helper()
	result, err := compare.Check(set, compare.Options{Limits: limits})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestJUnitHasACaseForEachCheckWithItsReasonTwice(t *testing.T) {
	const name = "<a b=\"&\">]]>\x01q"
	type reason struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	var suites struct {
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Cases    []struct {
			Name    string  `xml:"name,attr"`
			Failure *reason `xml:"failure"`
			Error   *reason `xml:"error"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(written(t, "junit", checked(t, manyBenchmarks(6, name), "tps>=1"))), &suites); err != nil {
		t.Fatal(err)
	}
	if len(suites.Cases) != 8 || suites.Failures != 5 || suites.Errors != 1 {
		t.Fatalf("want 8 cases, 5 failures (2%% to 5%%, and their mean) and 1 error: %+v", suites)
	}
	worst, budget := suites.Cases[5], suites.Cases[7]
	if want := `time{benchmark=<a b="&">]]>\x01q5}`; worst.Name != want {
		t.Errorf("the name is %q, want %q", worst.Name, want)
	}
	for _, r := range []*reason{worst.Failure, budget.Error} {
		if r == nil || r.Message == "" || r.Message != r.Text {
			t.Errorf("the reason is %+v", r)
		}
	}
}

func TestMarkdownLeadsWithTheWorstAndSaysWhatItLeftOut(t *testing.T) {
	out := written(t, "markdown", checked(t, manyBenchmarks(3000, strings.Repeat("long ", 30))))
	_, table, _ := strings.Cut(out, "| :--")
	rows := strings.Split(table+"\n", "\n")
	if len(out) > 60_000 || !strings.Contains(rows[1], "long 2999") || !strings.Contains(out, "Not shown") || !strings.Contains(out, "The check failed") {
		t.Errorf("%d characters, starting %.300s", len(out), rows[1])
	}
}

func TestMarkdownKeepsLabelsAsText(t *testing.T) {
	out := written(t, "markdown", resultWith(t, "a|b <img> *c* [d](e) @f `g`"))
	for _, markup := range []string{"a|b", "<img>", " *c*", "[d](e)", "@f", " `g`"} {
		if strings.Contains(out, markup) {
			t.Errorf("%q is left as markup", markup)
		}
	}
}
