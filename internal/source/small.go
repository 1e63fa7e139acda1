package source

import (
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/pgverdict/pgverdict/internal/group"
)

// Up to filesAhead files of less than smallFile bytes are read before their turn.
const smallFile, filesAhead = 64 << 10, 128

var rooms = sync.Pool{New: func() any { return new([smallFile]byte) }}

// readAhead has the content of each entry that is a small regular file, and nil for the others. It reads on all cores.
func readAhead(folder string, entries []fs.DirEntry) [][]byte {
	const leastShared = 16 // fewer are read sooner than a core wakes
	read := func(entry fs.DirEntry) []byte {
		if !entry.Type().IsRegular() || isClutter(entry.Name()) {
			return nil
		}
		return readSmall(folder + string(filepath.Separator) + entry.Name())
	}
	if len(entries) < leastShared {
		return group.Map(entries, read)
	}
	return group.MapOnAllCores(entries, read)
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
