package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// caveats are what a reader of the answer alone must not miss.
func (f Findings) caveats() []string {
	var load []string
	caveats := append(Losses(f.Losses), f.Stalls.caveat()...)
	if note.Count(f.Notes, note.SlowOnly) > 0 && !slices.ContainsFunc(f.Comparisons, func(c *judge.Comparison) bool { return !metric.IsLogged(c.Metric.Name) }) {
		caveats = append(caveats, "The logs seem to have only slow executions, whose mean can fall when more become slow; compare the calls too.")
	}
	for _, change := range f.Changes {
		if change.Load && !slices.Contains(load, change.Words()) {
			load = append(load, change.Words())
		}
	}
	if len(load) > 0 {
		caveats = append(caveats, "The variants ran under different loads: "+phrase.Listed(load, 3)+".")
	}
	if count := f.Unmatched; count > 0 {
		caveats = append(caveats, fmt.Sprintf("%s on one side only %s not compared.", unit.Plural(count, "result"), phrase.Agree(count, "was", "were")))
	}
	return append(caveats, leftOut(f.Notes)...)
}

// leftOut counts the measurements that failed.
func leftOut(notes []measure.Note) []string {
	var parts []string
	if count := note.Count(notes, note.AbortedRun); count > 0 {
		parts = append(parts, unit.Plural(count, "aborted run"))
	}
	if count := note.Count(notes, note.FailedStatement); count > 0 {
		parts = append(parts, unit.Plural(count, "failed statement"))
	}
	if len(parts) == 0 {
		return nil
	}
	return []string{"Left out: " + strings.Join(parts, " and ") + "."}
}

// readingCaveats point to the warnings that weigh most.
func readingCaveats(notes []measure.Note) (caveats []string) {
	add := func(caveat string, kinds ...*note.Kind) {
		if note.Count(notes, kinds...) > 0 {
			caveats = append(caveats, caveat)
		}
	}
	add("Part of the input is damaged or incomplete; see the notes.", note.Truncated, note.BadLines)
	add("The author picked some runs, so those intervals are too narrow.", note.FilteredRuns)
	add("The statistics were reset between snapshots, so some counters lack a part; see the notes.", note.StatsReset)
	add("The statistics may have been reset between snapshots, which would make the counters wrong; see the notes.", note.MaybeReset)
	add("Snapshots or samples cover only part of a run; see the notes.", note.PartialCover)
	add("A requested checkpoint fell between the snapshots; see the notes.", note.RequestedCheckpoint)
	add("Some entries were evicted or vanished between the snapshots; see the notes.", note.EntriesEvicted, note.EntriesVanished)
	add("Some runs gave no usable value, as after a timeout or a crash, and the figures leave them out; see the notes.", note.CurveGaps, note.MissingValues, note.MissingRun, note.FailedCommand)
	add("Some of the runs that count may have failed; see the notes.", note.LooseErrors)
	add("Some cases ran another statement on each side; see the notes.", note.StatementsDiffer)
	add("The variants ran one after the other, so a drift of the machine may pass for a change.", note.NotInterleaved)
	add("Unlike runs may have been pooled; see the notes.", note.MixedStatements, note.MixedRuns, note.RatesVary)
	return caveats
}
