package activity

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// mostRowsTried bounds the rows that the roles of the columns are told from.
const mostRowsTried = 2000

// evidence is the first rows of the tables that have the same header, or none and the same width.
type evidence struct {
	layout
	columns []table.Column
	rows    []table.Row
	// results has the place of each row's table among the others.
	results []int
	// open are the columns that have no role yet.
	open []int
	// guessed is the column that was taken for the count by its values, and doubtful one that may be a count or a pid. Either may be none.
	guessed, doubtful int
}

// weigh gives the columns their roles: by name, and what is left by its values. It reports whether the tables are of waits.
func weigh(tables []*table.Table) (*evidence, bool) {
	e := &evidence{columns: tables[0].Columns, guessed: none, doubtful: none}
	for i, t := range tables {
		for _, row := range t.Rows[:min(len(t.Rows), mostRowsTried-len(e.rows))] {
			e.rows, e.results = append(e.rows, row), append(e.results, i)
		}
	}
	e.readNames(tables[0].Width)
	e.take(waitType, e.holdsWaits)
	if !e.has(waitType) && !e.has(waitEvent) && e.columns != nil {
		e.take(waitEvent, e.holdsEvents)
	}
	if !e.has(waitType) && !e.has(waitEvent) || !e.isOfWaits() || slices.ContainsFunc(e.columns, isOfOtherTable) ||
		areOfRuns(e.columns) && !e.has(pid) && !e.has(count) && !e.has(state) {
		return nil, false
	}
	e.take(waitEvent, e.holdsEvents)
	e.take(state, func(column int) bool { return e.mostly(column, isState) })
	e.take(backend, func(column int) bool { return e.mostly(column, isBackend) })
	e.take(blockers, func(column int) bool {
		return e.mostly(column, func(cell string) bool {
			return strings.HasPrefix(cell, "{") && strings.Trim(cell, "{}0123456789,") == ""
		})
	})
	e.take(query, func(column int) bool { return slices.ContainsFunc(e.values(column), namesView) })
	e.findClock()
	e.findNumber()
	return e, true
}

func (e *evidence) readNames(width int) {
	for r := range e.layout {
		e.layout[r] = none
	}
	for column := range width {
		r := unnamed
		if e.columns != nil {
			r = roleOfName(e.columns[column].Name)
		}
		switch {
		case r == unnamed, r == ignored && e.columns[column].Name == "blockers":
			e.open = append(e.open, column)
		case r != ignored && !e.has(r):
			e.layout[r] = column
		}
	}
}

// take gives a role that has no column yet the first open one that passes the test.
func (e *evidence) take(r role, test func(column int) bool) {
	if e.has(r) {
		return
	}
	if at := slices.IndexFunc(e.open, test); at >= 0 {
		e.layout[r] = e.open[at]
		e.open = slices.Delete(e.open, at, at+1)
	}
}

// values returns the cells of a column that are not NULL.
func (e *evidence) values(column int) []string {
	return slices.DeleteFunc(group.Map(e.rows, func(row table.Row) string { return row.Cells[column] }), table.IsNull)
}

func (e *evidence) mostly(column int, test func(cell string) bool) bool {
	return isMostly(e.values(column), test)
}

func isMostly(cells []string, test func(cell string) bool) bool {
	return 2*len(group.Filter(cells, test)) > len(cells)
}

func (e *evidence) waits(column int) []string {
	return slices.DeleteFunc(e.values(column), func(cell string) bool { return isNoWait(cell) || isState(cell) })
}

func (e *evidence) holdsWaits(column int) bool {
	return isMostly(e.waits(column), func(cell string) bool {
		_, _, ok := splitWait(cell)
		return ok
	})
}

// holdsEvents wants, where no type stands beside it, more than "relation" and "tuple", which other views have too.
func (e *evidence) holdsEvents(column int) bool {
	waits := e.waits(column)
	return isMostly(waits, func(cell string) bool { return typesOf(cell) != nil }) &&
		(e.has(waitType) || slices.ContainsFunc(waits, func(cell string) bool { return cell != strings.ToLower(cell) && typesOf(cell) != nil }))
}

