package pgbench

import (
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// invocation is one run of pgbench or of a program like it, with what is known of its course.
type invocation struct {
	file  *block.File
	block *block.Block
	// progress is the block that holds its progress lines, if any does.
	progress *block.Block
	log      *loggedRun
}

// invocationsIn lists the runs that a benchmark printed, and pgbench's bare tps figures. The
// progress lines in a companion, as in run1.err beside run1.out, go to its leader's runs.
func invocationsIn(files []*block.File) []*invocation {
	var all []*invocation
	byFile := map[*block.File][]*invocation{}
	for _, file := range files {
		byFile[file.Leader] = nil
	}
	for _, file := range files {
		first := len(all)
		for _, b := range file.Blocks {
			if file.Leader == nil && (b.Format == Format || b.ByBenchmark && b.Run != nil) {
				in := &invocation{file: file, block: b}
				if len(b.Timelines) > 0 {
					in.progress = b
				}
				all = group.Append(all, in)
			}
		}
		if _, leads := byFile[file]; leads {
			byFile[file] = all[first:]
		}
	}
	for _, file := range group.Filter(files, func(f *block.File) bool { return f.Leader != nil }) {
		// Standard error in a file of its own holds the same runs, in the same order.
		progress := group.Filter(file.Blocks, func(b *block.Block) bool { return b.Format == Format && len(b.Timelines) > 0 })
		summaries := byFile[file.Leader]
		paired := len(summaries) == len(progress) && !slices.ContainsFunc(summaries, func(in *invocation) bool { return in.progress != nil })
		for i, b := range progress {
			if paired {
				summaries[i].progress, b.PartOf = b, summaries[i].block.Run
			} else {
				all = append(all, &invocation{file: file, block: b, progress: b})
			}
		}
	}
	return all
}

// joinStandardError settles what output without a summary means. It returns the
// notes that belong to no run.
//
//	run1.err with an abort, beside run1.out   that run is excluded
//	errors.txt with an abort, among results   a note, since it is unclear whose it is
//	progress lines that no summary goes with  a note that the run was interrupted
func joinStandardError(files []*block.File) (loose []measure.Note) {
	hasResults := slices.ContainsFunc(files, func(f *block.File) bool { return f.Kind() == block.Results })
	for _, file := range files {
		aborted := file.Has(func(b *block.Block) bool { return b.Run != nil && b.Run.Excluded == sets.Aborted })
		switch {
		case aborted && file.Leader != nil:
			file.Leader.Excluded = sets.Aborted
		case aborted && hasResults && file.Kind() == block.Progress:
			loose = append(loose, note.LooseErrors.Say("This file reports an aborted run, "+
				"but it is not clear which measurement that spoils. None was left out for it.").
				At(measure.Origin{Source: file.Source, Line: file.Blocks[0].FirstLine}))
		}
		for _, b := range file.Blocks {
			if file.Leader == nil && b.Run != nil && b.Run.Excluded == sets.Interrupted {
				file.Notes = append(file.Notes, note.Truncated.Say("Progress lines end without a result, so this run is shown but not counted.").
					Advise("Let the run finish, and save its standard output as well as its standard error.").
					At(measure.Origin{Source: file.Source, Line: b.LastLine}))
			}
		}
	}
	return loose
}

// shortenScriptPaths makes "read.sql" of both /old/read.sql and /new/read.sql, so
// that variants with their own copies pair up. It does nothing if that would
// confuse two scripts of files with the same labels.
func shortenScriptPaths(files []*block.File) {
	var named []*block.Block
	paths := map[[2]string]string{}
	for _, file := range files {
		for _, b := range file.Blocks {
			if whole := b.Labels[label.Workload]; strings.Contains(whole, "/") {
				key := [2]string{label.Key(file.Labels), path.Base(whole)}
				if other, seen := paths[key]; seen && other != whole {
					return
				}
				named, paths[key] = append(named, b), whole
			}
		}
	}
	var shared label.Store
	for _, b := range named {
		b.Labels = shared.With(b.Labels, label.Workload, path.Base(b.Labels[label.Workload]))
	}
}
