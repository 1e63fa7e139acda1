//go:build unix

package cli_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// shell runs a script in which "report" is a call on a small input. It returns what that printed.
func shell(t *testing.T, folder, script string) (string, error) {
	t.Helper()
	command := exec.Command("sh", "-ec", `printf 'Time: 1.5 ms\nTime: 1.7 ms\n' > in.txt; report() { pgverdict report in.txt "$@"; }; `+script)
	command.Dir = folder
	out, err := command.CombinedOutput()
	return string(out), err
}

func TestOutputsGoThroughWhatIsOpenAndHarmNoFile(t *testing.T) {
	const hasBoth = `; test "$(head -n 1 log)" = earlier; grep -q '<!-- pgverdict -->' log`
	for name, script := range map[string]string{
		"standard output":    `echo earlier > log; report -o markdown:/dev/stdout >> log` + hasBoth,
		"standard error":     `echo earlier > log; report -o markdown:/dev/stderr 2>> log` + hasBoth,
		"another descriptor": `echo earlier > log; report -o markdown:/dev/fd/5 5>> log` + hasBoth,
		"a link to it":       `echo earlier > log; ln -s /dev/stdout link.md; report -o link.md >> log; test -L link.md` + hasBoth,
		"the log's own name": `echo earlier > log; report -o markdown:log >> log` + hasBoth,
		"a shared offset":    `{ echo earlier; report -o markdown:/dev/stdout; echo later; } > log; test "$(tail -n 1 log)" = later` + hasBoth,
		"a named pipe":       `echo earlier > log; mkfifo pipe; cat pipe >> log & report -o markdown:pipe; wait; test -p pipe` + hasBoth,
		"a long report": `seq 30000 | sed 's/.*/Time: 1.& ms/' > in.txt; report --format json > want; test "$(wc -c < want)" -gt 3000000
			mkfifo pipe; cat pipe > piped & report -o json:pipe -o a.json; wait; cmp want piped; cmp want a.json; TMPDIR=absent report -o b.json; cmp want b.json`,
		"the mode":         `echo old > a.md; chmod 606 a.md; umask 077; report -o a.md; ls -l a.md | grep -q '^-rw----rw-'; grep -q pgverdict a.md`,
		"a link":           `echo old > a.md; ln -s a.md b.md; report -o b.md; test -L b.md; grep -q pgverdict a.md`,
		"a second name":    `echo old > a.md; ln a.md b.md; report -o b.md; test "$(cat a.md)" = old`,
		"above a link":     `mkdir -p real/sub; ln -s real/sub s; echo old > a.md; report -o s/../a.md; test "$(cat a.md)" = old; grep -q pgverdict real/a.md`,
		"one file twice":   `report --format json > want; report -o a.json > a.json; cmp a.json want`,
		"the shell's own":  `test -d /proc/$$ || exit 0; echo earlier > log; exec 3>> log; report -o markdown:/proc/$$/fd/3` + hasBoth,
		"a read-only file": `echo old > a.md; chmod 444 a.md; if report -o b.md -o a.md 2> err; then exit 1; fi; grep -q 'a.md: that file is read-only' err; test "$(cat a.md)" = old; test ! -e b.md`,
		"a closed one":     `if report -o markdown:/dev/fd/77 2> err; then exit 1; fi; grep -q 'descriptor 77 is not open' err`,
	} {
		if out, err := shell(t, t.TempDir(), script); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}

func TestAHangUpLeavesNoTemporaryFile(t *testing.T) {
	// So many outputs keep it writing long enough for some hang-ups to fall between a temporary file and its rename.
	args := []string{"report", "in.txt"}
	for i := range 300 {
		args = append(args, "-o", strings.Repeat("a", 1+i%100)+[]string{".md", ".txt", ".csv"}[i/100])
	}
	hungUp := 0
	for range 25 {
		folder := t.TempDir()
		if out, err := shell(t, folder, "true"); err != nil {
			t.Fatal(err, out)
		}
		command := exec.Command("pgverdict", args...)
		command.Dir = folder
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- command.Wait() }()
		for len(ended) == 0 {
			if writing, _ := filepath.Glob(filepath.Join(folder, ".pgverdict*")); len(writing) > 0 {
				_ = command.Process.Signal(syscall.SIGHUP) // it may have ended
				break
			}
		}
		if <-ended != nil && command.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGHUP {
			hungUp++
		}
		if left, _ := filepath.Glob(filepath.Join(folder, ".pgverdict*")); len(left) > 0 {
			t.Fatalf("left behind: %v", left)
		}
	}
	if hungUp == 0 {
		t.Skip("no hang-up arrived, as under nohup")
	}
}
