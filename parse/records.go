package parse

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"path"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/runrecord"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// streamRecord reads one of collect's own files. What it says of the machine counts as settings.
func (r *reading) streamRecord(file *block.File, content *bufio.Reader) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Source, err)
	}
	record, err := runrecord.Decode(data)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Source, err)
	}
	b := &block.Block{Kind: block.Settings, Format: runrecord.Format, Number: 1, FirstLine: 1, LastLine: bytes.Count(data, []byte("\n")), Content: "the experiment"}
	if record.Variant != "" {
		b.Content, b.Settings = fmt.Sprintf("round %d of %s", record.Round, record.Variant), record.Setup
		r.records[path.Dir(file.Source)] = record
	}
	file.Blocks = []*block.Block{b}
	return nil
}

// isOfUnfinishedRun spares the readers files that may be cut anywhere.
func (r *reading) isOfUnfinishedRun(source string) bool {
	record := r.records[path.Dir(source)]
	return record != nil && !record.Finished
}

// applyRecords gives the files of each collected run its record, and leaves out those of a run that did not finish.
func (r *reading) applyRecords(files []*block.File) (kept []*block.File) {
	for _, folder := range group.By(files, func(f *block.File) string { return path.Dir(f.Source) }) {
		record := r.records[path.Dir(folder[0].Source)]
		switch {
		case record == nil:
		case !record.Finished:
			about := &block.File{Source: path.Dir(folder[0].Source), Path: path.Dir(folder[0].Path)}
			about.SetAside("collect did not finish this run")
			folder = []*block.File{about}
		default:
			for _, file := range folder {
				takeRecord(file, record)
			}
		}
		kept = append(kept, folder...)
	}
	return kept
}

// takeRecord makes the times of a run's plans details, since EXPLAIN ran beside the timed statements.
func takeRecord(file *block.File, record *runrecord.Record) {
	if file.Record = record; path.Base(file.Source) != runrecord.Plans {
		return
	}
	for _, b := range file.Blocks {
		b.Samples.Update(func(s *block.Sample) {
			if s.Role == measure.Primary {
				s.Role = measure.Detail
			}
		})
	}
}
