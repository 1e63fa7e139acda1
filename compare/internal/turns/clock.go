package turns

import (
	"maps"
	"slices"
	"sync"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
)

// Clock tells when runs were made, on any core. The times of files are never used: copying changes them.
type Clock struct {
	runs map[string]*measure.Run
	// dates has each spelling that was met, and 0 for one that cannot be read.
	dates map[string]int64
	mutex sync.Mutex
	days  lex.DayOrder
}

// ClockOf indexes a set's runs.
func ClockOf(set *measure.Set) *Clock {
	c := &Clock{runs: map[string]*measure.Run{}, dates: map[string]int64{}}
	for i := range set.Runs {
		c.runs[set.Runs[i].ID] = &set.Runs[i]
	}
	written := map[string]bool{}
	for _, series := range set.Series {
		for _, run := range series.Runs {
			written[run.When] = true
		}
	}
	c.days = lex.OrderOf(group.Filter(slices.Collect(maps.Keys(written)), lex.NeedsDayOrder))
	return c
}

// time returns the runs with their moments by one kind of clock, since two kinds may
// be in different zones. It returns nil if no kind tells them apart.
func (c *Clock) time(all []placed) []placed {
	for _, read := range []func(placed) int64{c.start, c.rowDate, c.runDate} {
		if read(all[0]) == 0 {
			continue
		}
		moments := group.Map(all, read)
		if slices.Contains(moments, 0) || slices.Min(moments) == slices.Max(moments) {
			continue
		}
		timed := slices.Clone(all)
		for i := range timed {
			timed[i].at = moments[i]
		}
		return timed
	}
	return nil
}

func (c *Clock) start(p placed) int64 {
	if run := c.runs[p.Run]; run != nil && run.Start != nil {
		return int64(*run.Start)
	}
	return 0
}

func (c *Clock) rowDate(p placed) int64 { return c.date(p.When) }

func (c *Clock) runDate(p placed) int64 {
	if run := c.runs[p.Run]; run != nil && run.Date != nil {
		return c.date(*run.Date)
	}
	return 0
}

func (c *Clock) date(text string) int64 {
	if text == "" {
		return 0
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	at, met := c.dates[text]
	if !met {
		if moment, known := lex.ParseDate(text, c.days); known {
			at = moment.UnixMicro()
		} else if moment, known := lex.ParseTimestamp("2000-01-01 " + text); known { // a time of day alone
			at = moment.UnixMicro()
		}
		c.dates[text] = at
	}
	return at
}
