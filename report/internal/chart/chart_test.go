package chart_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/report/internal/chart"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// build returns a chart's spec, and the values of each series as one line.
func build(t *testing.T, c doc.Chart) (chart.Spec, []string) {
	t.Helper()
	spec, err := chart.Build(c, []string{"master", "patched"})
	if err != nil {
		t.Fatal(err)
	}
	var option struct {
		Series []struct {
			Data []struct{ Value json.RawMessage }
		}
	}
	if err := json.Unmarshal(spec.Option, &option); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, series := range option.Series {
		var values []string
		for _, item := range series.Data {
			values = append(values, string(item.Value))
		}
		lines = append(lines, strings.Join(values, " "))
	}
	return spec, lines
}

func TestValuesReachTheOptionAndThoseWithoutAPlaceAreCounted(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		kind    string
		chart   doc.Chart
		want    []string
		omitted int
	}{
		{"intervals", doc.Chart{Intervals: &doc.Intervals{MarginLow: -2, MarginHigh: 3, Rows: []doc.Interval{
			{Change: 0, Low: new(-1.5), High: new(1.0), Tone: doc.Level}, {Change: 4, Low: new(1.0), High: &inf}, {Change: nan},
		}}}, []string{`[0,0,-1.5,1,"level"] [1,4,null,null,""] [2,null,null,null,""]`, "[0,-2,3]"}, 2},
		{"strips", doc.Chart{Strips: &doc.Strips{Rows: []doc.Strip{
			{Centre: &nan, Runs: []doc.Mark{{Value: 0}, {Value: inf}}}, {Centre: new(7.0), Runs: []doc.Mark{{Value: 7, Hollow: true}}},
		}}}, []string{"[0,0,false] [null,0,false]", "[7,1,true]", "[7,1]"}, 2},
		{"lines", doc.Chart{Lines: &doc.Lines{Y: doc.Axis{Log: true}, Curves: []doc.Curve{{Points: []doc.XY{
			{X: 0, Y: new(0.5)}, {X: 1}, {X: 2, Y: new(0.0)}, {X: nan, Y: new(1.0)},
		}}}}}, []string{"[0,0.5] [1,null] [2,null] [null,null]"}, 2},
		{"histogram", doc.Chart{Histogram: &doc.Histogram{Buckets: []string{"a", "b", "c"}, Series: []doc.Counts{
			{Values: []int64{4000000, 0, 1}},
		}}}, []string{"4000000  1"}, 0},
		{"heat", doc.Chart{Heat: &doc.Heat{Step: 1, Rows: []string{"x", "y"}, Counts: [][]int64{{0, 1000}, {1, -1}}}},
			[]string{"[0,1,3,1000] [1,0,0,1]"}, 1},
	} {
		t.Run(c.kind, func(t *testing.T) {
			spec, got := build(t, c.chart)
			if spec.Kind != c.kind || spec.Omitted != c.omitted || !slices.Equal(got, c.want) {
				t.Errorf("got %s %q without %d, want %q without %d", spec.Kind, got, spec.Omitted, c.want, c.omitted)
			}
		})
	}
}

func TestAVariantKeepsItsLookAndOtherNamesGetTheirOwn(t *testing.T) {
	spec, _ := build(t, doc.Chart{Lines: &doc.Lines{Curves: []doc.Curve{
		{Name: "p99"}, {Name: "run 1", Variant: "patched"}, {Name: "master"}, {Name: "p99"},
	}}})
	var got []int
	for _, series := range spec.Series {
		got = append(got, series.Colour)
	}
	if want := []int{2, 1, 0, 2}; !slices.Equal(got, want) {
		t.Errorf("colours are %v, want %v", got, want)
	}
}

func TestFortyVariantsLookDifferent(t *testing.T) {
	palette, looks := chart.NewPalette(nil), map[chart.Look]bool{}
	for i := range 40 {
		looks[palette.Look(fmt.Sprint(i))] = true
	}
	if len(looks) != 40 {
		t.Errorf("%d looks", len(looks))
	}
}

func TestAMalformedChartIsAnError(t *testing.T) {
	for want, c := range map[string]doc.Chart{
		"nothing to draw":        {},
		"2 counts for 0 buckets": {Histogram: &doc.Histogram{Series: []doc.Counts{{Values: []int64{1, 2}}}}},
		"1 counts for 0 rows":    {Heat: &doc.Heat{Counts: [][]int64{{1}}}},
	} {
		if _, err := chart.Build(c, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
