package source

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTooManyFilesAreRefusedBeforeMostAreRead(t *testing.T) {
	const room = 2500
	var members []string
	folder := t.TempDir()
	check(os.Mkdir(filepath.Join(folder, "loose"), 0o700))
	for i := range room + 1 {
		members = append(members, fmt.Sprint(i), "")
		check(os.WriteFile(filepath.Join(folder, "loose", fmt.Sprint(i)), nil, 0o600))
	}
	check(os.WriteFile(filepath.Join(folder, "a.zip"), []byte(zipped(members)), 0o600))
	for _, name := range []string{"loose", "a.zip"} {
		if streams, err := walked(&Walker{files: maxFiles - room}, filepath.Join(folder, name)); len(streams) > 0 || err == nil || !strings.Contains(err.Error(), "200,000 files") {
			t.Errorf("%s: %d were read: %v", name, len(streams), err)
		}
		if streams, err := walked(&Walker{files: maxFiles - room - 1}, filepath.Join(folder, name)); len(streams) != room+1 || err != nil {
			t.Errorf("%s at the limit: %d were read: %v", name, len(streams), err)
		}
	}
}

func TestATarThatMayHaveTooManyFilesIsCountedAhead(t *testing.T) {
	for count, wantRead := range map[int]int{maxFiles: maxFiles, maxFiles + 1: firstMembers - 1} {
		var members []string
		for i := range count {
			members = append(members, fmt.Sprint(i), "")
		}
		path := filepath.Join(t.TempDir(), "a.tar")
		check(os.WriteFile(path, []byte(tarred(members)), 0o600))
		if streams, err := walked(&Walker{}, path); len(streams) != wantRead || (err != nil) != (count > maxFiles) {
			t.Errorf("of %d, %d were read: %v", count, len(streams), err)
		}
	}
}

func TestALongCompressedFileIsCheckedIfItIsRead(t *testing.T) {
	data := []byte(gzipped(strings.Repeat(timings(), 2000)))
	data[len(data)-6]++
	if err := piped(string(data)).Walk("-", func(Stream) error { return nil }); err != nil {
		t.Errorf("it was unpacked for nobody: %v", err)
	}
	if _, err := walked(piped(string(data)), "-"); err == nil || !strings.Contains(err.Error(), "the gzip data is broken") {
		t.Error(err)
	}
}
