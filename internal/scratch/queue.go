package scratch

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
)

// Queue keeps chunks of bytes in order: in memory up to MostHeld, and the rest in a temporary file.
// Where there is no room for that, they stay in memory after all.
type Queue struct {
	MostHeld int
	// Err is the first failure to read a chunk back.
	Err error

	first []string
	total int
	// sizes are those of the chunks in the file, and last came once that was full.
	file  *os.File
	sizes []int
	last  []string
}

// Add copies the chunk.
func (q *Queue) Add(chunk []byte) {
	switch q.total += len(chunk); {
	case q.total <= q.MostHeld:
		q.first = append(q.first, string(chunk))
	case q.last == nil && q.spill(chunk) == nil:
		q.sizes = append(q.sizes, len(chunk))
	default:
		q.last = append(q.last, string(chunk))
	}
}

// Write is Add for those that need a writer.
func (q *Queue) Write(chunk []byte) (int, error) {
	q.Add(chunk)
	return len(chunk), nil
}

func (q *Queue) spill(chunk []byte) (err error) {
	if q.file == nil {
		if q.file, err = File(); err != nil {
			return err
		}
	}
	_, err = q.file.Write(chunk)
	return err
}

// All yields the chunks. Check Err afterwards.
func (q *Queue) All(yield func(string) bool) {
	q.each(yield, func(chunk []byte) bool { return yield(string(chunk)) })
}

// CopyTo writes all the chunks.
func (q *Queue) CopyTo(w io.Writer) (err error) {
	q.each(func(chunk string) bool {
		_, err = io.WriteString(w, chunk)
		return err == nil
	}, func(chunk []byte) bool {
		_, err = w.Write(chunk)
		return err == nil
	})
	return cmp.Or(err, q.Err)
}

// each goes through the chunks while the calls return true. One from the file is valid until the next.
func (q *Queue) each(held func(string) bool, spilled func([]byte) bool) {
	for _, chunk := range q.first {
		if !held(chunk) {
			return
		}
	}
	var room []byte
	var at int64
	for _, size := range q.sizes {
		room = slices.Grow(room[:0], size)[:size]
		if _, err := q.file.ReadAt(room, at); err != nil {
			q.Err = fmt.Errorf("its temporary copy cannot be read: %w", err)
			return
		}
		if at += int64(size); !spilled(room) {
			return
		}
	}
	slices.Values(q.last)(held)
}

// Close forgets the chunks.
func (q *Queue) Close() {
	if q.file != nil {
		_ = q.file.Close() // its content is no longer wanted
	}
	*q = Queue{}
}
