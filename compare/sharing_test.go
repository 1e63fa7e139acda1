package compare_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
	"github.com/pgverdict/pgverdict/report"
)

func TestLabelsAreSharedOnlyOnRequestAndThatChangesNoResult(t *testing.T) {
	// The plan is an outcome: it tells each side's cases apart, but names no comparison.
	const table = "variant,query,how,time_ms\nmaster,a,seq,5\nmaster,b,sort,9\nv1,a,seq,4\nv1,b,sort,8\nv2,a,index,1\nv2,b,merge,2\n"
	var results [2]*compare.Result
	for i, share := range []bool{false, true} {
		set, err := parse.Read([]parse.Input{parse.Text("t.csv", strings.NewReader(table))}, parse.Options{Factors: []string{"variant", "query", "how"}})
		if err != nil {
			t.Fatal(err)
		}
		if results[i], err = compare.Compare(set, compare.Options{ShareMaps: share}); err != nil || len(results[i].Comparisons) != 4 {
			t.Fatalf("%v, %v", results[i], err)
		}
		var all []measure.Labels
		for _, c := range results[i].Comparisons {
			all = append(all, c.Labels, c.Case)
		}
		for _, d := range results[i].Descriptions {
			all = append(all, d.Case, results[i].Series[d.Series].Labels)
		}
		places := map[uintptr]bool{}
		for _, labels := range all {
			places[label.Place(labels)] = true
		}
		if shared := len(places) < len(all); shared != share {
			t.Errorf("%d maps for %d uses under ShareMaps=%v", len(places), len(all), share)
		}
	}
	if !reflect.DeepEqual(results[0], results[1]) {
		t.Errorf("%+v\nbut shared:\n%+v", results[0], results[1])
	}
}

func TestLoneRunsOfOneValueSharePercentilesOnlyOnRequest(t *testing.T) {
	set, err := parse.Read([]parse.Input{parse.Text("t.csv", strings.NewReader("query,time_ms\na,5\nb,7\nc,5\n"))}, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, share := range []bool{false, true} {
		result, err := compare.Describe(set, compare.Options{ShareMaps: share})
		if err != nil {
			t.Fatal(err)
		}
		a, b, c := result.Descriptions[0].Percentiles, result.Descriptions[1].Percentiles, result.Descriptions[2].Percentiles
		if a["p50"] != 5 || b["p50"] != 7 || c["p50"] != 5 {
			t.Errorf("%v, %v and %v", a, b, c)
		}
		if a["p50"] = 1; (c["p50"] == 1) != share {
			t.Errorf("%v after a change to another under ShareMaps=%v", c, share)
		}
	}
}

func TestPackedPointsAreThoseOfThePlainResult(t *testing.T) {
	// Two cases over 30 days, newest first. One steps up on the 16th, and the other has a second run on the 7th.
	table := "date,commit,query,time_ms\n2026-03-07,beef07,b,8\n"
	for day := 30; day > 0; day-- {
		table += fmt.Sprintf("2026-03-%02[1]d,cafe%02[1]d,a,%[2]d\n2026-03-%02[1]d,cafe%02[1]d,b,2\n", day, 10+day/16*10)
	}
	set, err := parse.Read([]parse.Input{parse.Text("t.csv", strings.NewReader(table))}, parse.Options{History: true})
	if err != nil {
		t.Fatal(err)
	}
	var written [2]bytes.Buffer
	for i, pack := range []bool{false, true} {
		result, err := compare.Trend(set, compare.Options{PackPoints: pack})
		if err != nil || len(result.Histories) != 2 {
			t.Fatalf("%v, %v", result, err)
		}
		a, b := result.Histories[0], result.Histories[1]
		if a.Len() != 30 || (len(a.Points) == 0) != pack {
			t.Errorf("PackPoints=%v: %d points, of which %d are listed", pack, a.Len(), len(a.Points))
		}
		got := fmt.Sprintf("%.4v %.4v %.4v %.4v", a.Point(14).Level, a.Point(15).Level, b.Point(6).Value, b.Point(7).Value)
		if p := b.Point(6); got != "10 20 4 2" || p.Runs != 2 || p.Commit != "beef07, cafe07" || p.Line != 2 {
			t.Errorf("PackPoints=%v: got %s and %+v", pack, got, p)
		}
		for _, format := range []string{"json", "csv", "html", "text"} {
			if err := report.Write(&written[i], format, result, report.Options{}); err != nil {
				t.Fatal(err)
			}
		}
	}
	if written[0].String() != written[1].String() {
		t.Error("the reports differ")
	}
}

func TestTheSidesOfATakenSetShareOneMapAndCanBeAnalysedAgain(t *testing.T) {
	const table = "variant,query,time_ms\nmaster,a,5\nmaster,b,9\npatched,a,4\npatched,b,8\npatched,c,1\n"
	set, err := parse.Read([]parse.Input{parse.Text("t.csv", strings.NewReader(table))}, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	whole, err := compare.Compare(set, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	taken, err := compare.Compare(set, compare.Options{ShareMaps: true, TakeSet: true})
	if err != nil {
		t.Fatal(err)
	}
	c := taken.Comparisons[0]
	base, candidate := taken.Series[c.BaseSeries[0]], taken.Series[c.CandidateSeries[0]]
	if base.Variant != "master" || candidate.Variant != "patched" || label.Pairs(base.Labels) != "query=a" {
		t.Errorf("got %+v and %+v", base, candidate)
	}
	if u := taken.Unmatched[0]; !label.AreOne(base.Labels, candidate.Labels) || !label.AreOne(base.Labels, c.Case) || !label.AreOne(u.Case, taken.Series[u.Series].Labels) {
		t.Error("a case has several maps")
	}
	if again, err := compare.Compare(&taken.Set, compare.Options{}); err != nil || !reflect.DeepEqual(again, whole) {
		t.Errorf("got %+v (%v), want %+v", again, err, whole)
	}
}

func TestARuleOrADirectionOfOneCaseReachesNoOther(t *testing.T) {
	set := &measure.Set{Variants: []measure.Variant{{Name: "master", Baseline: true}, {Name: "patched"}}}
	for i, better := range []measure.Direction{measure.Lower, measure.Lower, measure.Higher, measure.Lower} {
		for _, variant := range set.Variants {
			labels := measure.Labels{"variant": variant.Name, "case": fmt.Sprint("c", i)}
			set.Series = append(set.Series, measure.Series{Metric: "score", Better: better, Role: measure.Primary, Labels: labels, Runs: []measure.Sample{{Value: 5}}})
		}
	}
	result, err := compare.Compare(set, compare.Options{Rules: []compare.Rule{{Labels: measure.Labels{"case": "c1"}, MarginPct: 9}}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range result.Comparisons {
		got = append(got, fmt.Sprint(c.MarginPct, " ", c.Better))
	}
	if want := "2 lower, 9 lower, 2 higher, 2 lower"; strings.Join(got, ", ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
