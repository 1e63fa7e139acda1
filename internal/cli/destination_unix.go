//go:build unix

package cli

import (
	"errors"
	"os"
	"syscall"
)

// descriptorWriter writes at the descriptor's own place in its file, and leaves it open.
type descriptorWriter int

func (d descriptorWriter) Write(content []byte) (int, error) {
	copied, err := syscall.Dup(int(d))
	if err != nil {
		return 0, err
	}
	file := os.NewFile(uintptr(copied), "the descriptor")
	n, err := file.Write(content)
	return n, errors.Join(err, file.Close())
}

func keepOwner(file *os.File, old os.FileInfo) {
	if status, known := old.Sys().(*syscall.Stat_t); known && file.Chown(int(status.Uid), int(status.Gid)) != nil {
		_ = file.Chown(-1, int(status.Gid)) // only the superuser can give a file away
	}
}
