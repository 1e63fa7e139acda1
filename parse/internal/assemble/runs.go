package assemble

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// identifyRuns gives every run an ID, labels and a date. Companions take their leader's run.
//
//	two.txt, with two pgbench summaries  two.txt:1 and two.txt:14, and two.txt for the rest
//	q1.txt, with psql's timings          q1.txt
//	io.after.csv and io.before.csv       one run, named after the first
func identifyRuns(files []*block.File, labels *labeller) []measure.Run {
	count := 0
	for _, file := range files {
		count += group.Count(file.Blocks, isInvocation)
	}
	taken, runs := make(map[string]int, count), slices.Grow([]measure.Run(nil), count)
	identify := func(file *block.File, run *measure.Run, id string) {
		taken[id]++
		if taken[id] > 1 { // one file given twice
			id = fmt.Sprintf("%s (%d)", id, taken[id])
		}
		run.ID, run.Excluded = id, cmp.Or(file.Excluded, run.Excluded)
		if date := cmp.Or(file.Date, file.Headings.DateAt(run.Line)); run.Date == nil && date != "" {
			run.Date = &date
		}
		if record := file.Record; record != nil {
			run.Start, run.Looks, run.MarginPct = cmp.Or(run.Start, new(measure.Instant(record.Start.UnixMicro()))), record.Looks, record.MarginPct
		}
		runs = group.Append(runs, *run)
	}
	byGroup := map[string]*measure.Run{}
	for _, file := range group.Filter(files, func(f *block.File) bool { return f.Leader == nil }) {
		invocations := group.Filter(file.Blocks, isInvocation)
		for _, b := range invocations {
			b.Run.Labels = labels.at(file, b, b.LastLine, nil)
			identify(file, b.Run, file.Source+":"+strconv.Itoa(b.FirstLine))
		}
		switch kind := file.Kind(); {
		case len(invocations) == 1 && !file.Has(func(b *block.Block) bool { return b.OtherRuns }):
			file.Run = invocations[0].Run
		case kind == block.Settings:
			file.Run = &measure.Run{}
		case kind != block.Results && byGroup[file.Group] != nil:
			file.Run = byGroup[file.Group]
		default:
			file.Run = &measure.Run{Labels: sharedLabels(file, labels), Origin: measure.Origin{Source: file.Source, Line: file.Blocks[0].FirstLine}}
			if kind != block.Results {
				byGroup[file.Group] = file.Run
			}
			identify(file, file.Run, file.Source)
		}
	}
	for _, file := range group.Filter(files, func(f *block.File) bool { return f.Leader != nil }) {
		file.Run = file.Leader.Run
		for _, b := range file.Blocks {
			b.Run = nil
		}
	}
	return runs
}

func isInvocation(b *block.Block) bool { return b.Run != nil }

// sharedLabels are those that hold for all that a file measured.
func sharedLabels(file *block.File, all *labeller) measure.Labels {
	var shared measure.Labels
	for _, b := range file.Blocks {
		if !b.Samples.Any(block.Traits.Counts) {
			continue
		}
		if labels := all.at(file, b, b.LastLine, nil); shared == nil {
			shared = labels
		} else if !label.Contains(labels, shared) {
			shared = label.Shared(shared, labels)
		}
	}
	return label.Merge(shared, file.Labels)
}
