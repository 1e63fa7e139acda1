package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"
)

// pack puts the program and its companions into one folder of an archive.
func pack(b build, files map[string][]byte) (name string, archive []byte, err error) {
	folder := fmt.Sprintf("pgverdict-%s-%s-%s", b.version, b.system, b.arch)
	program := "pgverdict"
	if b.system == "windows" {
		program += ".exe"
	}
	files[program] = b.binary
	tree := fstest.MapFS{}
	for name, content := range files {
		file := &fstest.MapFile{Data: content, Mode: 0o644, ModTime: b.made}
		if name == program || strings.HasSuffix(name, ".sh") {
			file.Mode = 0o755
		}
		tree[folder+"/"+name] = file
		for parent := path.Dir(folder + "/" + name); parent != "."; parent = path.Dir(parent) {
			tree[parent] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: b.made}
		}
	}
	var out bytes.Buffer
	if b.system == "windows" {
		zipped := zip.NewWriter(&out)
		err = errors.Join(zipped.AddFS(tree), zipped.Close())
		return folder + ".zip", out.Bytes(), err
	}
	compressed := gzip.NewWriter(&out)
	tarred := tar.NewWriter(compressed)
	err = errors.Join(tarred.AddFS(tree), tarred.Close(), compressed.Close())
	return folder + ".tar.gz", out.Bytes(), err
}
