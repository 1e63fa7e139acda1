package cli

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAnOutputNeverReplacesAnArchiveThatWasRead(t *testing.T) {
	t.Chdir(t.TempDir())
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	runs := fstest.MapFS{"runs/1.txt": {Data: []byte("Time: 12.5 ms\nTime: 12.7 ms\n")}}
	if err := errors.Join(w.AddFS(runs), w.Close(), os.Mkdir("in", 0o777), os.WriteFile("in/a.zip", archive.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	for _, input := range []string{"in", "in/a.zip", "name=in/a.zip"} {
		var stderr strings.Builder
		status := Run([]string{"report", input, "-o", "json:in/a.zip"}, nil, io.Discard, &stderr)
		if status != statusUnusable || !strings.Contains(stderr.String(), "one of the inputs") {
			t.Errorf("%s: status %d, %s", input, status, &stderr)
		}
	}
}
