package cli_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// onTerminal runs a program on a terminal of its own, and returns what it drew.
func onTerminal(t *testing.T, program *exec.Cmd) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	must(err)
	defer func() { _ = screen.Close() }()
	must(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	must(unix.IoctlSetWinsize(int(screen.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 400}))
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	must(err)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(err)
	program.Stdin, program.Stdout, program.Stderr = terminal, terminal, terminal
	program.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(program.Start())
	must(terminal.Close())
	drawn, _ := io.ReadAll(screen) // which ends in an error once the program has gone
	if err := program.Wait(); err != nil {
		t.Fatalf("%v: %q", err, drawn)
	}
	return string(drawn)
}

// The keys list the mailbox, print the message as it is decoded, save the last part, and leave.
const muttrc = `set folder=. spoolfile=box sendmail=/bin/false mailcap_path=/dev/null charset=utf-8 wait_key=no
set pipe_decode=yes pipe_decode_weed=no header_cache="" index_format="%{!%Y-%m-%dT%H:%M},%a"
alternative_order text/plain
push "<pipe-message>cat >shown.txt<enter><view-attachments><last-entry><save-entry><enter><exit><exit>"
`

func TestAMailClientShowsTheMail(t *testing.T) {
	neomutt, err := exec.LookPath("neomutt")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("the test of a mail client must run in CI: %v", err)
	} else if err != nil {
		t.Skip("neomutt is not on PATH; install it to open a mail in a client")
	}
	const sender, recipient = "Зоя Константиновна Преображенская-Мюллер", "性能测试小组 und Kollegen aus Köln"
	home := t.TempDir()
	for _, folder := range []string{"cur", "new", "tmp"} {
		if err := os.MkdirAll(filepath.Join(home, "box", folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	putFile(t, filepath.Join(home, "muttrc"), []byte(muttrc))
	args := []string{
		"compare", "основная_ветка=" + recorded + "verdicts/prewarm_master.txt", "修正済みのビルド🐘=" + recorded + "verdicts/prewarm_patch.txt",
		"--mail-from", sender + " <zoe@example.org>", "--mail-to", recipient + " <list@example.org>", "--mail-date", "2026-03-02T10:30:00+01:00",
		"-o", "eml:" + filepath.Join(home, "box", "new", "1"), "-o", filepath.Join(home, "page.html"), "-o", filepath.Join(home, "result.json"),
	}
	status, text, stderr := invoke(nil, args...)
	if status != 0 || stderr != "" {
		t.Fatalf("status %d: %s", status, stderr)
	}

	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute) // only so that a client which waits for a key does not hang the tests
	defer stop()
	client := exec.CommandContext(ctx, neomutt, "-n", "-F", "muttrc", "-R", "-f", "box")
	client.Dir, client.Env = home, []string{"HOME=" + home, "TMPDIR=" + home, "TERM=vt100", "LC_ALL=C.UTF-8", "PATH=" + os.Getenv("PATH")}
	drawn := onTerminal(t, client)

	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(home, name))
		if err != nil {
			t.Fatalf("%v; the client drew %q", err, drawn)
		}
		return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	if want := "2026-03-02T10:30,zoe@example.org"; !strings.Contains(drawn, want) {
		t.Errorf("the list of messages lacks %q: %q", want, drawn)
	}
	answer := decodedAs[struct{ Answer struct{ Text string } }](t, read("result.json")).Answer.Text
	headers, body, _ := strings.Cut(string(read("shown.txt")), "\n\n")
	headers = strings.Join(strings.Fields(headers), " ")
	for _, want := range []string{"Subject: " + answer, "From: " + sender + " <zoe@example.org>", "To: " + recipient + " <list@example.org>"} {
		if !strings.Contains(headers, want) {
			t.Errorf("%q is missing from %q", want, headers)
		}
	}
	if !strings.Contains(body, string(text)) {
		t.Errorf("the text is\n%s\nwant\n%s", body, text)
	}
	if !bytes.Equal(read("report.html"), read("page.html")) {
		t.Error("the attachment is not the page")
	}
}
