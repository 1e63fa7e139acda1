package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/scratch"
)

// descriptorPath matches the names of open files, and a process's number if they have one.
var descriptorPath = regexp.MustCompile(`^/(?:dev|proc/(?:self|thread-self|(\d+)(?:/task/\d+)?))/fd/(\d{1,9})$`)

// followLinks returns the file that a path leads to, though that may not exist yet, or else the name of a descriptor.
// It cleans no path before its links are followed, since link/.. is not the folder that link lies in.
//
//	/dev/stdout    /proc/4711/fd/1, whatever file the shell opened for that
func followLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			break
		}
		path = filepath.Join(folder, name)
		next, err := os.Readlink(path)
		if err != nil || descriptorPath.MatchString(path) {
			break
		}
		if path = next; !filepath.IsAbs(next) {
			path = folder + string(filepath.Separator) + next
		}
	}
	return path
}

// settle finds out how the output is written, and refuses a file that is read-only.
func (o *output) settle(stdout, stderr io.Writer) error {
	o.target = followLinks(o.path)
	descriptor, named := -1, descriptorPath.FindStringSubmatch(o.target)
	if named != nil && (named[1] == "" || named[1] == strconv.Itoa(os.Getpid())) {
		descriptor, _ = strconv.Atoi(named[2]) // the pattern allows only what fits
	}
	switch {
	case descriptor == 1, descriptor < 0 && o.existing != nil && isFile(stdout, o.existing):
		o.stream, o.fillsStdout = through(stdout), named == nil && o.existing.Mode().IsRegular()
	case descriptor == 2, descriptor < 0 && o.existing != nil && isFile(stderr, o.existing):
		o.stream = through(stderr)
	case named != nil && o.existing == nil:
		return fmt.Errorf("descriptor %s is not open", named[2])
	case descriptor >= 0:
		o.stream = through(descriptorWriter(descriptor))
	case named != nil, o.existing != nil && !o.existing.Mode().IsRegular():
		o.stream = appender(o.path)
	case o.existing != nil:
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

// appender opens a pipe, a device or another process's descriptor once, since a pipe's reader stops when it is closed.
func appender(path string) func(*scratch.Queue) error {
	return func(content *scratch.Queue) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(content.CopyTo(file), file.Close())
	}
}

func through(w io.Writer) func(*scratch.Queue) error {
	return func(content *scratch.Queue) error { return content.CopyTo(w) }
}

// writeAll holds interrupts once for all files in a row: one that came between two would end the program a moment later, amid
// the second. A stream may wait for its reader, and so stays open to them.
func writeAll(outputs []output, contents []scratch.Queue) error {
	var release func()
	letGo := func() {
		if release != nil {
			release()
			release = nil
		}
	}
	defer letGo()
	for i, out := range outputs {
		write := out.replace
		if out.stream != nil {
			letGo()
			write = out.stream
		} else if release == nil {
			release = holdInterrupts()
		}
		if err := write(&contents[i]); err != nil {
			return fmt.Errorf("cannot write %s: %w", out.path, err)
		}
	}
	return nil
}

// replace writes a file whole or not at all.
func (o output) replace(content *scratch.Queue) error {
	mode := os.FileMode(0o666)
	if o.existing != nil {
		mode = o.existing.Mode().Perm()
	}
	folder, _ := filepath.Split(o.target)
	file, err := os.OpenFile(fmt.Sprintf("%s.pgverdict-%s.tmp", folder, rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("no file can be made in its folder: %w", errors.Unwrap(err))
	}
	if err = content.CopyTo(file); err == nil && o.existing != nil {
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
