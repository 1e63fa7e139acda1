package browsertest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Printer is a page in either browser.
type Printer interface {
	Print(path string)
}

// Sheets prints a page, and returns the words of each sheet with single spaces between them.
// Without pdftotext the test is skipped, unless CI is "true".
func Sheets(t testing.TB, p Printer) []string {
	t.Helper()
	program, path := find(t, "pdftotext"), filepath.Join(t.TempDir(), "page.pdf")
	p.Print(path)
	text, err := exec.Command(program, "-layout", path, "-").Output()
	if err != nil {
		t.Fatalf("reading the PDF: %v", err)
	}
	sheets := strings.Split(strings.TrimSuffix(string(text), "\f"), "\f")
	for i, sheet := range sheets {
		sheets[i] = strings.Join(strings.Fields(sheet), " ")
	}
	return sheets
}
