//go:build unix

package livetest

import (
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// server is a PostgreSQL that listens only on a socket in its own folder.
type server struct {
	t           *testing.T
	bin, folder string
}

// recent matches the versions that have pg_stat_io.
var recent = regexp.MustCompile(`\) (1[6-9]|[2-9]\d)`)

func unavailable(t *testing.T, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why, "- and in CI the live test must run")
	}
	t.Skip(why, "- put the programs of PostgreSQL 16 or later first on PATH to run the live test")
}

func startServer(t *testing.T) *server {
	t.Helper()
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		unavailable(t, "initdb is not on PATH")
	}
	if initdb, err = filepath.EvalSymlinks(initdb); err != nil {
		t.Fatal(err)
	}
	if version, _ := exec.Command(initdb, "--version").Output(); !recent.Match(version) {
		unavailable(t, "the initdb on PATH is "+string(version))
	}
	// A socket's path must be short, and the server's user must be able to reach it.
	folder, err := os.MkdirTemp("/tmp", "pgverdict-live-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	s := &server{t, filepath.Dir(initdb), folder}
	owner := unprivileged(t)
	if owner != nil {
		if err := os.Chown(folder, int(owner.Uid), int(owner.Gid)); err != nil {
			t.Fatal(err)
		}
	}
	asOwner := func(program string, args ...string) {
		command := s.command(filepath.Join(s.bin, program), append(args, "-D", "data")...)
		command.SysProcAttr = &syscall.SysProcAttr{Credential: owner}
		s.output(command)
	}
	asOwner("initdb", "--no-sync", "--no-locale", "-A", "trust", "-U", "postgres")
	asOwner("pg_ctl", "start", "-w", "-l", "server.log", "-o",
		"-c listen_addresses= -c unix_socket_directories="+folder+" -c shared_buffers=4MB -c track_io_timing=on -c fsync=off -c autovacuum=off"+
			" -c shared_preload_libraries=pg_stat_statements")
	t.Cleanup(func() { asOwner("pg_ctl", "stop", "-m", "immediate") })
	return s
}

// unprivileged is nil unless the test runs as root, which PostgreSQL refuses to.
func unprivileged(t *testing.T) *syscall.Credential {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		t.Fatal(err)
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

// command has an environment of its own, so that no PG variable can point it at another server.
func (s *server) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = s.folder
	command.Env = []string{"PATH=" + s.bin + ":" + os.Getenv("PATH"), "PGHOST=" + s.folder, "PGUSER=postgres", "PGDATABASE=postgres", "LC_ALL=C"}
	return command
}

func (s *server) output(command *exec.Cmd) string {
	s.t.Helper()
	out, err := command.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", command, err, out)
	}
	return string(out)
}

// numbers runs a psql script and returns all that it prints.
func (s *server) numbers(script string) []float64 {
	s.t.Helper()
	psql := s.command(filepath.Join(s.bin, "psql"), "-XqAt", "-F", " ", "-v", "ON_ERROR_STOP=1")
	psql.Stdin = strings.NewReader(script)
	var all []float64
	for field := range strings.FieldsSeq(s.output(psql)) {
		number, err := strconv.ParseFloat(field, 64)
		if err != nil {
			s.t.Fatal(err)
		}
		all = append(all, number)
	}
	return all
}
