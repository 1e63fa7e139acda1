package serverlog

import (
	"cmp"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
)

// zoneRanges has the earliest and the latest time of a log in each of its zones, which change with the seasons.
type zoneRanges []zoneRange

type zoneRange struct {
	first, last entry.Stamp
	entries     int
}

func (z *zoneRanges) add(at entry.Stamp) {
	const mostZones = 16
	for i := range *z {
		if r := &(*z)[i]; r.first.Basis == at.Basis && r.first.Zone == at.Zone {
			r.first.Micros, r.last.Micros, r.entries = min(r.first.Micros, at.Micros), max(r.last.Micros, at.Micros), r.entries+1
			return
		}
	}
	if at.Basis != entry.NoTime && len(*z) < mostZones {
		*z = append(*z, zoneRange{at, at, 1})
	}
}

// finish sets the log's first and last times, and its zones. Times in UTC and by a wall clock cannot be compared yet,
// so the ends are of the commoner sort: a server writes GMT until it has read its log_timezone.
func (z zoneRanges) finish(log *Log) {
	log.Block.Watch = &block.Watch{}
	ends, entries := map[entry.Basis][]entry.Stamp{}, map[entry.Basis]int{}
	for _, r := range z {
		first := proven(r.first, log.offsets)
		ends[first.Basis] = append(ends[first.Basis], first, proven(r.last, log.offsets))
		if entries[first.Basis] += r.entries; first.Basis == entry.Local {
			log.Zones = append(log.Zones, first.Zone)
		}
	}
	basis := entry.Yearless
	if entries[entry.Local] > entries[entry.Absolute] {
		basis = entry.Local
	} else if entries[entry.Absolute] > 0 {
		basis = entry.Absolute
	}
	if entries[basis] == 0 {
		return
	}
	inOrder := func(a, b entry.Stamp) int {
		// Where summer time ends, 02:59 CEST comes before 02:00 CET.
		if hour := time.Hour.Microseconds(); a.Zone != b.Zone && basis == entry.Local && max(a.Micros-b.Micros, b.Micros-a.Micros) < hour {
			return slices.Index(log.Zones, a.Zone) - slices.Index(log.Zones, b.Zone)
		}
		return byMicros(a, b)
	}
	log.first, log.last = slices.MinFunc(ends[basis], inOrder), slices.MaxFunc(ends[basis], inOrder)
	if basis != entry.Yearless {
		log.Block.Watch.First, log.Block.Watch.Last = momentOf(log.first), momentOf(log.last)
	}
}

func isDated(at entry.Stamp) bool { return at.Basis == entry.Absolute || at.Basis == entry.Local }

func byMicros(a, b entry.Stamp) int { return cmp.Compare(a.Micros, b.Micros) }

// proven makes a time absolute if a log has shown the offset of its zone.
func proven(at entry.Stamp, offsets map[string]int64) entry.Stamp {
	if offset, known := offsets[at.Zone]; known && at.Basis == entry.Local {
		return entry.Stamp{Micros: at.Micros - offset, Basis: entry.Absolute}
	}
	return at
}

func momentOf(at entry.Stamp) lex.Moment {
	return lex.Moment{Time: time.UnixMicro(at.Micros).UTC(), Absolute: at.Basis == entry.Absolute, Zone: at.Zone}
}

// placer puts the times of one log on the shared clock. It asks once a minute, since offsets change only on one.
type placer struct {
	offsets map[string]int64
	clock   block.Clock
	// asked is the last minute that was asked about, and placed what became of it.
	asked, placed entry.Stamp
}

// place returns a time as it is if its offset is not known.
func (p *placer) place(at entry.Stamp) entry.Stamp {
	const minute = 60e6
	if at.Basis != entry.Local {
		return at
	}
	within := at.Micros % minute
	if at.Micros -= within; at != p.asked {
		p.asked, p.placed = at, proven(at, p.offsets)
		if p.placed.Basis == entry.Local && p.clock != nil {
			if instant, known := p.clock(momentOf(at)); known {
				p.placed = entry.Stamp{Micros: int64(instant), Basis: entry.Absolute}
			}
		}
	}
	placed := p.placed
	placed.Micros += within
	return placed
}
