package parse_test

import (
	"fmt"
	"testing"
)

// row is what a client backend counted in the normal context, up to PostgreSQL 17.
type row struct{ reads, readTime, writes, hits, evictions, fsyncs, resetDay int }

func (r row) csv() string {
	return fmt.Sprintf("backend_type,object,context,reads,read_time,writes,op_bytes,hits,evictions,fsyncs,stats_reset\n"+
		"client backend,relation,normal,%d,%d,%d,8192,%d,%d,%d,2026-03-%02d 10:00:00+00\n",
		r.reads, r.readTime, r.writes, r.hits, r.evictions, r.fsyncs, r.resetDay+1)
}

func TestCumulativeCountersAreSubtracted(t *testing.T) {
	at := func(reads, resetDay int) string { return row{reads: reads, readTime: reads, resetDay: resetDay}.csv() }
	for _, c := range []struct {
		name  string
		files tree
		runs  int
		reads float64
		notes string
	}{
		{"one snapshot", tree{"r/io.csv": at(100, 0)}, 1, 100, "!running-totals !stats-reset"},
		{"pre and post", tree{"r/io-pre.csv": at(100, 0), "r/io-post.csv": at(130, 0)}, 1, 30, "!running-totals !stats-reset"},
		{"start and end", tree{"r/start.csv": at(100, 0), "r/end.csv": at(130, 0)}, 1, 30, "!running-totals"},
		{"within a file", tree{"r/io.csv": at(100, 0) + at(110, 0) + at(150, 0)}, 1, 50, ""},
		{"a pair for each run", tree{"r/run1.before": at(0, 0), "r/run1.after": at(10, 0), "r/run2.before": at(50, 0), "r/run2.after": at(80, 0)}, 2, 20, ""},
		{"a counter fell", tree{"r/before": at(100, 0), "r/after": at(40, 0)}, 1, 40, "stats-reset"},
		{"a reset that no counter shows", tree{"r/before": at(100, 0), "r/after": at(140, 1)}, 1, 140, "stats-reset"},
		{"running totals", tree{"r/run1": at(100, 0), "r/run2": at(170, 0), "r/run3": at(120, 0)}, 1, 70, "running-totals"},
		{"independent runs", tree{"r/run1": at(100, 0), "r/run2": at(120, 1)}, 2, 110, "!running-totals"},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := c.files.described(t, "r")
			profile := onlyProfile(t, result)
			checkFigures(t, profile.Total.Values, map[string]float64{"reads": c.reads})
			checkNotes(t, result, c.notes)
			if profile.Runs != c.runs {
				t.Errorf("%d runs, want %d", profile.Runs, c.runs)
			}
		})
	}
}

func TestComparingTwoSnapshotsOfOneServerGivesTheirDifference(t *testing.T) {
	result := tree{"a.csv": row{reads: 100}.csv(), "b.csv": row{reads: 130}.csv()}.compared(t, "a.csv b.csv")
	checkFigures(t, onlyProfile(t, result).Total.Values, map[string]float64{"reads": 30})
	checkNotes(t, result, "running-totals")
}

func TestAProfileDerivesItsFiguresFromTheRunBesideIt(t *testing.T) {
	files := tree{"r/run1.txt": pgbench(1, "simple", 100), "r/run1.before.csv": row{}.csv(), "r/run1.after.csv": row{reads: 500, readTime: 50, hits: 1500}.csv()}
	checkFigures(t, onlyProfile(t, files.described(t, "r")).Total.Values, map[string]float64{
		"read_bytes": 500 * 8192, "read_bytes_avg": 8192, "read_time_avg": 0.1, "hit_ratio": 0.75, "reads_per_txn": 0.5, "time_share": 1,
	})
}

