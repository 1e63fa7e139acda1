package pgbench

import (
	"bufio"
	"path"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgbench/txnlog"
)

// Logs reads the transaction logs of one call, and later joins them, and progress
// lines that were saved apart, to the summaries of their runs.
type Logs struct {
	// skip is the start of each run that is left out.
	skip time.Duration
	// column is "lag" or "retries" if the user said what a seventh column is.
	column      string
	percentiles []float64
	reader      *txnlog.Reader
	files       map[*block.File]*logFile
}

// NewLogs takes the values of --skip, --log-column and --percentiles.
func NewLogs(skip time.Duration, column string, percentiles []float64) *Logs {
	return &Logs{skip, column, percentiles, txnlog.NewReader(skip), map[*block.File]*logFile{}}
}

type logFile struct {
	*block.File
	pending *txnlog.Pending
	log     *txnlog.Log
	// first is the file of the first thread of the same process.
	first *logFile
}

// loggedRun is the merged threads of one pgbench process.
type loggedRun struct {
	*txnlog.Log
	files []*logFile
	// summary is nil if the run has none.
	summary *invocation
	// summaryInDoubt says that its summary is probably there, but cannot be told from others.
	summaryInDoubt bool
	// shortThread is a file that ends long before the others, or nil.
	shortThread *logFile
}

func (r *loggedRun) block() *block.Block { return r.files[0].Blocks[0] }

func (r *loggedRun) origin() measure.Origin {
	return measure.Origin{Source: r.files[0].Source, Line: 1}
}

func (r *loggedRun) note(draft note.Draft) {
	r.files[0].Notes = append(r.files[0].Notes, draft.In(r.files[0].Source))
}

// Read hands a log's text to the reader, which may finish it in the background.
func (l *Logs) Read(file *block.File, content *bufio.Reader) error {
	source := file.Source
	pending, err := l.reader.Read(source, content, func(log *txnlog.Log) string {
		return path.Join(path.Dir(source), processName(stemOf(source), log, nil))
	})
	l.files[file] = &logFile{File: file, pending: pending}
	file.Blocks = []*block.Block{{Kind: block.Log, Format: logFormat, Number: 1, FirstLine: 1}}
	return err
}

// await describes a log file once its reader is done.
func (f *logFile) await() {
	f.log = f.pending.Wait()
	b := f.Blocks[0]
	b.LastLine, b.Content = f.log.Damage.Lines, unit.Plural(int(f.log.Whole.Total()), "transaction")
	if f.log.Aggregate {
		b.Content += ", aggregated"
	}
	f.noteDamage(f.log.Damage)
}

func (l *Logs) logsAmong(files []*block.File) []*logFile {
	logs := group.Map(files, func(f *block.File) *logFile { return l.files[f] })
	return group.Filter(logs, func(f *logFile) bool { return f != nil })
}

// Join finishes all pgbench runs once the files have their places: it turns the
// logs into measurements, and looks at each run's course. It returns the notes
// that belong to no run.
func (l *Logs) Join(files []*block.File) ([]measure.Note, error) {
	logs := l.logsAmong(files)
	if err := checkPooledThreads(logs); err != nil {
		return nil, err
	}
	runs, invocations := mergeThreads(logs), invocationsIn(files)
	notes := joinStandardError(files)
	matchLogs(runs, invocations)
	for _, run := range runs {
		if run.Kept.Total() == 0 && l.skip > 0 {
			return nil, l.skipTooLongError(run.files[0].Source, float64(run.End-run.Start)/1000)
		}
		run.setLeader()
		l.measureLog(run, timelinePoints(len(runs)))
		if run.summary == nil {
			invocations = append(invocations, &invocation{file: run.files[0].File, block: run.block(), log: run})
		}
	}
	noteCopiedLogs(runs)
	for _, in := range invocations {
		if err := l.skipStart(in); err != nil {
			return nil, err
		}
		in.notePace(l.skip > 0)
	}
	if l.skip > 0 && len(invocations) == 0 {
		notes = append(notes, note.SkipNotApplied.Say("--skip changed nothing: it applies to pgbench's logs and progress lines, and the input has none.").In(""))
	}
	shortenScriptPaths(files)
	return notes, nil
}

// timelinePoints shares out the room in a result, so that it stays small with many runs.
func timelinePoints(runs int) int { return min(256, max(16, 8192/runs)) }

// mergeThreads makes one run of the files of each process.
func mergeThreads(logs []*logFile) []*loggedRun {
	type process struct {
		first *logFile
		group string
	}
	return group.Map(group.By(logs, func(f *logFile) process { return process{f.first, f.Group} }), func(files []*logFile) *loggedRun {
		run := &loggedRun{files: files, Log: txnlog.Merge(group.Map(files, func(f *logFile) *txnlog.Log { return f.log }))}
		run.shortThread = findShortThread(files)
		for _, file := range files {
			file.pending, file.log = nil, nil // frees the threads' counts
		}
		return run
	})
}

// setLeader makes the run's files companions of its summary, or else of its first file.
func (r *loggedRun) setLeader() {
	leader := r.files[0].File
	if r.summary != nil {
		leader = r.summary.file
	}
	for _, file := range r.files {
		if file.File == leader {
			file.Leader = nil
			continue
		}
		file.Leader, file.Labels = leader, leader.Labels
		if r.summary != nil {
			file.Blocks[0].PartOf = r.summary.block.Run
		}
	}
}
