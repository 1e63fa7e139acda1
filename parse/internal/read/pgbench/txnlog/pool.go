package txnlog

import (
	"runtime/debug"
	"slices"
)

const (
	// poolFrom bytes of counts are too many to keep for each thread of a run.
	poolFrom = 64 << 10
	// collectFrom bytes of counts leave several times as much garbage when they are made or added.
	collectFrom = 1 << 20
)

// pools add up the counts of a run's threads as soon as each is read, so that
// memory does not grow with their number. The key is the name of the process.
type pools map[string][][]*Log

func (p pools) add(process string, l *Log) {
	held := l.heldBytes()
	if l.Aggregate || held < poolFrom {
		return
	}
	// Left to itself, the collector waits until the heap has doubled.
	collect := func() {
		if held >= collectFrom {
			debug.FreeOSMemory()
		}
	}
	collect()
	for i, threads := range p[process] {
		if !slices.ContainsFunc(threads, func(other *Log) bool { return !other.Alongside(l) }) {
			l.keeper, p[process][i] = threads[0], append(threads, l)
			l.keeper.counts, l.counts = l.keeper.plus(l.counts), counts{}
			collect()
			return
		}
	}
	p[process] = append(p[process], []*Log{l})
}

// Keeper is the log that has this one's counts: itself, or an earlier thread
// of its run. Logs with the same Keeper must be merged before they are described.
func (l *Log) Keeper() *Log {
	if l.keeper != nil {
		return l.keeper
	}
	return l
}

// counts are the bulk of a Log.
type counts struct {
	// scripts are indexed by the script's number in the log.
	scripts []script
	// seventh holds column 7, and service the latency less that column.
	seventh, service tally
	beats            beats
	cells            cells
}

func (c counts) plus(d counts) counts {
	sum := counts{
		scripts: make([]script, max(len(c.scripts), len(d.scripts))),
		seventh: c.seventh.plus(d.seventh), service: c.service.plus(d.service),
		beats: c.beats.plus(d.beats), cells: c.cells.plus(d.cells),
	}
	copy(sum.scripts, c.scripts)
	for i, s := range d.scripts {
		own := sum.scripts[i]
		sum.scripts[i] = script{own.latency.plus(s.latency), own.skipped + s.skipped, own.failed + s.failed}
	}
	return sum
}

func (c counts) heldBytes() int {
	held := len(c.seventh.keys) + len(c.service.keys) + len(c.beats.bytes)
	for _, s := range c.scripts {
		held += len(s.latency.keys)
	}
	for _, one := range c.cells.list {
		held += len(one.keys)
	}
	return held
}
