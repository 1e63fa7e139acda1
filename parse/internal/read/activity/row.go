package activity

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// rowReader makes sessions of the rows of one query.
type rowReader struct {
	layout
	// activities has what the cells of a row mean, or nil if they mean nothing.
	activities map[block.Activity]*block.Activity
	// untyped are the events that came without their type, and whose name does not settle it.
	untyped []string
}

// session reads a row. Its count is 0 if it stands for no session, or for the sampler's own.
func (r *rowReader) session(row table.Row) (s block.Session, ok bool) {
	s = block.Session{Activity: r.activity(row), Count: 1}
	if s.Activity == nil {
		return s, false
	}
	if cell := r.cell(row, count); r.has(count) {
		if s.Count, ok = wholeOf(cell); !ok && !table.IsNull(cell) {
			return s, false
		}
	}
	// An outer join gives a row of NULLs where it found no session.
	if cell := r.cell(row, pid); r.has(pid) {
		if s.PID, ok = wholeOf(cell); !ok && (!table.IsNull(cell) || s.WaitType != "") {
			return s, false
		} else if !ok {
			s.Count = 0
		}
	}
	if s.WaitType == "" && s.WaitEvent == "" && namesView(r.cell(row, query)) {
		s.Count = 0
	}
	for word := range strings.FieldsFuncSeq(r.cell(row, blockers), func(r rune) bool { return r < '0' || r > '9' }) {
		if holder, isPID := wholeOf(word); isPID {
			s.Blockers = withBlocker(s.Blockers, int(holder))
		}
	}
	return s, true
}

func withBlocker(blockers *[]int, holder int) *[]int {
	if blockers == nil {
		blockers = new([]int)
	}
	*blockers = append(*blockers, holder)
	return blockers
}

func namesView(statement string) bool { return strings.Contains(statement, "pg_stat_activity") }

// wholeOf reads a pid or a count, whose digits numericlocale may have grouped.
func wholeOf(cell string) (int32, bool) {
	if n, err := strconv.ParseUint(cell, 10, 31); err == nil {
		return int32(n), true
	}
	for _, decimal := range ".," {
		if n, ok := lex.ParseNumber(cell, decimal); ok && n.IsCount() && n.Value >= 0 && n.Value <= math.MaxInt32 {
			return int32(n.Value), true
		}
	}
	return 0, false
}

func (r *rowReader) activity(row table.Row) *block.Activity {
	cells := block.Activity{WaitType: r.cell(row, waitType), WaitEvent: r.cell(row, waitEvent),
		State: r.cell(row, state), Backend: r.cell(row, backend), Application: r.cell(row, application)}
	known, seen := r.activities[cells]
	if !seen {
		for _, cell := range [...]*string{&cells.WaitType, &cells.WaitEvent, &cells.State, &cells.Backend, &cells.Application} {
			*cell = strings.Clone(*cell) // it would keep the whole piece of the file in memory
		}
		known = r.meaningOf(cells)
		r.activities[cells] = known
	}
	return known
}

// meaningOf undoes what the query did to the wait, and psql to NULL. It returns nil if the type is none of PostgreSQL's.
func (r *rowReader) meaningOf(a block.Activity) *block.Activity {
	nullWord := ""
	if a.WaitType == a.WaitEvent && !isWaitType(a.WaitType) && !isState(a.WaitType) {
		nullWord = a.WaitType
	}
	for _, cell := range [...]*string{&a.WaitType, &a.WaitEvent, &a.State, &a.Backend, &a.Application} {
		if table.IsNull(*cell) || *cell == nullWord {
			*cell = ""
		}
	}
	for _, cell := range [...]*string{&a.WaitType, &a.WaitEvent} {
		if isState(*cell) && a.State == "" { // coalesce(wait_event, state)
			a.State = *cell
		}
		if isState(*cell) || isNoWait(*cell) {
			*cell = ""
		}
	}
	inType, afterType, isTyped := splitWait(a.WaitType)
	inEvent, afterEvent, isJoined := splitWait(a.WaitEvent)
	switch {
	case a.WaitType != "" && !isTyped:
		return nil
	case isJoined && afterEvent != "":
		a.WaitType, a.WaitEvent = inEvent, afterEvent
	case isTyped && afterType != "":
		a.WaitType, a.WaitEvent = inType, afterType
	case isTyped:
		a.WaitType = inType
	case a.WaitEvent != "":
		a.WaitType = r.typeOf(a.WaitEvent)
	}
	return &a
}

// unknownType stands for the type of an event that is in no list. Without one, the session would seem not to wait.
const unknownType = "Unknown"

func (r *rowReader) typeOf(event string) string {
	types := typesOf(event)
	if len(types) != 1 {
		r.untyped = append(r.untyped, event)
	}
	if len(types) == 0 {
		return unknownType
	}
	return types[0]
}

// timeReader reads the times of a column. Rows mostly share the minute and the zone of the one before, so it reads those once.
type timeReader struct {
	minute, zone string
	start        lex.Moment
}

func (r *timeReader) read(cell string) (lex.Moment, bool) {
	const seconds = len("2026-03-02 10:05:")
	if len(cell) < seconds+2 || cell[4] != '-' || cell[seconds-1] != ':' || cell[seconds-4] != ':' {
		return timeOf(cell)
	}
	zone := strings.TrimLeft(cell[seconds:], "0123456789.")
	if cell[:seconds] != r.minute || zone != r.zone {
		start, ok := lex.ParseTimestamp(cell[:seconds] + "00" + zone)
		if !ok {
			return timeOf(cell)
		}
		start.Zone = strings.Clone(start.Zone)
		r.minute, r.zone, r.start = cell[:seconds], zone, start
	}
	passed, err := strconv.ParseFloat(cell[seconds:len(cell)-len(zone)], 64)
	at := r.start
	at.Time = at.Add(time.Duration(math.Round(passed*1e6)) * time.Microsecond)
	return at, err == nil && passed < 61
}

// timeOf reads a date with a time of day, or a Unix time.
func timeOf(text string) (lex.Moment, bool) {
	if at, ok := lex.ParseEpoch(text); ok {
		return at, true
	}
	at, ok := lex.ParseTimestamp(text)
	at.Zone = strings.Clone(at.Zone)
	return at, ok
}
