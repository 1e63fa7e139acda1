package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
)

const maxFiles, firstMembers = 200_000, 2000

func tooManyFiles(name string) error {
	return fmt.Errorf("%s: over the limit of 200,000 files in one call", name)
}

// countFiles stops once it is past most. It follows no link and opens no archive, so the walk may find more.
func (w *Walker) countFiles(path string, most int) (count int) {
	entries, err := listFolder(path, most)
	if err != nil {
		return 0 // the walk tells of it
	}
	if w.listed == nil {
		w.listed = map[string][]fs.DirEntry{}
	}
	w.listed[filepath.Clean(path)] = entries
	for i := 0; i < len(entries) && count <= most; i++ {
		if entries[i].IsDir() {
			count += w.countFiles(filepath.Join(path, entries[i].Name()), most-count)
		} else {
			count++
		}
	}
	return count
}

// list returns a folder's entries in the order of their names.
func (w *Walker) list(folder string) (entries []fs.DirEntry, err error) {
	entries, known := w.listed[folder]
	if delete(w.listed, folder); !known {
		entries, err = listFolder(folder, maxFiles)
	}
	slices.SortFunc(entries, func(x, y fs.DirEntry) int { return strings.Compare(x.Name(), y.Name()) })
	return entries, err
}

// listFolder leaves out clutter, and stops once it has more than so many files.
func listFolder(path string, most int) (all []fs.DirEntry, err error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }() // only read
	for files := 0; files <= most; {
		entries, err := folder.ReadDir(1024)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return isClutter(e.Name()) })
		all, files = append(all, entries...), files+group.Count(entries, func(e fs.DirEntry) bool { return e.Type().IsRegular() })
	}
	return all, nil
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
