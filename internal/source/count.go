package source

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const maxFiles, firstMembers = 200_000, 2000

func tooManyFiles(name string) error {
	return fmt.Errorf("%s: over the limit of 200,000 files in one call", name)
}

// countFiles stops once it is past most. It follows no link and opens no archive, so the walk may find more.
func countFiles(path string, most int) (count int) {
	folder, err := os.Open(path)
	if err != nil {
		return 0 // the walk tells of it
	}
	defer func() { _ = folder.Close() }() // only read
	for count <= most && err == nil {
		var entries []os.DirEntry
		entries, err = folder.ReadDir(1024)
		for _, entry := range entries {
			switch {
			case isClutter(entry.Name()), count > most:
			case entry.IsDir():
				count += countFiles(filepath.Join(path, entry.Name()), most-count)
			default:
				count++
			}
		}
	}
	return count
}

// opened is the outermost file that is being read, and the number of files before it.
type opened struct {
	name string
	// section is nil for a pipe.
	section *io.SectionReader
	before  int
}

// archiveHasTooMany counts ahead, once, where the first members of an archive took so little of it that it may have.
func (w *Walker) archiveHasTooMany() bool {
	if w.counting || w.opened.section == nil || w.files-w.opened.before != firstMembers || 2*firstMembers*w.progress.Size < maxFiles*w.progress.Read {
		return false
	}
	ahead := Walker{files: w.opened.before, counting: true}
	again := io.NewSectionReader(w.opened.section, 0, w.opened.section.Size())
	_ = ahead.startAt(Stream{Content: again}, again, func(Stream) error { return nil }) // the walk itself tells of any damage
	return ahead.files > maxFiles
}
