package cumulative

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// byServer finds the single snapshots that are one server's running totals: they
// have one stats_reset, and can be ordered so that no count falls.
//
//	run1.csv  reads 500, stats_reset 09:00
//	run2.csv  reads 900, stats_reset 09:00  one server with run1.csv
//	run3.csv  reads 450, stats_reset 09:20  a server by itself
func byServer(singles []reading) [][]reading {
	var servers [][]reading
	for _, epoch := range group.By(singles, serverKey) {
		if sortAsTotals(epoch) {
			servers = append(servers, epoch)
			continue
		}
		// Copies of one data directory share a stats_reset, but not their counts.
		for _, variant := range group.By(epoch, func(r reading) string { return r.labels[label.Variant] }) {
			if sortAsTotals(variant) {
				servers = append(servers, variant)
			} else {
				servers = slices.AppendSeq(servers, slices.Chunk(variant, 1))
			}
		}
	}
	return servers
}

// serverKey is equal for snapshots that may be of one server.
func serverKey(r reading) string {
	snapshot := r.snapshots[0]
	switch epoch := epochOf(snapshot); {
	case epoch != "":
		return epoch
	case r.file.Side != block.Unpaired:
		return fmt.Sprint("pair ", viewName(snapshot), r.file.Order)
	case hasEntries(snapshot):
		return viewName(snapshot)
	}
	return fmt.Sprint(r.file.Input, snapshot.Origin)
}

// sortAsTotals puts snapshots in order if each then continues the one before,
// and reports whether it did. Without a stats_reset, only a before and an after can, or
// dumps that have the very same entry.
func sortAsTotals(singles []reading) bool {
	if len(singles) == 1 {
		return true
	}
	events := map[measure.Origin]float64{}
	for _, r := range singles {
		events[r.snapshots[0].Origin] = totalCount(r.snapshots[0])
	}
	sorted := slices.SortedStableFunc(slices.Values(singles), func(x, y reading) int {
		first, second := x.snapshots[0], y.snapshots[0]
		if epochOf(first) == "" && (x.file.Side != y.file.Side || !hasEntries(first)) {
			return cmp.Compare(x.file.Side, y.file.Side)
		}
		return cmp.Or(cmp.Compare(events[first.Origin], events[second.Origin]), first.At.Compare(second.At.Time))
	})
	for i := 1; i < len(sorted); i++ {
		earlier, later := sorted[i-1], sorted[i]
		unpaired := epochOf(later.snapshots[0]) == "" && earlier.file.Side == later.file.Side && !shareAnEntry(earlier.snapshots[0], later.snapshots[0])
		if unpaired || !continues(earlier.snapshots[0], later.snapshots[0]) {
			return false
		}
	}
	copy(singles, sorted)
	return true
}

// addRunningTotals gives each snapshot of a server what was counted since the one
// before. Files that differ in nothing but their time, as those of a polling loop
// do, become one family instead.
func (s *subtraction) addRunningTotals(server []reading) {
	first, last := server[0], server[len(server)-1]
	if len(server) == 1 {
		s.addReading(first)
		return
	}
	var snapshots []block.Snapshot
	alike := true
	for _, r := range server {
		snapshots = append(snapshots, r.snapshots[0])
		alike = alike && r.file.Leader == nil && r.file.Kind() == block.Snapshots && maps.Equal(r.labels, first.labels)
	}
	if alike {
		last.snapshots = snapshots
		s.addReading(last)
	} else {
		for i, r := range server[1:] {
			r.snapshots = snapshots[i : i+2]
			s.addReading(r)
		}
	}
	s.Notes = append(s.Notes, note.RunningTotals.Say("%s, from this one to %s, are one server's running totals, not independent runs. They were put in order "+
		"and subtracted, so the figures are differences, and this one serves only as the starting point.",
		unit.Plural(len(server), "snapshot"), last.file.Source).At(snapshots[0].Origin))
}
