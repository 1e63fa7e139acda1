package pgstat

import (
	"fmt"
	"strings"
	"sync"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// idleRows lets all snapshots share the labels and values of a row that has counted nothing, as most of
// pg_stat_io have. Nothing changes those maps, and a result gets copies.
var idleRows = struct {
	sync.RWMutex
	byCells map[string]block.Row
}{byCells: map[string]block.Row{}}

// idleCache finds the rows of one table there.
type idleCache struct {
	// key begins with what the table's columns are, in its first head bytes.
	key            []byte
	head, constant int
	counters       []int
	labels         []int
}

// idleCacheOf is nil for a view whose rows are entries, which seldom recur and may be completed later.
func (r reader) idleCacheOf(v *Dump, counters []int, names []string) *idleCache {
	if r.Entries {
		return nil
	}
	c := &idleCache{key: fmt.Append(nil, r.Name, names, v.labels, v.fixed), constant: v.Index(metric.OpBytes), counters: counters}
	for column := range v.Columns {
		for _, labelled := range v.labels {
			if labelled == column {
				c.labels = append(c.labels, column)
			}
		}
	}
	c.head = len(c.key)
	return c
}

// find reports whether the row is idle, and returns the like of it if one was kept.
func (c *idleCache) find(row table.Row) (like block.Row, isIdle bool) {
	if c == nil {
		return like, false
	}
	c.key = c.key[:c.head]
	for _, column := range c.counters {
		// These read alike under any decimal mark, and any word for NULL.
		if cell := row.Cells[column]; cell != "" && cell != "0" && cell != "0.000" && (column != c.constant || strings.Trim(cell, "0123456789") != "") {
			return like, false
		}
		c.key = append(append(c.key, row.Cells[column]...), 0)
	}
	for _, column := range c.labels {
		c.key = append(append(c.key, row.Cells[column]...), 0)
	}
	idleRows.RLock()
	defer idleRows.RUnlock()
	return idleRows.byCells[string(c.key)], true
}

// keep takes the row that find was last asked about. Its labels must not hold on to the file's text.
func (c *idleCache) keep(row block.Row) {
	const most = 4096
	for name, value := range row.Labels {
		row.Labels[name] = strings.Clone(value)
	}
	idleRows.Lock()
	defer idleRows.Unlock()
	if len(idleRows.byCells) < most {
		idleRows.byCells[string(c.key)] = row
	}
}
