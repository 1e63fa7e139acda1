package metric

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

func TestNamesGiveTheirDirection(t *testing.T) {
	for want, names := range map[measure.Direction]string{
		measure.Higher:  "tps read_tps throughput rows_per_s tuples/s ops reads_per_sec tps_with_retries MB/s",
		measure.Lower:   "time elapsed_s cold(s) latency_p99 rss errors wal_bytes wal_bytes_per_txn drop_time drop(ms) drop_table_ms errors_per_sec misses/s tps_stddev failed_pct",
		measure.Neither: "tps_drop drop_tps time_saved speedup latency_change time_% hits io_ops free_memory bytes_processed wal_sync_method clients uptimes",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := Of(name).Better(); got != want {
				t.Errorf("%s: %s is better, want %s", name, got, want)
			}
		}
	}
}

func TestAWrittenUnitOutweighsTheName(t *testing.T) {
	if m := Of("hits").In("ms"); m.Quantity != Duration || m.Better() != measure.Lower {
		t.Errorf("hits in ms are %+v", m)
	}
}

func TestWhatOnlyExplainsIsADetailUnlessItIsAllThereIs(t *testing.T) {
	for names, want := range map[string]string{
		"tps latency p99 rss tps_stddev": "tps p99",
		"latency ops":                    "latency ops",
		"latency rss":                    "latency",
		"tps duration time":              "tps time",
		"rss errors":                     "rss errors",
	} {
		all := group.Map(strings.Fields(names), Of)
		primary := group.Filter(strings.Fields(names), func(name string) bool { return Of(name).RoleAmong(all) == measure.Primary })
		if got := strings.Join(primary, " "); got != want {
			t.Errorf("among %s, the primary ones are %s", names, got)
		}
	}
}

func TestDerivedNamesAreTakenApartAgain(t *testing.T) {
	if m := Of(Of("read_time").PerTransaction().Name); m.View != StatIO || m.Counter() != "read_time" || m.Quantity != Duration {
		t.Errorf("read_time per transaction is %+v", m)
	}
	name := IOLatency.Figure("p99.9").Name
	if percent, ranked := PercentOf(name); !ranked || percent != 99.9 || !Of(name).Is(Percentile) {
		t.Errorf("%s is the percentile %v: %+v", name, percent, Of(name))
	}
	for _, name := range []string{"p99", "latency_p101", "time_pg18", "latency_max"} {
		if _, ranked := PercentOf(name); ranked {
			t.Errorf("%s is taken for a percentile of something", name)
		}
	}
}

func TestTheDescriptorOfStatIOIsWhatTheModelPromises(t *testing.T) {
	if names := group.Map(StatIO.Counters, func(m Metric) string { return m.Name }); !slices.Equal(names, measure.IOCounters()) {
		t.Errorf("the descriptor has %v", names)
	}
}

// A column whose name is taken would pass for an old name of the other view's counter.
func TestOnlyRenamedColumnsShareAMetric(t *testing.T) {
	for _, view := range Views() {
		for _, column := range view.Columns {
			m, isCounter := view.Counter(column.Name)
			if home := OfDerived(m.Name); isCounter && column.last == 0 && (home.View != view || home.Column != column.Name) {
				t.Errorf("%s of %s is looked up in %v", column.Name, view.Name, home.View)
			}
		}
	}
}

func TestColumnsOfViewsKeepTheirMeaningInResultTables(t *testing.T) {
	for _, name := range []string{"rows", "calls", "sessions", "mean_exec_time", "blks_hit", "xact_commit_per_txn"} {
		if m := Of(name); m.View != nil || OfDerived(name).View == nil {
			t.Errorf("%s is of %v in a table, and of %v when derived", name, m.View, OfDerived(name).View)
		}
	}
}
