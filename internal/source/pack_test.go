package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// timings is also what testdata/timings.txt.bz2 holds.
func timings() string { return strings.Repeat("Time: 12.5 ms\n", 100) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func packed(content string, writer func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := writer(&out)
	must(io.WriteString(w, content))
	check(w.Close())
	return out.String()
}

func gzipped(content string) string {
	return packed(content, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

// tarred takes names and contents in turn, and then entries without content.
func tarred(pairs []string, others ...tar.Header) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for i := 0; i < len(pairs); i += 2 {
		check(w.WriteHeader(&tar.Header{Name: pairs[i], Size: int64(len(pairs[i+1]))}))
		must(io.WriteString(w, pairs[i+1]))
	}
	for _, header := range others {
		check(w.WriteHeader(&header))
	}
	check(w.Close())
	return out.String()
}

func zipped(pairs []string, others ...zip.FileHeader) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(pairs); i += 2 {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: pairs[i]})), pairs[i+1]))
	}
	for _, header := range others {
		must(w.CreateRaw(&header))
	}
	check(w.Close())
	return out.String()
}

// samples holds timings in every layer.
func samples(t testing.TB) map[string]string {
	all := map[string]string{
		"gzip": gzipped(timings()),
		"zstd": packed(timings(), func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) }),
		"xz": packed(timings(), func(w io.Writer) io.WriteCloser {
			return must(xz.WriterConfig{DictCap: 4096, BlockSize: 500}.NewWriter(w))
		}),
		"bzip2": string(must(os.ReadFile("testdata/timings.txt.bz2"))),
		"tar":   tarred([]string{"a", timings()}),
		"zip":   zipped([]string{"a", timings()}),
	}
	for _, l := range layers() {
		if all[l.name] == "" {
			t.Fatalf("there is no sample of %s", l.name)
		}
	}
	return all
}

// walked describes each stream as name|path|content, or name|path|!reason.
func walked(w *Walker, path string) (streams []string, err error) {
	err = w.Walk(path, func(s Stream) error {
		content := []byte("!" + s.Skipped)
		if s.Skipped == "" {
			content, _ = io.ReadAll(s.Content) // the walk must report it all the same
		}
		streams = append(streams, s.Name+"|"+s.Path+"|"+string(content))
		return nil
	})
	return streams, err
}

func piped(data string) *Walker { return &Walker{Stdin: strings.NewReader(data)} }
