package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/cli"
)

var recordingPath = regexp.MustCompile(`testdata/[\w./-]*\w`)

// manual keeps the paths of the clone, and the recordings that its pages name, so that its links and commands still work.
func manual(root string, _ build) (map[string][]byte, error) {
	files, err := readAll(root, []string{"README.md", "LICENSE", "docs", "scripts"})
	if err != nil {
		return nil, err
	}
	named := []string{"testdata/README.md", "testdata/example-setup"}
	for _, content := range files {
		named = append(named, recordingPath.FindAllString(string(content), -1)...)
	}
	recordings, err := readAll(root, named)
	maps.Copy(files, recordings)
	return files, err
}

func readAll(root string, paths []string) (map[string][]byte, error) {
	files, tree := map[string][]byte{}, os.DirFS(root)
	for _, top := range paths {
		err := fs.WalkDir(tree, top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[name], err = fs.ReadFile(tree, name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func completions(string, build) (map[string][]byte, error) {
	root := cli.Command()
	writers := map[string]func(io.Writer) error{
		"pgverdict.bash": func(w io.Writer) error { return root.GenBashCompletionV2(w, true) },
		"_pgverdict":     root.GenZshCompletion,
		"pgverdict.fish": func(w io.Writer) error { return root.GenFishCompletion(w, true) },
		"pgverdict.ps1":  root.GenPowerShellCompletionWithDesc,
	}
	files := map[string][]byte{}
	for name, write := range writers {
		var out bytes.Buffer
		if err := write(&out); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files["completions/"+name] = out.Bytes()
	}
	return files, nil
}

var licenceName = regexp.MustCompile(`(?i)^(licen[sc]e|copying|notice|patents)`)

// licences are those of ECharts, of Go, and of every module that is linked in.
func licences(root string, b build) (map[string][]byte, error) {
	goRoot, err := b.goTool(root, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	modules, err := b.goTool(root, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/pgverdict")
	if err != nil {
		return nil, err
	}
	folders := map[string]string{"go": goRoot, "echarts": filepath.Join(root, "report/internal/page/assets/third_party/echarts")}
	for line := range strings.Lines(modules) {
		if module, folder, found := strings.Cut(strings.TrimSpace(line), " "); found {
			folders[module] = folder
		}
	}
	files := map[string][]byte{}
	for owner, folder := range folders {
		if !copyLicences(files, owner, folder) {
			return nil, fmt.Errorf("%s has no licence file in %s", owner, folder)
		}
	}
	// A package may have a licence of its own, as zstd's copy of xxhash does.
	packages, err := b.goTool(root, "list", "-deps", "-f", "{{if and .Module (not .Module.Main)}}{{.ImportPath}} {{.Dir}}{{end}}", "./cmd/pgverdict")
	for line := range strings.Lines(packages) {
		if owner, folder, found := strings.Cut(strings.TrimSpace(line), " "); found {
			copyLicences(files, owner, folder)
		}
	}
	return files, err
}

func copyLicences(files map[string][]byte, owner, folder string) (found bool) {
	tree := os.DirFS(folder)
	own, _ := fs.Glob(tree, "*") // the patterns are valid
	bundled, _ := fs.Glob(tree, "licenses/*")
	for _, name := range append(own, bundled...) {
		if !licenceName.MatchString(path.Base(name)) {
			continue
		}
		if content, err := fs.ReadFile(tree, name); err == nil {
			files[path.Join("licenses", owner, path.Base(name))], found = content, true
		}
	}
	return found
}
