package compare_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// nightlySeries has a run for each of the builds 0, 1 and so on.
func nightlySeries(name, benchmark string, values []float64) []measure.Series {
	m := metric.Of(name)
	series := measure.Series{Metric: name, Unit: m.Unit, Better: m.Better(), Role: m.RoleAmong([]metric.Metric{metric.Of("tps")}), Labels: measure.Labels{}}
	if benchmark != "" {
		series.Labels["benchmark"] = benchmark
	}
	for i, value := range values {
		series.Runs = append(series.Runs, measure.Sample{Value: value, Origin: measure.Origin{Source: strconv.Itoa(i)}})
	}
	return []measure.Series{series}
}

func followNights(t *testing.T, options compare.Options, series ...[]measure.Series) *compare.Result {
	t.Helper()
	set := &measure.Set{Series: slices.Concat(series...)}
	for _, run := range set.Series[0].Runs {
		set.Files = append(set.Files, measure.File{Source: run.Source, Point: run.Source})
	}
	result, err := compare.Trend(set, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// heldLevels takes pairs of a level and the number of its nights. The values waver by half a percent.
func heldLevels(pairs ...float64) []float64 {
	var values []float64
	for pair := range slices.Chunk(pairs, 2) {
		for range int(pair[1]) {
			values = append(values, pair[0]*(1+float64(len(values)*7%11-5)/1000))
		}
	}
	return values
}

func TestTrendLeadsWithTheWorstPresentNews(t *testing.T) {
	worstFirst := []struct {
		name, says string
		values     []float64
	}{
		{"zero", "has failed: it is 0 at 59 (2 points in a row, since 58)", heldLevels(100, 58, 0, 2)},
		{"four", "is 30% slower at 59 (4 points in a row, since 56)", heldLevels(100, 56, 70, 4)},
		{"stairs", "After 2 changes, the last at 40, it is 12% slower than at first", heldLevels(100, 20, 94, 20, 88, 20)},
		{"dip-and-loss", "between 44 and 45", heldLevels(100, 15, 60, 15, 100, 15, 93, 15)},
		{"one", "is 20% slower at 59", heldLevels(100, 59, 80, 1)},
		{"dip", "it is back at its first level", heldLevels(100, 20, 50, 20, 100, 20)},
		{"gain", "faster between 29 and 30", heldLevels(100, 30, 300, 30)},
	}
	for first, want := range worstFirst {
		var all [][]measure.Series
		for _, h := range slices.Backward(worstFirst[first:]) {
			all = append(all, nightlySeries("tps", h.name, h.values))
		}
		if text := followNights(t, compare.Options{}, all...).Answer.Text; !strings.Contains(text, "tps ("+want.name+")") || !strings.Contains(text, want.says) {
			t.Errorf("%s should lead, but the answer is %q", want.name, text)
		}
	}
}

func TestOnlyTheLastZerosOfAThroughputAreAFailure(t *testing.T) {
	result := followNights(t, compare.Options{}, nightlySeries("tps", "", []float64{100, 0, 101, 0}))
	if h := result.Histories[0]; len(h.Points) != 3 || h.Newest == nil || !h.Newest.Failed || h.Newest.InARow != 1 || result.Answer.Verdict != compare.Regressed {
		t.Errorf("the history is %+v, and the answer %+v", h, result.Answer)
	}
	for _, series := range [][]measure.Series{nightlySeries("tps", "", heldLevels(100, 15, 0, 1, 100, 1)), nightlySeries("time", "", heldLevels(100, 16, 0, 1))} {
		result := followNights(t, compare.Options{}, series)
		if result.Answer.Verdict != compare.NoChange || len(result.Notes) != 1 || result.Notes[0].Code != "no-ratio" {
			t.Errorf("the answer is %+v, with the notes %+v", result.Answer, result.Notes)
		}
	}
}

func TestAShareMustMoveByATenthOfAPoint(t *testing.T) {
	for _, c := range []struct {
		values  []float64
		verdict compare.Verdict
	}{
		{heldLevels(0, 20, 0.05, 20), compare.NoChange}, {heldLevels(0, 39, 0.05, 1), compare.NoChange},
		{heldLevels(0, 20, 0.5, 20), compare.Regressed}, {heldLevels(0, 39, 0.5, 1), compare.Inconclusive}, {heldLevels(0.5, 20, 0, 20), compare.Improved},
	} {
		if answer := followNights(t, compare.Options{}, nightlySeries("failed_pct", "", c.values)).Answer; answer.Verdict != c.verdict {
			t.Errorf("want %s, got %+v", c.verdict, answer)
		}
	}
}

func TestRulesApplyToHistories(t *testing.T) {
	large := measure.Labels{"benchmark": "large"}
	for _, c := range []struct {
		rule     compare.Rule
		leads    string
		accepted bool
	}{
		{compare.Rule{Labels: large, MarginPct: 5}, "tps (large)", false},
		{compare.Rule{Labels: large, MarginPct: 60}, "tps (small)", false},
		{compare.Rule{Labels: large, Ignore: true}, "tps (small)", false},
		{compare.Rule{Labels: large, Accept: "checksums", UpToPct: 25}, "tps (small)", true},
		{compare.Rule{Labels: large, Accept: "checksums", UpToPct: 15}, "tps (large)", false},
		{compare.Rule{Metric: "latency_avg", Gate: true}, "average latency (small)", false},
		{compare.Rule{Metric: "latency_*", MarginPct: 5}, "tps (large)", false},
	} {
		result := followNights(t, compare.Options{Rules: []compare.Rule{c.rule}}, nightlySeries("tps", "large", heldLevels(100, 20, 80, 20)),
			nightlySeries("tps", "small", heldLevels(100, 20, 95, 20)), nightlySeries("latency_avg", "small", heldLevels(2, 20, 3, 20)))
		if !strings.HasPrefix(result.Answer.Text, c.leads) || (result.ChangePoints[0].Accepted != "") != c.accepted || len(result.Notes) > 0 {
			t.Errorf("%+v: the answer is %q, the changes %+v and the notes %+v", c.rule, result.Answer.Text, result.ChangePoints, result.Notes)
		}
	}
}
