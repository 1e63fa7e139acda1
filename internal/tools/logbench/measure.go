//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/pgverdict/pgverdict/measure"
)

type cost struct {
	wall, cpu time.Duration
	peakMiB   float64
}

func (c cost) print(name string) {
	fmt.Printf("%-32s %7.2f s wall %7.2f s CPU %6.0f MiB\n", name, c.wall.Seconds(), c.cpu.Seconds(), c.peakMiB)
}

// measure runs a program in the scratch folder.
func (b *bench) measure(stdin io.Reader, program string, args ...string) (cost, []byte, error) {
	command := exec.CommandContext(b.ctx, program, args...)
	var stderr strings.Builder
	command.Dir, command.Stdin, command.Stderr = b.folder, stdin, &stderr
	start := time.Now()
	out, err := command.Output()
	if command.ProcessState == nil || command.ProcessState.ExitCode() != b.status {
		return cost{}, nil, fmt.Errorf("%s: %w\n%s", program, cmp.Or(err, errors.New("it was not refused")), stderr.String())
	}
	state := command.ProcessState
	c := cost{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime()}
	if usage, known := state.SysUsage().(*syscall.Rusage); known {
		if c.peakMiB = float64(usage.Maxrss) / 1024; runtime.GOOS == "darwin" {
			c.peakMiB /= 1024 // there it is in bytes
		}
	}
	return c, out, nil
}

func report(input string) []string {
	return []string{"report", input, "-o", "report.html", "-o", "report.json"}
}

const query = `SELECT quantile_cont(column2, [0.5, 0.9, 0.95, 0.99, 0.999]) AS p FROM read_csv('pgbench_log.1', delim = ' ', header = false)`

// takeTurns keeps each program's best time and worst memory, and what it printed.
func (b *bench) takeTurns(commands ...[]string) (best []cost, answers [][]byte, err error) {
	best, answers = make([]cost, len(commands)), make([][]byte, len(commands))
	for round := range b.rounds {
		for i, command := range commands {
			c, out, err := b.measure(nil, command[0], command[1:]...)
			if err != nil {
				return nil, nil, err
			}
			if round > 0 {
				c = cost{min(c.wall, best[i].wall), min(c.cpu, best[i].cpu), max(c.peakMiB, best[i].peakMiB)}
			}
			best[i], answers[i] = c, out
		}
	}
	return best, answers, nil
}

// race times the whole report of a pgbench log against DuckDB's percentiles.
func (b *bench) race() error {
	log := filepath.Join(b.folder, "pgbench_log.1")
	if err := writeLogFile(log, b.lines, 1, busy); err != nil {
		return err
	}
	best, answers, err := b.takeTurns(append([]string{b.pgverdict}, report(log)...), []string{b.duckdb, "-list", "-noheader", "-c", query})
	if err != nil {
		return err
	}
	fmt.Printf("%d transactions, %d cores, best of %d\n", b.lines, runtime.NumCPU(), b.rounds)
	best[0].print("pgverdict, the whole report")
	best[1].print("DuckDB, percentiles only")
	if err := b.checkPercentiles(answers[1]); err != nil {
		return err
	}
	fmt.Printf("The percentiles agree. pgverdict is %.1f times as fast.\n", best[1].wall.Seconds()/best[0].wall.Seconds())
	return os.Remove(log)
}

func (b *bench) checkPercentiles(answer []byte) error {
	var theirs [5]float64
	if err := json.Unmarshal(answer, &theirs); err != nil {
		return fmt.Errorf("DuckDB printed %q: %w", answer, err)
	}
	stored, err := os.ReadFile(filepath.Join(b.folder, "report.json"))
	if err != nil {
		return err
	}
	var ours struct{ Distributions [1]measure.Distribution }
	if err := json.Unmarshal(stored, &ours); err != nil {
		return err
	}
	for i, name := range []string{"p50", "p90", "p95", "p99", "p99.9"} {
		if got := ours.Distributions[0].Percentiles[name].Low * 1000; math.Abs(got-theirs[i]) > 1e-3 {
			return fmt.Errorf("%s is %v us by pgverdict, but %v us by DuckDB", name, got, theirs[i])
		}
	}
	return nil
}

// pipe shows the memory. Its wall time is mostly the generator's.
func (b *bench) pipe() error {
	if b.piped == 0 {
		return nil
	}
	reader, writer := io.Pipe()
	defer func() { _ = reader.Close() }() // never fails
	go func() { writer.CloseWithError(writeLog(writer, b.piped, 1, busy)) }()
	c, _, err := b.measure(reader, b.pgverdict, report("-")...)
	if err == nil {
		c.print(fmt.Sprintf("%d through a pipe", b.piped))
	}
	return err
}

func (b *bench) manyRuns() error {
	if b.runs == 0 {
		return nil
	}
	folder := filepath.Join(b.folder, "runs")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	for run := 1; run <= b.runs; run++ {
		if err := writeLogFile(filepath.Join(folder, fmt.Sprintf("pgbench_log.%d", run)), 20_000, uint64(run), quiet); err != nil {
			return err
		}
	}
	c, _, err := b.measure(nil, b.pgverdict, report(folder)...)
	if err == nil {
		c.print(fmt.Sprintf("%d runs in one call", b.runs))
	}
	return err
}
