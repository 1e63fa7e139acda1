package parse_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

type expectation struct {
	Path, Kind string
	Reset      bool
	Rows       int     `json:"io_rows"`
	Reads      float64 `json:"reads_sum"`
	ReadBytes  float64 `json:"read_bytes_sum"`
	Writes     float64 `json:"writes_sum"`
	Hits       float64 `json:"hits_sum"`
	ReadTime   float64 `json:"read_time_ms_sum"`
	Histograms []struct {
		Object, Context string
		IOType          string `json:"io_type"`
		Count           int64
		P50             float64 `json:"true_p50_us"`
		P95             float64 `json:"true_p95_us"`
		Mean            float64 `json:"true_mean_us"`
	}
}

func expectations(t *testing.T, kind string) []expectation {
	t.Helper()
	var entries []json.RawMessage
	if err := json.Unmarshal([]byte(recorded(t, "expected.json")["expected.json"]), &entries); err != nil {
		t.Fatal(err)
	}
	var all []expectation
	for _, entry := range entries {
		var e expectation
		// Entries of other kinds have other shapes.
		if err := json.Unmarshal(entry, &e); e.Kind == kind {
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, e)
		}
	}
	if len(all) == 0 {
		t.Fatalf("nothing of the kind %s is expected", kind)
	}
	return all
}

func checkFigures(t *testing.T, got, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		if !(math.Abs(got[name]-value) < 1e-3) {
			t.Errorf("%s = %v, want %v", name, got[name], value)
		}
	}
}

func onlyProfile(t *testing.T, result *compare.Result) compare.IOProfile {
	t.Helper()
	if len(result.IOProfiles) != 1 {
		t.Fatalf("%d I/O profiles, want 1", len(result.IOProfiles))
	}
	return result.IOProfiles[0]
}

func TestRecordedPairsAndSeriesGiveTheirDifference(t *testing.T) {
	for _, want := range slices.Concat(expectations(t, "pg_stat_io-pair"), expectations(t, "pg_stat_io-series")) {
		t.Run(want.Path, func(t *testing.T) {
			globs := []string{want.Path}
			if want.Kind == "pg_stat_io-pair" {
				globs = []string{want.Path + "/*.csv", want.Path + "/p*.txt"}
			}
			result := recorded(t, globs...).described(t, want.Path)
			checkFigures(t, onlyProfile(t, result).Total.Values, map[string]float64{
				"reads": want.Reads, "read_bytes": want.ReadBytes, "writes": want.Writes, "hits": want.Hits, "read_time": want.ReadTime,
			})
			if len(result.IO) != want.Rows || hasNote(result, "stats-reset") != want.Reset {
				t.Errorf("%d rows, want %d; want a reset: %v; notes: %+v", len(result.IO), want.Rows, want.Reset, result.Notes)
			}
			if want.ReadTime == 0 {
				checkNotes(t, result, "timing-off")
			}
		})
	}
}

func TestRecordedHistogramsBoundTheirTrueFigures(t *testing.T) {
	for _, e := range expectations(t, "histogram") {
		t.Run(e.Path, func(t *testing.T) {
			result := recorded(t, e.Path).described(t, e.Path)
			if hasNote(result, "bucket-overlap") != strings.Contains(e.Path, "overlap") {
				t.Errorf("notes: %+v", result.Notes)
			}
			for _, want := range e.Histograms {
				if want.Count == 0 {
					continue
				}
				at := slices.IndexFunc(result.Distributions, func(d measure.Distribution) bool {
					return d.Count == want.Count && label.Contains(measure.Labels{"object": want.Object, "context": want.Context, "io_type": want.IOType},
						label.Only(d.Labels, "object", "context", "io_type"))
				})
				if at < 0 {
					t.Fatalf("%+v is missing", want)
				}
				d := result.Distributions[at]
				for us, b := range map[float64]measure.Bounds{want.P50: d.Percentiles["p50"].Bounds, want.P95: d.Percentiles["p95"].Bounds, want.Mean: *d.MeanBounds} {
					if us/1000 < b.Low || b.High != nil && us/1000 > *b.High {
						t.Errorf("%v: %v us is outside the bounds that start at %v ms", d.Labels, us, b.Low)
					}
				}
			}
		})
	}
}

func TestRecordedHistogramsAreSubtractedAndMerged(t *testing.T) {
	files := recorded(t, "histogram/clean*.csv")
	pair := tree{"r/before.csv": files["histogram/clean.csv"], "r/after.csv": files["histogram/clean-cumulative.csv"]}
	got, want := pair.described(t, "r").Latencies, files.described(t, "histogram/clean-slow.csv").Latencies
	if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b compare.Latency) bool { return a.Pooled.Count == b.Pooled.Count && a.Story == b.Story }) {
		t.Errorf("the difference is %+v, want %+v", got, want)
	}
	merged := files.described(t, "histogram/clean.csv", "context").Distributions
	if !slices.ContainsFunc(merged, func(d measure.Distribution) bool { return d.Labels["io_type"] == "read" && d.Count == 80000 }) {
		t.Error("the 60,000 normal and 20,000 bulk reads were not merged")
	}
}

func TestVersions17And18AreComparedInBytesWithWALApart(t *testing.T) {
	result := recorded(t, "pg_stat_io/pg1[78]-pair/*").compared(t, "pg_stat_io/pg17-pair pg_stat_io/pg18-pair")
	checkNotes(t, result, "io-versions")
	metrics := map[string]bool{}
	for _, c := range result.Comparisons {
		metrics[c.Metric] = true
		if c.Labels["object"] == "wal" || c.Primary && c.Metric != "tps" {
			t.Errorf("%s of %v must not count", c.Metric, c.Labels)
		}
	}
	if !metrics["read_bytes"] || metrics["reads"] || result.IOProfiles[0].ReadsWait || !result.IOProfiles[1].ReadsWait {
		t.Errorf("compared %v; only the reads of 18 must be waits", metrics)
	}
}

func TestRecordedExperimentsGetTheirKnownVerdicts(t *testing.T) {
	files := recorded(t, "experiments/*-vs-*/*/*")
	result := files.compared(t, "experiments/prepared-vs-simple/simple experiments/prepared-vs-simple/prepared")
	if result.Answer.Verdict != compare.Improved || len(result.IOProfiles) != 2 || result.IOProfiles[0].Runs != 6 {
		t.Fatalf("%+v, with %d profiles", result.Answer, len(result.IOProfiles))
	}
	checkFigures(t, result.IOProfiles[0].Total.Values, map[string]float64{"reads": (21760 + 15665 + 26135 + 23198 + 21980 + 24433) / 6.0})
	if answer := files.compared(t, "experiments/same-vs-same/a experiments/same-vs-same/b").Answer; answer.Verdict != compare.Inconclusive {
		t.Errorf("a build against itself: %+v", answer)
	}
}
