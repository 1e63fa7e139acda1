//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/pgverdict/pgverdict/measure"
)

// serverRace times the whole report of a server's log against pgBadger's.
func (b *bench) serverRace() error {
	log := filepath.Join(b.folder, "postgresql.log")
	file, err := os.Create(log)
	if err != nil {
		return err
	}
	executions, err := writeServerLog(file, b.serverMB, application)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	best, _, err := b.takeTurns(
		append([]string{b.pgverdict}, report(log)...),
		[]string{b.pgbadger, "-q", "-j", "2", "-f", "stderr", "--prefix", "%m [%p] %q%u@%d ", "-o", "pgbadger.html", log})
	if err != nil {
		return err
	}
	fmt.Printf("%d MB of server log, %d executions, %d cores, best of %d\n", b.serverMB, executions, runtime.NumCPU(), b.rounds)
	best[0].print("pgverdict, the whole report")
	best[1].print("pgbadger -j 2")
	if err := b.checkExecutions(executions); err != nil {
		return err
	}
	fmt.Printf("All executions are counted. pgverdict is %.0f times as fast, and takes 1/%.0f of the CPU time.\n",
		best[1].wall.Seconds()/best[0].wall.Seconds(), best[1].cpu.Seconds()/best[0].cpu.Seconds())
	return os.Remove(log)
}

func (b *bench) checkExecutions(written int64) error {
	stored, err := os.ReadFile(filepath.Join(b.folder, "report.json"))
	if err != nil {
		return err
	}
	var ours struct{ Distributions []measure.Distribution }
	if err := json.Unmarshal(stored, &ours); err != nil {
		return err
	}
	var counted int64
	for _, d := range ours.Distributions {
		counted += d.Count
	}
	if counted != written {
		return fmt.Errorf("the log has %d executions, but pgverdict counts %d", written, counted)
	}
	return nil
}

// serverPipes shows the memory on long logs. The wall times are mostly the generator's.
func (b *bench) serverPipes() error {
	if b.piped == 0 {
		return nil
	}
	for _, one := range []struct {
		name string
		next workload
	}{{"application", application}, {"no statement twice", allDistinct}, {"events only", incident}} {
		reader, writer := io.Pipe()
		written := make(chan int64, 1)
		go func() {
			executions, err := writeServerLog(writer, b.piped, one.next)
			written <- executions
			writer.CloseWithError(err)
		}()
		c, _, err := b.measure(reader, b.pgverdict, report("-")...)
		if err := errors.Join(err, reader.Close()); err != nil {
			return err
		}
		c.print(fmt.Sprintf("%d MB, %s", b.piped, one.name))
		if err := b.checkExecutions(<-written); err != nil {
			return err
		}
	}
	return nil
}
