package text

import (
	"os"
	"slices"

	"github.com/pgverdict/pgverdict/internal/scratch"
)

// mostHeld is how much of a text waits in memory while it may yet be refused.
const mostHeld = 96 << 20

// spill has the chunks beyond that in a temporary file. Where there is no room for one, they stay in memory after all.
type spill struct {
	file   *os.File
	sizes  []int
	isFull bool
	// after has the chunks that came once it was full, and err is the first failure to read one back.
	after []string
	err   error
}

func (s *spill) add(chunk []byte) {
	var err error
	if s.file == nil && !s.isFull {
		s.file, err = scratch.File()
	}
	if err == nil && !s.isFull {
		_, err = s.file.Write(chunk)
	}
	if s.isFull = s.isFull || err != nil; s.isFull {
		s.after = append(s.after, string(chunk))
	} else {
		s.sizes = append(s.sizes, len(chunk))
	}
}

func (s *spill) all(yield func(string) bool) {
	var room []byte
	var at int64
	for _, size := range s.sizes {
		room = slices.Grow(room[:0], size)[:size]
		if _, err := s.file.ReadAt(room, at); err != nil {
			s.err = err
			return
		}
		if at += int64(size); !yield(string(room)) {
			return
		}
	}
	slices.Values(s.after)(yield)
}

func (s *spill) close() {
	if s.file != nil {
		_ = s.file.Close() // its content is no longer wanted
	}
	*s = spill{}
}
