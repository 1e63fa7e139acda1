package record

import (
	"bytes"
	"slices"

	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/spool"
)

// Writer puts the records of one file into a spool.
type Writer struct {
	open *encoder
	// A file that is to be reversed is held in batches, each of which becomes a stretch.
	reverses  bool
	batch     []heldRecord
	bytes     int
	stretches []Stretch
}

type heldRecord struct {
	Record
	statement string
}

// NewWriter starts at the end of the spool.
func NewWriter(to *spool.Spool) *Writer { return &Writer{open: newEncoder(to)} }

// Reverse has the records replayed from the last to the first. It must come before any.
func (w *Writer) Reverse() { w.reverses = true }

// Write takes the statement as a folded text, which is empty if there is none.
func (w *Writer) Write(r *Record, statement string) {
	if !w.reverses {
		w.open.add(r, statement)
		return
	}
	held := heldRecord{*r, statement}
	held.Message, held.Detail, held.Context = nil, bytes.Clone(r.Detail), bytes.Clone(r.Context)
	if r.Kind.HasTexts() {
		held.Message = bytes.Clone(r.Message)
	}
	const overhead, batchBytes = 200, 2 << 20
	w.batch = append(w.batch, held)
	if w.bytes += overhead + len(statement) + len(held.Message) + len(held.Detail) + len(held.Context); w.bytes > batchBytes {
		w.endStretch()
	}
}

func (w *Writer) endStretch() {
	for _, held := range slices.Backward(w.batch) {
		w.open.add(&held.Record, held.statement)
	}
	w.stretches = append(w.stretches, w.open.stretch())
	w.open, w.batch, w.bytes = newEncoder(w.open.to), w.batch[:0], 0
}

// Close gives the stretches in the order in which to replay them.
func (w *Writer) Close() []Stretch {
	w.endStretch()
	slices.Reverse(w.stretches)
	return w.stretches
}
