package source

import (
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

const (
	maxSpoolInMemory = 1 << 20
	maxSpool         = 4 << 30
	// windowsDeleteOnClose is FILE_FLAG_DELETE_ON_CLOSE.
	windowsDeleteOnClose = 0x04000000
)

// spool gives random access to a stream, until release is called.
func spool(r io.Reader) (data *io.SectionReader, release func(), err error) {
	start, err := io.ReadAll(io.LimitReader(r, maxSpoolInMemory))
	if err != nil {
		return nil, nil, err
	}
	if len(start) < maxSpoolInMemory {
		return io.NewSectionReader(bytes.NewReader(start), 0, int64(len(start))), func() {}, nil
	}
	temporary, err := vanishingFile()
	if err != nil {
		return nil, nil, noRoom(err)
	}
	release = func() { _ = temporary.Close() } // its content is no longer wanted
	size, err := io.Copy(temporary, io.LimitReader(io.MultiReader(bytes.NewReader(start), r), maxSpool+1))
	switch {
	case err != nil:
		err = noRoom(err)
	case size > maxSpool:
		err = refusal("over the limit of 4 GiB for a zip in a pipe or in another archive; save the zip as a file and name that")
	default:
		return io.NewSectionReader(temporary, 0, size), release, nil
	}
	release()
	return nil, nil, err
}

// vanishingFile makes a file that the system removes however the process ends.
func vanishingFile() (*os.File, error) {
	name, flags := filepath.Join(os.TempDir(), "pgverdict-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL
	if runtime.GOOS == "windows" {
		return os.OpenFile(name, flags|windowsDeleteOnClose, 0o600)
	}
	temporary, err := os.OpenFile(name, flags, 0o600)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(name); err != nil {
		_ = temporary.Close() // the first error is the one to report
		return nil, err
	}
	return temporary, nil
}

func noRoom(err error) error {
	return refusal("the zip needs a temporary copy in " + os.TempDir() + ", which failed (" + cause(err) + "); set TMPDIR, or save the zip as a file and name that")
}
