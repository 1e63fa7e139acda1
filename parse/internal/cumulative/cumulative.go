// Package cumulative turns snapshots of counters that only grow into what
// happened between them. It serves statistics views and latency histograms alike.
//
//	run1.before.csv  reads 1200
//	run1.after.csv   reads 1950  the run made 750 reads
//
// A family is the snapshots of the same rows, in the order in which they were taken.
package cumulative

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// familiesOf groups the snapshots that have a row in common. A file that queries
// the checkpointer's rows and the backends' rows in turn has two families.
func familiesOf(snapshots []block.Snapshot) [][]block.Snapshot {
	var families [][]block.Snapshot
	familyOf, latest := map[string]int{}, 0
	for i, snapshot := range snapshots {
		if i > 0 && haveSameRows(snapshots[i-1], snapshot) && len(snapshot.Rows) > 0 {
			families[latest] = append(families[latest], snapshot)
			continue
		}
		keys := slices.Sorted(maps.Keys(resetTimes(snapshot)))
		family := len(families)
		for _, key := range keys {
			if known, seen := familyOf[key]; seen {
				family = min(family, known)
			}
		}
		if family == len(families) {
			families = append(families, nil)
		}
		for _, key := range keys {
			familyOf[key] = family
		}
		families[family], latest = append(families[family], snapshot), family
	}
	return families
}

// haveSameRows reports the usual case: one query's rows in one order, with the same stats_reset.
func haveSameRows(x, y block.Snapshot) bool {
	if x.View != y.View || len(x.Rows) != len(y.Rows) {
		return false
	}
	for i := range x.Rows {
		if x.Rows[i].StatsReset != y.Rows[i].StatsReset || x.Rows[i].Key() != y.Rows[i].Key() {
			return false
		}
	}
	return true
}

// partners returns, for each row of later, that of earlier with the same key, or nil.
func partners(earlier *block.Snapshot, later block.Snapshot) []*block.Row {
	found := make([]*block.Row, len(later.Rows))
	if earlier != nil && haveSameRows(*earlier, later) {
		for i := range found {
			found[i] = &earlier.Rows[i]
		}
		return found
	}
	before := rowsByKey(earlier)
	for i := range found {
		if old, had := before[later.Rows[i].Key()]; had {
			found[i] = &old
		}
	}
	return found
}

// identityOf is equal for rows that share one map of values, as idle ones do.
func identityOf(row *block.Row) uintptr { return reflect.ValueOf(row.Values).Pointer() }

// resetTimes maps the key of each row to its stats_reset.
func resetTimes(snapshot block.Snapshot) map[string]string {
	byKey := map[string]string{}
	for _, row := range snapshot.Rows {
		byKey[viewName(snapshot)+" "+row.Key()] = row.StatsReset
	}
	return byKey
}

// epochOf is equal for snapshots of the same view and the same stats_reset. It
// is empty if the snapshot does not say when it was reset, or if each row has its own time.
func epochOf(snapshot block.Snapshot) string {
	byKey := resetTimes(snapshot)
	if len(byKey) == 0 || hasEntries(snapshot) {
		return ""
	}
	reset := slices.Max(slices.Collect(maps.Values(byKey)))
	if reset != "" {
		return viewName(snapshot) + " " + reset
	}
	return ""
}

// totalCount sums a snapshot's counts. It never falls while a server runs, so it
// orders snapshots that carry no time.
func totalCount(snapshot block.Snapshot) float64 {
	total := 0.0
	for _, row := range snapshot.Rows {
		total += float64(hist.Total(row.Buckets))
		for _, name := range slices.Sorted(maps.Keys(row.Values)) {
			total += row.Values[name]
		}
	}
	return total
}

// continues reports whether later can be a later reading of the same counters.
func continues(earlier, later block.Snapshot) bool {
	return shareRows(earlier, later) && resetBetween(earlier, later) == ""
}

func shareRows(x, y block.Snapshot) bool { return len(familiesOf([]block.Snapshot{x, y})) == 1 }

// resetBetween returns the evidence of a reset, or "" if there is none:
// stats_reset changed, or a count fell.
func resetBetween(earlier, later block.Snapshot) string {
	if hasEntries(later) {
		return resetOfEntries(earlier, later)
	}
	if later.View != nil && haveSameRows(earlier, later) {
		return fallenCounter(earlier, later)
	}
	before, after := resetTimes(earlier), resetTimes(later)
	for _, key := range slices.Sorted(maps.Keys(after)) {
		if before[key] != "" && after[key] != "" && before[key] != after[key] {
			return fmt.Sprintf("stats_reset changed from %s to %s", before[key], after[key])
		}
	}
	if from, to := epochOf(earlier), epochOf(later); from != "" && to != "" && from != to && !shareRows(earlier, later) {
		return "stats_reset changed"
	}
	if later.View == nil {
		return fallenBucket(earlier, later)
	}
	return fallenCounter(earlier, later)
}

