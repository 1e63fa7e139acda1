package source

import (
	"bytes"
	"io"
	"os"

	"github.com/pgverdict/pgverdict/internal/scratch"
)

const (
	maxSpoolInMemory = 1 << 20
	maxSpool         = 4 << 30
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
	temporary, err := scratch.File()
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

func noRoom(err error) error {
	return refusal("the zip needs a temporary copy in " + os.TempDir() + ", which failed (" + cause(err) + "); set TMPDIR, or save the zip as a file and name that")
}
