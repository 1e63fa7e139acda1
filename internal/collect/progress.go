package collect

import (
	"fmt"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// pace has how long the latest run of each variant and case took, with all around it.
type pace struct {
	lengths map[string]time.Duration
	latest  time.Duration
}

func (t turn) kind() string { return t.variant.name + " " + strings.Join(t.assignments(), " ") }

func (p *pace) add(t turn, length time.Duration) {
	if p.lengths == nil {
		p.lengths = map[string]time.Duration{}
	}
	p.lengths[t.kind()], p.latest = length, length
}

func (p *pace) isKnown() bool { return p.latest > 0 }

// timeFor takes a run of a new kind to be as long as the latest, or as its -T.
func (p *pace) timeFor(turns []turn) (total time.Duration) {
	for _, t := range turns {
		if length, seen := p.lengths[t.kind()]; seen {
			total += length
		} else {
			total += max(p.latest, t.variant.load.length())
		}
	}
	return total
}

// inWords writes "40 s", "12 min" or "2 h 05 min".
func inWords(length time.Duration) string {
	switch minutes := int(length.Round(time.Minute).Minutes()); {
	case length < 90*time.Second:
		return fmt.Sprintf("%.0f s", max(1, length.Seconds()))
	case minutes < 100:
		return fmt.Sprintf("%d min", minutes)
	default:
		return fmt.Sprintf("%d h %02d min", minutes/60, minutes%60)
	}
}

func (c *collection) say(format string, args ...any) {
	_, _ = fmt.Fprintln(c.Progress, label.Printable(fmt.Sprintf(format, args...))) // the runs matter more than their progress
}

// outline says what is about to happen.
func (c *collection) outline() []string {
	rounds := unit.Plural(c.lastRound(), "round")
	if c.UntilSettled {
		rounds = fmt.Sprintf("%d to %d rounds", looks[0], c.lastRound())
	}
	if !c.NoWarmUp {
		rounds = "a warm-up and " + rounds
	}
	lines := []string{fmt.Sprintf("Collecting into %s: %s of %s.", c.Folder, rounds, unit.Plural(c.runsInRound(), "run"))}
	if c.Resume {
		lines = append(lines, fmt.Sprintf("Going on after %s.", unit.Plural(len(c.finished), "finished run")))
	}
	if c.Resume && c.Before != "" {
		lines = append(lines, "Before each run: "+hide.Passwords(c.Before))
	}
	if c.SQL != "" {
		lines = append(lines, fmt.Sprintf("The statements of %s are executed, twice in every run: timed, and under EXPLAIN ANALYZE. Nothing is rolled back.", c.SQL))
	}
	return lines
}

func (c *collection) announce() {
	for _, line := range c.outline() {
		c.say("%s", line)
	}
}

// showProgress tells of the first of the turns that are left of a round.
func (c *collection) showProgress(turns []turn, round int) {
	last := c.nextLook(round)
	left := c.pace.timeFor(turns) + time.Duration(last-round)*c.pace.timeFor(c.round(round))
	count, estimate := "", ""
	if t := turns[0]; t.round > 0 {
		count = fmt.Sprintf("[%d/%d] ", t.order, last*c.runsInRound())
	}
	switch {
	case left > 0 && last < c.lastRound():
		estimate = "; about " + inWords(left) + " to the next look"
	case left > 0:
		estimate = "; about " + inWords(left) + " left"
	}
	c.say("%s%s%s", count, turns[0], estimate)
}
