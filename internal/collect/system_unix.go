//go:build unix

package collect

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func shell(line string) []string { return []string{"/bin/sh", "-c", line} }

// family is a program with all that it starts, in a process group of their own. A server
// that pg_ctl started has left the group, and stays.
type family struct {
	process *exec.Cmd
	// terminal is the one whose foreground it has, or -1.
	terminal int
}

func familyOf(process *exec.Cmd, wantsTerminal bool) family {
	f := family{process, -1}
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if terminal, isFile := process.Stdin.(*os.File); wantsTerminal && isFile {
		if front, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP); err == nil && front == ownGroup() {
			f.terminal = int(terminal.Fd())
			process.SysProcAttr.Foreground, process.SysProcAttr.Ctty = true, f.terminal
		}
	}
	endWithParent(process.SysProcAttr)
	return f
}

func ownGroup() int {
	id, _ := unix.Getpgid(0) // that of the caller is always known
	return id
}

func (f family) interrupt() error { return syscall.Kill(-f.process.Process.Pid, syscall.SIGINT) }

// end takes the terminal back, and kills what is left of a program that did not end well.
func (f family) end(kill bool) {
	if kill {
		_ = syscall.Kill(-f.process.Process.Pid, syscall.SIGKILL) // mostly there is none
	}
	if f.terminal >= 0 {
		signal.Ignore(syscall.SIGTTOU) // which would stop a process that is in the background
		_ = unix.IoctlSetPointerInt(f.terminal, unix.TIOCSPGRP, ownGroup())
		signal.Reset(syscall.SIGTTOU)
	}
}

// wasInterrupted reports a program that Ctrl-C reached in place of collect, since it had the terminal.
func wasInterrupted(err error) bool {
	exit, exited := errors.AsType[*exec.ExitError](err)
	if !exited {
		return false
	}
	status, known := exit.Sys().(syscall.WaitStatus)
	return known && status.Signaled() && status.Signal() == syscall.SIGINT
}

// lock holds until the file is closed. It reports false only if another process has it, since some file systems have no locks.
func lock(file *os.File) bool {
	return !errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}

func kernel() string {
	var name unix.Utsname
	if unix.Uname(&name) != nil {
		return ""
	}
	return strings.Join([]string{unix.ByteSliceToString(name.Sysname[:]), unix.ByteSliceToString(name.Release[:])}, " ")
}
