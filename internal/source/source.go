// Package source turns a path into named streams of UTF-8 text, whatever
// folders, archives, compression and encoding lie between.
package source

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Stream is one file. Its Content is valid until the visit returns.
type Stream struct {
	// Name is how messages refer to it.
	Name string
	// Path is its place inside the input, with slashes; empty if it is the input.
	Path string
	// Content fails with errors that leave it to the caller to add Name. It has a method Size if it lies on disk as it is.
	Content io.Reader
	// Lines, if Content was decoded from a mail, has the number in the file of each of its lines.
	Lines []int
	// Skipped is the reason why it has no Content, if there is one.
	Skipped string
}

const stdinName = "stdin"

// Visit receives the streams one by one. An error ends the walk.
type Visit func(Stream) error

// Walker opens the inputs of one call.
type Walker struct {
	// Stdin is what the path "-" stands for.
	Stdin io.Reader
	// Watch, if set, is called after every read, by the goroutine that reads.
	Watch func(Progress)

	// expected has the paths of the whole call, and counted says that their files have been.
	expected []string
	counted  bool
	// members counts those of the files that lay in archives, and readBefore the bytes of the outermost ones that are done.
	files, members int
	readBefore     int64
	progress       Progress
	opened         opened
	// listed has the entries of the folders that were counted, until their turn.
	listed map[string][]fs.DirEntry
	// outermost serves one file after another.
	outermost *bufio.Reader
	// counting marks a walk that only counts the members of an archive.
	counting bool
}

// Progress says how far the reading has come.
type Progress struct {
	// Name is that of the current file or member.
	Name string
	// Read and Size are in bytes, of the outermost file. Size is 0 if unknown.
	Read, Size int64
}

// Walk visits the file at path, or every file below it, in the order of their
// names; a tar's members come as they are stored. Damage to an archive is an
// error however little of it the visits read.
func (w *Walker) Walk(path string, visit Visit) error {
	if err := w.countExpected(path); err != nil {
		return err
	}
	if path == "-" {
		return w.start(Stream{Name: stdinName, Content: w.Stdin}, visit)
	}
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("%s: %s", path, cause(err))
	}
	if info.IsDir() {
		return w.walkFolder(path, "", []fs.FileInfo{info}, visit)
	}
	return w.open(path, "", visit)
}

// walkFolder follows links; parents holds the folders above, to catch loops.
func (w *Walker) walkFolder(root, inside string, parents []fs.FileInfo, visit Visit) error {
	folder := filepath.Join(root, inside)
	entries, err := w.list(folder)
	if err != nil {
		return w.refuse(folder, inside, err, visit)
	}
	for entry, content := range readAhead(folder, entries) {
		if path := filepath.Join(inside, entry.Name()); content != nil {
			err = w.startHeld(filepath.Join(root, path), path, content, visit)
		} else {
			err = w.walkEntry(root, path, parents, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Walker) walkEntry(root, inside string, parents []fs.FileInfo, visit Visit) error {
	path := filepath.Join(root, inside)
	skip := func(reason string) error {
		return w.deliver(Stream{Name: filepath.ToSlash(path), Path: filepath.ToSlash(inside), Skipped: reason}, visit)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return w.refuse(path, inside, err, visit)
	case err != nil:
		return skip("it is a link that leads nowhere (" + cause(err) + ")")
	case info.Mode().IsRegular():
		return w.open(path, inside, visit)
	case !info.IsDir():
		return skip("it is not a regular file")
	}
	for _, parent := range parents {
		if os.SameFile(parent, info) {
			return skip("it is a link to a folder above it")
		}
	}
	return w.walkFolder(root, inside, append(parents, info), visit)
}

func (w *Walker) open(path, inside string, visit Visit) error {
	file, err := os.Open(path)
	if err != nil {
		return w.refuse(path, inside, err, visit)
	}
	defer func() { _ = file.Close() }() // only read
	return w.start(Stream{Name: filepath.ToSlash(path), Path: filepath.ToSlash(inside), Content: file}, visit)
}

// startHeld takes a file that has been read.
func (w *Walker) startHeld(path, inside string, whole []byte, visit Visit) error {
	content := bytes.NewReader(whole)
	return w.startAt(Stream{Name: filepath.ToSlash(path), Path: filepath.ToSlash(inside), Content: content}, io.NewSectionReader(content, 0, content.Size()), visit)
}

// refuse passes on a file or folder inside an input that may not be read, as lost+found
// and a server's own files may not. Whether it is missed depends on what lies beside it.
func (w *Walker) refuse(path, inside string, err error, visit Visit) error {
	refusal := fmt.Errorf("%s: %s", path, cause(err))
	if inside == "" || !errors.Is(err, fs.ErrPermission) {
		return refusal
	}
	return w.deliver(Stream{Name: filepath.ToSlash(path), Path: filepath.ToSlash(inside), Content: &checked{err: fs.ErrPermission}}, visit)
}

// start takes a stream that comes straight from the system.
func (w *Walker) start(stream Stream, visit Visit) error {
	return w.startAt(stream, seekable(stream.Content), visit)
}

// startAt takes the same content as a section too, if it lies on a disk.
func (w *Walker) startAt(stream Stream, section *io.SectionReader, visit Visit) error {
	w.readBefore += w.progress.Read
	w.progress, w.opened = Progress{}, opened{name: stream.Name, section: section}
	defer func() { w.opened = opened{} }()
	if section == nil && !w.counting {
		w.opened.replay = &replay{from: stream.Content}
		stream.Content = w.opened.replay
	}
	f := file{walker: w, visit: visit, name: stream.Name, path: stream.Path}
	if section != nil {
		w.progress.Size = section.Size()
		f.random = io.NewSectionReader(countedAt{section, w}, 0, section.Size())
	}
	f.content = &checked{from: counted{stream.Content, w}, walker: w}
	return f.unwrap()
}

// seekable returns what is left of a regular file, and nil for anything else.
func seekable(r io.Reader) *io.SectionReader {
	file, isFile := r.(*os.File)
	if !isFile {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	offset, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	return io.NewSectionReader(file, offset, info.Size()-offset)
}

func (w *Walker) deliver(stream Stream, visit Visit) error {
	if w.files++; w.files > maxFiles {
		return tooManyFiles(cmp.Or(w.opened.name, stream.Name))
	}
	if w.opened.replay != nil && stream.Path == "" { // it holds no archive
		w.opened.replay.forget()
	}
	return visit(stream)
}

// isClutter reports the names that version control, file systems and their managers leave behind.
func isClutter(name string) bool {
	switch name {
	case ".git", ".hg", ".svn", ".DS_Store", "__MACOSX", "Thumbs.db", "lost+found":
		return true
	}
	return strings.HasPrefix(name, "._")
}

// cause strips the operation and the path, which messages word themselves.
func cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}

// WalkSome is Walk for those of the paths below a folder that are listed, or for all if none is.
func (w *Walker) WalkSome(folder string, paths []string, visit Visit) error {
	if paths == nil {
		return w.Walk(folder, visit)
	}
	if err := w.countExpected(paths[0]); err != nil {
		return err
	}
	for _, path := range paths {
		inside, err := filepath.Rel(folder, path)
		if err == nil && !isClutter(filepath.Base(path)) {
			err = w.walkEntry(folder, inside, nil, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
