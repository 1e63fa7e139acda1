package activity

import (
	_ "embed" // for the names of the wait events
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// eventList is pg_wait_events of PostgreSQL 18. A line has a type, and then names of that type.
//
//go:embed events.txt
var eventList string

// eventTypes gives the types of an event, by its name and by that in lower case: version 17 changed the capitals of many.
var eventTypes = sync.OnceValue(func() map[string][]string {
	types := map[string][]string{}
	for line := range strings.Lines(eventList) {
		words := strings.Fields(line)
		for _, event := range words[1:] {
			for _, spelling := range slices.Compact([]string{event, strings.ToLower(event)}) {
				types[spelling] = append(types[spelling], words[0])
			}
		}
	}
	return types
})

// typesOf returns the types that have an event of that name, the likelier first.
func typesOf(event string) []string {
	if types := eventTypes()[event]; types != nil {
		return types
	}
	return eventTypes()[strings.ToLower(event)]
}

func isWaitType(cell string) bool {
	switch cell {
	case "Activity", "Buffer", "BufferPin", "Client", "Extension", "InjectionPoint", "IO", "IPC", "Lock", "LWLock", "LWLockNamed", "LWLockTranche", "Timeout":
		return true
	}
	return false
}

func isState(cell string) bool {
	switch cell {
	case "active", "idle", "idle in transaction", "idle in transaction (aborted)", "fastpath function call", "disabled", "starting":
		return true
	}
	return false
}

// isBackend knows the usual values of backend_type. Extensions add their own.
func isBackend(cell string) bool {
	return slices.Contains([]string{"client backend", "autovacuum worker", "autovacuum launcher", "parallel worker", "checkpointer",
		"background writer", "walwriter", "walsender", "io worker"}, cell)
}

// isNoWait knows NULL, and what queries put in its place: "CPU", "CPU*", "On CPU", "running", "-", "CPU:CPU".
func isNoWait(cell string) bool {
	if table.IsNull(cell) {
		return true
	}
	if len(cell) > len("CPU + Wait for CPU") {
		return false
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !slices.Contains([]string{"cpu", "on", "oncpu", "running", "run", "none", "null", "no", "not", "wait", "waiting", "nowait", "for", "or", "n", "a", "na"}, word) {
			return false
		}
	}
	return true
}

// splitWait parts "Lock:relation", "IO / WalSync" and "Lock" into the type and the event.
func splitWait(cell string) (waitType, event string, ok bool) {
	end := strings.IndexFunc(cell, func(r rune) bool { return !unicode.IsLetter(r) })
	if end < 0 {
		end = len(cell)
	}
	if !isWaitType(cell[:end]) {
		return "", "", false
	}
	return cell[:end], strings.Trim(cell[end:], ":./-_|>,() "), true
}
