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

// byServer sorts single snapshots into the running totals of one server each, in order.
func byServer(singles []reading) [][]reading {
	var servers [][]reading
	for _, epoch := range group.By(singles, serverOf) {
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

// serverOf is equal for snapshots that may be of one server.
func serverOf(r reading) string {
	snapshot := r.snapshots[0]
	switch epoch := epochOf(snapshot); {
	case epoch != "":
		return epoch
	case r.file.Side != block.Unpaired:
		return fmt.Sprint("pair ", viewOf(snapshot), r.file.Order)
	}
	return fmt.Sprint(r.file.Input, snapshot.Origin)
}

// sortAsTotals orders snapshots, and reports whether each continues the one before.
func sortAsTotals(singles []reading) bool {
	events := map[measure.Origin]float64{}
	for _, r := range singles {
		events[r.snapshots[0].Origin] = eventsIn(r.snapshots[0])
	}
	sorted := slices.SortedStableFunc(slices.Values(singles), func(x, y reading) int {
		first, second := x.snapshots[0], y.snapshots[0]
		if epochOf(first) == "" {
			return cmp.Compare(x.file.Side, y.file.Side)
		}
		return cmp.Or(cmp.Compare(events[first.Origin], events[second.Origin]), first.At.Compare(second.At.Time))
	})
	for i := 1; i < len(sorted); i++ {
		earlier, later := sorted[i-1], sorted[i]
		unpaired := epochOf(later.snapshots[0]) == "" && earlier.file.Side == later.file.Side
		if unpaired || !continues(earlier.snapshots[0], later.snapshots[0]) {
			return false
		}
	}
	copy(singles, sorted)
	return true
}

// addRunningTotals gives each snapshot what was counted since the one before.
// Snapshots that differ in nothing but their time become one series.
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
	for i, r := range server[1:] {
		if r.snapshots = snapshots[i : i+2]; !alike {
			s.addReading(r)
		}
	}
	if last.snapshots = snapshots; alike {
		s.addReading(last)
	}
	s.Notes = append(s.Notes, note.RunningTotals.Say("%s, from this one to %s, are one server's running totals, not independent runs. They were put in order "+
		"and subtracted, so the figures are differences, and this one serves only as the starting point.",
		unit.Plural(len(server), "snapshot"), last.file.Source).At(snapshots[0].Origin))
}
