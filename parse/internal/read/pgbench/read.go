// Package pgbench reads what pgbench prints to the terminal, from 9.x to 18, and
// joins it with the transaction logs that package txnlog reads.
//
// Read works on one file, and makes a block of each run. Logs works on all files
// of a call: it finds each log's summary, applies --skip, and notes stalls and warm-up.
package pgbench

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// The names of the two formats.
const (
	Format    = "pgbench"
	logFormat = "pgbench-log"
)

var (
	banner = regexp.MustCompile(`^pgbench \((\d+(?:\.\d+)*[a-z]*\d*)(?:.*, server (\d+(?:\.\d+)*[a-z]*\d*))?.*\)$`)
	// preparation is what pgbench prints before a run starts, or under -i.
	preparation = regexp.MustCompile(`^(starting vacuum.*|end\.|dropping old tables\.\.\.|` +
		`creating (tables|primary keys|foreign keys|\d+ partitions)\.\.\.|generating data.*\.\.\.|` +
		`\d+( of \d+)? tuples .*done.*|vacuum(ing)?\.\.\.(done\.)?|set (primary|foreign) keys?\.\.\.|` +
		`done in [\d.]+ s \(.*\)\.|NOTICE: table "pgbench_\w+" does not exist.*|` +
		`(pgbench: )?setting random seed to \d+|\(ignoring this error and continuing anyway\))$`)
	clientAbort = regexp.MustCompile(`^(starting vacuum\.\.\.end\. ?)?(pgbench: (error|fatal): )?[Cc]lient \d+ (script \d+ )?aborted\b`)
	runAbort    = regexp.MustCompile(`^(pgbench: )?(\w+: )?Run was aborted`)
	// aside may stand in the middle of a run's output without ending it.
	aside = regexp.MustCompile(`^((ERROR|FATAL|WARNING|NOTICE|DETAIL|HINT|CONTEXT|LINE \d+): .*|\^|` +
		`pgbench: (error|fatal|warning|detail|hint): .*|[\[(<]?(\.\.\.+|…|snip)[\])>]?)$`)
)

// Opens knows the lines with which pgbench's output begins.
func Opens(line string) bool {
	return strings.HasPrefix(line, "pgbench (") || strings.HasPrefix(line, "starting vacuum") || strings.HasPrefix(line, "transaction type: ") || strings.HasPrefix(line, "progress: ")
}

// reader splits a file into runs.
type reader struct {
	doc  *text.Doc
	runs []*run
	// open is the run that the next line may continue, or nil.
	open *run
	// adjacent says that the last line that was not blank was pgbench's.
	adjacent bool
	// fullTPS says that a tps line was seen with all that pgbench prints on it.
	fullTPS bool
	// room holds the latest match.
	room [3]string
}

// Read returns a block for each run in the lines that are still unclaimed, and
// one for each stretch of bare tps lines. Damage is reported in doc's notes.
func Read(doc *text.Doc) ([]block.Block, error) {
	r := &reader{doc: doc}
	for i, line := range doc.Lines {
		if doc.ChangesVoice(i) {
			r.open, r.adjacent = nil, false
		}
		folded := text.Fold(line.Text)
		if folded == "" {
			continue
		}
		if !line.Claimed && r.readLine(i, folded) {
			doc.Claim(i, i)
			r.adjacent = true
			continue
		}
		r.passForeignLine(i)
	}
	r.attributeLateErrors()
	return r.blocks(), nil
}

// readLine reads the line at index i, and reports whether it is pgbench's.
func (r *reader) readLine(i int, line string) bool {
	if w, value := findWording(line); w != nil {
		return r.currentScript() != nil && r.readScriptLine(i, line) || r.readSummaryLine(i, line, w, value)
	}
	if m := banner.FindStringSubmatch(line); m != nil {
		r.startRun(i).setVersions(m[1], m[2])
		return true
	}
	switch {
	case clientAbort.MatchString(line):
		r.runInProgress(i).abort(i, "a client was aborted")
	case runAbort.MatchString(line):
		r.abortLastRun(i)
	case preparation.MatchString(line), line == "done." && r.adjacent:
		if r.open != nil && (r.open.hasSummary() || len(r.open.progress) > 0) {
			r.open = nil
		}
	case aside.MatchString(line):
		return r.adjacent && (r.open != nil && !r.open.has(fieldTPS) || strings.HasPrefix(line, "pgbench: "))
	default:
		return r.readProgressLine(i, line) || r.readScriptLine(i, line) || r.readRareSummaryLine(i, line)
	}
	return true
}

// passForeignLine ends a summary at a line that is not pgbench's. A run that has
// only progress lines stays open, since other programs may write to the terminal meanwhile.
func (r *reader) passForeignLine(i int) {
	if r.open != nil && r.open.hasSummary() {
		if r.isCutAt(i) && r.open.has(fieldWorkload) && r.open.hasResults() && !r.open.has(fieldTPS) {
			r.noteUnreadable(i)
		}
		r.open = nil
	}
	r.adjacent = false
}

func (r *reader) startRun(i int) *run {
	r.open = newRun(i)
	r.open.follows = r.adjacent
	r.runs = append(r.runs, r.open)
	return r.open
}

// runInProgress returns the run for a line that is printed while a run lasts.
func (r *reader) runInProgress(i int) *run {
	if r.open == nil || r.open.hasSummary() {
		return r.startRun(i)
	}
	r.open.last = i
	return r.open
}

// abortLastRun handles "Run was aborted", which pgbench prints after the summary.
func (r *reader) abortLastRun(i int) {
	if len(r.runs) == 0 {
		r.startRun(i)
	}
	last := r.runs[len(r.runs)-1]
	last.abort(i, "pgbench says that its results are incomplete")
	if r.adjacent {
		last.last = i
	}
	r.open = nil
}

// attributeLateErrors handles standard error that was saved after standard
// output: errors that no summary follows belong to the summary before them.
//
//	tps = 5120.403312 (without initial connection time)
//	pgbench: error: client 3 aborted in command 4 ...    aborts the run above
func (r *reader) attributeLateErrors() {
	for i := 1; i < len(r.runs); i++ {
		late, before := r.runs[i], r.runs[i-1]
		if late.aborted == "" || late.hasSummary() || len(late.labels) > 0 || !before.hasSummary() {
			continue
		}
		if late.follows || len(late.progress) == 0 {
			before.abort(late.abortedAt, late.aborted)
			late.aborted = ""
		}
	}
}

// isCutAt reports whether line i is the file's last, and has no line end.
func (r *reader) isCutAt(i int) bool {
	return r.doc.CutShort && i == len(r.doc.Lines)-1
}

// noteUnreadable notes a line that starts like a measurement and is not used.
func (r *reader) noteUnreadable(i int) {
	line := strings.TrimSpace(r.doc.Lines[i].Text)
	if r.isCutAt(i) {
		r.doc.Note(i, note.Truncated.Say("The file ends in the middle of %.80q, so that line was not used.", line).
			Advise("Copy the file again once pgbench has finished."))
		return
	}
	r.doc.Note(i, note.BadLines.Say("The figure in %.80q cannot be read, so the line was not used.", line).
		Advise("Restore the line as pgbench printed it, with a decimal point and no digit grouping."))
}
