package parse

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/memory"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/runrecord"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/clock"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
	"github.com/pgverdict/pgverdict/parse/internal/rank"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgbench"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog"
	"github.com/pgverdict/pgverdict/parse/internal/stored"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const sniffBytes = 64 << 10

var ownData = regexp.MustCompile(`^(record,metric,unit,|<!-- pgverdict -->|<\?xml[^>]*>\s*<testsuites name="pgverdict")`)

// isOwnOutput knows the start of a report that pgverdict wrote.
func isOwnOutput(head []byte) bool {
	return ownData.Match(head[:min(len(head), 200)]) || bytes.Contains(head, []byte(`<meta name="generator" content="pgverdict`))
}

const binaryFile = "it is a binary file"

// looksBinary reports bytes of nearly every value, as in a PDF, whose first NUL may come late.
func looksBinary(head []byte) bool {
	const tried, mostKinds = 8 << 10, 240
	var seen [256]bool
	for _, c := range head[:min(len(head), tried)] {
		seen[c] = true
	}
	return group.Count(seen[:], func(isSeen bool) bool { return isSeen }) > mostKinds
}

var printedResult = regexp.MustCompile(`(?m)(^tps = |Time: )\d`)

// skipForNULs never reads past them, since they may stand for lines or digits that were lost.
func skipForNULs(file *block.File, head []byte) {
	if file.Skipped = binaryFile; printedResult.Match(head) {
		at := measure.Origin{Source: file.Source, Line: 1 + bytes.Count(head[:bytes.IndexByte(head, 0)], []byte("\n"))}
		file.Skipped = fmt.Sprintf("it holds results, but also a NUL byte on line %d", at.Line)
		file.Notes = []measure.Note{note.BadLines.Say("The file holds results, but this line has a NUL byte, so none was used.").
			Advise("If nothing was lost there, remove the line.").At(at)}
	}
}

// reading is what the files of one call share.
type reading struct {
	Options
	buffer               *bufio.Reader
	workers              *workers
	formats, lastResorts []format
	logs                 *pgbench.Logs
	serverLogs           *serverlog.Reader
	serverLogOf          map[*block.File]*serverlog.Log
	// records has that of each folder which collect made.
	records    map[string]*runrecord.Record
	labels     label.Drafts
	precedents precedents
	// zone is that of Options.Zone, or nil.
	zone *time.Location
	// remembered has the names of the files that went into the stored results so far.
	remembered map[string]bool
	// fits tests a path against the pattern, if there is one.
	fits func(string) bool
}

func newReading(options Options) (*reading, error) {
	r := &reading{Options: options, buffer: bufio.NewReaderSize(nil, sniffBytes)}
	r.formats, r.lastResorts = textFormats(options.tables()), lastResorts(options.tables())
	r.remembered, r.records, r.precedents.byShape = map[string]bool{}, map[string]*runrecord.Record{}, map[uint64]*precedent{}
	r.logs = pgbench.NewLogs(options.Skip, options.LogColumn, options.Percentiles)
	r.serverLogs, r.serverLogOf = serverlog.NewReader(options.serverLog()), map[*block.File]*serverlog.Log{}
	var err error
	if options.Zone != "" {
		r.zone, err = clock.ParseZone(options.Zone)
	}
	if options.Pattern != "" && err == nil {
		r.fits, err = paths.Fits(options.Pattern)
	}
	return r, err
}

// readFile tells what a file holds.
func (r *reading) readFile(file File) (*block.File, error) {
	read := &block.File{Source: file.Source, Path: file.Path, Skipped: file.Skipped}
	if file.Skipped != "" || r.isOfUnfinishedRun(file.Source) {
		return read, nil
	}
	content := r.buffer
	content.Reset(file.Content)
	head, err := content.Peek(sniffBytes)
	if errors.Is(err, fs.ErrPermission) {
		return read, postpone(read, fmt.Errorf("%s: %w", file.Source, err))
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", file.Source, err)
	}
	switch {
	case len(head) < sniffBytes && len(bytes.TrimSpace(head)) == 0:
		read.Skipped = "it is empty"
	case bytes.IndexByte(head[:min(len(head), 1024)], 0) >= 0:
		skipForNULs(read, head)
	// Named by itself, a text with this heading may be a mail that quotes a report.
	case isOwnOutput(head) || file.Path != "" && bytes.Contains(head, []byte("\nHow this was computed\n-----")):
		read.Skipped = "it is a report that pgverdict wrote"
	default:
		for _, f := range streamedFormats() {
			if f.detect(head) {
				return read, f.stream(r, read, content)
			}
		}
		return read, r.readUnstreamed(read, content, head, file)
	}
	return read, nil
}

func (r *reading) readUnstreamed(read *block.File, content *bufio.Reader, head []byte, file File) error {
	sized, isSized := file.Content.(interface{ Size() int64 })
	isLongInFolder := file.Path != "" && len(head) == sniffBytes
	switch {
	case looksBinary(head):
		read.Skipped = binaryFile
		return nil
	case file.Path != "" && !isLongInFolder && bytes.HasPrefix(head, []byte("#!")) && rank.NamesScript(read) && !hasResultMarks(head):
		read.Skipped = "it is a script; name it to have its figures read"
		return nil
	case isLongInFolder && monitorBanner.Match(head[:1024]) && !hasResultMarks(head):
		return r.readAfterMonitor(read, content, file.Lines)
	case isSized && sized.Size() > text.MaxFile:
		return postpone(read, fmt.Errorf("%s: %w", file.Source, text.ErrTooLarge))
	case isLongInFolder:
		return r.readLong(read, content, head, file.Lines, r.queueText)
	}
	return r.queueText(read, content, file.Lines)
}

func (r *reading) streamLog(file *block.File, content *bufio.Reader) error {
	return r.logs.Read(file, content)
}

func (r *reading) streamStored(file *block.File, content *bufio.Reader) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Source, err)
	}
	memory.Hold(len(data))
	if file.Stored = stored.Decode(file.Source, data); file.Stored == nil {
		return r.readText(file, bytes.NewReader(data), nil)
	}
	return nil
}
