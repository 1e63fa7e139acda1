package activity

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// role is what a column says of a session.
type role int

const (
	clock role = iota
	waitType
	waitEvent
	state
	backend
	application
	pid
	count
	blockers
	query
	roleCount
	// ignored is a column whose name rules out all roles, and unnamed one that only its values can give a role.
	ignored
	unnamed
)

const none = -1

// layout has the column of each role, or none.
type layout [roleCount]int

func (l *layout) has(r role) bool { return l[r] != none }

func (l *layout) cell(row table.Row, r role) string {
	if !l.has(r) {
		return ""
	}
	return row.Cells[l[r]]
}

// roleOfName knows the columns of pg_stat_activity, of pg_wait_sampling and of pgsentinel, and the usual aliases.
func roleOfName(name string) role {
	switch name {
	case "wait_event_type", "event_type", "wait_type", "wait_class", "waiteventtype":
		return waitType
	case "wait_event", "event", "waitevent":
		return waitEvent
	case "state":
		return state
	case "backend_type":
		return backend
	case "application_name", "application", "app", "appname", "app_name":
		return application
	case "pid", "procpid", "backend_pid":
		return pid
	case "count", "n", "cnt", "sessions", "backends", "connections", "conns", "processes", "waiters":
		return count
	case "pg_blocking_pids", "blocking_pids", "blocked_by", "blocking_pid", "blocker_pid", "blockerpid":
		return blockers
	case "query", "current_query", "left", "substr", "substring", "sql", "statement":
		return query
	case "state_change", "usename", "datname", "client_port", "backend_xmin", "blockers", "blocker_state", "top_level_query", "cmdtype":
		return ignored
	}
	words := strings.Split(name, "_")
	if strings.HasSuffix(name, "id") || slices.ContainsFunc(words, isNoSampleWord) {
		return ignored
	}
	return unnamed
}

// isNoSampleWord knows the words for a time other than the sample's, and for a number that counts no sessions.
func isNoSampleWord(word string) bool {
	return strings.Contains(word, "start") || slices.Contains([]string{"reset", "since", "last", "began", "begin", "change", "changed",
		"xact", "age", "duration", "elapsed", "min", "max", "avg", "pct", "percent", "ms", "secs", "seconds"}, word)
}

// isOfOtherTable knows a table of results or of counters that has a wait event beside them.
func isOfOtherTable(c table.Column) bool {
	isCounter := func(v *metric.View) bool {
		_, counts := v.Counter(c.Name)
		return counts
	}
	return roleOfName(c.Name) != count && (slices.ContainsFunc(metric.Views(), isCounter) ||
		strings.Contains(c.Name, "latency") || metric.OfHeading(c.Spelling).Quantity == metric.Rate)
}

// areOfRuns knows a table that times runs or variants. Samples may have either a run's name or a session's age.
func areOfRuns(columns []table.Column) bool {
	return slices.ContainsFunc(columns, func(c table.Column) bool { return table.NamesRuns(c.Name) }) &&
		slices.ContainsFunc(columns, func(c table.Column) bool { return metric.OfHeading(c.Spelling).Quantity == metric.Duration })
}

// wanted takes any header for now, since only a table's values may show it to be of waits.
func wanted() table.Wanted {
	return table.Wanted{
		Names:    areNames,
		Header:   func(columns []table.Column) bool { return areNames(table.Spellings(columns)) },
		FirstRow: isBareRow,
		FreeText: func(columns []table.Column) int {
			return slices.IndexFunc(columns, func(c table.Column) bool { return roleOfName(c.Name) == query })
		},
	}
}

func areNames(cells []string) bool {
	if len(cells) > 2 && cells[len(cells)-1] == "" { // a script ended each cell with the separator
		cells = cells[:len(cells)-1]
	}
	return len(cells) > 1 && !slices.ContainsFunc(cells, func(cell string) bool { return !isName(cell) })
}

func isName(cell string) bool {
	const longest, mostSpaces = 63, 3
	return cell != "" && len(cell) <= longest && !lex.StartsWithDigit(cell) && strings.Count(cell, " ") <= mostSpaces &&
		!isWaitType(cell) && !isState(cell) && !isBackend(cell) && cell != "CPU" &&
		!strings.ContainsFunc(cell, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_ ?#%", r)
		})
}

// isBareRow knows a row that psql -t may have printed. "state|active" is a field of expanded output.
func isBareRow(cells []string) bool {
	if len(cells) < 2 || len(cells) == 2 && isName(cells[0]) {
		return false
	}
	return slices.ContainsFunc(cells, func(cell string) bool {
		_, _, waits := splitWait(cell)
		return waits || cell == "" || cell == "CPU" || isState(cell)
	})
}
