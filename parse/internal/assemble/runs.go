package assemble

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
)

// identifyRuns gives every invocation, and every file or pair of files that
// holds none, an ID, labels and a date.
func (a *assembly) identifyRuns() {
	taken := map[string]int{}
	var runs []*measure.Run
	identify := func(file *File, run *measure.Run, id string) {
		if taken[id]++; taken[id] > 1 { // one file given twice
			id = fmt.Sprintf("%s (%d)", id, taken[id])
		}
		run.ID = id
		if date := cmp.Or(file.Date, file.headings.dateAt(run.Line)); run.Date == nil && date != "" {
			run.Date = &date
		}
		runs = append(runs, run)
	}
	byGroup := map[string]*measure.Run{}
	for _, file := range a.files {
		if file.leader != nil {
			continue
		}
		invocations := 0
		for _, block := range file.Blocks {
			if block.Run != nil {
				invocations++
				block.Run.Labels = a.labelsAt(file, block.LastLine, block.Labels)
				identify(file, block.Run, fmt.Sprintf("%s:%d", file.Source, block.FirstLine))
				file.run = block.Run
			}
		}
		switch {
		case invocations == 1 && !slices.ContainsFunc(file.Blocks, func(b Block) bool { return b.Run == nil && b.Format == "pgbench" }):
		case file.Kind == paths.Settings:
			file.run = &measure.Run{}
		case file.Kind != paths.Results && byGroup[file.Group] != nil:
			file.run = byGroup[file.Group]
		default:
			file.run = &measure.Run{Labels: a.sharedLabels(file), Origin: measure.Origin{Source: file.Source, Line: file.Blocks[0].FirstLine}}
			if file.Kind != paths.Results {
				byGroup[file.Group] = file.run
			}
			identify(file, file.run, file.Source)
		}
	}
	for _, file := range a.files {
		if file.leader != nil {
			file.joinLeader()
		}
	}
	for _, run := range runs {
		a.set.Runs = append(a.set.Runs, *run)
	}
}

// sharedLabels are those that hold for all that a file measured.
func (a *assembly) sharedLabels(file *File) measure.Labels {
	var shared measure.Labels
	for _, block := range file.Blocks {
		if !slices.ContainsFunc(block.Samples, counts) {
			continue
		}
		if labels := a.labelsAt(file, block.LastLine, block.Labels); shared == nil {
			shared = labels
		} else {
			shared = label.Shared(shared, labels)
		}
	}
	return label.Merge(shared, file.Labels)
}

// joinLeader makes a companion part of its leader's run. Progress lines in a
// file of their own are then not an interrupted run, but an abort still counts.
func (f *File) joinLeader() {
	f.run = f.leader.run
	for i := range f.Blocks {
		block := &f.Blocks[i]
		if block.Run == nil {
			continue
		}
		if block.Run.Excluded == "aborted" {
			f.run.Excluded = block.Run.Excluded
			for _, summary := range f.leader.Blocks {
				if summary.Run != nil {
					summary.Run.Excluded = block.Run.Excluded
				}
			}
		}
		if block.Run.Excluded == "interrupted" {
			f.Notes = slices.DeleteFunc(f.Notes, func(n measure.Note) bool { return n.Code == "truncated" })
		}
		block.Run = nil
	}
}

func (f *File) runOf(block Block) *measure.Run { return cmp.Or(block.Run, block.partOf, f.run) }

// shortenScriptPaths names pgbench's scripts without their folders, where that
// confuses none within a variant: each variant may have its own copy.
func (a *assembly) shortenScriptPaths() {
	var named []measure.Labels
	paths := map[[2]string]string{}
	for _, file := range a.files {
		for _, block := range file.Blocks {
			if whole := block.Labels[label.Workload]; strings.Contains(whole, "/") {
				key := [2]string{label.Key(file.Labels), path.Base(whole)}
				if other, seen := paths[key]; seen && other != whole {
					return
				}
				named, paths[key] = append(named, block.Labels), whole
			}
		}
	}
	for _, labels := range named {
		labels[label.Workload] = path.Base(labels[label.Workload])
	}
}
