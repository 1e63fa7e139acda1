package serverlog

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/record"
)

// The most that is kept of other programs' lines, for one log and for all.
const (
	mostForeignBytes = 4 << 20
	allForeignBytes  = 4 * mostForeignBytes
)

// Read takes a whole file. The buffer of its content should hold 64 KiB, by which the layout is told.
func (r *Reader) Read(source string, content *bufio.Reader) (*Log, error) {
	pattern, err := r.options.pattern()
	if err != nil {
		return nil, err
	}
	// An error comes again when the lines are read.
	head, _ := content.Peek(content.Size())
	if err := entry.CheckShape(head); err != nil {
		return nil, fmt.Errorf("%s:1: %w", source, err)
	}
	log := &Log{source: source, shortestStep: -1}
	f := &file{Reader: r, log: log, writer: record.NewWriter(&r.records)}
	summary, err := entry.Scan(content, pattern, f)
	if log.stretches = f.writer.Close(); err == nil {
		err = r.records.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	if err := f.refusal(summary); err != nil {
		return nil, err
	}
	log.offsets = summary.Offsets
	if !summary.Escaped {
		log.lineStep = 1
	}
	log.Block = block.Block{Kind: block.Witness, Format: summary.Format, FirstLine: f.entries.first, LastLine: summary.Lines, Content: f.content(summary)}
	f.ranges.finish(log)
	f.addNotes(summary)
	return log, nil
}

// file is a log while it is read.
type file struct {
	*Reader
	log     *Log
	writer  *record.Writer
	record  record.Record
	ranges  zoneRanges
	english int

	entries, damaged, translated, cut, foreign lines
	// missed are the foreign lines that look like the log's, and lost those for which there was no room.
	missed, lost lines
	// unowned are the durations without a statement or a process, and begun the statements without a duration.
	unowned, begun lines
	// undated are the entries that matter and have no date.
	undated lines
}

// lines counts some, and remembers the first.
type lines struct{ count, first int }

func (l *lines) add(number int) {
	if l.count++; l.count == 1 {
		l.first = number
	}
}

func (f *file) Entry(e *entry.Entry) {
	f.entries.add(e.Line)
	f.ranges.add(e.Time)
	sql, outcome := f.record.Of(e)
	switch outcome {
	case record.Damaged:
		f.damaged.add(e.Line)
	case record.Translated:
		f.translated.add(e.Line)
	case record.Kept:
		f.keep(sql)
		if e.Cut {
			f.cut.add(e.Line)
		}
	}
}

func (f *file) keep(sql []byte) {
	r, log, folded := &f.record, f.log, ""
	if len(sql) > 0 {
		folded = f.folder.Fold(sql)
	}
	f.writer.Write(r, folded)
	if log.records++; r.Kind.ShowsEnglish() {
		f.english++
	}
	if r.Kind.IsTimedStep() && (log.shortestStep < 0 || r.Duration < log.shortestStep) {
		log.shortestStep = r.Duration
	}
	if !isDated(r.Time) {
		f.undated.add(r.Line)
	}
	if r.Kind == record.Bare && r.PID == 0 {
		f.unowned.add(r.Line)
	} else if !r.Kind.IsTimedStep() && !r.Kind.HasTexts() {
		f.begun.add(r.Line)
	}
}

func (f *file) NewestFirst() { f.writer.Reverse() }

func (f *file) Damaged(number int) { f.damaged.add(number) }

func (f *file) Foreign(number int, line []byte) {
	// CloudNativePG quotes in JSON the two lines by which the server announces its csvlog.
	has := func(sign string) bool { return bytes.Contains(line, []byte(sign)) }
	if slices.ContainsFunc([]string{"LOG:  ", ",LOG,", `"error_severity"`}, has) && !bytes.HasPrefix(line, []byte(`{"level":`)) {
		f.missed.add(number)
	}
	f.foreign.add(number)
	const overhead = 9
	size := len(line) + overhead
	if f.lost.count > 0 || len(f.log.Foreign)+overhead*len(f.log.ForeignLines)+size > mostForeignBytes || f.foreignBytes+size > allForeignBytes {
		f.lost.add(number)
		return
	}
	f.foreignBytes += size
	f.log.Foreign, f.log.ForeignLines = append(append(f.log.Foreign, line...), '\n'), append(f.log.ForeignLines, number)
}

const useEnglish = "Set lc_messages = 'C' in postgresql.conf, and reload."

// refusal lets a few translated entries pass, since one session may have its own lc_messages.
func (f *file) refusal(summary entry.Summary) error {
	switch {
	case f.translated.count > f.english:
		return fmt.Errorf("%s:%d: this server's log is not in English, and only English messages can be read; set lc_messages=C on the server", f.log.source, f.translated.first)
	case f.entries.count > 0:
		return nil
	case f.options.Prefix != "" && summary.Format == entry.Stderr:
		return fmt.Errorf("%s:%d: no line starts as --log-line-prefix %q says; give it as SHOW log_line_prefix prints it, or leave it out", f.log.source, max(1, f.missed.first), f.options.Prefix)
	}
	return fmt.Errorf("%s:%d: no entry of a server's log can be read", f.log.source, max(1, f.damaged.first))
}

func (f *file) content(summary entry.Summary) string {
	content := phrase.Counted(f.entries.count, "entry", "entries")
	if summary.Format == entry.Stderr {
		content += fmt.Sprintf(", prefix %q", summary.Prefix)
	}
	if summary.Wrapper != "" {
		content += ", in " + summary.Wrapper
	}
	return content
}

func (f *file) addNotes(summary entry.Summary) {
	say := func(of lines, draft note.Draft) {
		if of.count > 0 {
			f.log.Notes = append(f.log.Notes, draft.At(measure.Origin{Source: f.log.source, Line: of.first}))
		}
	}
	inLines := func(of lines) string { return phrase.Counted(of.count, "line", "lines") }
	inEntries := func(of lines) string { return phrase.Counted(of.count, "entry", "entries") }
	say(f.damaged, note.LogDamaged.Say("%s of the log could not be read, being cut, garbled or without the start of an entry.", inLines(f.damaged)))
	say(f.translated, note.LogDamaged.Say("%s in another language could not be read.", inEntries(f.translated)).Advise(useEnglish))
	say(f.missed, note.LogDamaged.Say("%s of the server could not be read, for a prefix or a format unlike that of the others.", inLines(f.missed)).
		Advise("Put each format in a file of its own. If --log-line-prefix was given, check it."))
	say(f.cut, note.LogCut.Say("Only the first MiB was read of %s.", inEntries(f.cut)))
	if f.foreign.count > f.missed.count {
		say(f.foreign, note.LogMingled.Say("The file has %s that the server did not write.", inLines(lines{count: f.foreign.count - f.missed.count})))
	}
	say(f.lost, note.LogDamaged.Say("From here on, %s of other programs went unread, being too many.", inLines(f.lost)).
		Advise("If they hold results, save them in a file of their own."))
	if isDated(f.log.first) {
		say(f.undated, note.LogUndated.Say("The log has dates, but not on %s. Those count only if all of the log is of one run.", inEntries(f.undated)))
	}
	if summary.CutShort {
		say(lines{1, summary.Lines}, note.LogCut.Say("The last line has no line end, so it may be cut."))
	}
	if f.begun.count > 0 {
		say(f.unowned, note.LooseDurations.Say("Durations stand apart from their statements, and no process ID was found. With several sessions at once, they are mixed up.").
			Advise("Add %p to log_line_prefix, or name its place with --log-line-prefix."))
	}
	if f.log.shortestStep < 0 {
		say(f.begun, note.LogUntimed.Say("The log has %s, but no durations.", phrase.Counted(f.begun.count, "statement", "statements")))
	}
}
