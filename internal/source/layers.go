package source

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	maxLayers = 4
	// maxUnread bounds the time spent on checking what nobody wants to read.
	maxUnread, maxAbandoned = 1 << 30, 1 << 20
	headBytes               = 1024
	// decoderBuffer saves the decoders, which read byte by byte, system calls.
	decoderBuffer = 64 << 10
)

// layer is a compression, which has decode, or an archive, which has list.
type layer struct {
	name    string
	matches func(head []byte) bool
	decode  func(*bufio.Reader) (io.ReadCloser, error)
	list    func(*archive, *bufio.Reader) error
}

// layers has tar first, for a tar starts with a name, which may look like anything.
func layers() []layer {
	return []layer{
		{name: "tar", matches: isTar, list: listTar},
		{name: "zip", matches: isZip, list: listZip},
		{name: "gzip", matches: isGzip, decode: decodeGzip},
		{name: "zstd", matches: isZstd, decode: decodeZstd},
		{name: "xz", matches: isXz, decode: decodeXz},
		{name: "bzip2", matches: isBzip2, decode: decodeBzip2},
	}
}

// file is a stream on its way through the layers.
type file struct {
	walker     *Walker
	visit      Visit
	name, path string
	// depth is the number of layers already taken off.
	depth    int
	isMember bool
	content  *checked
	// random is the same content, if it lies on disk as it is.
	random *io.SectionReader
}

// unwrap takes off all layers and visits what is inside.
func (f file) unwrap() error {
	f.walker.progress.Name = f.name
	content := f.buffered()
	head, err := content.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return f.named(err)
	}
	isArchive := slices.ContainsFunc(layers(), func(l layer) bool { return l.list != nil && l.matches(head) })
	if err := f.open(content, head); err != nil {
		return err
	}
	return f.finish(f.isMember || isArchive)
}

// buffered has a small buffer, so that large reads go past it without a copy.
func (f file) buffered() *bufio.Reader {
	if f.depth > 0 {
		return bufio.NewReaderSize(f.content, mailHeadBytes)
	}
	if f.walker.outermost == nil {
		size := mailHeadBytes
		if f.walker.counting { // it makes no large reads
			size = decoderBuffer
		}
		f.walker.outermost = bufio.NewReaderSize(nil, size)
	}
	f.walker.outermost.Reset(f.content)
	return f.walker.outermost
}

func (f file) open(content *bufio.Reader, head []byte) error {
	for _, l := range layers() {
		switch {
		case !l.matches(head):
			continue
		case f.depth == maxLayers:
			return fmt.Errorf("%s: over the limit of %d layers of archives and compression; unpack the outer ones first", f.name, maxLayers)
		case l.list != nil:
			return f.openArchive(l, content)
		}
		return f.decompress(l, content)
	}
	// An error of this look ahead comes again when the content is read.
	if head, _ = content.Peek(mailHeadBytes); isMail(head) {
		return f.openMail(asUTF8(content, head))
	}
	head = head[:min(len(head), headBytes)]
	stream := Stream{Name: f.name, Path: f.path, Content: asUTF8(content, head)}
	if _, isUTF16 := utf16Order(head); f.random != nil && !isUTF16 {
		stream.Content = sized{stream.Content, f.random.Size()}
	}
	return f.walker.deliver(stream, f.visit)
}

type sized struct {
	io.Reader
	size int64
}

func (s sized) Size() int64 { return s.size }

func (f file) decompress(l layer, content io.Reader) error {
	decoder, err := l.decode(bufio.NewReaderSize(content, decoderBuffer))
	if err != nil {
		return f.named(f.content.blame(l.name, err))
	}
	defer func() { _ = decoder.Close() }() // only read
	return f.inside(l.name, decoder).unwrap()
}

// inside is the file that is left when one layer is taken off.
func (f file) inside(layerName string, content io.Reader) file {
	f.content = &checked{from: content, layer: layerName, outer: f.content, walker: f.walker}
	f.depth, f.random = f.depth+1, nil
	return f
}

// finish reads what the visit left of a packed file, since checksums come last. A long file that was
// only compressed, and that the visit gave up on, gave no figure, and so need not be sound.
func (f file) finish(inArchive bool) error {
	if f.depth == 0 {
		return f.named(f.content.failure())
	}
	if !inArchive {
		_, err := io.Copy(io.Discard, io.LimitReader(f.content, maxAbandoned))
		return f.named(err)
	}
	unread, err := io.Copy(io.Discard, io.LimitReader(f.content, maxUnread+1))
	if unread > maxUnread {
		return fmt.Errorf("%s: it is no pgbench log, and unpacks to over the limit of 1 GiB a file; leave it out", f.name)
	}
	return f.named(err)
}

func (f file) skip(reason string) error {
	return f.walker.deliver(Stream{Name: f.name, Path: f.path, Skipped: reason}, f.visit)
}

func (f file) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.name, err)
}
