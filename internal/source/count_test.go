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
		path := filepath.Join(t.TempDir(), "a.tar")
		check(os.WriteFile(path, []byte(tarred(emptyMembers(count))), 0o600))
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

func emptyMembers(count int) (members []string) {
	for i := range count {
		members = append(members, fmt.Sprint(i), "")
	}
	return members
}

func TestAnArchiveInAPipeIsCountedAheadAndLosesNothingByIt(t *testing.T) {
	members := emptyMembers(3 * firstMembers)
	for i := 1; i < len(members); i += 2 {
		members[i] = fmt.Sprint("run ", i)
	}
	for _, data := range []string{tarred(members), gzipped(tarred(members))} {
		streams, err := walked(piped(data), "-")
		if err != nil || len(streams) != len(members)/2 {
			t.Fatalf("%d were read: %v", len(streams), err)
		}
		for i, stream := range streams {
			if want := fmt.Sprintf("stdin/%d|%[1]d|run %d", i, 2*i+1); stream != want {
				t.Fatalf("got %q, want %q", stream, want)
			}
		}
		if _, err := walked(piped(data[:len(data)*5/6]), "-"); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("a cut beyond the first members: %v", err)
		}
	}
	if streams, err := walked(piped(tarred(emptyMembers(maxFiles+1))), "-"); len(streams) >= firstMembers || err == nil {
		t.Errorf("%d of too many were read: %v", len(streams), err)
	}
}

func TestArchivesThatAreTooManyTogetherAreCountedAhead(t *testing.T) {
	paths, data := []string{filepath.Join(t.TempDir(), "a.tar"), filepath.Join(t.TempDir(), "b.tar")}, tarred(emptyMembers(maxFiles/2+1))
	for _, path := range paths {
		check(os.WriteFile(path, []byte(data), 0o600))
	}
	w := &Walker{}
	w.Expect(paths...)
	if streams, err := walked(w, paths[0]); len(streams) >= firstMembers || err == nil {
		t.Errorf("%d were read: %v", len(streams), err)
	}
}
