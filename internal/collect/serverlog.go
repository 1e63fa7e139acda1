package collect

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"

	"github.com/pgverdict/pgverdict/internal/hide"
)

// logMark is where a server's log ended when a run began.
type logMark struct {
	path  string
	files []os.FileInfo
	// open is the file itself if the path is no folder, so that its end can be read though it is renamed.
	open *os.File
}

// logFiles lists a file, or those in a folder but the compressed ones.
func logFiles(path string) (folder string, files []os.FileInfo, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, fmt.Errorf("--server-log: %w", err)
	} else if info.Mode().IsRegular() {
		return filepath.Dir(path), []os.FileInfo{info}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return "", nil, fmt.Errorf("--server-log: %w", err)
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && !compressed.MatchString(info.Name()) {
			files = append(files, info)
		}
	}
	return path, files, nil
}

var compressed = regexp.MustCompile(`\.(gz|zst|xz|bz2)$`)

func markLog(path string) (mark logMark, err error) {
	if mark.path = path; path == "" {
		return mark, nil
	}
	folder, files, err := logFiles(path)
	if mark.files = files; err == nil && folder != path {
		if mark.open, err = os.Open(path); err != nil {
			err = fmt.Errorf("--server-log: %w", err)
		}
	}
	return mark, err
}

func (m logMark) close() {
	if m.open != nil {
		_ = m.open.Close() // it was only read
	}
}

// copyTo saves what was written since the mark, file by file. One that is new, or was emptied, counts from its start.
func (m logMark) copyTo(run string) error {
	if m.path == "" {
		return nil
	}
	folder, files, err := logFiles(m.path)
	if err != nil {
		return err
	}
	if m.open != nil && !os.SameFile(m.files[0], files[0]) {
		if err := copyFrom(m.open, m.files[0].Size(), filepath.Join(run, "server-"+m.files[0].Name()+".1")); err != nil {
			return err
		}
	}
	for _, now := range files {
		var offset int64
		if at := slices.IndexFunc(m.files, func(then os.FileInfo) bool { return os.SameFile(then, now) }); at >= 0 && m.files[at].Size() <= now.Size() {
			offset = m.files[at].Size()
		}
		if offset == now.Size() {
			continue
		}
		log, err := os.Open(filepath.Join(folder, now.Name()))
		if err == nil {
			err = errors.Join(copyFrom(log, offset, filepath.Join(run, "server-"+now.Name())), log.Close())
		}
		if err != nil {
			return fmt.Errorf("--server-log: %w", err)
		}
	}
	return nil
}

// copyFrom copies up to the log's present end, however fast that moves, and hides the passwords in each entry.
func copyFrom(log *os.File, offset int64, target string) error {
	info, err := log.Stat()
	if err != nil || info.Size() <= offset {
		return err
	}
	file, err := os.Create(target)
	if err != nil {
		return err
	}
	in, out := bufio.NewReader(io.NewSectionReader(log, offset, info.Size()-offset)), bufio.NewWriter(file)
	var entry strings.Builder
	for err == nil {
		var line string
		if line, err = in.ReadString('\n'); beginsEntry.MatchString(line[:min(len(line), longestPrefix)]) || entry.Len() > longestEntry {
			_, _ = out.WriteString(withoutPasswords(entry.String())) // Flush has the error
			entry.Reset()
		}
		entry.WriteString(line)
	}
	_, _ = out.WriteString(withoutPasswords(entry.String()))
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, out.Flush(), file.Close())
}

const longestPrefix, longestEntry = 500, 16 << 20

// beginsEntry matches a line of any format that has a severity, as the further lines of a statement do not.
var beginsEntry = regexp.MustCompile(`^\{"timestamp"|^\d{4}-\d\d-\d\d |^[^\t]*\b[A-Z]{3,9}\d?:  `)

// withoutPasswords also sees through the line breaks that jsonlog spells out.
func withoutPasswords(entry string) string {
	if !strings.HasPrefix(entry, "{") {
		return hide.Passwords(entry)
	}
	flat := strings.NewReplacer(`\\`, `\\`, `\n`, " ", `\r`, " ", `\t`, " ").Replace(entry)
	if hidden := hide.Passwords(flat); hidden != flat {
		return hidden
	}
	return entry
}
