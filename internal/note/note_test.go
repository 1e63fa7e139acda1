package note

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// sources returns the module's Go files, without tests and without this package.
func sources(t *testing.T) map[string]string {
	module, files := os.DirFS("../.."), map[string]string{}
	err := fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, "internal/note/") {
			return err
		}
		content, err := fs.ReadFile(module, path)
		files[path] = string(content)
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("no source was read: %v", err)
	}
	return files
}

func TestNotesAreMadeAndToldApartOnlyByTheCatalogue(t *testing.T) {
	bypass := regexp.MustCompile(`[^\]]measure\.Note\{\w|\.Code [=!]= "\w|strings\.(Contains|HasPrefix|HasSuffix)\([\w.]+\.(Message|Advice|Remark|Code)\b`)
	for path, source := range sources(t) {
		if found := bypass.FindString(source); found != "" {
			t.Errorf("%s has %s", path, found)
		}
	}
}

func TestCodeAndSeverityNameOneKind(t *testing.T) {
	seen := map[string]bool{}
	for _, kind := range catalogue {
		name := kind.code + " " + string(kind.severity())
		if seen[name] {
			t.Errorf("%s is declared twice", name)
		}
		seen[name] = true
	}
}
