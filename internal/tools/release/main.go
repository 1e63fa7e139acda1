// Command release builds the archives of a release, and their checksums. Run it
// from the root of a clone: go run ./internal/tools/release
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func main() {
	out := flag.String("o", "dist", "the `folder` to write to")
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "the `systems` to build for")
	flag.Parse()
	if err := release(".", *out, strings.Split(*targets, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// build is the program, compiled for one system.
type build struct {
	system, arch string
	binary       []byte
	version      string
	// made is the time of the commit, so that one commit always gives the same archives.
	made time.Time
}

func release(root, out string, targets []string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		b, err := compile(root, target)
		if err != nil {
			return err
		}
		files, err := companions(root, b)
		if err != nil {
			return err
		}
		name, archive, err := pack(b, files)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

func (b build) goTool(root string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Dir, command.Stderr = root, os.Stderr
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+b.system, "GOARCH="+b.arch)
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s for %s/%s: %w", command, b.system, b.arch, err)
	}
	return strings.TrimSpace(string(out)), nil
}

// isClone says whether the build can be stamped with its commit. It then must be, whatever GOFLAGS says.
func isClone(root string) bool {
	info, err := os.Stat(filepath.Join(root, ".git"))
	return err == nil && info.IsDir() && exec.Command("git", "-C", root, "rev-parse", "HEAD").Run() == nil
}

func compile(root, target string) (build, error) {
	b := build{made: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
	b.system, b.arch, _ = strings.Cut(target, "/")
	scratch, err := os.MkdirTemp("", "pgverdict-release-")
	if err != nil {
		return b, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	path := filepath.Join(scratch, "pgverdict")
	if _, err := b.goTool(root, "build", fmt.Sprintf("-buildvcs=%t", isClone(root)), "-trimpath", "-ldflags=-s -w", "-o", path, "./cmd/pgverdict"); err != nil {
		return b, err
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return b, err
	}
	b.version = strings.Trim(info.Main.Version, "()")
	for _, setting := range info.Settings {
		if committed, err := time.Parse(time.RFC3339, setting.Value); err == nil && setting.Key == "vcs.time" {
			b.made = committed
		}
	}
	b.binary, err = os.ReadFile(path)
	return b, err
}

// companions are all that goes into an archive beside the program.
func companions(root string, b build) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, gather := range []func(string, build) (map[string][]byte, error){manual, completions, manPages, licences} {
		more, err := gather(root, b)
		if err != nil {
			return nil, err
		}
		maps.Copy(files, more)
	}
	return files, nil
}
