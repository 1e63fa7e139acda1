package serverlog

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/record"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/spool"
)

// series is the files of one server as one log, in the order of time.
type series struct {
	records *spool.Spool
	parts   []*part
	notes   []measure.Note
	// first and last are the ends of all of it.
	first, last entry.Stamp
}

type part struct {
	log *Log
	placer
	first, last entry.Stamp
	// repeated counts the records at its start that an earlier part has too.
	repeated int
}

func newSeries(records *spool.Spool, logs []*Log, clock block.Clock) (*series, error) {
	s := &series{records: records}
	// What the csvlog proves holds for the stderr log beside it.
	offsets := map[string]int64{}
	for _, log := range logs {
		maps.Copy(offsets, log.offsets)
	}
	for _, log := range logs {
		p := &part{log: log, placer: placer{offsets: maps.Clone(offsets), clock: clock}}
		maps.Copy(p.offsets, log.offsets)
		p.first, p.last = p.place(log.first), p.place(log.last)
		s.parts = append(s.parts, p)
	}
	slices.SortStableFunc(s.parts, func(a, b *part) int {
		return cmp.Or(byMicros(a.first, b.first), byMicros(b.last, a.last), cmp.Compare(a.log.source, b.log.source))
	})
	var latest *part
	for _, p := range s.parts {
		if p.first.Basis == entry.NoTime {
			continue
		}
		if latest == nil {
			s.first = p.first
		} else if err := s.compare(latest, p); err != nil {
			return nil, err
		}
		if latest == nil || p.last.Micros > latest.last.Micros {
			latest, s.last = p, p.last
		}
	}
	return s, nil
}

// fingerprint is alike for one entry in two formats. Its time is in seconds, for the sake of %t.
type fingerprint struct {
	kind               record.Kind
	seconds, duration  int64
	statement, message string
}

func fingerprintOf(r *record.Record) fingerprint {
	const enough = 100
	f := fingerprint{kind: r.Kind, seconds: r.Time.Micros / 1e6, duration: r.Duration, message: string(r.Message[:min(len(r.Message), enough)])}
	if r.Statement != nil {
		f.statement = r.Statement.Text
	}
	return f
}

// compare finds out whether a file that begins before another ends repeats it, as a copy
// does, or the csvlog beside a stderr log. It does if its first records are in the other.
func (s *series) compare(earlier, later *part) error {
	const enough, slack = 8, 2e6
	overlap, known := record.Between(later.first, earlier.last)
	if !known || overlap < 0 || later.log.records == 0 {
		return nil
	}
	var start []fingerprint
	if err := s.replayAll(later, func(r *record.Record) bool {
		start = append(start, fingerprintOf(r))
		return len(start) < enough
	}); err != nil {
		return err
	}
	matched, shared, simultaneous := 0, 0, 0
	if err := s.replayAll(earlier, func(r *record.Record) bool {
		if r.Time.Micros > later.first.Micros+slack && r.Time.Micros < later.last.Micros-slack {
			simultaneous++
		}
		switch {
		case matched == len(start):
			shared++
		case r.Time.Micros < later.first.Micros-slack:
		case fingerprintOf(r) == start[matched]:
			matched, shared = matched+1, shared+1
		case fingerprintOf(r) == start[0]:
			matched, shared = 1, 1
		default:
			matched, shared = 0, 0
		}
		return true
	}); err != nil {
		return err
	}
	// Alike errors on both sides of a rotation are no repetition.
	if matched == len(start) && (overlap > slack || later.first == earlier.first && later.last == earlier.last) {
		later.repeated = min(shared, later.log.records)
		s.notes = append(s.notes, note.LogRepeated.Say("It repeats %s of %s, which are counted once.",
			phrase.Counted(later.repeated, "entry", "entries"), earlier.log.source).In(later.log.source))
	} else if simultaneous > 0 {
		s.notes = append(s.notes, note.LogOverlap.Say("It covers some of the same time as %s, and both are counted.", earlier.log.source).In(later.log.source))
	}
	return nil
}

func (s *series) replayAll(p *part, visit func(*record.Record) bool) error {
	return record.Replay(s.records, p.log.stretches, p.log.source, func(r *record.Record) bool {
		r.Time, r.LineStep = p.place(r.Time), p.log.lineStep
		return visit(r)
	})
}

// replay visits each entry once, with its time on the shared clock where that is possible.
func (s *series) replay(visit func(*record.Record)) error {
	for _, p := range s.parts {
		seen := 0
		if err := s.replayAll(p, func(r *record.Record) bool {
			if seen++; seen > p.repeated {
				visit(r)
			}
			return true
		}); err != nil {
			return err
		}
	}
	return nil
}
