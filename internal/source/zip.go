package source

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/pgverdict/pgverdict/internal/group"
)

const (
	zipMemberMagic = "PK\x03\x04"
	zipEndMagic    = "PK\x05\x06"
	zipEndBytes    = 22
	zip64EndBytes  = 76
	zipEncrypted   = 1 // a bit of the flags

	zipMethodBzip2 = 12
	zipMethodZstd  = 93
	zipMethodXz    = 95
)

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte(zipMemberMagic)) || bytes.HasPrefix(head, []byte(zipEndMagic))
}

func listZip(a *archive, content *bufio.Reader) error {
	data := a.random
	if data == nil {
		spooled, release, err := spool(content)
		if err != nil {
			return a.broken(err)
		}
		defer release()
		data = spooled
	}
	files, err := zipIndex(data)
	if err != nil {
		return a.broken(err)
	}
	if isOffice(files) {
		return a.skip("it is an Office document; save the table as CSV")
	}
	members := group.Map(files, zipMember)
	if a.walker.files+len(group.Filter(members, member.isFile)) > maxFiles {
		return tooManyFiles(a.name)
	}
	for _, m := range members {
		if err := a.add(m); err != nil {
			return err
		}
	}
	return nil
}

// zipIndex lists the members in the order in which a folder is walked.
func zipIndex(data *io.SectionReader) ([]*zip.File, error) {
	index, err := zip.NewReader(data, data.Size())
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("its list of files is damaged, or the file is cut short")
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	if err := checkZipCoverage(data, index); err != nil {
		return nil, err
	}
	index.RegisterDecompressor(zip.Deflate, flate.NewReader)
	index.RegisterDecompressor(zipMethodBzip2, zipMethod(decodeBzip2))
	index.RegisterDecompressor(zipMethodZstd, zipMethod(decodeZstd))
	index.RegisterDecompressor(zipMethodXz, zipMethod(decodeXz))
	key := func(f *zip.File) string { return strings.ReplaceAll(placeOf(f.Name), "/", "\x00") }
	return slices.SortedStableFunc(slices.Values(index.File), func(a, b *zip.File) int { return strings.Compare(key(a), key(b)) }), nil
}

// checkZipCoverage catches a list that names the same bytes many times, and
// zips joined by cat, of which archive/zip would read only one.
func checkZipCoverage(data *io.SectionReader, index *zip.Reader) error {
	left := uint64(data.Size())
	for _, f := range index.File {
		if f.CompressedSize64 > left {
			return errors.New("its files take more room than there is")
		}
		left -= f.CompressedSize64
	}
	end := make([]byte, zipEndBytes)
	endAt := data.Size() - zipEndBytes - int64(len(index.Comment))
	if _, err := data.ReadAt(end, endAt); err != nil {
		return err
	}
	listBytes, listAt := binary.LittleEndian.Uint32(end[12:]), binary.LittleEndian.Uint32(end[16:])
	if bytes.HasPrefix(end, []byte(zipEndMagic)) && listAt != math.MaxUint32 && int64(listAt)+int64(listBytes)+zip64EndBytes < endAt {
		return errors.New("its list of files covers only a part, as when two zips are joined")
	}
	return nil
}

func zipMember(f *zip.File) member {
	// A file that was zipped from a pipe keeps the pipe's mode, but has content.
	m := member{name: f.Name, mode: f.Mode() &^ fs.ModeNamedPipe}
	if strings.HasSuffix(f.Name, `\`) {
		m.mode = fs.ModeDir
	}
	if f.Flags&zipEncrypted != 0 {
		m.skipped = "it is encrypted; unpack it with its password first"
	}
	m.open = func() (io.ReadCloser, error) {
		content, err := f.Open()
		if errors.Is(err, zip.ErrAlgorithm) {
			return nil, refusal(fmt.Sprintf("it is packed by zip method %d, which pgverdict cannot read; unpack the archive first", f.Method))
		}
		return content, err
	}
	return m
}

func zipMethod(decode func(*bufio.Reader) (io.ReadCloser, error)) zip.Decompressor {
	return func(packed io.Reader) io.ReadCloser {
		content, err := decode(bufio.NewReaderSize(packed, decoderBuffer))
		if err != nil {
			return io.NopCloser(failing{err})
		}
		return content
	}
}

// failing puts off an error until the first read.
type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

func isOffice(files []*zip.File) bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(files, func(f *zip.File) bool { return slices.Contains(names, f.Name) })
	}
	return has("[Content_Types].xml") && has("_rels/.rels", "xl/workbook.xml", "word/document.xml") ||
		has("mimetype") && has("content.xml")
}
