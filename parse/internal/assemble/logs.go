package assemble

import (
	"bufio"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgbench/txnlog"
)

// LogOptions steer the reading of pgbench logs.
type LogOptions struct {
	// Skip is the start of each run that is left out.
	Skip time.Duration
	// Column is "lag" or "retries" if the user said what a seventh column is.
	Column string
}

type logFile struct {
	pending *txnlog.Pending
	*txnlog.Log
	// first is the file of the first thread of the same process.
	first *File
}

// loggedRun is the merged threads of one pgbench process.
type loggedRun struct {
	*txnlog.Log
	files []*File
	// summary is nil if the run has none.
	summary *invocation
	// unplaced says that its summary is probably there, but cannot be told from others.
	unplaced bool
	// shortThread is a file that ends long before the others, or nil.
	shortThread *File
}

func (r *loggedRun) block() *Block { return &r.files[0].Blocks[0] }

func (r *loggedRun) origin() measure.Origin {
	return measure.Origin{Source: r.files[0].Source, Line: 1}
}

func (r *loggedRun) note(note measure.Note) {
	note.Source = r.files[0].Source
	r.files[0].Notes = append(r.files[0].Notes, note)
}

// ReadLog hands a log's text to a reader, which may finish it in the background.
func (f *File) ReadLog(format string, reader *txnlog.Reader, content *bufio.Reader) error {
	source := f.Source
	pending, err := reader.Read(source, content, func(log *txnlog.Log) string {
		return path.Join(path.Dir(source), processName(stemOf(source), log, nil))
	})
	if err != nil {
		return err
	}
	f.log = &logFile{pending: pending}
	f.Blocks = []Block{{Format: format, number: 1, Block: block.Block{FirstLine: 1}}}
	return nil
}

// awaitLog describes a log file once its reader is done.
func (f *File) awaitLog() {
	f.log.Log = f.log.pending.Wait()
	block := &f.Blocks[0]
	block.LastLine, block.Content = f.log.Damage.Lines, unit.Plural(int(f.log.Whole.Total()), "transaction")
	if f.log.Aggregate {
		block.Content += ", aggregated"
	}
	f.noteDamage(f.log.Damage)
}

// finishLogs turns the logs into measurements, and looks at the course of every pgbench run.
func (a *assembly) finishLogs() error {
	if err := a.checkPooledThreads(); err != nil {
		return err
	}
	runs, invocations := a.loggedRuns(), a.invocations()
	matchLogs(runs, invocations)
	for _, run := range runs {
		if run.Kept.Total() == 0 && a.options.Logs.Skip > 0 {
			return a.skipTooLong(run.files[0].Source, float64(run.End-run.Start)/1000)
		}
		run.join()
		a.measureLog(run, timelinePoints(len(runs)))
		if run.summary == nil {
			invocations = append(invocations, &invocation{file: run.files[0], block: run.block(), log: run})
		}
	}
	noteCopiedLogs(runs)
	for _, in := range invocations {
		if err := a.skipStart(in); err != nil {
			return err
		}
		in.notePace(a.options.Logs.Skip > 0)
	}
	a.noteUnusedSkip(len(invocations))
	return nil
}

// timelinePoints shares out the room in a result, so that it stays small with many runs.
func timelinePoints(runs int) int { return min(256, max(16, 8192/runs)) }

func (a *assembly) loggedRuns() []*loggedRun {
	logs := group.Filter(a.files, func(f *File) bool { return f.log != nil })
	type process struct {
		first *File
		group string
	}
	return group.Map(group.By(logs, func(f *File) process { return process{f.log.first, f.Group} }), func(files []*File) *loggedRun {
		run := &loggedRun{files: files, Log: txnlog.Merge(group.Map(files, func(f *File) *txnlog.Log { return f.log.Log }))}
		run.shortThread = shortThread(files)
		for _, file := range files {
			file.log.pending, file.log.Log = nil, nil // frees the threads' counts
		}
		return run
	})
}

// join makes the run's files companions of its summary, or else of its first file.
func (r *loggedRun) join() {
	leader := r.files[0]
	if r.summary != nil {
		leader = r.summary.file
	}
	for _, file := range r.files {
		if file == leader {
			file.leader = nil
			continue
		}
		file.leader, file.Labels = leader, leader.Labels
		if r.summary != nil {
			file.Blocks[0].partOf = r.summary.block.Run
		}
	}
}

// invocation is one pgbench run, with what is known of its course.
type invocation struct {
	file  *File
	block *Block
	// progress is the block that holds its progress lines, if any does.
	progress *Block
	log      *loggedRun
}

// invocations lists the runs that pgbench printed, and its lone tps figures.
func (a *assembly) invocations() []*invocation {
	var all []*invocation
	byFile := map[*File][]*invocation{}
	for _, file := range a.files {
		for i := range file.Blocks {
			if block := &file.Blocks[i]; file.leader == nil && block.Format == "pgbench" {
				in := &invocation{file: file, block: block}
				if len(block.Timelines) > 0 {
					in.progress = block
				}
				all, byFile[file] = append(all, in), append(byFile[file], in)
			}
		}
	}
	for _, file := range a.files {
		if file.leader == nil {
			continue
		}
		// Standard error in a file of its own holds the same runs, in the same order.
		var progress []*Block
		for i := range file.Blocks {
			if block := &file.Blocks[i]; block.Format == "pgbench" && len(block.Timelines) > 0 {
				progress = append(progress, block)
			}
		}
		summaries := byFile[file.leader]
		paired := len(summaries) == len(progress) && !slices.ContainsFunc(summaries, func(in *invocation) bool { return in.progress != nil })
		for i, block := range progress {
			if paired {
				summaries[i].progress, block.partOf = block, summaries[i].block.Run
			} else {
				all = append(all, &invocation{file: file, block: block, progress: block})
			}
		}
	}
	return all
}

func (a *assembly) skipTooLong(source string, length float64) error {
	return fmt.Errorf("%s: --skip %s leaves nothing of this run, which covers %s; skip less", source, a.options.Logs.Skip, unit.Duration(length))
}
