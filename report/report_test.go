package report_test

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report"
)

// resultWith compares two variants, with a user's text wherever one can appear.
func resultWith(t *testing.T, text string) *compare.Result {
	t.Helper()
	set := &measure.Set{
		Variants: []measure.Variant{{Name: "master", Baseline: true}, {Name: text}},
		Notes: []measure.Note{
			{Code: "aborted-run", Severity: measure.Warning, Message: text + " zebra", Origin: measure.Origin{Source: text, Line: 3}},
			{Code: "few-events", Severity: measure.Info, Message: "quokka"},
		},
	}
	for i, variant := range set.Variants {
		for _, benchmark := range []string{"q1", text} {
			series := measure.Series{Metric: "time", Unit: "ms", Better: measure.Lower, Role: measure.Primary,
				Labels: measure.Labels{"variant": variant.Name, "benchmark": benchmark}}
			for line, value := range []float64{198, 200, 202} {
				series.Runs = append(series.Runs, measure.Sample{Value: value / float64(i+1), Origin: measure.Origin{Source: variant.Name, Line: line + 1}})
			}
			set.Series = append(set.Series, series)
		}
	}
	result, err := compare.Compare(set, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func written(t *testing.T, format string, result *compare.Result) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, format, result, report.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryFormatShowsTheNotesAndGivesTheSameBytesTwice(t *testing.T) {
	for _, format := range report.Formats() {
		out := written(t, format, resultWith(t, "patch"))
		for _, want := range []string{"zebra", "quokka", "improved"} {
			if !strings.Contains(strings.ReplaceAll(out, "=\r\n", ""), want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
		if out != written(t, format, resultWith(t, "patch")) {
			t.Errorf("%s differs from one time to the next", format)
		}
	}
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	result := resultWith(t, "a\x1b[2Jb\ac\u009bd\u202ee\bf")
	for _, format := range report.Formats() {
		out := written(t, format, result)
		if at := strings.IndexAny(out, "\x1b\a\u009b\u202e\b"); at >= 0 {
			t.Errorf("%s has %q", format, out[max(0, at-40):at+3])
		}
	}
}

func TestLabelsCannotBecomeMarkup(t *testing.T) {
	if strings.Contains(written(t, "html", resultWith(t, "</script><blink>")), "<blink>") {
		t.Error("a label became an element")
	}
}

func TestCSVLabelsCannotBecomeFormulasButNumbersStayNumbers(t *testing.T) {
	for _, text := range []string{"=SUM(A1)", "+SUM(A1)", "-SUM(A1)", "@SUM(A1)", " =SUM(A1)", "\t=SUM(A1)", `x",=SUM(A1)`} {
		records, err := csv.NewReader(strings.NewReader(written(t, "csv", resultWith(t, text)))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		cells := slices.Concat(records...)
		for _, cell := range cells {
			if strings.Contains(cell, "SUM") && strings.IndexAny(strings.TrimLeftFunc(cell, unicode.IsSpace), "=+-@") == 0 {
				t.Errorf("%q is a formula", cell)
			}
		}
		if !slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, "-50") || strings.HasPrefix(cell, "-49.999") }) {
			t.Errorf("the change of -50%% is not a number in %q", cells)
		}
	}
}

func TestFormatsAreToldByExtensionAndUnknownOnesRefused(t *testing.T) {
	for name, want := range map[string]string{"a.HTML": "html", "a.b.json": "json", "a.csv": "csv", "a.txt": "text", "a.pdf": "", "json": ""} {
		if got := report.FormatOf(name); got != want {
			t.Errorf("FormatOf(%q) = %q, want %q", name, got, want)
		}
	}
	if err := report.Write(&strings.Builder{}, "pdf", resultWith(t, "patch"), report.Options{}); err == nil || !strings.Contains(err.Error(), "html") {
		t.Errorf("the error does not list the formats: %v", err)
	}
}

func TestAPageCountsTheStripsThatItLeavesOutAndExplainsOnlyTheOthers(t *testing.T) {
	for excluded, explained := range map[int]bool{0: true, 29: false} {
		set := &measure.Set{}
		for i := range 30 {
			series := measure.Series{Metric: "time", Unit: "ms", Better: measure.Lower, Role: measure.Primary,
				Labels: measure.Labels{"case": "q" + strconv.Itoa(i)}, Runs: []measure.Sample{{Value: 10}, {Value: 11}, {Value: 12}}}
			if i == excluded {
				series.Runs[0].Excluded = "warm-up"
			}
			set.Series = append(set.Series, series)
		}
		result, err := compare.Describe(set, compare.Options{})
		if err != nil {
			t.Fatal(err)
		}
		page := written(t, "html", result)
		if !strings.Contains(page, "Not shown: 6 more charts") {
			t.Error("the charts that are left out are not counted")
		}
		if strings.Contains(page, "A hollow point was left out") != explained {
			t.Errorf("with a run of q%d left out, the key explains hollow points: %v", excluded, !explained)
		}
	}
}

func TestAChartOfChangesCountsThoseThatItLeavesOut(t *testing.T) {
	set := &measure.Set{Variants: []measure.Variant{{Name: "master"}, {Name: "patched"}}}
	for i := range 46 {
		for _, variant := range set.Variants {
			runs := []measure.Sample{{Value: 10}, {Value: 11}, {Value: 12}}
			if i == 0 { // which gives no ratio
				runs = []measure.Sample{{Value: -1}, {Value: 1}}
			}
			set.Series = append(set.Series, measure.Series{Metric: "time", Unit: "ms", Better: measure.Lower, Role: measure.Primary,
				Labels: measure.Labels{"variant": variant.Name, "case": "q" + strconv.Itoa(i)}, Runs: runs})
		}
	}
	result, err := compare.Compare(set, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(written(t, "html", result), "Change from the baseline: the first 40 of 45") {
		t.Error("the chart does not say how many changes there are")
	}
}
