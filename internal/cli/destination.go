package cli

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// descriptorPath matches the names of a process's own open files.
var descriptorPath = regexp.MustCompile(`^/(?:dev|proc/(?:self|thread-self|` + strconv.Itoa(os.Getpid()) + `))/fd/(\d{1,9})$`)

// followLinks returns the file that a path leads to, though that may not exist yet, or else the descriptor.
//
//	/dev/stdout    descriptor 1, whatever file the shell opened for it
func followLinks(path string) (target string, descriptor int) {
	const mostLinks = 40
	for range mostLinks {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
		if m := descriptorPath.FindStringSubmatch(path); m != nil {
			descriptor, _ = strconv.Atoi(m[1]) // the pattern allows only what fits
			return path, descriptor
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = filepath.Join(filepath.Dir(path), next)
		}
		path = next
	}
	return path, -1
}

// settle finds out how the output is written, and refuses a file that is read-only.
func (o *output) settle(stdout, stderr io.Writer) error {
	var descriptor int
	o.target, descriptor = followLinks(o.path)
	switch {
	case descriptor == 1, descriptor < 0 && o.existing != nil && isFile(stdout, o.existing):
		o.stream = stdout
	case descriptor == 2, descriptor < 0 && o.existing != nil && isFile(stderr, o.existing):
		o.stream = stderr
	case descriptor >= 0 && o.existing == nil:
		return fmt.Errorf("descriptor %d is not open", descriptor)
	case descriptor >= 0:
		o.stream = descriptorWriter(descriptor)
	case o.existing != nil && o.existing.Mode().IsRegular():
		// The superuser may write to any file, but was not meant to either.
		file, err := os.OpenFile(o.target, os.O_WRONLY, 0)
		if errors.Is(err, fs.ErrPermission) || o.existing.Mode().Perm()&0o222 == 0 {
			err = errors.New("that file is read-only; remove it, or choose another name")
		}
		if file != nil {
			_ = file.Close() // nothing was written
		}
		return err
	}
	return nil
}

// write goes through a stream, a pipe or a device, and replaces a file whole or not at all.
func (o output) write(content *bytes.Buffer) error {
	switch {
	case o.stream != nil:
		_, err := content.WriteTo(o.stream)
		return err
	case o.existing != nil && !o.existing.Mode().IsRegular():
		return os.WriteFile(o.path, content.Bytes(), 0o666)
	}
	defer holdInterrupts()()
	mode := os.FileMode(0o666)
	if o.existing != nil {
		if mode = o.existing.Mode().Perm(); hasOtherNames(o.existing) { // a new file would part it from them
			return os.WriteFile(o.target, content.Bytes(), mode)
		}
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(o.target), fmt.Sprintf(".pgverdict-%s.tmp", rand.Text())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = content.WriteTo(file); err == nil && o.existing != nil {
		keepOwner(file, o.existing)
		err = file.Chmod(mode) // which the umask may have narrowed
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), o.target)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first error is the one to report
	}
	return err
}
