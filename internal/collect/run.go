package collect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/runrecord"
)

// restartPatience is how long a server may take to answer after the command of --before.
const restartPatience = 5 * time.Minute

// beforeCommand is the only one that goes through a shell. Names and values reach it in its environment.
func (p *plan) beforeCommand(t turn) command {
	variables := []string{
		"PGVERDICT_VARIANT=" + t.variant.name, "PGVERDICT_CASE=" + strings.Join(t.assignments(), ","), fmt.Sprint("PGVERDICT_ROUND=", t.round),
	}
	for _, s := range t.settings {
		variables = append(variables, "PGVERDICT_CASE_"+strings.ToUpper(s.name)+"="+s.value)
	}
	return command{words: shell(p.Before), variables: variables, secrets: t.variant.connection.variables()}
}

// runBefore sends the output to a file, since a server that the command starts would hold a pipe open.
func (c *collection) runBefore(ctx context.Context, t turn) error {
	out, err := os.CreateTemp("", "pgverdict-before-")
	if err != nil {
		return err
	}
	defer func() { _, _ = out.Close(), os.Remove(out.Name()) }()
	before := c.beforeCommand(t)
	before.terminal = c.Terminal
	if err = before.run(ctx, out, out); err == nil {
		return nil
	} else if wasInterrupted(err) {
		return ErrInterrupted
	}
	printed, _ := os.ReadFile(out.Name()) // the failure is told all the same
	return failure("the command of --before", err, string(printed))
}

// prepare does all that must not fall between the snapshots.
func (c *collection) prepare(ctx context.Context, t turn) (s server, err error) {
	patience := time.Duration(0)
	if c.Before != "" {
		if patience, err = restartPatience, c.runBefore(ctx, t); err != nil {
			return s, err
		}
	}
	if s, err = t.variant.reach(ctx, patience, func() { c.say("  waiting for the server, up to %s", inWords(patience)) }); err != nil {
		return s, err
	}
	if earlier := c.addresses[s.name]; earlier != "" && earlier != s.address {
		return s, fmt.Errorf("its earlier runs were made on %s, but it now leads to %s; set PGHOST and its kin as they were", earlier, s.address)
	}
	if c.Resume && !c.cleared[s.name] {
		if err = s.endSessions(ctx); err != nil {
			return s, err
		}
		c.cleared[s.name] = true
	}
	if vacuum := t.variant.vacuum(); vacuum != nil && c.SQL == "" {
		if _, err = vacuum.output(ctx); err == nil {
			err = c.awaitSessions(ctx, s)
		}
	}
	return s, err
}

func (c *collection) awaitSessions(ctx context.Context, s server) error {
	ended, err := s.awaitSessions(ctx)
	if err == nil && !ended {
		c.say("  sessions of %s are still open after %s, as behind a pooler; the snapshots may lack their last second", s.application, inWords(sessionsPatience))
	}
	return err
}

// makeRun leaves a finished run, or one whose record says that it is none.
func (c *collection) makeRun(ctx context.Context, t turn, folder string) error {
	s, err := c.prepare(ctx, t)
	if err != nil {
		return err
	}
	record, err := c.recordOf(ctx, t, s)
	if err != nil {
		return err
	}
	var views []dump
	var mark logMark
	defer func() { mark.close() }()
	for _, step := range []func() error{
		func() error { return errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o777)) },
		func() error { return writeRecord(folder, record) },
		func() error { return s.saveSettings(ctx, folder) },
		func() (err error) { views, err = s.views(ctx); return err },
		func() (err error) { mark, err = markLog(s.serverLog); return err },
		func() error { return s.snapshot(ctx, views, folder, "before") },
		func() error {
			err := c.measure(ctx, t, folder, &record)
			if err == nil {
				err = c.awaitSessions(ctx, s)
			}
			if err == nil {
				err = s.snapshot(ctx, views, folder, "after")
			}
			if err != nil && s.serverLog != "" { // the log may say why, in a moment
				_ = pause(ctx, time.Second)
			}
			return errors.Join(err, mark.copyTo(folder))
		},
		func() error { return c.savePlans(ctx, t, folder) },
		func() error { record.Finished = true; return writeRecord(folder, record) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) load(t turn, folder string) (c command, results string) {
	if p.SQL != "" {
		return t.timed(p.SQL), "psql.txt"
	}
	return t.pgbench(folder), "pgbench.txt"
}

