package pgstat

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// knownRows lets all snapshots of one layout share the labels of a row, and its values too if it has counted
// nothing, as most of pg_stat_io have. Nothing changes those maps, and a result gets copies. A new
// row replaces the whole list, so that cores need no lock to read it.
type knownRows = atomic.Pointer[map[string]block.Row]

var layouts = struct {
	sync.Mutex
	rows map[string]*knownRows
}{rows: map[string]*knownRows{}}

const mostLayouts, mostKnownRows = 64, 512

// rowCache finds the rows of one table among them.
type rowCache struct {
	known            *knownRows
	key              []byte
	constant         int
	counters, labels []int
}

// cacheOf is nil for a view whose rows are entries, which seldom recur and may be completed later.
func (r reader) cacheOf(v *Dump, counters []int, names []string) *rowCache {
	if r.Entries {
		return nil
	}
	c, labels := &rowCache{constant: v.Index(metric.OpBytes), counters: counters}, v.labelNames
	for _, name := range labels {
		c.labels = append(c.labels, v.labels[name])
	}
	layout := strings.Join(slices.Concat([]string{r.Name, label.Key(v.fixed)}, names, []string{""}, labels), "\n")
	layouts.Lock()
	defer layouts.Unlock()
	if c.known = layouts.rows[layout]; c.known == nil {
		c.known = new(knownRows)
		if c.known.Store(&map[string]block.Row{}); len(layouts.rows) < mostLayouts {
			layouts.rows[layout] = c.known
		}
	}
	return c
}

// find reports whether the row is idle, and returns the like of it if one was kept. That of a busy row has only labels.
func (c *rowCache) find(row table.Row) (like block.Row, isIdle bool) {
	if c == nil {
		return like, false
	}
	c.key, isIdle = c.key[:0], true
	for _, column := range c.counters {
		// These read alike under any decimal mark, and any word for NULL.
		switch cell := row.Cells[column]; {
		case cell == "":
			c.key = append(c.key, ',')
		case cell == "0" || cell == "0.000" || column == c.constant && strings.Trim(cell, "0123456789") == "":
			c.key = append(append(c.key, cell...), ',')
		default:
			isIdle = false
		}
		if !isIdle {
			c.key = c.key[:0]
			break
		}
	}
	for _, column := range c.labels {
		c.key = append(append(c.key, 0), row.Cells[column]...)
	}
	return (*c.known.Load())[string(c.key)], isIdle
}

// keep takes the row that find was last asked about. If another core adds one meanwhile, one of the two is kept later.
func (c *rowCache) keep(row block.Row) {
	if c == nil || len(*c.known.Load()) >= mostKnownRows {
		return
	}
	more := maps.Clone(*c.known.Load())
	more[string(c.key)] = row
	c.known.Store(&more)
}
