package hist

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/pgverdict/pgverdict/measure"
)

// referenceHistogram is in microseconds.
type referenceHistogram struct {
	Name        string
	Edges       []float64
	Counts      []int64
	Count       int64
	Mean        struct{ Lower, Upper float64 }
	Percentiles map[string]struct{ Estimate, Lower, Upper float64 }
	Modes       []struct {
		Peak      [2]float64 `json:"peak_bucket"`
		Range     [2]float64
		Share     float64    `json:"share_pct"`
		TimeShare [2]float64 `json:"time_share_pct_bounds"`
	}
}

func TestHistogramsMatchTheReferenceValues(t *testing.T) {
	data, err := os.ReadFile("../../testdata/reference-values.json")
	if err != nil {
		t.Fatal(err)
	}
	var reference struct{ Histograms []referenceHistogram }
	if err := json.Unmarshal(data, &reference); err != nil || len(reference.Histograms) == 0 {
		t.Fatalf("no histograms: %v", err)
	}
	for _, want := range reference.Histograms {
		t.Run(want.Name, want.check)
	}
}

func (want referenceHistogram) check(t *testing.T) {
	near := func(what string, got, want float64) {
		if !(math.Abs(got-want) <= 1e-6*want) {
			t.Errorf("%s = %v, want %v", what, got, want)
		}
	}
	spans := func(what string, got measure.Bounds, scale float64, want [2]float64) {
		near(what+" low", got.Low*scale, want[0])
		near(what+" high", upper(got)*scale, want[1])
	}
	var d measure.Distribution
	for i, count := range want.Counts {
		d.Buckets = append(d.Buckets, measure.Bucket{Bounds: bounds(want.Edges[i]/1000, want.Edges[i+1]/1000), Count: count})
	}
	Describe(&d, DefaultPercentiles())
	if d.Count != want.Count || len(d.Modes) != len(want.Modes) {
		t.Fatalf("%d events in %d modes, want %d in %d", d.Count, len(d.Modes), want.Count, len(want.Modes))
	}
	spans("mean", *d.MeanBounds, 1000, [2]float64{want.Mean.Lower, want.Mean.Upper})
	for name, p := range want.Percentiles {
		near(name, *d.Percentiles[name].Value*1000, p.Estimate)
		spans(name, d.Percentiles[name].Bounds, 1000, [2]float64{p.Lower, p.Upper})
	}
	for i, mode := range want.Modes {
		spans("peak", d.Modes[i].Bounds, 1000, mode.Peak)
		spans("range", d.Modes[i].Range, 1000, mode.Range)
		spans("time share", d.Modes[i].TimeShare, 100, mode.TimeShare)
		near("share", d.Modes[i].Share*100, mode.Share)
	}
}

func TestAModeNeedsADeepValleyAndEnoughEvents(t *testing.T) {
	for _, c := range []struct {
		name   string
		counts []int64
		want   int
	}{
		{"no events", []int64{0, 0}, 0},
		{"twice the valley", []int64{5000, 500, 1000}, 2},
		{"under twice the valley", []int64{5000, 501, 1000}, 1},
		{"clear of counting noise", []int64{500, 0, 9}, 2},
		{"within counting noise", []int64{500, 0, 8}, 1},
		{"0.1% of the events", []int64{99900, 0, 100}, 2},
		{"under 0.1% of the events", []int64{99901, 0, 99}, 1},
	} {
		var buckets []measure.Bucket
		for i, count := range c.counts {
			buckets = append(buckets, measure.Bucket{Bounds: bounds(math.Ldexp(1, i), math.Ldexp(2, i)), Count: count})
		}
		if got := Modes(buckets); len(got) != c.want {
			t.Errorf("%s: %d modes, want %d", c.name, len(got), c.want)
		}
	}
}
