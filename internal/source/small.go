package source

import (
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/pgverdict/pgverdict/internal/group"
)

// Up to filesAhead files of less than smallFile bytes are read before their turn.
const smallFile, filesAhead = 64 << 10, 64

var rooms = sync.Pool{New: func() any { return new([smallFile]byte) }}

// readAhead yields each entry with its content if it is a small regular file, and else with nil. Other cores read the next ones meanwhile.
func readAhead(folder string, entries []fs.DirEntry) iter.Seq2[fs.DirEntry, []byte] {
	read := func(entry fs.DirEntry) []byte {
		if !entry.Type().IsRegular() {
			return nil
		}
		return readSmall(folder + string(filepath.Separator) + entry.Name())
	}
	return func(yield func(fs.DirEntry, []byte) bool) {
		const first = 8 // so few are read sooner than a core wakes
		batch := entries[:min(len(entries), first)]
		for contents, rest := group.Map(batch, read), entries[len(batch):]; len(batch) > 0; {
			next, ready := rest[:min(len(rest), filesAhead)], make(chan [][]byte, 1)
			if len(next) == 0 {
				close(ready)
			} else {
				go func() { ready <- group.MapOnAllCores(next, read) }()
			}
			for i, entry := range batch {
				if !yield(entry, contents[i]) {
					return
				}
			}
			batch, contents, rest = next, <-ready, rest[len(next):]
		}
	}
}

// readSmall takes half the system calls of package os, which counts in a folder of thousands of runs.
// It returns nil for a larger file, and after any failure, which that package is left to word.
func readSmall(path string) []byte {
	file, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = syscall.Close(file) }() // only read
	room := rooms.Get().(*[smallFile]byte)
	defer rooms.Put(room)
	for size := 0; size < len(room); {
		n, err := syscall.Read(file, room[size:])
		if err != nil {
			break
		} else if n == 0 {
			return slices.Clone(room[:size])
		}
		size += n
	}
	return nil
}
