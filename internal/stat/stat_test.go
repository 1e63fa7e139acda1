package stat

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
)

func TestPercentileEqualsPostgreSQLPercentileCont(t *testing.T) {
	data, err := os.ReadFile("testdata/percentile_cont.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	samples := 0
	for line := range bytes.Lines(data) {
		var recorded struct{ Values, Percents, Results []float64 }
		if err := json.Unmarshal(line, &recorded); err != nil {
			t.Fatal(err)
		}
		samples++
		original := slices.Clone(recorded.Values)
		for i, percent := range recorded.Percents {
			if got, want := Percentile(recorded.Values, percent), recorded.Results[i]; !(math.Abs(got-want) <= 1e-12*want) {
				t.Errorf("p%v of %d values = %v, want %v", percent, len(original), got, want)
			}
		}
		if !slices.Equal(original, recorded.Values) {
			t.Errorf("the %d values were reordered", len(original))
		}
	}
	if samples != 30 {
		t.Errorf("read %d samples, want 30", samples)
	}
}

func TestTooFewValuesGiveNaNRatherThanZero(t *testing.T) {
	for name, got := range map[string]float64{
		"mean": Mean(nil), "median": Median(nil), "p0": Percentile(nil, 0), "p50": Percentile(nil, 50), "stddev": Stddev([]float64{3}),
	} {
		if !math.IsNaN(got) {
			t.Errorf("%s = %v", name, got)
		}
	}
}

func TestBenjaminiHochbergKeepsOrderAndTakesTheLowestAbove(t *testing.T) {
	for _, c := range []struct{ p, want []float64 }{
		{nil, nil},
		{[]float64{0.03}, []float64{0.03}},
		{[]float64{0.04, 0.001, 0.9, 0.03}, []float64{0.16 / 3, 0.004, 0.9, 0.16 / 3}},
		{[]float64{0.02, 0.02, 1}, []float64{0.03, 0.03, 1}},
	} {
		if got := BenjaminiHochberg(c.p); !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Errorf("%v adjusted to %v, want %v", c.p, got, c.want)
		}
	}
}

func TestHolmKeepsOrderAndTakesTheHighestBelow(t *testing.T) {
	for _, c := range []struct{ p, want []float64 }{
		{nil, nil},
		{[]float64{0.03}, []float64{0.03}},
		{[]float64{0.04, 0.001, 0.9, 0.01}, []float64{0.08, 0.004, 0.9, 0.03}},
		{[]float64{0.011, 0.012, 0.01}, []float64{0.03, 0.03, 0.03}},
		{[]float64{0.6, 0.7}, []float64{1, 1}},
	} {
		if got := Holm(c.p); !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Errorf("%v adjusted to %v, want %v", c.p, got, c.want)
		}
	}
}

func TestOutliersLieBeyondBothTheMarginAndFiveRobustDeviations(t *testing.T) {
	for _, c := range []struct {
		name string
		logs []float64
		want []int
	}{
		{"just beyond 5 x 1.4826 x MAD", []float64{-0.01, -0.01, 0, 0.0742, 0.01}, []int{3}},
		{"just within it", []float64{-0.01, -0.01, 0, 0.0741, 0.01}, nil},
		{"just beyond the margin", []float64{0, -0.021, 0, 0, 0}, []int{1}},
		{"just within the margin", []float64{0, -0.019, 0, 0, 0}, nil},
		{"four runs", []float64{0, 0, 0, 1}, nil},
	} {
		if got := Outliers(c.logs, 0.02); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", c.name, got, c.want)
		}
	}
}

func TestFirstRunGapAndDriftKeepTheirThresholds(t *testing.T) {
	// The wobble is orthogonal to the line. With 4 degrees of freedom, p = 0.01 is at a slope of 0.01101.
	ramp := func(slope, wobble float64) []float64 {
		logs := []float64{wobble, -wobble, 0, 0, -wobble, wobble}
		for i := range logs {
			logs[i] += slope * float64(i)
		}
		return logs
	}
	for _, c := range []struct {
		name  string
		check func([]float64, float64) float64
		logs  []float64
		want  float64
	}{
		{"gap beyond five deviations", FirstRunGap, []float64{0.051, -0.01, 0, 0.01}, 0.051},
		{"gap within five deviations", FirstRunGap, []float64{0.049, -0.01, 0, 0.01}, 0},
		{"gap beyond the margin", FirstRunGap, []float64{-0.021, 0, 0, 0}, -0.021},
		{"gap within the margin", FirstRunGap, []float64{0.019, 0, 0, 0}, 0},
		{"gap in three runs", FirstRunGap, []float64{1, 0, 0}, 0},
		{"drift under p = 0.01", Drift, ramp(0.0111, 0.01), 0.0555},
		{"drift over p = 0.01", Drift, ramp(0.0109, 0.01), 0},
		{"drift beyond the margin", Drift, ramp(-0.0041, 0), -0.0205},
		{"drift within the margin", Drift, ramp(0.0039, 0), 0},
		{"drift in five runs", Drift, ramp(0.1, 0)[:5], 0},
	} {
		if got := c.check(c.logs, 0.02); !(math.Abs(got-c.want) < 1e-12) {
			t.Errorf("%s: %v, want %v", c.name, got, c.want)
		}
	}
}

func TestOfEqualRunsTheFirstIsTrimmedAsLowestAndTheLastAsHighest(t *testing.T) {
	for trim, want := range [][]int{nil, {1, 5}, {1, 2, 3, 5}} {
		if got := trimmedMean([]float64{4, 1, 9, 1, 1, 9, 3}, trim).trimmed; !slices.Equal(got, want) {
			t.Errorf("%d a side: %v, want %v", trim, got, want)
		}
	}
}