func TestFindingsNeedTheirEvidence(t *testing.T) {
	for counted, notes := range map[row]string{
		{reads: 500, readTime: 5, writes: 5, hits: 9e5, evictions: 5000}: "!timing-off !backend-writes !backend-fsyncs !heavy-eviction",
		{reads: 500}:                  "timing-off",
		{writes: 5000}:                "backend-writes",
		{fsyncs: 3}:                   "backend-fsyncs",
		{hits: 9000, evictions: 5000}: "heavy-eviction",
		{hits: 9, evictions: 5}:       "!heavy-eviction",
	} {
		checkNotes(t, tree{"io.csv": counted.csv()}.described(t, "io.csv"), notes)
	}
}

func TestTheBottleneckMovedWhenIOTimeFallsFarMoreThanRunTime(t *testing.T) {
	// The baseline runs for 10 s, 7 s of it in I/O.
	for _, c := range []struct {
		runTime float64
		ioTime  int
		notes   string
	}{
		{9500, 500, "bottleneck-moved"}, {6800, 500, "bottleneck-moved"}, {6700, 500, "!bottleneck-moved"},
		{9990, 5990, "bottleneck-moved"}, {9990, 6010, "!bottleneck-moved"}, {9500, 0, "!bottleneck-moved timing-off"},
	} {
		checkNotes(t, tree{
			"master/psql.txt": timed("", 10000), "master/before.csv": row{}.csv(), "master/after.csv": row{reads: 900, readTime: 7000}.csv(),
			"patch/psql.txt": timed("", c.runTime), "patch/before.csv": row{resetDay: 1}.csv(), "patch/after.csv": row{reads: 900, readTime: c.ioTime, resetDay: 1}.csv(),
		}.compared(t, "master patch"), c.notes)
	}
}

func TestPairsAreFoundUnderOtherNames(t *testing.T) {
	for _, names := range [][4]string{
		{"run1/before-20260101-100000", "run1/after-20260101-100030", "run2/before-20260101-100100", "run2/after-20260101-100130"},
		{"run1/before/io", "run1/after/io", "run2/before/io", "run2/after/io"},
		{"run1/ioBefore", "run1/ioAfter", "run2/ioBefore", "run2/ioAfter"},
		{"cold_start_run1_before", "cold_start_run1_after", "cold_start_run2_before", "cold_start_run2_after"},
	} {
		files := tree{}
		for i, reads := range []int{0, 10, 500, 530} {
			files["r/"+names[i]+".csv"] = row{reads: reads}.csv()
		}
		checkFigures(t, onlyProfile(t, files.described(t, "r")).Total.Values, map[string]float64{"reads": 20})
	}
}

func TestHalfAPairIsLeftOut(t *testing.T) {
	result := tree{"r/run1.before": row{reads: 900}.csv(), "r/run1.after": row{reads: 910}.csv(), "r/run2.after": row{reads: 990}.csv()}.described(t, "r")
	checkFigures(t, onlyProfile(t, result).Total.Values, map[string]float64{"reads": 10})
	checkNotes(t, result, "half-pair")
}

func TestUntimedAndResetRunsDoNotCountAsFastOnes(t *testing.T) {
	files := tree{}
	for i, after := range []row{{reads: 1000, readTime: 500}, {reads: 1000, readTime: 502}, {reads: 1000}, {reads: 10, readTime: 5, resetDay: 1}} {
		files[fmt.Sprintf("r/run%d.before", i)], files[fmt.Sprintf("r/run%d.after", i)] = row{}.csv(), after.csv()
	}
	result := files.described(t, "r")
	checkFigures(t, onlyProfile(t, result).Total.Values, map[string]float64{"reads": 1000, "read_time": 501})
	checkNotes(t, result, "timing-off stats-reset")
}

func TestALifetimeOfIOIsNotDividedByOneRun(t *testing.T) {
	result := tree{"r/run1.txt": pgbench(1, "simple", 100), "r/io.csv": row{reads: 1e6, readTime: 9e5}.csv()}.described(t, "r")
	if profile := onlyProfile(t, result); profile.Transactions != nil || profile.RunTime != nil {
		t.Errorf("900 s of reads were set against a run of 10 s: %+v", profile)
	}
}
