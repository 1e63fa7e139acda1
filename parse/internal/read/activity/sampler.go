package activity

import (
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	// sameLook is how far apart clock_timestamp() may put neighbouring rows of one sample. pg_wait_sampling looks every 10 ms.
	sameLook = 4 * time.Millisecond
	// longestLook is how far apart it may put the rows of one result on a machine that is short of CPU.
	longestLook = 200 * time.Millisecond
)

// sampler gathers the samples of one query.
type sampler struct {
	rowReader
	// guessed and doubtful name the columns of evidence, or are empty.
	guessed, doubtful string
	// silent says that psql prints nothing for a result without rows.
	silent bool
	width  int
	times  timeReader

	samples []block.WaitSample
	// The rows of the last sample: the time of the latest, their keys, and their sessions.
	latest   lex.Moment
	seen     map[identity]int
	sessions []block.Session

	// empty are the samples that had no row, and whose time stood above them.
	empty []emptySample
	// ahead is the time column less the time above the table, once a table has had both.
	ahead *time.Duration
	// unseen counts the samples without a row or a time.
	unseen int
	// The numbers of the lines that were left out: damaged ones, those of results without a time, and rows that repeat a session.
	damaged, untimed, repeated []int
	// cut is the number of a last line that has no line end, and backwards that of the first sample whose time goes back. Either may be 0.
	cut, backwards      int
	firstLine, lastLine int
}

// emptySample has its place among the others, as the number of those before it.
type emptySample struct {
	block.WaitSample
	after int
}

// identity is the same for two rows only if they are of different samples, or one repeats the other.
type identity struct {
	pid  int32
	cell string
}

// readTable takes the rows of a table, above which a time may stand.
func (s *sampler) readTable(doc *text.Doc, t *table.Table, above lex.Moment) {
	line := doc.Lines[t.First].Number
	if !s.has(clock) && above.IsZero() && len(t.Rows) > 0 {
		s.untimed = append(s.untimed, line)
		return
	}
	for _, damaged := range t.AcceptRows() {
		s.damaged = append(s.damaged, doc.Lines[damaged].Number)
	}
	if s.firstLine == 0 {
		s.firstLine = line
	}
	s.lastLine = doc.Lines[t.Last].Number
	if len(t.Rows) == 0 {
		s.addEmpty(above, line)
		return
	}
	begins, isOneLook := !t.Continues, s.isOneLook(t)
	for _, row := range t.Rows {
		at, isTimed := above, true
		if s.has(clock) {
			at, isTimed = s.times.read(s.cell(row, clock))
		}
		session, isRead := s.session(row)
		if !isTimed || !isRead {
			s.damaged, doc.Lines[row.Line].Claimed = append(s.damaged, doc.Lines[row.Line].Number), false
			continue
		}
		if s.ahead == nil && !above.IsZero() {
			s.ahead = new(at.Sub(above.Time))
		}
		id := s.identityOf(row, session)
		if begins || len(s.samples) == 0 || !isOneLook && s.beginsSample(at, id) {
			if s.backwards == 0 && len(s.samples) > 0 && s.latest.Sub(at.Time) > longestLook {
				s.backwards = doc.Lines[row.Line].Number
			}
			s.closeSample()
			s.samples = append(s.samples, block.WaitSample{At: at, Line: doc.Lines[row.Line].Number})
		}
		s.add(session, id, doc.Lines[row.Line].Number)
		begins, s.latest = false, at
	}
}

func (s *sampler) addEmpty(at lex.Moment, line int) {
	if at.IsZero() {
		s.unseen++
		return
	}
	s.empty = append(s.empty, emptySample{block.WaitSample{At: at, Line: line}, len(s.samples)})
}

// isOneLook reports whether a table is the result of one look at the sessions, and no history of several.
func (s *sampler) isOneLook(t *table.Table) bool {
	if !s.has(clock) {
		return t.Columns != nil
	}
	if t.Columns == nil || t.Continues {
		return false
	}
	var first, previous lex.Moment
	for i, row := range t.Rows {
		at, _ := s.times.read(s.cell(row, clock))
		if i == 0 {
			first = at
		} else if at == previous || at.Sub(first.Time).Abs() > longestLook {
			return false // clock_timestamp() is not behind these times
		}
		previous = at
	}
	return !s.repeatsAny(t.Rows)
}

func (s *sampler) repeatsAny(rows []table.Row) bool {
	seen := map[identity]bool{}
	for _, row := range rows {
		session, _ := s.session(row)
		id := s.identityOf(row, session)
		if seen[id] {
			return true
		}
		seen[id] = id != identity{}
	}
	return false
}

// identityOf is zero for a query that has neither pids nor counts, whose rows may well be alike.
func (s *sampler) identityOf(row table.Row, session block.Session) identity {
	switch {
	case s.has(pid):
		return identity{pid: session.PID}
	case s.has(count):
		return identity{cell: keyOf(row, s.layout[clock], s.layout[count])}
	}
	return identity{}
}

// beginsSample tells whether a row is of a later sample than the row above. Where
// times are whole seconds, only a session that comes again shows that.
func (s *sampler) beginsSample(at lex.Moment, id identity) bool {
	_, again := s.seen[id]
	return at.Sub(s.latest.Time).Abs() > sameLook || again && (at.Nanosecond() == 0 || !at.Equal(s.latest.Time))
}

// add counts a session once, though a join with pg_locks gives it a row for each lock or holder.
func (s *sampler) add(session block.Session, id identity, line int) {
	if session.Count == 0 {
		return
	}
	if earlier, again := s.seen[id]; again && s.has(pid) {
		s.repeated = append(s.repeated, line)
		if session.Blockers != nil {
			for _, holder := range *session.Blockers {
				if kept := &s.sessions[earlier]; kept.Blockers == nil || !slices.Contains(*kept.Blockers, holder) {
					kept.Blockers = withBlocker(kept.Blockers, holder)
				}
			}
		}
		return
	}
	if id != (identity{}) {
		s.seen[id] = len(s.sessions)
	}
	s.sessions = append(s.sessions, session)
}

// dropLast leaves out the sample in which the file ends, since it may lack rows, or its last cell letters.
func (s *sampler) dropLast(line int) {
	if len(s.samples) == 0 {
		return
	}
	s.samples, s.sessions, s.cut = s.samples[:len(s.samples)-1], nil, line
	s.empty = slices.DeleteFunc(s.empty, func(e emptySample) bool { return e.after > len(s.samples) })
	s.damaged = slices.DeleteFunc(s.damaged, func(damaged int) bool { return damaged == line })
}

func (s *sampler) closeSample() {
	if len(s.sessions) > 0 {
		s.samples[len(s.samples)-1].Sessions = slices.Clone(s.sessions)
	}
	s.sessions = s.sessions[:0]
	clear(s.seen)
}