// isOfWaits wants the values to bear out a name such as "event", which many tables have.
func (e *evidence) isOfWaits() bool {
	if slices.ContainsFunc(e.columns, func(c table.Column) bool { return c.Name == "wait_event" || c.Name == "wait_event_type" }) {
		return true
	}
	if e.has(waitType) {
		return e.holdsWaits(e.layout[waitType])
	}
	return e.holdsWaits(e.layout[waitEvent]) || e.holdsEvents(e.layout[waitEvent])
}

// findClock takes the latest of the columns of times, since all that a session did came before the look at it.
// Without a name to go by, it must also never go back, as query_start would from one session to the next.
func (e *evidence) findClock() {
	var latest float64
	for _, column := range e.open {
		var times timeReader
		var first, previous lex.Moment
		known, backwards, sum := 0, 0, 0.0
		for _, row := range e.rows {
			at, ok := times.read(row.Cells[column])
			if !ok || lex.IsNumber(row.Cells[column]) && !lex.IsEpoch(row.Cells[column]) {
				continue
			}
			if known == 0 {
				first = at
			} else if previous.Sub(at.Time) > sameLook {
				backwards++
			}
			known, previous, sum = known+1, at, sum+at.Sub(first.Time).Seconds()
		}
		if 10*known <= 9*len(e.rows) || e.columns == nil && 100*backwards > known {
			continue
		}
		if mean := float64(first.UnixMicro())/1e6 + sum/float64(known); mean > latest {
			e.layout[clock], latest = column, mean
		}
	}
	e.open = slices.DeleteFunc(e.open, func(column int) bool { return column == e.layout[clock] })
}

// findNumber tells whether a column of whole numbers without a known name counts sessions. A query
// that counts gives each wait one row, and small numbers, which the server's own processes have as pids.
//
//	10:05:00|Lock|3    a count        10:05:00|8112|Lock    pids
//	10:05:00|IO|1                     10:05:00|8113|Lock
func (e *evidence) findNumber() {
	const leastPID = 20
	numbers := group.Filter(e.open, func(column int) bool { return e.mostly(column, isWhole) })
	if e.has(pid) || e.has(count) || len(numbers) == 0 {
		return
	}
	if e.repeats(numbers) {
		if e.columns == nil && !e.repeats(numbers[1:]) && !e.hasBelow(numbers[0], leastPID) {
			e.layout[pid] = numbers[0]
		}
		return
	}
	small := group.Filter(numbers, func(column int) bool { return e.hasBelow(column, leastPID) })
	switch {
	case len(small) == 1:
		e.layout[count], e.guessed = small[0], small[0]
	case len(small) == 0 && len(group.Unique(e.values(numbers[0]))) == 1: // one client
	default:
		e.doubtful = numbers[0]
	}
}

func (e *evidence) hasBelow(column, limit int) bool {
	return slices.ContainsFunc(e.values(column), func(cell string) bool {
		n, err := strconv.Atoi(cell)
		return err == nil && n < limit
	})
}

// repeats reports whether two rows of one sample are alike, but for some columns.
func (e *evidence) repeats(but []int) bool {
	seen := map[string]bool{}
	var times timeReader
	var previous lex.Moment
	for i, row := range e.rows {
		at, _ := times.read(e.cell(row, clock))
		if i > 0 && (e.results[i] != e.results[i-1] || at.Sub(previous.Time).Abs() > sameLook) {
			clear(seen)
		}
		key := keyOf(row, append([]int{e.layout[clock]}, but...)...)
		if seen[key] {
			return true
		}
		seen[key], previous = true, at
	}
	return false
}

// keyOf joins the cells of a row, but for some columns.
func keyOf(row table.Row, but ...int) string {
	var key strings.Builder
	for column, cell := range row.Cells {
		if !slices.Contains(but, column) {
			key.WriteString(cell)
			key.WriteByte(0)
		}
	}
	return key.String()
}

func isWhole(cell string) bool {
	_, ok := wholeOf(cell)
	return ok
}
