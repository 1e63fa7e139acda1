// Package cumulative turns snapshots of counters that only grow into what
// happened between them.
package cumulative

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// Families splits snapshots into those that are readings of the same rows.
func Families(snapshots []block.Snapshot) [][]block.Snapshot {
	var families [][]block.Snapshot
	familyOf := map[string]int{}
	for _, snapshot := range snapshots {
		keys := slices.Sorted(maps.Keys(resets(snapshot)))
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
		families[family] = append(families[family], snapshot)
	}
	return families
}

// resets maps the key of each row to its stats_reset.
func resets(snapshot block.Snapshot) map[string]string {
	byKey := map[string]string{}
	for _, row := range snapshot.IO {
		byKey["io "+label.Key(row.Labels)] = row.StatsReset
	}
	for _, histogram := range snapshot.Histograms {
		byKey["histogram "+label.Key(histogram.Labels)] = histogram.StatsReset
	}
	return byKey
}

// Epoch is equal for snapshots of the same view and the same stats_reset. It
// is empty if the snapshot does not say when it was reset.
func Epoch(snapshot block.Snapshot) string {
	byKey := resets(snapshot)
	if len(byKey) == 0 {
		return ""
	}
	if reset := slices.Max(slices.Collect(maps.Values(byKey))); reset != "" {
		return fmt.Sprint(len(snapshot.IO) > 0, reset)
	}
	return ""
}

// Events sums a snapshot's counts. It never falls while a server runs, so it
// orders snapshots that carry no time.
func Events(snapshot block.Snapshot) float64 {
	total := 0.0
	for _, row := range snapshot.IO {
		for _, name := range measure.IOCounters() {
			total += row.Counters[name]
		}
	}
	for _, histogram := range snapshot.Histograms {
		for _, bucket := range histogram.Buckets {
			total += float64(bucket.Count)
		}
	}
	return total
}

// Continues reports whether later can be a later reading of the same counters.
func Continues(earlier, later block.Snapshot) bool {
	return len(Families([]block.Snapshot{earlier, later})) == 1 && resetBetween(earlier, later) == ""
}

// resetBetween returns the evidence of a reset, or "" if there is none.
func resetBetween(earlier, later block.Snapshot) string {
	before, after := resets(earlier), resets(later)
	for _, key := range slices.Sorted(maps.Keys(after)) {
		if before[key] != "" && after[key] != "" && before[key] != after[key] {
			return fmt.Sprintf("stats_reset changed from %s to %s", before[key], after[key])
		}
	}
	if from, to := Epoch(earlier), Epoch(later); from != "" && to != "" && from != to && len(Families([]block.Snapshot{earlier, later})) > 1 {
		return "stats_reset changed"
	}
	if evidence := fallenCounter(earlier.IO, later.IO); evidence != "" {
		return evidence
	}
	return fallenBucket(earlier.Histograms, later.Histograms)
}

// Reduce returns what one family of snapshots counted: the last minus the
// first, or the last alone if it is the only one or there was a reset.
func Reduce(family []block.Snapshot, percents []float64) measure.Set {
	var set measure.Set
	last := family[len(family)-1]
	var first *block.Snapshot
	if len(family) > 1 {
		first = &family[0]
	}
	for i := 1; i < len(family); i++ {
		if evidence := resetBetween(family[i-1], family[i]); evidence != "" {
			first = nil
			set.Notes = append(set.Notes, measure.Note{
				Code: "stats-reset", Severity: measure.Warning, Origin: family[i].Origin,
				Message: fmt.Sprintf("The statistics were reset after the snapshot at %s:%d: %s. The figures count from the reset, "+
					"so they lack what came before it.", family[i-1].Source, family[i-1].Line, evidence),
				Advice: "Take both snapshots with no reset or crash between them, and check that they are in order.",
			})
		}
	}
	set.IO = ioRows(first, last)
	for i := range set.IO {
		set.IO[i].WasReset = first == nil && len(family) > 1
	}
	set.Distributions = distributions(first, last, percents)
	if first != nil {
		set.Notes = append(set.Notes, unevenRows(*first, last)...)
	}
	if len(family) > 2 {
		set.Timelines = append(ioRates(family), histogramTimelines(family)...)
	}
	return set
}

// unevenRows notes the rows that only one of two snapshots has.
func unevenRows(first, last block.Snapshot) []measure.Note {
	before, after := resets(first), resets(last)
	var notes []measure.Note
	note := func(these, others map[string]string, origin measure.Origin, consequence string) {
		only := 0
		for key := range these {
			if _, both := others[key]; !both {
				only++
			}
		}
		if only > 0 {
			notes = append(notes, measure.Note{
				Code: "uneven-snapshots", Severity: measure.Warning, Origin: origin,
				Message: fmt.Sprintf("This snapshot has %s that the other lacks. %s", unit.Plural(only, "row"), consequence),
				Advice:  "Take both snapshots with the same query, without a filter on the counts.",
			})
		}
	}
	note(after, before, last.Origin, "They are taken to have started at 0, which is right only if the query left out idle rows.")
	note(before, after, first.Origin, "No difference can be given for them.")
	return notes
}

// elapsed is the milliseconds between two snapshots, if both say when they were taken.
func elapsed(earlier, later block.Snapshot) *float64 {
	if earlier.At.IsZero() || later.At.IsZero() || !later.At.After(earlier.At) {
		return nil
	}
	return new(later.At.Sub(earlier.At).Seconds() * 1000)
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
