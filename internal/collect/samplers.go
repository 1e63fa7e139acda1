package collect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pgverdict/pgverdict/internal/group"
)

// Samplers lists the values of --sample.
func Samplers() []string { return []string{"waits", "iostat", "vmstat"} }

// waitsQuery gives a row even when no session is at work, and asks for the holders only of those that wait, since that takes the lock manager's locks.
const waitsQuery = `select now() as ts, pid, backend_type, state, application_name, wait_event_type, wait_event,
case when wait_event_type = 'Lock' then pg_blocking_pids(pid) end as pg_blocking_pids
from pg_stat_activity where pid <> pg_backend_pid() and (state <> 'idle' or backend_type = 'checkpointer') \watch 0.2
`

// sampler returns the command, and the file for what it prints.
func (v *variant) sampler(name string) (c command, file string) {
	switch name {
	case "iostat":
		return command{words: []string{"iostat", "-xty", "1"}, variables: []string{"LC_ALL=C", "S_TIME_FORMAT=ISO"}}, "iostat.log"
	case "vmstat":
		return command{words: []string{"vmstat", "-tn", "1"}, variables: []string{"LC_ALL=C", "TZ=UTC"}}, "vmstat.log"
	}
	return v.observer(observing+waitsQuery, "--csv"), "waits.csv"
}

// watch starts the samplers. stop ends them all, and tells of any that had failed by itself.
func (v *variant) watch(ctx context.Context, names []string, folder string) (stop func() error, err error) {
	ctx, cancel := context.WithCancel(ctx)
	var ends []chan error
	stop = func() (err error) {
		cancel()
		for _, end := range ends {
			err = errors.Join(err, <-end)
		}
		return err
	}
	for _, name := range group.Unique(names) {
		c, file := v.sampler(name)
		end, err := sample(ctx, c, filepath.Join(folder, file))
		if err != nil {
			return nil, errors.Join(fmt.Errorf("--sample %s: %w", name, err), stop())
		}
		ends = append(ends, end)
	}
	return stop, nil
}

// sample runs a command until ctx ends.
func sample(ctx context.Context, c command, file string) (chan error, error) {
	out, err := os.Create(file)
	if err != nil {
		return nil, err
	}
	var complaints bytes.Buffer
	wait, err := c.start(ctx, out, &complaints)
	if err != nil {
		return nil, errors.Join(err, out.Close())
	}
	end := make(chan error, 1)
	go func() {
		err := failure(c.words[0], wait(), complaints.String())
		if ctx.Err() != nil {
			err = nil
		}
		end <- errors.Join(err, out.Close())
	}()
	return end, nil
}
