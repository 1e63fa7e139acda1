package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/scratch"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
	"github.com/pgverdict/pgverdict/report"
)

// output is a file to write.
type output struct {
	format, path string
	// existing is nil if there is no file at path yet.
	existing os.FileInfo
	// target is where the links of path lead. stream is set unless that is a file to replace.
	target string
	stream func(*scratch.Queue) error
	// fillsStdout says that standard output was sent to the same file, which a second report would spoil.
	fillsStdout bool
}

func (c *call) plannedOutputs() ([]output, error) {
	stdoutFormat, specs := c.flags.format, c.flags.outputs
	known := strings.Join(report.Formats(), ", ")
	if !slices.Contains(report.Formats(), stdoutFormat) {
		return nil, fmt.Errorf("--format %s: there is no such format; the formats are %s", stdoutFormat, known)
	}
	var outputs []output
	for _, spec := range specs {
		out := output{format: report.FormatOf(spec), path: spec}
		if format, path, found := strings.Cut(spec, ":"); found && slices.Contains(report.Formats(), format) {
			out = output{format: format, path: path}
		}
		if out.format == "" || out.path == "" || out.path == "-" {
			return nil, fmt.Errorf("-o %s: name a file whose extension tells the format, such as report.html, or write FORMAT:FILE with one of %s", spec, known)
		}
		folder, _ := filepath.Split(out.path)
		if info, err := os.Stat(folder + "."); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("-o %s: there is no folder %s; make it first", spec, filepath.Dir(out.path))
		}
		if info, err := os.Stat(out.path); err == nil {
			out.existing = info
		}
		if out.existing != nil && out.existing.IsDir() {
			return nil, fmt.Errorf("-o %s: that is a folder", spec)
		}
		if err := out.settle(c.stdout, c.stderr); err != nil {
			return nil, fmt.Errorf("-o %s: %w", spec, err)
		}
		if (out.stream == nil || out.fillsStdout) && slices.ContainsFunc(outputs, func(o output) bool { return o.target == out.target && o.format != out.format }) {
			return nil, fmt.Errorf("-o %s: two formats cannot go to one file", spec)
		}
		outputs = append(outputs, out)
	}
	return outputs, nil
}

func (o output) is(path string) bool {
	if o.existing == nil {
		return false
	}
	info, err := os.Stat(filepath.FromSlash(path))
	return err == nil && os.SameFile(info, o.existing)
}

// refuseOverwritingInputs protects every file that was named or used. One that
// merely lay in a folder and was skipped, such as the last report, may be replaced.
func refuseOverwritingInputs(outputs []output, inputs []parse.Input, files []measure.File, stdin io.Reader) error {
	for _, out := range outputs {
		if out.existing == nil || !out.existing.Mode().IsRegular() {
			continue
		}
		clash := slices.ContainsFunc(inputs, func(in parse.Input) bool { return out.is(in.Path) || in.Path == "-" && isFile(stdin, out.existing) }) ||
			slices.ContainsFunc(files, func(f measure.File) bool { return f.Skipped == "" && out.is(container(cmp.Or(f.Stored, f.Source))) })
		if clash {
			return fmt.Errorf("-o %s: that file is one of the inputs, and would be lost; choose another name", out.path)
		}
	}
	return nil
}

func isFile[Stream any](stream Stream, other os.FileInfo) bool {
	file, ok := any(stream).(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && os.SameFile(info, other)
}

// container is the file on disk that holds a source, which may be a member of an archive.
func container(source string) string {
	for path := source; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return source
}

// forgetOutputs drops the mention of reports that are about to be replaced, so
// that running a command twice gives the same bytes twice.
func forgetOutputs(set *measure.Set, outputs []output) {
	own := map[string]bool{}
	for _, file := range set.Files {
		own[file.Source] = file.Skipped != "" && slices.ContainsFunc(outputs, func(o output) bool { return o.is(file.Source) })
	}
	set.Files = slices.DeleteFunc(set.Files, func(f measure.File) bool { return own[f.Source] })
	sets.Keep(set, func(item sets.Item) bool { return item.Origin == nil || !own[item.Origin.Source] })
}

// writeOutputs renders everything before it touches any file.
func writeOutputs(outputs []output, result *compare.Result, options report.Options, rendered func()) error {
	const mostHeld, chunk = 2 << 20, 256 << 10
	contents, buffered := make([]scratch.Queue, len(outputs)), bufio.NewWriterSize(nil, chunk)
	for i, out := range outputs {
		contents[i].MostHeld = mostHeld
		defer contents[i].Close()
		buffered.Reset(&contents[i])
		if err := errors.Join(report.Write(buffered, out.format, result, options), buffered.Flush()); err != nil {
			return fmt.Errorf("%s: %w", out.path, err)
		}
	}
	rendered()
	return writeAll(outputs, contents)
}
