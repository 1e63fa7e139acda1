package collect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// ErrInterrupted is in the error of a call that was told to stop.
var ErrInterrupted = errors.New("interrupted")

// Call is how an experiment is run this time.
type Call struct {
	Folder string
	Resume bool
	// MaxTime keeps a round from starting that would end later. 0 is no limit, or an hour under --until-settled.
	MaxTime time.Duration
	// Progress gets a line for each run. Terminal is standard input if that is one, and else nil.
	Progress io.Writer
	Terminal *os.File
	// Compare judges the runs that the folder has so far.
	Compare func() (*compare.Result, error)
}

// collection is an experiment under way.
type collection struct {
	Call
	*plan
	saved manifest
	// finished has the folders of the runs that count.
	finished map[string]bool
	// addresses has the server of each variant that has finished runs from an earlier call, and cleared those whose old sessions are gone.
	addresses map[string]string
	cleared   map[string]bool
	pace      pace
}

// open checks all that can be checked without a server, and changes nothing.
func open(e Experiment, call Call) (c *collection, err error) {
	c = &collection{Call: call, finished: map[string]bool{}, addresses: map[string]string{}, cleared: map[string]bool{}}
	if !call.Resume {
		err = refuseUsed(call.Folder)
	} else if c.saved, err = readManifest(call.Folder); err == nil {
		e, err = c.saved.experimentFor(e)
	}
	if err != nil {
		return nil, err
	}
	if c.plan, err = newPlan(e); err != nil {
		return nil, err
	}
	if !call.Resume {
		c.saved, err = c.manifest()
	} else {
		err = errors.Join(c.checkUnchanged(), c.findFinished())
	}
	c.nameSessions(c.saved.Began)
	if c.UntilSettled && c.MaxTime == 0 {
		c.MaxTime = time.Hour
	}
	return c, err
}

func (c *collection) checkUnchanged() error {
	now, err := c.manifest()
	if err != nil {
		return err
	}
	return c.saved.checkSame(now)
}

func (c *collection) findFinished() error {
	for round := 1; round <= c.lastRound(); round++ {
		for _, t := range c.round(round) {
			if record, err := readRecord(filepath.Join(c.Folder, t.folder())); err != nil {
				return err
			} else if record.Finished {
				c.finished[t.folder()], c.addresses[t.variant.name] = true, record.Server
			}
		}
	}
	return nil
}

// pending are the runs of a round that are still to be made.
func (c *collection) pending(round int) []turn {
	return group.Filter(c.round(round), func(t turn) bool { return !c.finished[t.folder()] })
}

// Run makes the runs that the folder lacks. The end of ctx interrupts it.
func Run(ctx context.Context, e Experiment, call Call) error {
	c, err := open(e, call)
	if err != nil {
		return err
	}
	if err := c.findPrograms(); err != nil {
		return err
	}
	_, absent := os.Stat(c.Folder)
	isLonger := c.Rounds != c.saved.Experiment.Rounds
	c.saved.Experiment.Rounds = c.Rounds
	claimed, err := claim(c.Folder, c.saved, !c.Resume, isLonger)
	if err != nil {
		return err
	}
	if c.announce(); isLonger {
		c.say("Adding rounds after a look at the verdict is a second chance for a false alarm; --until-settled allows for that.")
	}
	if err = c.rounds(ctx); ctx.Err() != nil && err != nil {
		err = ErrInterrupted
	}
	err = errors.Join(err, claimed.Close(), os.RemoveAll(filepath.Join(c.Folder, warmUpFolder)))
	switch {
	case err == nil:
		return nil
	case len(c.finished) == 0 && !c.Resume:
		return errors.Join(err, c.discard(absent != nil))
	}
	return fmt.Errorf("%w\n%s in %s. To go on: pgverdict collect -o %s --resume", err,
		phrase.Counted(len(c.finished), "finished run is kept", "finished runs are kept"), c.Folder, label.ShellWord(c.Folder))
}

// discard takes away what this call wrote before its first run failed, so that the mended command can have the folder.
func (c *collection) discard(madeFolder bool) (err error) {
	for _, name := range append(c.names(), experimentFile) {
		err = errors.Join(err, os.RemoveAll(filepath.Join(c.Folder, name)))
	}
	if madeFolder {
		_ = os.Remove(c.Folder) // it stays if the command of --before left a file there
	}
	return err
}

func (c *collection) findPrograms() error {
	load, _ := c.load(c.round(1)[0], "")
	programs := []string{"psql", load.words[0]}
	for _, name := range c.Samplers {
		sampler, _ := c.variants[0].sampler(name)
		programs = append(programs, sampler.words[0])
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("collect needs %s on PATH: %w", program, errors.Unwrap(err))
		}
	}
	return nil
}

func (c *collection) rounds(ctx context.Context) error {
	began, isWarm := time.Now(), c.NoWarmUp
	for round := 1; round <= c.lastRound(); round++ {
		turns := c.pending(round)
		if len(turns) > 0 && !isWarm {
			turns, isWarm = append(c.round(0), turns...), true
		} else if needed := c.pace.timeFor(turns); c.MaxTime > 0 && c.pace.isKnown() && len(turns) > 0 && time.Since(began)+needed > c.MaxTime {
			c.say("Stopped after %s: the next would not end within %s (--max-time).", unit.Plural(round-1, "round"), inWords(c.MaxTime))
			return nil
		}
		for i, t := range turns {
			c.showProgress(turns[i:], round)
			if err := c.take(ctx, t); err != nil {
				return err
			}
		}
		if settled, err := c.look(round); settled || err != nil {
			return err
		}
	}
	return nil
}

// take makes one run. An interrupted one is removed; a failed one stays to be looked at, and counts nowhere.
func (c *collection) take(ctx context.Context, t turn) error {
	folder, began := filepath.Join(c.Folder, t.folder()), time.Now()
	err := c.checkUnchanged()
	if err == nil {
		if err = c.makeRun(ctx, t, folder); err != nil {
			c.tidyServer(ctx, t.variant)
		}
	}
	switch {
	case err != nil && ctx.Err() != nil, errors.Is(err, ErrInterrupted):
		return errors.Join(ErrInterrupted, os.RemoveAll(folder))
	case err != nil:
		return fmt.Errorf("%s: %w", t, err)
	case t.round > 0:
		c.finished[t.folder()] = true
	}
	c.pace.add(t, time.Since(began))
	return nil
}

// look judges the runs if this is a round for that, and one that an earlier call has not gone beyond.
func (c *collection) look(round int) (settled bool, err error) {
	if !c.UntilSettled || !slices.Contains(looks, round) || round == c.lastRound() || len(c.pending(round+1)) < c.runsInRound() {
		return false, nil
	}
	result, err := c.Compare()
	if err != nil {
		return false, err
	}
	if settled = settles(result); settled {
		c.say("Settled after %d rounds.", round)
	} else {
		c.say("Not settled after %d rounds; the next look is after %d.", round, c.nextLook(round+1))
	}
	return settled, nil
}

// nextLook is the first round from this one on after which the collecting may end.
func (p *plan) nextLook(round int) int {
	if !p.UntilSettled {
		return p.lastRound()
	}
	return looks[slices.IndexFunc(looks, func(look int) bool { return look >= round })]
}
