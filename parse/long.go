package parse

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// monitorBanner is the first line of sar, mpstat and pidstat, which have no reader.
var monitorBanner = regexp.MustCompile(`\ALinux \S+ \(\S+\)\s.*\(\d+ CPU\)`)

var monitorName = regexp.MustCompile(`(?i)(^|\PL)(sar|mpstat|pidstat|sysstat)(\PL|$)`)

// readLong spares the readers a long file inside a folder that is nobody's, such as a server's log or
// a monitor's samples: no reader takes its first or its last lines, and the rest has none of the marks of a result.
func (r *reading) readLong(file *block.File, content *bufio.Reader, head []byte, lines []int, readWhole textReader) error {
	const linesTried, mostHeld = 100, 64 << 20
	start := bytes.SplitAfterN(bytes.Clone(head), []byte("\n"), linesTried+1)
	if len(start) <= linesTried || hasResultMarks(head) || jsonStart.Match(head) || r.takesAny(*file, bytes.Join(start[:linesTried], nil)) {
		return readWhole(file, content, lines)
	}
	held, err := io.ReadAll(io.LimitReader(content, mostHeld))
	if err != nil {
		return fmt.Errorf("%s: %w", file.Source, err)
	}
	if len(held) == mostHeld || hasResultMarks(held) || r.takesAny(*file, lastLines(held, linesTried)) {
		return readWhole(file, io.MultiReader(bytes.NewReader(held), content), lines)
	}
	// What a reader says of the first lines, such as that a table lacks its header, holds for the rest.
	err = r.readText(file, bytes.NewReader(bytes.Join(start[:linesTried], nil)), lines)
	if len(file.Notes) == 0 {
		file.Skipped = fmt.Sprintf("no measurement was found in its first and last %d lines, nor a sign of one between them", linesTried)
	}
	return err
}

// readAfterMonitor passes over a monitor's samples piece by piece, up to any result that was appended to them.
// Unpacking takes far longer than that, so of a file that is named for the monitor too it sees only the start.
func (r *reading) readAfterMonitor(file *block.File, content *bufio.Reader, lines []int) error {
	const longestMark, mostPieces = 32, 16
	var earlier []byte
	for passed, pieces := 0, 0; ; pieces++ {
		if pieces == mostPieces && monitorName.MatchString(path.Base(file.Path)) {
			file.Skipped = "it is the output of a system monitor, by its name and its first MiB"
			return nil
		}
		piece, err := io.ReadAll(io.LimitReader(content, sniffBytes))
		if err != nil {
			return fmt.Errorf("%s: %w", file.Source, err)
		}
		if len(piece) == 0 {
			file.Skipped = "it is the output of a system monitor"
			return nil
		}
		if seam := slices.Concat(earlier[max(0, len(earlier)-longestMark):], piece[:min(len(piece), longestMark)]); hasResultMarks(piece) || hasResultMarks(seam) {
			blanks := strings.NewReader(strings.Repeat("\n", passed)) // they keep the numbers of the lines
			return r.readText(file, io.MultiReader(blanks, bytes.NewReader(earlier), bytes.NewReader(piece), content), lines)
		}
		passed, earlier = passed+bytes.Count(earlier, []byte("\n")), piece
	}
}

// takesAny reports whether a reader makes anything of a part of a file.
func (r *reading) takesAny(file block.File, part []byte) bool {
	err := r.readText(&file, bytes.NewReader(part), nil)
	return err != nil || isTaken(&file)
}

func isTaken(file *block.File) bool {
	return file.Skipped == "" || file.Broken != nil || file.Plain != nil
}

func lastLines(text []byte, count int) []byte {
	start := len(text)
	for ; count >= 0 && start > 0; count-- {
		start = max(0, bytes.LastIndexByte(text[:start], '\n'))
	}
	return text[start:]
}

// jsonStart matches a document, which cannot be tried in part.
var jsonStart = regexp.MustCompile(`\A\s*(\{|\[\s*[\[{])`)

// hasResultMarks looks for what benchmarks, the statistics views and histograms print.
func hasResultMarks(text []byte) bool {
	marks := []string{"tps =", "tps=", " ms\n", " ms\r", " ms (", " мс", "ミリ秒", "Time: ", "Execution Time", "progress: ", "tps,", ",tps", "_ms",
		label.BackendType, "wal_records", "secs  ", "|@", "bin_", " per sec.)", "thds: ", " s (drop tables "}
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(text, []byte(mark)) })
}
