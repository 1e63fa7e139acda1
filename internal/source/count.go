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

// Expect names files and folders that will be walked, so that too many files in all of them are refused before any is read.
func (w *Walker) Expect(paths ...string) { w.expected = append(w.expected, paths...) }

// countExpected is for the first walk. It takes that one's path if nothing was expected.
func (w *Walker) countExpected(path string) error {
	if w.counted {
		return nil
	}
	if w.counted = true; w.expected == nil {
		w.Expect(path)
	}
	count := w.files
	for _, expected := range w.expected {
		if info, err := os.Stat(expected); err == nil && info.IsDir() {
			count += w.countFiles(expected, maxFiles-count)
		} else {
			count++
		}
		if count > maxFiles {
			return tooManyFiles(expected)
		}
	}
	return nil
}

// opened is the outermost file that is being read.
type opened struct {
	name string
	// section is nil for a pipe, and replay for all else.
	section *io.SectionReader
	replay  *replay
}

// refuseAhead counts the members of all archives, once, where the first took so little of the input that there may be too many.
func (w *Walker) refuseAhead() error {
	if w.members != firstMembers || w.counting || w.opened.replay == nil && 2*firstMembers*w.sizeOfAll() < maxFiles*(w.readBefore+w.progress.Read) {
		return nil
	}
	// The walk itself tells of any damage.
	ahead, pass := Walker{counting: true, counted: true}, func(Stream) error { return nil }
	if r := w.opened.replay; r != nil {
		_ = ahead.startAt(Stream{Content: r.again()}, nil, pass)
	} else if s := w.opened.section; w.opened.name == stdinName {
		_ = ahead.startAt(Stream{Content: io.NewSectionReader(s, 0, s.Size())}, s, pass)
	}
	for _, path := range w.expected {
		if info, err := os.Stat(path); ahead.files <= maxFiles && path != "-" && err == nil && (info.IsDir() || info.Mode().IsRegular()) {
			_ = ahead.Walk(path, pass)
		}
	}
	if ahead.files > maxFiles {
		return tooManyFiles(w.opened.name)
	}
	return nil
}

// sizeOfAll is in bytes, and need not be exact.
func (w *Walker) sizeOfAll() (size int64) {
	for _, path := range w.expected {
		_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error { // the function never fails
			if err == nil && info.Mode().IsRegular() {
				size += info.Size()
			}
			return nil
		})
	}
	return max(size, w.progress.Size)
}
