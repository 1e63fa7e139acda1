// Package scratch makes temporary files for what is too large to wait in memory.
package scratch

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
)

// windowsDeleteOnClose is FILE_FLAG_DELETE_ON_CLOSE.
const windowsDeleteOnClose = 0x04000000

// File makes one that the system removes however the process ends.
func File() (*os.File, error) {
	name, flags := filepath.Join(os.TempDir(), "pgverdict-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL
	if runtime.GOOS == "windows" {
		return os.OpenFile(name, flags|windowsDeleteOnClose, 0o600)
	}
	temporary, err := os.OpenFile(name, flags, 0o600)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(name); err != nil {
		_ = temporary.Close() // the first error is the one to report
		return nil, err
	}
	return temporary, nil
}
