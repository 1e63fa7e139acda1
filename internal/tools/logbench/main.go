//go:build unix

// Command logbench generates a pgbench log, and times pgverdict's whole report
// against DuckDB's percentiles on it. With -server, it does the same with a
// server's log and pgBadger, and with -inputs it times all other kinds of input. Run it from the repository:
//
//	go run ./internal/tools/logbench
//	go run ./internal/tools/logbench -server 100
//	go run ./internal/tools/logbench -inputs all
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
)

type bench struct {
	lines, rounds, piped, runs, serverMB    int
	duckdb, pgbadger, inputs, against, keep string
	// status is the exit status that is expected.
	status int

	ctx               context.Context
	folder, pgverdict string
}

func main() {
	var b bench
	flag.IntVar(&b.lines, "lines", 20_000_000, "transactions in the log")
	flag.IntVar(&b.rounds, "rounds", 5, "turns that each program gets")
	flag.IntVar(&b.piped, "piped", 0, "also send so many transactions through a pipe, or with -server so many MB")
	flag.IntVar(&b.runs, "runs", 0, "also read so many runs, of 20,000 transactions each, in one call")
	flag.StringVar(&b.duckdb, "duckdb", "duckdb", "the DuckDB program")
	flag.IntVar(&b.serverMB, "server", 0, "read a server's log of so many MB in place of pgbench's")
	flag.StringVar(&b.pgbadger, "pgbadger", "pgbadger", "the pgBadger program")
	flag.StringVar(&b.inputs, "inputs", "", "time these other kinds of input, with commas between them, or all")
	flag.StringVar(&b.against, "against", "", "with -inputs, another build of pgverdict that takes turns with this one")
	flag.StringVar(&b.keep, "keep", "", "with -inputs, a folder in which to leave them")
	generate := flag.Bool("generate", false, "only write the log to standard output")
	flag.Parse()
	var err error
	switch {
	case *generate && b.serverMB > 0:
		_, err = writeServerLog(os.Stdout, b.serverMB, application)
	case *generate:
		err = writeLog(os.Stdout, b.lines, 1, busy)
	default:
		err = b.run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "logbench:", err)
		os.Exit(1)
	}
}

func (b *bench) run() (err error) {
	if b.lines < 1 || b.rounds < 1 {
		return fmt.Errorf("-lines and -rounds must be 1 or more")
	}
	rival, advice, parts := b.duckdb, "conda-forge's duckdb-cli, or name the program with -duckdb", []func() error{b.race, b.pipe, b.manyRuns}
	if b.serverMB > 0 {
		rival, advice, parts = b.pgbadger, "Debian's pgbadger, or name the program with -pgbadger", []func() error{b.serverRace, b.serverPipes}
	}
	if b.inputs != "" {
		parts = []func() error{b.raceInputs}
	} else if _, err := exec.LookPath(rival); err != nil {
		return fmt.Errorf("%w; install %s", err, advice)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if b.folder, err = os.MkdirTemp("", "logbench"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.folder) }() // nothing more can be done about it
	b.ctx, b.pgverdict = ctx, filepath.Join(b.folder, "pgverdict")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", b.pgverdict, "github.com/pgverdict/pgverdict/cmd/pgverdict").CombinedOutput(); err != nil {
		return fmt.Errorf("building pgverdict: %w\n%s", err, out)
	}
	for _, part := range parts {
		if err := part(); err != nil {
			return err
		}
	}
	return nil
}
