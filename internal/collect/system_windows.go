package collect

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

func shell(line string) []string {
	return []string{cmp.Or(os.Getenv("ComSpec"), "cmd.exe"), "/C", line}
}

// family is only the program itself. The console sends Ctrl-C to all that it started.
type family struct{ process *exec.Cmd }

func familyOf(process *exec.Cmd, _ bool) family { return family{process} }

func (f family) interrupt() error { return f.process.Process.Kill() }

func (family) end(bool) {}

func wasInterrupted(error) bool { return false }

// lock takes a byte far beyond the content, since a locked byte cannot be read here.
func lock(file *os.File) bool {
	return windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1}) == nil
}

func kernel() string {
	version := windows.RtlGetVersion()
	return fmt.Sprintf("Windows %d.%d.%d", version.MajorVersion, version.MinorVersion, version.BuildNumber)
}

func cpuModel() string { return os.Getenv("PROCESSOR_IDENTIFIER") }