// measure runs the load, with the samplers beside it.
func (c *collection) measure(ctx context.Context, t turn, folder string, record *runrecord.Record) error {
	stop, err := t.variant.watch(ctx, c.Samplers, folder)
	if err != nil {
		return err
	}
	load, results := c.load(t, folder)
	record.Results, record.Start = results, time.Now().UTC()
	err = save(ctx, load, filepath.Join(folder, results))
	record.End = time.Now().UTC()
	if err = errors.Join(err, stop()); err == nil && record.End.Sub(record.Start) < shortestWatched {
		err = c.dropMonitors(t, folder)
	}
	return err
}

// shortestWatched is the time in which iostat and vmstat make two reports.
const shortestWatched = 2 * time.Second

func (c *collection) dropMonitors(t turn, folder string) (err error) {
	for _, name := range group.Filter(group.Unique(c.Samplers), func(name string) bool { return name != "waits" }) {
		_, file := t.variant.sampler(name)
		c.say("  too short for %s, which reports once a second", name)
		err = errors.Join(err, os.Remove(filepath.Join(folder, file)))
	}
	return err
}

// tidyServer does its best after a load was cut off, whose context has ended by then.
func (c *collection) tidyServer(ctx context.Context, v *variant) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if v.connection[applicationKey] == "" {
		_ = server{variant: v}.endSessions(ctx) // the server may be gone, and a resume tries again
	}
}

// savePlans prepares anew, so that the plans meet the data and the caches that the timed statements met.
func (c *collection) savePlans(ctx context.Context, t turn, folder string) error {
	if c.SQL == "" || withExplain(c.script) == c.script {
		return nil
	}
	s, err := c.prepare(ctx, t)
	if err != nil {
		return err
	}
	if err := save(ctx, t.explained(c.script), filepath.Join(folder, runrecord.Plans)); err != nil {
		return fmt.Errorf("under EXPLAIN, %w", err)
	}
	return c.awaitSessions(ctx, s)
}

// save writes all that a command prints, once it has ended, so that passwords can be hidden.
func save(ctx context.Context, c command, file string) error {
	var printed bytes.Buffer
	err := c.run(ctx, &printed, &printed)
	return errors.Join(failure(c.words[0], err, printed.String()), os.WriteFile(file, []byte(hide.Passwords(printed.String())), 0o666))
}

func (c *collection) recordOf(ctx context.Context, t turn, s server) (runrecord.Record, error) {
	load, _ := c.load(t, "")
	version, err := command{words: []string{load.words[0], "--version"}}.output(ctx)
	setup, whose := map[string]string{runrecord.Program: strings.TrimSpace(version)}, runrecord.OfClient
	if s.isLocal {
		whose = ""
	}
	setup[whose+runrecord.CPU], setup[whose+runrecord.Cores], setup[whose+runrecord.Kernel] = cpuModel(), strconv.Itoa(runtime.NumCPU()), kernel()
	maps.DeleteFunc(setup, func(_, value string) bool { return value == "" })
	record := runrecord.Record{
		Stamp: runrecord.Current(), Collection: c.saved.Began, Variants: c.names(), Variant: t.variant.name, Case: t.labels(), Round: t.round, Order: t.order,
		Server: s.address, MarginPct: c.MarginPct, Setup: setup,
	}
	if c.UntilSettled {
		record.Looks = len(looks)
	}
	return record, err
}
