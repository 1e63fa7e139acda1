package compare

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// ioSum is some rows of one run, added up.
type ioSum struct {
	run ioRun
	// part names the rows: one row, or all of an object.
	part   measure.Labels
	origin measure.IO
	values map[string]float64
}

// deriveIOSeries makes series of the counters of each object and each row, so
// that variants can be compared in them.
func (a *analysis) deriveIOSeries(runs []ioRun) {
	if len(a.Variants) < 2 {
		return
	}
	metrics := []string{ioTime, "read_bytes", "read_time", "write_bytes", "write_time", "extend_bytes", "fsyncs", "fsync_time", "evictions"}
	if !a.noteMixedVersions() {
		metrics = append(metrics, "reads", "writes")
	}
	// Runs of a fixed length do more I/O when they get more done, so only I/O per transaction is better or worse.
	perTransaction := !slices.ContainsFunc(runs, func(r ioRun) bool { return r.transactions == nil && !r.rows[0].WasReset }) &&
		slices.ContainsFunc(runs, func(r ioRun) bool { return r.transactions != nil })
	for _, sums := range group.By(ioSums(runs), func(s ioSum) string { return label.Key(s.part) }) {
		for _, metric := range metrics {
			if !slices.ContainsFunc(sums, func(s ioSum) bool { return s.values[metric] > 0 }) {
				continue
			}
			known := group.Filter(sums, func(s ioSum) bool { _, has := s.values[metric]; return has })
			for _, repeats := range group.By(known, func(s ioSum) string { return label.Key(s.run.labels) }) {
				a.Series = append(a.Series, ioSeries(metric, repeats, perTransaction)...)
			}
		}
	}
}

func ioSums(runs []ioRun) []ioSum {
	var objects, rows []ioSum
	for _, run := range runs {
		for _, same := range group.By(run.rows, func(row measure.IO) string { return row.Labels[label.Object] }) {
			objects = append(objects, ioSum{run, label.Only(same[0].Labels, label.Object), same[0], sumCounters(same)})
		}
		for _, row := range run.rows {
			if own := run.rowLabels(row); len(label.Without(own, label.Object)) > 0 && own["pid"] == "" {
				rows = append(rows, ioSum{run, own, row, sumCounters([]measure.IO{row})})
			}
		}
	}
	return append(objects, rows...)
}

func ioSeries(name string, repeats []ioSum, perTransaction bool) []measure.Series {
	total := measure.Series{
		Metric: name, Unit: metric.Of(name).Unit, Better: measure.Lower, Role: measure.Detail, Derived: true,
		Labels: label.Merge(repeats[0].run.labels, repeats[0].part),
	}
	each := total
	each.Metric += perTxn
	for _, sum := range repeats {
		sample := measure.Sample{Value: sum.values[name], Origin: sum.origin.Origin, Run: sum.origin.Run}
		if sum.origin.WasReset {
			sample.Excluded = "reset"
		} else if total.Unit == unit.Milliseconds && !sum.run.isTimed(sum.part[label.Object] == walObject) {
			sample.Excluded = "timing off"
		}
		total.Runs = append(total.Runs, sample)
		if perTransaction && sum.run.transactions != nil {
			sample.Value /= *sum.run.transactions
			each.Runs = append(each.Runs, sample)
		}
	}
	if !perTransaction {
		return []measure.Series{total}
	}
	total.Better = measure.Neither
	return group.Filter([]measure.Series{each, total}, func(s measure.Series) bool { return len(s.Runs) > 0 })
}

// noteMixedVersions reports whether both layouts of pg_stat_io are present, and says what follows.
func (a *analysis) noteMixedVersions() bool {
	requests := slices.IndexFunc(a.IO, countsRequests)
	// Without op_bytes or any bytes, a variant that lacks WAL rows may well be older.
	if requests < 0 || !slices.ContainsFunc(a.IOProfiles, func(p IOProfile) bool { return !p.ReadsWait }) {
		return false
	}
	a.note(measure.Note{
		Code: "io-versions", Severity: measure.Warning, Origin: a.IO[requests].Origin,
		Message: "These snapshots come from PostgreSQL 18 and from an earlier version. Up to 17, reads and writes count blocks; in 18 they " +
			"count requests of any size, so only bytes are compared. WAL rows exist only in 18 and are kept apart.",
		Advice: "Do not take a fall in read_time for faster reads: in 18 it is only the time spent waiting.",
	})
	return true
}
