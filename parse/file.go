package parse

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/runrecord"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/clock"
	"github.com/pgverdict/pgverdict/parse/internal/ledger"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
	"github.com/pgverdict/pgverdict/parse/internal/rank"
	"github.com/pgverdict/pgverdict/parse/internal/read/headings"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgbench"
	"github.com/pgverdict/pgverdict/parse/internal/read/prose"
	"github.com/pgverdict/pgverdict/parse/internal/read/psql"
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

// reading is what the files of one call share.
type reading struct {
	Options
	buffer      *bufio.Reader
	workers     *workers
	logs        *pgbench.Logs
	serverLogs  *serverlog.Reader
	serverLogOf map[*block.File]*serverlog.Log
	// records has that of each folder which collect made.
	records map[string]*runrecord.Record
	// zone is that of Options.Zone, or nil.
	zone *time.Location
	// remembered has the names of the files that went into the stored results so far.
	remembered map[string]bool
	// fits tests a path against the pattern, if there is one.
	fits func(string) bool
}

func newReading(options Options) (*reading, error) {
	r := &reading{Options: options, buffer: bufio.NewReaderSize(nil, sniffBytes), fits: func(string) bool { return true }}
	r.remembered, r.records = map[string]bool{}, map[string]*runrecord.Record{}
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
		read.Skipped = "it is a binary file"
	// Named by itself, a text with this heading may be a mail that quotes a report.
	case isOwnOutput(head) || file.Path != "" && bytes.Contains(head, []byte("\nHow this was computed\n-----")):
		read.Skipped = "it is a report that pgverdict wrote"
	default:
		for _, f := range streamedFormats() {
			if f.detect(head) {
				return read, f.stream(r, read, content)
			}
		}
		if file.Path != "" && len(head) == sniffBytes {
			return read, r.readLong(read, content, head, file.Lines, r.queueText)
		}
		return read, r.queueText(read, content, file.Lines)
	}
	return read, nil
}

func (r *reading) streamLog(file *block.File, content *bufio.Reader) error {
	return r.logs.Read(file, content)
}

func (r *reading) streamStored(file *block.File, content *bufio.Reader) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Source, err)
	}
	if file.Stored = stored.Decode(file.Source, data); file.Stored == nil {
		return r.readText(file, bytes.NewReader(data), nil)
	}
	return nil
}

// textReader is readText or queueText.
type textReader func(file *block.File, content io.Reader, lines []int) error

// readText lets every reader have its turn on one file.
func (r *reading) readText(file *block.File, content io.Reader, lines []int) error {
	saved, err := text.Load(file.Source, content)
	if err != nil {
		return postpone(file, err)
	}
	return readSaved(file, saved, lines, r.Options)
}

// queueText leaves that to the workers, once the file is in memory.
func (r *reading) queueText(file *block.File, content io.Reader, lines []int) error {
	saved, err := text.Load(file.Source, content)
	if err != nil {
		return postpone(file, err)
	}
	r.workers.add(file, func() error { return readSaved(file, saved, lines, r.Options) })
	return nil
}

func readSaved(file *block.File, saved *text.Saved, lines []int, options Options) error {
	doc, err := saved.Clean(lines)
	if err != nil {
		return postpone(file, err)
	}
	doc.Decimal = options.Decimal
	if len(options.Values) > 0 {
		doc.Value = options.Values[0]
	}
	tables := options.tables()
	untimed, err := takeTurns(file, doc, textFormats(tables))
	if err != nil || file.Broken != nil {
		return err
	}
	for _, f := range lastResorts(tables) {
		// Advice on a table comes before the other notes, and so is not kept back by them.
		if file.Has(f.yieldsTo) || len(doc.Notes) > 0 && f.writer != byAnyProgram {
			continue
		}
		if err := f.readInto(file, doc); err != nil || file.Broken != nil {
			return err
		}
	}
	slices.SortStableFunc(file.Blocks, func(a, b *block.Block) int { return a.FirstLine - b.FirstLine })
	ledger.Audit(doc, file.Blocks)
	file.Plain = readPlain(file, doc, untimed)
	if len(file.Blocks) == 0 {
		if file.Path == "" && file.Plain == nil {
			ledger.Explain(doc)
		}
		skip(file, doc)
	} else {
		finish(file, doc)
	}
	file.Notes = doc.Notes
	rank.EmptyRestating(file)
	return nil
}

// postpone leaves the error of a file inside a folder until it is known whether results lie beside it.
func postpone(file *block.File, err error) error {
	if file.Path == "" {
		return err
	}
	cause := strings.TrimPrefix(strings.TrimPrefix(err.Error(), file.Source), ": ")
	if after, hasLine := strings.CutPrefix(cause, ":"); hasLine {
		cause = "line " + after
	}
	file.Blocks, file.Broken, file.Skipped = nil, err, "it cannot be read ("+cause+")"
	return nil
}

var clientError = regexp.MustCompile(`^((pgbench|psql): (error|fatal|FATAL)|connection to .* failed|could not connect)`)

// skip gives the first thing that a reader said of the file as the reason.
func skip(file *block.File, doc *text.Doc) {
	file.Skipped, file.ErrorLines = "no measurement was found in it", psql.ErrorLines(doc)
	file.Failed = slices.ContainsFunc(doc.Lines, func(line text.Line) bool { return clientError.MatchString(line.Text[:min(len(line.Text), 200)]) })
	if len(doc.Notes) > 0 {
		file.Skipped += fmt.Sprintf(" (line %d: %s)", doc.Notes[0].Line, strings.TrimSuffix(doc.Notes[0].Message, "."))
	}
}

// finish reads what the text around the blocks says about them. The text is then let go.
func finish(file *block.File, doc *text.Doc) {
	for i, b := range file.Blocks {
		b.Number = i + 1
	}
	file.Prose = prose.Outline(doc, file.Blocks)
	file.Headings = headings.Find(doc, file.Blocks, file.Prose)
	hash := sha256.New()
	var piece []byte
	for i, line := range doc.Lines {
		if piece = append(append(piece, line.Text...), '\n'); len(piece) > 4096 || i == len(doc.Lines)-1 {
			_, _ = hash.Write(piece) // a hash never fails
			piece = piece[:0]
		}
	}
	hash.Sum(file.Digest[:0])
}
