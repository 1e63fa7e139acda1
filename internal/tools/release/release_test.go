//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAnUnpackedArchiveWorksByItself(t *testing.T) {
	out := t.TempDir()
	if err := release("../../..", out, []string{runtime.GOOS + "/" + runtime.GOARCH}); err != nil {
		t.Fatal(err)
	}
	sums, err := os.ReadFile(filepath.Join(out, "SHA256SUMS"))
	if err != nil {
		t.Fatal(err)
	}
	name := strings.Fields(string(sums))[1]
	if archive, err := os.ReadFile(filepath.Join(out, name)); err != nil || !strings.HasPrefix(string(sums), fmt.Sprintf("%x  ", sha256.Sum256(archive))) {
		t.Fatalf("the checksum is not that of %s (%v)", name, err)
	}
	if isClone("../../..") && strings.Contains(name, "devel") {
		t.Errorf("%s does not tell its commit", name)
	}
	shell := exec.Command("sh", "-ec", `tar xzf "$0"; cd "${0%.tar.gz}"
		ls LICENSE licenses/echarts/NOTICE licenses/echarts/LICENSE-d3 licenses/github.com/spf13/cobra/LICENSE.txt completions/pgverdict.bash
		ls licenses/github.com/klauspost/compress/zstd/internal/xxhash/LICENSE.txt licenses/github.com/DataDog/go-sqllexer/LICENSE
		grep -q 'margin.* N%' man/man1/pgverdict-check.1; grep -qF '100*rows' man/man1/pgverdict-check.1
		scripts/collect.sh --help; ./pgverdict --version; ./pgverdict compare testdata/example; ./pgverdict compare testdata/verdicts/by-query`, name)
	shell.Dir = out
	if said, err := shell.CombinedOutput(); err != nil || !strings.Contains(string(said), "pgverdict version") || !strings.Contains(string(said), "95% interval") {
		t.Errorf("%v:\n%s", err, said)
	}
}
