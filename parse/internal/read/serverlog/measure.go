package serverlog

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/event"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/record"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/statement"
)

// limit is how many of something a window keeps: its share of all, within bounds.
type limit struct{ least, most, all int }

func (l limit) each(windows int) int { return min(l.most, max(l.least, l.all/max(1, windows))) }

// The limits, which docs/server-logs.md lists. Those of events are for each kind.
var (
	statementLimit  = limit{least: 10, most: 200, all: 4000}
	rankingLimit    = limit{least: 20, most: 2048, all: 4096}
	planBytesLimit  = limit{least: 8 << 10, most: 1 << 20, all: 1 << 20}
	calmEventLimit  = limit{least: 5, most: 200, all: 1000}
	stallEventLimit = limit{least: 10, most: 200, all: 1000}
)

// Measure shares out the rotated files of one server, in any order, among windows. What overlaps several goes
// to each. Outside has the events that overlap none; with no windows, it has all that the logs hold.
func (r *Reader) Measure(logs []*Log, clock block.Clock, windows []Window, percentiles []float64) (within []measure.Set, outside measure.Set, err error) {
	all, err := newSeries(&r.records, logs, clock)
	if err != nil {
		return nil, measure.Set{}, err
	}
	m := newMeasuring(all, windows)
	if err := m.rank(); err != nil {
		return nil, measure.Set{}, err
	}
	if err := m.collect(); err != nil {
		return nil, measure.Set{}, err
	}
	if len(percentiles) == 0 {
		percentiles = hist.DefaultPercentiles()
	}
	sets := make([]measure.Set, len(m.shares))
	for i := range sets {
		sets[i], m.shares[i] = m.shares[i].set(percentiles), nil
	}
	outside = sets[len(windows)]
	outside.Notes = append(outside.Notes, all.notes...)
	return sets[:len(windows)], outside, nil
}

// measuring is one call of Measure.
type measuring struct {
	*series
	windows spanIndex
	// shares has one for each window, and a last for the outside.
	shares []*share
	found  []int
	// isWhole says that there is no window, or only one that holds all of the log, and so also its entries without a time.
	isWhole bool
	// paced is the source whose executions make events and timelines.
	paced statement.Source
	// cutOff says that the log seems to have only slow steps, so that a slow bind may stand for an execution whose other steps were fast.
	cutOff bool
}

// share is what falls to one window.
type share struct {
	from entry.Stamp
	// length is in microseconds.
	length     int64
	stalls     spanIndex
	events     *event.Keeper
	ranking    *statement.Ranking
	executions int
	summary    *statement.Summary
	pace       *statement.Pace
}

func newMeasuring(all *series, windows []Window) *measuring {
	m := &measuring{series: all, paced: statement.Explained, cutOff: true}
	for _, p := range all.parts {
		if shortest := p.log.shortestStep; shortest >= 0 {
			m.paced, m.cutOff = statement.Timed, m.cutOff && shortest >= statement.LeastThreshold
		}
	}
	var spans []Span
	stalls := 0
	for _, w := range windows {
		spans, stalls = append(spans, w.Span), stalls+len(w.Focus)
	}
	room := event.Room{Calm: calmEventLimit.each(len(windows)), Stall: stallEventLimit.each(stalls)}
	for _, w := range windows {
		from := entry.Stamp{Micros: int64(w.From), Basis: entry.Absolute}
		m.shares = append(m.shares, &share{from: from, length: int64(w.To - w.From), stalls: indexOf(w.Focus), events: event.NewKeeper(room)})
	}
	outside := &share{from: all.first, events: event.NewKeeper(event.Room{Calm: calmEventLimit.most})}
	if length, known := record.Between(all.first, all.last); known {
		outside.length = length
	}
	m.isWhole = len(windows) == 0 || len(windows) == 1 && all.first.Basis == entry.Absolute &&
		int64(windows[0].From) <= all.first.Micros && all.last.Micros <= int64(windows[0].To)
	m.windows, m.shares = indexOf(spans), append(m.shares, outside)
	for _, s := range m.shares {
		s.ranking = statement.NewRanking(rankingLimit.each(len(windows)))
	}
	return m
}

// sharesOf gives the numbers of those that count an execution, and settles its source.
func (m *measuring) sharesOf(x *statement.Execution) []int {
	if x.Source == statement.Unexecuted && m.cutOff {
		x.Source = statement.Timed
	}
	if x.Source == statement.Untimed {
		return nil
	}
	return m.sharesAt(record.Before(x.End, x.Duration), x.Duration)
}

// sharesAt gives the numbers of those that count some microseconds from a start. They are valid until the next call.
func (m *measuring) sharesAt(start entry.Stamp, micros int64) []int {
	if m.isWhole {
		m.found = append(m.found[:0], 0)
	} else {
		m.found = m.windows.overlapping(m.found[:0], start, micros)
	}
	return m.found
}

// rank is the first pass, which chooses each window's statements.
func (m *measuring) rank() error {
	sessions := statement.NewSessions(m.cutOff, func(x *statement.Execution) {
		for _, i := range m.sharesOf(x) {
			if x.Source != statement.Unexecuted {
				m.shares[i].ranking.Add(x)
			}
			if x.Source == m.paced {
				m.shares[i].executions++
			}
		}
	})
	err := m.replay(sessions.Add)
	sessions.Close()
	room := statement.Room{Statements: statementLimit.each(len(m.windows)), PlanBytes: planBytesLimit.each(len(m.windows))}
	for _, s := range m.shares {
		room.AllStatements += min(s.ranking.Len(), room.Statements+1)
	}
	for _, s := range m.shares {
		s.summary, s.ranking = statement.NewSummary(s.ranking, room), nil
		if s.executions >= statement.LeastForPace && s.length > 0 {
			s.pace = statement.NewPace(s.from, s.length)
		}
	}
	return err
}

// collect is the second pass.
func (m *measuring) collect() error {
	events := event.NewJoiner(m.addEvent)
	sessions := statement.NewSessions(m.cutOff, func(x *statement.Execution) {
		for _, i := range m.sharesOf(x) {
			s := m.shares[i]
			if s.summary.Add(x); s.pace != nil && x.Source == m.paced {
				s.pace.Add(x)
			}
		}
		if x.Source == statement.Explained && m.paced != statement.Explained {
			return
		}
		if e := event.OfStatement(x); e != nil {
			m.addEvent(e)
		}
	})
	err := m.replay(func(r *record.Record) {
		sessions.Add(r)
		events.Add(r)
	})
	sessions.Close()
	events.Close(m.last)
	return err
}

func (m *measuring) addEvent(e *event.Event) {
	shares := m.sharesAt(e.Start, e.Micros)
	if len(shares) == 0 {
		m.shares[len(m.windows)].events.Add(e, event.Calm)
	}
	// What is logged just before a stall, or by a clock of whole seconds, may still belong to it.
	const slack = 1e6
	for _, i := range shares {
		stall := event.Calm
		if stalls := m.shares[i].stalls.overlapping(nil, e.Start, e.Micros+slack); len(stalls) > 0 {
			stall = slices.Max(stalls)
		}
		m.shares[i].events.Add(e, stall)
	}
}

func (s *share) set(percentiles []float64) (set measure.Set) {
	s.events.AddTo(&set)
	s.summary.AddTo(&set, percentiles)
	if s.pace != nil {
		set.Timelines = s.pace.Timelines()
	}
	return set
}
