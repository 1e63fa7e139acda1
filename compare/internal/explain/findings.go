package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// say opens a finding with the case that it is about, if there is more than one.
func say(kind *note.Kind, where, format string, args ...any) note.Draft {
	finding := fmt.Sprintf(format, args...)
	if where != "" {
		return kind.Say("In %s, %s", where, finding)
	}
	return kind.Say("%s%s", strings.ToUpper(finding[:1]), finding[1:])
}

// count writes a mean count, which is per run if there are several.
func (p Profile) count(value float64, noun string) string {
	return unit.Plural(int(value+0.5), noun) + phrase.Agree(p.Runs, "", " a run")
}

// sinceReset warns of single snapshots that are set against a run.
func sinceReset(runs []viewRun, where string) []measure.Note {
	single := slices.ContainsFunc(runs, func(r viewRun) bool { return r.rows[0].SinceReset && !r.rows[0].WasReset })
	timed := !slices.ContainsFunc(runs, func(r viewRun) bool { return r.time == nil })
	if !single || !timed && runs[0].labels[label.Variant] == "" {
		return nil
	}
	return []measure.Note{say(note.SinceReset, where, "there is one snapshot a run, which counts from the last reset. "+
		"It describes the run only if the statistics were reset just before.").At(runs[0].rows[0].Origin)}
}

// nothingCounted warns of a difference of snapshots in which no counter moved.
func nothingCounted(runs []viewRun, where string) []measure.Note {
	mayHaveCounted := func(row measure.Counters) bool {
		return row.SinceReset || slices.ContainsFunc(runs[0].view.Metrics, func(m metric.Metric) bool { return row.Values[m.Name] > 0 })
	}
	// The background processes may well have had nothing to do.
	isLoad := runs[0].view.Entries || runs[0].view == metric.StatIO || runs[0].view == metric.StatWAL
	if !isLoad || slices.ContainsFunc(runs, func(r viewRun) bool { return slices.ContainsFunc(r.rows, mayHaveCounted) }) {
		return nil
	}
	return []measure.Note{say(note.NothingCounted, where, "no counter of %s moved. A session reports its own work at most once a second, "+
		"unless pg_stat_force_next_flush() hurries it.", runs[0].view.Name).At(runs[0].rows[0].Origin)}
}

// reportedRuns are those whose sessions had reported their work by the later snapshot, since a table was scanned.
func reportedRuns(set *measure.Set) map[string]bool {
	reported := map[string]bool{}
	for _, row := range set.Counters {
		if row.View == metric.StatTables.Name && !row.SinceReset && row.Values["seq_scan"]+row.Values["idx_scan"] > 0 {
			reported[row.Run] = true
		}
	}
	return reported
}

// intrusions notes the requested checkpoints and the evictions of statements that fell into runs.
func intrusions(runs []viewRun, where string) []measure.Note {
	var notes []measure.Note
	tell := func(m metric.Metric, kind *note.Kind, format string) {
		// Totals since a reset that belong to no run have every checkpoint there ever was.
		hit := group.Filter(runs, func(r viewRun) bool { return r.rows[0].Values[m.Name] > 0 && (!r.rows[0].SinceReset || r.time != nil) })
		if len(hit) == 0 {
			return
		}
		times := 0
		for _, run := range hit {
			times += int(run.rows[0].Values[m.Name])
		}
		when := phrase.Agree(len(runs), "the run", fmt.Sprintf("%d of %d runs", len(hit), len(runs)))
		notes = append(notes, say(kind, where, format, phrase.Agree(times, "once", unit.Plural(times, "time")), when).At(hit[0].rows[0].Origin))
	}
	tell(metric.RequestedCheckpoints, note.RequestedCheckpoint, "a checkpoint was requested %s in %s. After one, each page's first change writes a full-page image.")
	tell(metric.Deallocations, note.EntriesEvicted, "the least used entries of pg_stat_statements were evicted %s in %s, so the figures of rare statements are too low.")
	return notes
}

// backendWrites looks at the normal context only: in the others a backend
// reuses a small ring of buffers, and writes them out by design.
func backendWrites(p Profile, where string) []measure.Note {
	normal := measure.Labels{label.Object: "relation", label.Context: "normal"}
	own := label.Merge(normal, measure.Labels{label.BackendType: clientBackend})
	var notes []measure.Note
	if writes, all := p.sum("writes", own), p.sum("writes", normal); writes >= 100 && writes >= all/4 {
		spent := ""
		if time := p.sum("write_time", own); time > 0 {
			spent = ", and spent " + unit.Duration(time) + " on them"
		}
		notes = append(notes, say(note.BackendWrites, where, "client backends made %s of all writes to relations themselves (%s)%s. "+
			"A query that must write out a dirty buffer before it can read waits for both.", unit.Share(writes/all), p.count(writes, "write"), spent).At(p.originOf(own)))
	}
	if fsyncs := p.sum("fsyncs", own); fsyncs >= 0.5 {
		notes = append(notes, say(note.BackendFsyncs, where, "client backends synced relations themselves (%s). They do so when the checkpointer's queue is full.",
			p.count(fsyncs, "fsync")).At(p.originOf(own)))
	}
	return notes
}

// heavyEviction leaves out the buffers that were taken to extend a table: one that
// only grows evicts a page for each new one, however large shared_buffers is.
func heavyEviction(p Profile, where string) []measure.Note {
	normal := measure.Labels{label.Object: "relation", label.Context: "normal"}
	newPages := max(p.sum("extends", normal), p.sum("extend_bytes", normal)/blockBytes)
	evictions, hits := p.sum("evictions", normal)-newPages, p.sum("hits", normal)
	if evictions < 1000 || hits == 0 || evictions < (hits+evictions)/10 {
		return nil
	}
	return []measure.Note{say(note.HeavyEviction, where, "%s were evicted to read others, beside %s hits: %s of buffer lookups pushed another page out.",
		p.count(evictions, "buffer"), unit.Grouped(int64(hits+0.5)), unit.Share(evictions/(hits+evictions))).At(p.originOf(normal))}
}

// mixedVersions warns if both layouts of pg_stat_io are present.
func mixedVersions(runs []viewRun, profiles []Profile) []measure.Note {
	rows := slices.Concat(group.Map(runs, func(r viewRun) []measure.Counters { return r.rows })...)
	requests := slices.IndexFunc(rows, countsRequests)
	// Without op_bytes or any bytes, a variant that lacks WAL rows may well be older.
	if requests < 0 || !slices.ContainsFunc(profiles, func(p Profile) bool { return !p.ReadsWait }) {
		return nil
	}
	return []measure.Note{note.IOVersions.Say("These snapshots come from PostgreSQL 18 and from an earlier version. Up to 17, reads and writes count blocks; in 18 they " +
		"count requests of any size, so only bytes are compared. WAL rows exist only in 18 and are kept apart.").At(rows[requests].Origin)}
}
