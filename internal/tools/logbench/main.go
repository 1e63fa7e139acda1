//go:build unix

// Command logbench generates a pgbench log, and times pgverdict's whole report
// against DuckDB's percentiles on it. Run it from the repository:
//
//	go run ./internal/tools/logbench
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
	lines, rounds, piped, runs int
	duckdb                     string

	ctx               context.Context
	folder, pgverdict string
}

func main() {
	var b bench
	flag.IntVar(&b.lines, "lines", 20_000_000, "transactions in the log")
	flag.IntVar(&b.rounds, "rounds", 5, "turns that each program gets")
	flag.IntVar(&b.piped, "piped", 0, "also send so many transactions through a pipe")
	flag.IntVar(&b.runs, "runs", 0, "also read so many runs, of 20,000 transactions each, in one call")
	flag.StringVar(&b.duckdb, "duckdb", "duckdb", "the DuckDB program")
	generate := flag.Bool("generate", false, "only write the log to standard output")
	flag.Parse()
	var err error
	if *generate {
		err = writeLog(os.Stdout, b.lines, 1, busy)
	} else {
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
	if _, err := exec.LookPath(b.duckdb); err != nil {
		return fmt.Errorf("%w; install conda-forge's duckdb-cli, or name the program with -duckdb", err)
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
	for _, part := range []func() error{b.race, b.pipe, b.manyRuns} {
		if err := part(); err != nil {
			return err
		}
	}
	return nil
}
