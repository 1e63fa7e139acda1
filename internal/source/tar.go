package source

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

const (
	tarBlock       = 512
	tarMagicAt     = 257
	tarVolumeLabel = 'V'
	tarDumpFolder  = 'D' // a folder, in GNU tar's incremental archives
)

func isTar(head []byte) bool {
	magic := head[min(len(head), tarMagicAt):]
	if bytes.HasPrefix(magic, []byte("ustar\x00")) || bytes.HasPrefix(magic, []byte("ustar  \x00")) {
		return true
	}
	// The oldest kind has no magic, only a header whose checksum is right.
	if len(head) < tarBlock || bytes.IndexByte(head[:tarBlock], 0) < 0 {
		return false
	}
	_, err := tar.NewReader(bytes.NewReader(head[:tarBlock])).Next()
	return err == nil
}

// listTar reads on after the end mark, so that tars joined by cat lose nothing.
func listTar(a *archive, content *bufio.Reader) error {
	for {
		if err := listOneTar(a, tar.NewReader(unending{content})); err != nil {
			return err
		}
		more, err := skipPadding(content)
		if err != nil {
			return a.broken(err)
		}
		if !more {
			return nil
		}
	}
}

func listOneTar(a *archive, entries *tar.Reader) error {
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return a.broken(err)
		}
		m := member{name: header.Name, open: func() (io.ReadCloser, error) { return io.NopCloser(entries), nil }}
		switch header.Typeflag {
		case tar.TypeDir, tarDumpFolder, tar.TypeXGlobalHeader, tarVolumeLabel:
			continue
		case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		case tar.TypeLink:
			m.skipped = fmt.Sprintf("it is a hard link to %s, and counts only under that name; to count both, pack with tar --hard-dereference", placeOf(header.Linkname))
		case tar.TypeSymlink:
			m.mode = fs.ModeSymlink
		default:
			m.mode = fs.ModeIrregular
		}
		if err := a.add(m); err != nil {
			return err
		}
	}
}

// unending fails at the end of the data. A whole tar has its end mark before
// that, but archive/tar would take a cut between two members for the end.
type unending struct{ from io.Reader }

func (u unending) Read(p []byte) (int, error) {
	n, err := u.from.Read(p)
	switch {
	case err != io.EOF:
		return n, err
	case n > 0:
		return n, nil
	}
	return 0, io.ErrUnexpectedEOF
}
