// Package sysbench reads what the database tests of sysbench print, from 0.4 to 1.1, sysbench-tpcc included.
package sysbench

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	banner  = regexp.MustCompile(`^sysbench v?(\d+\.\d+[\w.-]*)(?: \(using .*\)|: multi-threaded system evaluation benchmark)?$`)
	threads = regexp.MustCompile(`^Number of threads: (\d{1,9})$`)
	rate    = regexp.MustCompile(`^Target transaction rate: (\d{1,9})/sec$`)
	every   = regexp.MustCompile(`^Report intermediate results every (\d{1,9}) second`)
	fatal   = regexp.MustCompile(`^(FATAL|PANIC): \S`)
	// chatter is what sysbench and its usual scripts print that says nothing of a result.
	chatter = regexp.MustCompile(`^(Initializing (random number generator|worker threads).*|Random number generator seed .*|Threads started!|` +
		`Report checkpoint\(s\) at .*|Forcing shutdown in \d+ seconds|Warmup time: \d+s|Warming up for \d+ seconds\.\.\.|` +
		`(Debug mode|Additional request validation) enabled\.|Validation checks: on\.|(Time|Event) limit exceeded, exiting\.\.\.|Done\.|` +
		`\(last message repeated \d+ times\)|No DB drivers specified, using \w+|(WARNING|ALERT|DEBUG|NOTICE): .*|DB SCHEMA \S+|` +
		`Doing OLTP test\.|Running [\w-]+ OLTP test|Skipping BEGIN/COMMIT|Doing read-only test|Using .*(distribution.*|for starting transactions|on the id column|test tables)|` +
		`Not using auto_inc on the id column|Maximum number of requests for OLTP test is limited to \d+|` +
		`(Creating|Dropping|Prewarming|Preloading) (tables?|a secondary index|secondary indexes)\b.*|(Inserting|Creating) \d+ records in.*|` +
		`Adding (indexes|FK) \d+ \.\.\.|Waiting on tables \d+ sec|loading tables: \d+ for warehouse: \d+)$`)
)

const opening = "Running the test with following options:"

// reader splits a file into runs.
type reader struct {
	doc  *text.Doc
	runs []*run
	// open is the run that the next line may continue, or nil.
	open *run
	// adjacent says that the last line that was not blank was sysbench's.
	adjacent bool
}

// Read returns a block for each run. Damage is reported in doc's notes.
func Read(doc *text.Doc) ([]block.Block, error) {
	if !slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return text.ContainsAny(line.Text, marks()...) }) {
		return nil, nil
	}
	r := &reader{doc: doc}
	for i, line := range doc.Lines {
		if doc.ChangesVoice(i) {
			r.open, r.adjacent = nil, false
		}
		folded := text.Fold(line.Text)
		if folded == "" {
			continue
		}
		if r.adjacent = !line.Claimed && r.readLine(i, folded); r.adjacent {
			doc.Claim(i, i)
		} else if r.open != nil && r.open.endsAtForeignLine() {
			r.open = nil
		}
	}
	return r.blocks(), nil
}

// marks are pieces of text of which any output of sysbench has one.
func marks() []string {
	return []string{" per sec.", "thds: ", "] threads: ", opening, "sysbench 0.", "sysbench 1."}
}

// readLine reads the line at index i, and reports whether it is sysbench's.
func (r *reader) readLine(i int, line string) bool {
	switch {
	case banner.MatchString(line):
		r.startRun(i).labels["sysbench_version"] = banner.FindStringSubmatch(line)[1]
	case line == opening:
		r.runToSetUp(i, func(run *run) bool { return run.announced }).announced = true
	case threads.MatchString(line):
		r.runToSetUp(i, func(run *run) bool { return run.threads != "" }).threads = threads.FindStringSubmatch(line)[1]
	case r.readProgressLine(i, line), r.readSummaryLine(i, line):
	case r.open == nil:
		return false
	case rate.MatchString(line):
		r.open.rate = rate.FindStringSubmatch(line)[1]
	case every.MatchString(line):
		r.open.interval = lex.NewFigure(i, every.FindStringSubmatch(line)[1]).Value * 1000
	case fatal.MatchString(line) && (r.adjacent || !r.open.summary.isBegun()):
		if r.open.fatal == "" {
			r.open.fatal, r.open.fatalAt = line, i
		}
	case !chatter.MatchString(line):
		return false
	}
	r.open.last = i
	return true
}

func (r *reader) startRun(i int) *run {
	r.open = newRun(i)
	r.runs = append(r.runs, r.open)
	return r.open
}

// runToSetUp returns the run for a line that is printed before any result, and only once.
func (r *reader) runToSetUp(i int, hasIt func(*run) bool) *run {
	if run := r.open; run != nil && !hasIt(run) && !run.summary.isBegun() && len(run.progress) == 0 && run.fatal == "" && r.adjacent {
		return run
	}
	return r.startRun(i)
}

// isCutAt reports whether line i is the file's last, and has no line end.
func (r *reader) isCutAt(i int) bool { return r.doc.CutShort && i == len(r.doc.Lines)-1 }

// noteUnreadable notes a line that starts like a measurement and is not used.
func (r *reader) noteUnreadable(i int, line string) {
	draft := note.BadLines.Say("The figures in %.80q cannot be read, so the line was not used.", line).Advise("Restore the line as sysbench printed it.")
	if r.isCutAt(i) {
		draft = note.Truncated.Say("The file ends in the middle of %.80q, so that line was not used.", line)
	}
	r.doc.Note(i, draft)
}
