package source

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const maxNameBytes = 4096

// archive treats the members of every kind of archive alike.
type archive struct {
	file
	layer string
	seen  map[string]bool
}

// member is an entry of an archive. It has either a reason to be skipped, or open.
type member struct {
	name    string
	mode    fs.FileMode
	skipped string
	open    func() (io.ReadCloser, error)
}

func (f file) openArchive(l layer, content *bufio.Reader) error {
	before := f.walker.files
	if err := l.list(&archive{file: f, layer: l.name, seen: map[string]bool{}}, content); err != nil {
		return err
	}
	if f.walker.files == before {
		return f.skip("it is an archive with no files in it")
	}
	return nil
}

func (m member) isFile() bool {
	return !m.mode.IsDir() && !slices.ContainsFunc(strings.Split(placeOf(m.name), "/"), isClutter)
}

func (a *archive) add(m member) error {
	if len(m.name) > maxNameBytes {
		return fmt.Errorf("%s: a member's name is over the limit of %d bytes", a.name, maxNameBytes)
	}
	if !m.isFile() {
		return nil
	}
	place := placeOf(m.name)
	if place == "" {
		return fmt.Errorf("%s: it holds a file without a name (%q); pack it again", a.name, m.name)
	}
	a.walker.members++
	if err := a.walker.refuseAhead(); err != nil {
		return err
	}
	f := a.file
	f.name, f.path, f.isMember = a.name+"/"+place, path.Join(a.path, place), true
	switch {
	case m.skipped != "", a.walker.counting:
		return f.skip(m.skipped)
	case m.mode&fs.ModeSymlink != 0:
		return f.skip("it is a link, and links in an archive are not followed")
	case !m.mode.IsRegular():
		return f.skip("it is not a regular file")
	case a.seen[place]:
		return fmt.Errorf("%s: it holds two files named %q, which may be two runs or two versions of one; pack it again with each name once", a.name, place)
	}
	a.seen[place] = true
	content, err := m.open()
	if err != nil {
		return f.named(a.content.blame(a.layer, err))
	}
	defer func() { _ = content.Close() }() // only read
	return f.inside(a.layer, content).unwrap()
}

// broken is the error for damage to the archive's own structure.
func (a *archive) broken(err error) error {
	return a.named(a.content.blame(a.layer, err))
}

// placeOf keeps a name inside its archive, even if it starts with / or "..".
// Some Windows tools write backslashes.
func placeOf(name string) string {
	return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
}
