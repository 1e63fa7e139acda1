package witness

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/clock"
)

// part is one block of a witness.
type part struct {
	file *block.File
	*block.Block
}

func (p part) isLog() bool { return p.Watch.IsLog }

// family is equal for the blocks of which a run needs only one.
func (p part) family() string {
	if p.isLog() {
		return "log"
	}
	return p.Format
}

// chain is the blocks of one server or monitor that follow each other in time, as rotated logs do.
type chain struct {
	parts []part
	// near are the runs that it may be of, and named those of them whose name it has.
	near, named []*Run
	settled     clock.Settled
	worth       float64
}

func (c *chain) file() *block.File { return c.parts[0].file }

func (c *chain) files() []*block.File {
	return group.Unique(group.Map(c.parts, func(p part) *block.File { return p.file }))
}

func (c *chain) times() clock.Times {
	first, last := c.parts[0].Watch, c.parts[len(c.parts)-1].Watch
	t := clock.Times{Source: c.file().Source, First: first.First, Last: last.Last, DayInDoubt: true}
	for _, p := range c.parts {
		t.Zones, t.DayInDoubt = append(t.Zones, p.Watch.Zones...), t.DayInDoubt && p.Watch.DayInDoubt
	}
	return t
}

// precedes reports whether a block may go on where the chain ends. Rotated logs can overlap by a moment.
func (c *chain) precedes(p part) bool {
	const slack = 2 * time.Second
	last, next := c.parts[len(c.parts)-1].Watch, p.Watch
	isSame := last.First == next.First && last.Last == next.Last
	return last.Last.IsZero() && next.First.IsZero() || !isSame && last.Last.Absolute == next.First.Absolute && next.First.Sub(last.Last.Time) > -slack
}

// chainsOf puts logs before samples and monitors, and otherwise the most telling first, since a run takes the first of each family.
func chainsOf(files []*block.File, runs []*Run) []*chain {
	var parts []part
	for _, file := range files {
		for _, b := range group.Filter(file.Blocks, func(b *block.Block) bool { return b.Watch != nil }) {
			parts = append(parts, part{file, b})
		}
	}
	if len(parts) == 0 {
		return nil
	}
	slices.SortStableFunc(parts, func(x, y part) int { return x.Watch.First.Compare(y.Watch.First.Time) })
	places := PlacesOf(runs)
	singles := group.Map(parts, func(p part) *chain {
		near, named := places.Near(p.file)
		return &chain{parts: []part{p}, near: near, named: named}
	})
	var all []*chain
	for _, alike := range group.By(singles, (*chain).key) {
		first := len(all)
		for _, single := range alike {
			if at := slices.IndexFunc(all[first:], func(c *chain) bool { return c.precedes(single.parts[0]) }); at >= 0 {
				all[first+at].parts = append(all[first+at].parts, single.parts[0])
			} else {
				all = append(all, single)
			}
		}
	}
	for _, c := range all {
		c.worth = worthOf(c.parts)
	}
	slices.SortStableFunc(all, func(x, y *chain) int {
		return cmp.Or(cmp.Compare(x.parts[0].Watch.Rank(), y.parts[0].Watch.Rank()), cmp.Compare(len(y.named), len(x.named)), cmp.Compare(y.worth, x.worth))
	})
	return all
}

// key is equal for blocks of one format and folder that may be of the same runs. Samples must be named
// alike too, since each file of a sampler that was started anew for every run may need its own offset.
func (c *chain) key() string {
	name := rotationOf(c.file())
	if c.parts[0].isLog() {
		name = path.Dir(name)
	}
	return fmt.Sprint(c.parts[0].Format, name, len(c.near), c.near[:min(1, len(c.near))], c.named[:min(1, len(c.named))])
}

// worthOf is the time that some blocks cover. Samples count for more if they have pids, and more again if they have the holders of locks.
func worthOf(parts []part) (seconds float64) {
	for _, p := range parts {
		var hasPIDs, hasHolders float64
		for _, look := range p.Watch.Waits {
			for _, s := range look.Sessions {
				if s.PID != 0 {
					hasPIDs = 0.25
				}
				if s.Blockers != nil {
					hasHolders = 0.25
				}
			}
		}
		seconds += p.Watch.Last.Sub(p.Watch.First.Time).Seconds() * (1 + hasPIDs + hasHolders)
	}
	return seconds
}

var (
	compression = regexp.MustCompile(`\.(gz|zst|xz|bz2)$`)
	rotation    = regexp.MustCompile(`(?i)[-_. ]?(20\d\d[-_.]?\d\d[-_.]?\d\d([-_.T]?\d\d){0,3}|\b(mon|tue|wed|thu|fri|sat|sun)\b([-_.]\d\d)?|\b1\d{9}\b)`)
	generation  = regexp.MustCompile(`(\.(log|csv|json))[.-](\d+|old)$`)
	dayOfMonth  = regexp.MustCompile(`^postgresql-\d\d?\.(log|csv|json)$`)
)

// rotationOf is equal for the paths that rotation makes of one name.
//
//	postgresql-2026-03-02_100000.log, postgresql-Mon.log, postgresql.log.2.gz    postgresql.log
func rotationOf(file *block.File) string {
	name := generation.ReplaceAllString(rotation.ReplaceAllString(compression.ReplaceAllString(path.Base(file.Source), ""), ""), "$1")
	return path.Join(path.Dir(file.Source), dayOfMonth.ReplaceAllString(name, "postgresql.$1"))
}
