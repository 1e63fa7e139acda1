package parse

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/clock"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog"
	"github.com/pgverdict/pgverdict/parse/internal/witness"
)

// streamServerLog reads a server's log. A script may have sent a benchmark's output to the same file, so the other lines get their turn too.
func (r *reading) streamServerLog(file *block.File, content *bufio.Reader) error {
	checksum := crc32.NewIEEE()
	log, err := r.serverLogs.Read(file.Source, bufio.NewReaderSize(io.TeeReader(content, checksum), content.Size()))
	if err != nil {
		// A log is a companion, and no gate waits for it.
		err = postpone(file, err)
		file.Broken = nil
		return err
	}
	if hasResultMarks(log.Foreign) {
		if err := r.readText(file, bytes.NewReader(log.Foreign), log.ForeignLines); err != nil {
			return err
		}
		if !file.Has(func(b *block.Block) bool { return b.ByBenchmark && b.Samples.Len() > 0 }) {
			*file = block.File{Source: file.Source, Path: file.Path}
		}
	}
	b := &log.Block
	// SHA-256 of all the text would take an eighth of the time. With the ends of the log, a checksum tells copies as well.
	file.Digest = sha256.Sum256(fmt.Append(nil, checksum.Sum32(), b.LastLine, b.Watch.First, b.Watch.Last))
	b.Number, b.Watch.IsLog, b.Watch.Zones, r.serverLogOf[file] = len(file.Blocks)+1, true, log.Zones, log
	file.Blocks, file.Notes = append(file.Blocks, b), append(file.Notes, log.Notes...)
	return nil
}

func (r *reading) measureLogs(files []*block.File, at block.Clock, windows []witness.Window) ([]measure.Set, measure.Set, error) {
	span := func(s clock.Span) serverlog.Span { return serverlog.Span(s) }
	return r.serverLogs.Measure(group.Map(files, func(f *block.File) *serverlog.Log { return r.serverLogOf[f] }), at,
		group.Map(windows, func(w witness.Window) serverlog.Window {
			return serverlog.Window{Span: span(w.Span), Focus: group.Map(w.Stalls, span)}
		}), r.Percentiles)
}