// findResets has, for each step from one snapshot to the next, what resetBetween says.
func findResets(family []block.Snapshot) []string {
	evidence := make([]string, len(family)-1)
	group.InParts(len(evidence), func(from, to int) {
		for step := from; step < to; step++ {
			evidence[step] = resetBetween(family[step], family[step+1])
		}
	})
	return evidence
}

// resetSteps tells, for each step, whether there was a reset in it.
func resetSteps(family []block.Snapshot) []bool {
	return group.Map(findResets(family), func(evidence string) bool { return evidence != "" })
}

// subtractFamily returns what one family of snapshots counted: the last minus the
// first, or the last alone if it is the only one or there was a reset. Three or
// more snapshots with times also give timelines.
func (s *subtraction) subtractFamily(family []block.Snapshot) measure.Set {
	var set measure.Set
	last := family[len(family)-1]
	if last.View == metric.WALPosition && (len(family) == 1 || slices.Contains(resetSteps(family), true)) {
		set.Notes = append(set.Notes, note.LonePosition.Say("This WAL position follows no lower one, so it says nothing of a run.").At(last.Origin))
		return set
	}
	var first *block.Snapshot
	if len(family) > 1 {
		first = &family[0]
	}
	wasReset, resets := make([]bool, len(family)-1), findResets(family)
	for i := 1; i < len(family); i++ {
		if evidence := resets[i-1]; evidence != "" {
			first, wasReset[i-1] = nil, true
			set.Notes = append(set.Notes, note.StatsReset.Say("The statistics were reset after the snapshot at %s:%d: %s. The figures count from the reset, "+
				"so they lack what came before it.", family[i-1].Source, family[i-1].Line, evidence).At(family[i].Origin))
		}
	}
	switch {
	case last.View == nil:
		set.Distributions = distributions(first, last, s.Percentiles)
	case hasEntries(last) && first != nil:
		set.Counters, set.Notes = subtractEntries(family)
	default:
		rows := s.differences(first, last)
		for i := range rows {
			rows[i].WasReset = first == nil && len(family) > 1
		}
		sets.AddCounters(&set, rows...)
	}
	if first != nil && !hasEntries(last) {
		set.Notes = append(set.Notes, noteUnevenRows(*first, last)...)
	}
	if points := intervals(family); len(points) > 1 && last.View == nil {
		set.Timelines = histogramTimelines(family, points)
	} else if len(points) > 1 {
		set.Timelines = rateTimelines(family, points, wasReset)
	}
	return set
}

// noteUnevenRows notes the rows that only one of two snapshots has.
func noteUnevenRows(first, last block.Snapshot) []measure.Note {
	if haveSameRows(first, last) {
		return nil
	}
	before, after := resetTimes(first), resetTimes(last)
	var notes []measure.Note
	noteOnly := func(these, others map[string]string, origin measure.Origin, consequence string) {
		only := 0
		for key := range these {
			if _, both := others[key]; !both {
				only++
			}
		}
		if only > 0 {
			notes = append(notes, note.UnevenSnapshots.Say("This snapshot has %s that the other lacks. %s", unit.Plural(only, "row"), consequence).At(origin))
		}
	}
	noteOnly(after, before, last.Origin, "They are taken to have started at 0, which is right only if the query left out idle rows.")
	noteOnly(before, after, first.Origin, "No difference can be given for them.")
	return notes
}

// elapsed is the milliseconds between two snapshots, if both say when they were taken.
func elapsed(earlier, later block.Snapshot) *float64 {
	if earlier.At.IsZero() || later.At.IsZero() || !later.At.After(earlier.At.Time) {
		return nil
	}
	return new(later.At.Sub(earlier.At.Time).Seconds() * 1000)
}

// intervals returns a point without a value for each step between snapshots,
// or nil if their times are not known.
func intervals(family []block.Snapshot) []measure.Point {
	var points []measure.Point
	start := 0.0
	for i := 1; i < len(family); i++ {
		length := elapsed(family[i-1], family[i])
		if length == nil {
			return nil
		}
		points = append(points, measure.Point{Start: start, End: start + *length, Line: family[i].Line})
		start += *length
	}
	return points
}

// startOf is when the snapshot was taken, or nil unless its time came with an offset from UTC.
func startOf(snapshot block.Snapshot) *measure.Instant {
	if !snapshot.At.Absolute {
		return nil
	}
	return new(measure.Instant(snapshot.At.UnixMicro()))
}

func viewName(snapshot block.Snapshot) string {
	if snapshot.View == nil {
		return metric.IOLatency.Name
	}
	return snapshot.View.Name
}

func rowsByKey(snapshot *block.Snapshot) map[string]block.Row {
	byKey := map[string]block.Row{}
	if snapshot != nil {
		for _, row := range snapshot.Rows {
			byKey[row.Key()] = row
		}
	}
	return byKey
}
