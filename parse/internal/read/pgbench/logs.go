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
	// pending has the files that are still being read, and parts those that are done.
	pending map[*block.File]*txnlog.Pending
	parts   map[*block.File][]*logFile
}

// NewLogs takes the values of --skip, --log-column and --percentiles.
func NewLogs(skip time.Duration, column string, percentiles []float64) *Logs {
	return &Logs{skip, column, percentiles, txnlog.NewReader(skip), map[*block.File]*txnlog.Pending{}, map[*block.File][]*logFile{}}
}

// logFile is what a file holds of one run, which is all of it unless logs were joined.
type logFile struct {
	*block.File
	block *block.Block
	log   *txnlog.Log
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

func (r *loggedRun) block() *block.Block { return r.files[0].block }

func (r *loggedRun) origin() measure.Origin {
	return measure.Origin{Source: r.files[0].Source, Line: r.block().FirstLine}
}

func (r *loggedRun) note(draft note.Draft) {
	origin := r.origin()
	if len(r.files[0].Blocks) == 1 {
		origin.Line = 0
	}
	r.files[0].Notes = append(r.files[0].Notes, draft.At(origin))
}

// Read hands a log's text to the reader, which may finish it in the background.
func (l *Logs) Read(file *block.File, content *bufio.Reader) error {
	source := file.Source
	pending, err := l.reader.Read(source, content, func(log *txnlog.Log) string {
		return path.Join(path.Dir(source), processName(stemOf(source), log, nil))
	})
	l.pending[file] = pending
	file.Blocks = []*block.Block{{Kind: block.Log, Format: logFormat, Number: 1, FirstLine: 1}}
	return err
}

// Await gives a log file a block for each of its runs, once its reader is done.
func (l *Logs) Await(file *block.File) {
	pending := l.pending[file]
	if pending == nil {
		return
	}
	delete(l.pending, file)
	read := pending.Wait()
	file.Blocks = nil
	for i, log := range read.Runs {
		b := &block.Block{
			Kind: block.Log, Format: logFormat, Number: i + 1, FirstLine: log.FirstLine, LastLine: log.LastLine,
			Content: unit.Plural(int(log.Whole.Total()), "transaction"),
		}
		if log.Aggregate {
			b.Content += ", aggregated"
		}
		file.Blocks, l.parts[file] = append(file.Blocks, b), append(l.parts[file], &logFile{File: file, block: b, log: log})
	}
	noteDamage(file, read.Damage)
	noteJoined(file, read.Runs)
}

// logsAmong leaves out the runs whose blocks were not picked.
func (l *Logs) logsAmong(files []*block.File) []*logFile {
	var logs []*logFile
	for _, file := range files {
		logs = append(logs, group.Filter(l.parts[file], func(f *logFile) bool { return !file.Picked || f.block == file.Blocks[0] })...)
	}
	return logs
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
		l.measureLog(run, timelinePoints(len(runs)))
		if run.summary == nil {
			invocations = append(invocations, &invocation{file: run.files[0].File, block: run.block(), log: run})
		}
	}
	setLeaders(runs)
	noteCopiedLogs(runs)
	for _, in := range invocations {
		if err := l.skipStart(in); err != nil {
			return nil, err
		}
		in.findPace(l.skip > 0)
	}
	if l.skip > 0 && len(invocations) == 0 {
		notes = append(notes, note.SkipNotApplied.Say("--skip changed nothing: it applies to logs and progress lines, and the input has none.").In(""))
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
			file.log = nil // frees the threads' counts
		}
		return run
	})
}

// setLeaders makes each run's files companions of its summary, or else of its first file.
// A file of several runs stays a leader if any of them needs it to.
func setLeaders(runs []*loggedRun) {
	leads := map[*block.File]bool{}
	for _, run := range group.Filter(runs, func(r *loggedRun) bool { return r.summary == nil }) {
		leads[run.files[0].File], run.files[0].Leader = true, nil
	}
	for _, run := range runs {
		leader, whole := run.files[0].File, run.block().Run
		if run.summary != nil {
			leader, whole = run.summary.file, run.summary.block.Run
		}
		for _, file := range run.files {
			if file.block.PartOf = whole; !leads[file.File] {
				file.Leader, file.Labels = leader, leader.Labels
			}
		}
	}
}
