package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra/doc"

	"github.com/pgverdict/pgverdict/internal/cli"
)

// manual keeps the paths of the clone, so that its links and its first command still work.
func manual(root string, _ build) (map[string][]byte, error) {
	files, tree := map[string][]byte{}, os.DirFS(root)
	for _, top := range []string{"README.md", "LICENSE", "docs", "scripts", "testdata/example"} {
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

// generated are the shell completions and the man pages.
func generated(_ string, b build) (map[string][]byte, error) {
	root := cli.Command()
	writers := map[string]func(io.Writer) error{
		"completions/pgverdict.bash": func(w io.Writer) error { return root.GenBashCompletionV2(w, true) },
		"completions/_pgverdict":     root.GenZshCompletion,
		"completions/pgverdict.fish": func(w io.Writer) error { return root.GenFishCompletion(w, true) },
		"completions/pgverdict.ps1":  root.GenPowerShellCompletionWithDesc,
	}
	for _, command := range append(root.Commands(), root) {
		name := strings.ReplaceAll(command.CommandPath(), " ", "-")
		command.DisableAutoGenTag = true
		writers["man/man1/"+name+".1"] = func(w io.Writer) error {
			return doc.GenMan(command, &doc.GenManHeader{Date: &b.made, Source: "pgverdict " + b.version, Manual: "pgverdict"}, w)
		}
	}
	files := map[string][]byte{}
	for name, write := range writers {
		var out bytes.Buffer
		if err := write(&out); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files[name] = out.Bytes()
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
		before, tree := len(files), os.DirFS(folder)
		own, _ := fs.Glob(tree, "*") // the patterns are valid
		bundled, _ := fs.Glob(tree, "licenses/*")
		for _, name := range append(own, bundled...) {
			if content, err := fs.ReadFile(tree, name); err == nil && licenceName.MatchString(path.Base(name)) {
				files[path.Join("licenses", owner, path.Base(name))] = content
			}
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s has no licence file in %s", owner, folder)
		}
	}
	return files, nil
}
