package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/plans"
)

const kilobyte = 1024

// plainValues and blockValues map the fields that are taken as they are to their keys.
var (
	plainValues = map[string]string{
		"Total Cost": plans.Cost, "Plan Rows": plans.PlanRows, "Actual Total Time": plans.Time, "Actual Rows": plans.Rows, "Actual Loops": plans.Loops,
		"Workers Planned": plans.WorkersPlanned, "Workers Launched": plans.WorkersLaunched, "Heap Fetches": plans.HeapFetches,
	}
	blockValues = map[string]string{
		"Shared Hit Blocks": plans.SharedHit, "Shared Read Blocks": plans.SharedRead, "Shared Dirtied Blocks": plans.SharedDirtied,
		"Shared Written Blocks": plans.SharedWritten, "Local Hit Blocks": plans.LocalHit, "Local Read Blocks": plans.LocalRead,
		"Temp Read Blocks": plans.TempRead, "Temp Written Blocks": plans.TempWritten,
	}
	blockKeys = slices.Collect(maps.Values(blockValues))
)

// valuesOf leaves out the zeros that only some formats print.
func valuesOf(g *group) map[string]float64 {
	room := 0
	if slices.ContainsFunc(g.fields, func(f field) bool { return strings.HasSuffix(f.name, " Blocks") && blockValues[f.name] != "" }) {
		room = len(blockValues) + 6 // fillBlocks is going to add all, beside the costs, rows and times
	}
	values := make(map[string]float64, room)
	for _, f := range g.fields {
		keys := plainValues
		if strings.HasSuffix(f.name, " Blocks") {
			keys = blockValues
		}
		if key := keys[f.name]; key != "" {
			if _, seen := values[key]; seen { // a worker's, whose indentation is lost
				continue
			}
			if value, known := f.number(); known {
				values[key] = value
			}
		} else if strings.HasPrefix(f.name, "Rows Removed by ") {
			value, _ := f.number()
			addTo(values, plans.RowsRemoved, value)
		}
	}
	if loops, ran := values[plans.Loops]; ran && loops == 0 {
		delete(values, plans.Time)
		delete(values, plans.Rows)
	}
	for _, process := range append([]*group{g}, g.below("Workers")...) {
		addWork(values, process)
	}
	return values
}

// addWork adds what the leader or one worker reports by itself.
func addWork(values map[string]float64, g *group) {
	amount := func(name string) float64 {
		value, _ := g.number(name)
		return value
	}
	addSpace := func(place string, kilobytes float64) {
		if place == "Disk" {
			addTo(values, plans.Disk, kilobytes*kilobyte)
		} else {
			raiseTo(values, plans.Memory, kilobytes*kilobyte)
		}
	}
	addSpace(g.text("Sort Space Type"), amount("Sort Space Used"))
	addSpace(g.text("Storage"), amount("Maximum Storage"))
	addSpace("Disk", amount("Disk Usage"))
	addSpace("Memory", amount("Peak Memory Usage"))
	for _, sorts := range append(g.below("Full-sort Groups"), g.below("Pre-sorted Groups")...) {
		for _, place := range [...]string{"Disk", "Memory"} {
			for _, space := range sorts.below("Sort Space " + place) {
				peak, _ := space.number("Peak Sort Space Used")
				addSpace(place, peak)
			}
		}
	}
	raiseTo(values, plans.Batches, max(amount("Hash Batches"), amount("HashAgg Batches")))
	addTo(values, plans.ExactBlocks, amount("Exact Heap Blocks"))
	addTo(values, plans.LossyBlocks, amount("Lossy Heap Blocks"))
}

func addTo(values map[string]float64, key string, value float64) {
	if value > 0 {
		values[key] += value
	}
}

func raiseTo(values map[string]float64, key string, value float64) {
	if value > values[key] {
		values[key] = value
	}
}

// statementValues returns the figures of triggers and of JIT. The caller reads the times.
func statementValues(top *group) map[string]float64 {
	values := map[string]float64{}
	add := func(key string, g *group, name string) {
		if value, known := g.number(name); known {
			values[key] += value
		}
	}
	for _, trigger := range top.below("Triggers") {
		add(plans.TriggerTime, trigger, "Time")
	}
	for _, jit := range top.below("JIT") {
		add(plans.JITFunctions, jit, "Functions")
		for _, timing := range jit.below("Timing") {
			add(plans.JITTime, timing, "Total")
		}
	}
	return values
}
