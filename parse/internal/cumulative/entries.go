package cumulative

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// hasEntries reports a view whose rows come and go, and are reset one by one.
func hasEntries(snapshot block.Snapshot) bool { return snapshot.View != nil && snapshot.View.Entries }

// restarted reports whether an entry began anew between two readings. A time may fall
// by its rounding, so it is asked only where there is no count.
func restarted(view *metric.View, old, row block.Row) bool {
	if old.StatsReset != row.StatsReset && row.StatsReset != "" && (old.StatsReset != "" || view == metric.StatDatabase) {
		return true // a database has none until its first reset
	}
	counts, timeFell := false, false
	for i := range view.Counters {
		m := &view.Counters[i]
		value, known := row.Values[m.Column]
		fell := known && value < old.Values[m.Column]*(1-1e-12)
		if m.Quantity == metric.Duration {
			timeFell = timeFell || fell
		} else if counts = counts || known; fell {
			return true
		}
	}
	return timeFell && !counts
}

// resetOfEntries returns the evidence that the whole view was reset: most entries that had counted anything began anew.
func resetOfEntries(earlier, later block.Snapshot) string {
	before := rowsByKey(&earlier)
	anew, shared := 0, 0
	for _, row := range later.Rows {
		if old, had := before[row.Key()]; had && hasCounted(old) {
			if shared++; restarted(later.View, old, row) {
				anew++
			}
		}
	}
	if 2*anew <= shared {
		return ""
	}
	return fmt.Sprintf("%d of %s of %s began anew", anew, unit.Plural(shared, "row"), later.View.Name)
}

func hasCounted(row block.Row) bool {
	for _, value := range row.Values {
		if value > 0 {
			return true
		}
	}
	return false
}

// shareAnEntry proves two dumps to be of one server with no reset between: an entry has the
// same stats_reset or stats_since in both, or stood idle at the same time, to the last of many digits.
func shareAnEntry(x, y block.Snapshot) bool {
	if !hasEntries(x) {
		return false
	}
	before := rowsByKey(&x)
	return slices.ContainsFunc(y.Rows, func(row block.Row) bool {
		old := before[row.Key()]
		time := row.Values[metric.TotalExecTime.Column]
		isPrecise := math.Abs(time*1e3-math.Round(time*1e3)) > 1e-4
		return row.StatsReset != "" && row.StatsReset == old.StatsReset || isPrecise && time == old.Values[metric.TotalExecTime.Column]
	})
}

// entry follows one row through a family.
type entry struct {
	last block.Row
	// step is the snapshot that had it last.
	step    int
	counted *measure.Counters
	// older marks an entry that the first snapshot left out though it existed, so that its start is unknown.
	older bool
	// blurred marks one whose time is lost in the rounding of its means.
	blurred bool
}

// subtractEntries adds up what each entry counted from one snapshot to the next, so that one which
// is evicted on the way keeps what was seen of it. An entry that is new or began anew counts from zero.
func subtractEntries(family []block.Snapshot) ([]measure.Counters, []measure.Note) {
	first, last := family[0], family[len(family)-1]
	var entries []*entry
	byKey := map[string]*entry{}
	begun, limited := latestStart(first), isLimited(first, last)
	for step, snapshot := range family {
		for _, row := range snapshot.Rows {
			key := row.Key()
			e, known := byKey[key]
			if !known {
				since, dated := startedAt(row)
				e = &entry{older: step > 0 && first.View == metric.StatStatements && (dated && since.Before(begun) || !dated && limited)}
				byKey[key], entries = e, append(entries, e)
			}
			if step > 0 && (known || !e.older) {
				e.add(row, known, &first, snapshot)
			}
			e.last, e.step = row, step
		}
	}
	var rows []measure.Counters
	for _, e := range entries {
		if e.counted != nil {
			if e.counted.Elapsed = elapsed(first, last); e.blurred {
				delete(e.counted.Values, metric.TotalExecTime.Column)
			}
			rows = append(rows, *e.counted)
		}
	}
	return rows, noteEntries(entries, family)
}

func (e *entry) add(row block.Row, known bool, first *block.Snapshot, snapshot block.Snapshot) {
	counted := countersOf(row, first, snapshot)
	anew := known && restarted(snapshot.View, e.last, row)
	if known && !anew {
		counted.Values = growth(snapshot.View, e.last, row)
		hasRun := counted.Values[metric.Calls.Column] > 0
		e.blurred = e.blurred || hasRun && row.TimeSlack+e.last.TimeSlack > counted.Values[metric.TotalExecTime.Column]/10
	} else {
		counted.Values = maps.Clone(row.Values)
	}
	if e.counted != nil {
		counted.Values, anew = sets.Sum([]measure.Counters{*e.counted, counted}), anew || e.counted.WasReset
	}
	counted.SinceReset, counted.WasReset = anew, anew
	e.counted = &counted
}

// isLimited reports two dumps of as many rows, but not the same ones, as under ORDER BY and LIMIT.
// A statement that is only in the second has then probably climbed, and is not new.
func isLimited(first, last block.Snapshot) bool {
	after := rowsByKey(&last)
	return len(first.Rows) == len(last.Rows) && slices.ContainsFunc(first.Rows, func(row block.Row) bool {
		_, stayed := after[row.Key()]
		return !stayed
	})
}

func startedAt(row block.Row) (time.Time, bool) {
	at, err := time.Parse(time.RFC3339Nano, row.StatsReset)
	return at, err == nil
}

func latestStart(snapshot block.Snapshot) time.Time {
	var latest time.Time
	for _, row := range snapshot.Rows {
		if at, dated := startedAt(row); dated && at.After(latest) {
			latest = at
		}
	}
	return latest
}

func noteEntries(entries []*entry, family []block.Snapshot) []measure.Note {
	last := family[len(family)-1]
	var notes []measure.Note
	say := func(kind *note.Kind, picks func(*entry) bool, format string) {
		picked := group.Filter(entries, picks)
		if len(picked) == 0 {
			return
		}
		names := group.Map(picked, func(e *entry) string { return entryName(last.View, e.last.Labels) })
		notes = append(notes, kind.Say(format, unit.Plural(len(picked), "row"), last.View.Name, phrase.Listed(names, 2)).At(last.Origin))
	}
	say(note.StatsReset, func(e *entry) bool { return e.counted != nil && e.counted.WasReset },
		"%s of %s began anew between the snapshots (%s). Such a row counts from zero, and lacks what came before.")
	say(note.EntriesVanished, func(e *entry) bool { return e.step < len(family)-1 },
		"%s of %s vanished between the snapshots (%s): evicted, dropped, reset or left out by the query. What such a row counted since is missing.")
	say(note.UnevenSnapshots, func(e *entry) bool { return e.older },
		"The first snapshot lacks %s of %s that probably existed by then (%s). Such a row counts only from the first snapshot that has it.")
	say(note.RoundedMeans, func(e *entry) bool { return e.blurred },
		"For %s of %s, the rounding of the means could be over a tenth of the time between the snapshots (%s). Only the calls count.")
	return notes
}

// entryName is the start of a statement, or the name of a table or a database.
func entryName(view *metric.View, labels measure.Labels) string {
	const most = 40
	name := []rune(cmp.Or(labels[view.Names[len(view.Names)-1]], label.Pairs(labels)))
	if len(name) > most {
		return string(name[:most-3]) + "..."
	}
	return string(name)
}
