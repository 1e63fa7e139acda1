package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// gists names the variants only where theirs differ.
func gists(variants []string, gistOf func(variant string) string) string {
	if all := group.Map(variants, gistOf); len(group.Unique(all)) == 1 {
		return all[0]
	}
	told := group.Filter(variants, func(variant string) bool { return gistOf(variant) != "" })
	return joined("; ", group.Map(told, func(variant string) string { return joined(": ", variant, gistOf(variant)) })...)
}

// gist says what matters most about some events of one kind.
func gist(events []measure.Event, shown int) string {
	if len(events) == 0 {
		return ""
	}
	switch events[0].Kind {
	case incident.TempFile:
		bytes := 0.0
		for _, event := range events {
			bytes += event.Values[eventBytes]
		}
		if bytes == 0 {
			return ""
		}
		return unit.Size(bytes) + " in all"
	case incident.LockWait:
		if holders := longestEvent(events).Holders; len(holders) > 0 {
			return "longest: held by pid " + phrase.Listed(group.Map(holders, strconv.Itoa), shown)
		}
		return ""
	case incident.Error:
		return commonest(events, shown, func(e measure.Event) []string { return []string{cmp.Or(e.Text, e.Subject)} })
	case incident.Autovacuum, incident.Autoanalyze:
		// The table of the longest, without its database and schema.
		if parts := strings.SplitN(longestEvent(events).Subject, ".", 3); parts[0] != "" {
			return "longest: " + parts[len(parts)-1]
		}
		return ""
	case incident.Checkpoint:
		if reasons := commonest(events, shown, subjectOf); reasons != "" {
			return "reason: " + reasons
		}
		return ""
	case incident.SlowStatement: // a table of their own has them
		return ""
	}
	return commonest(events, shown, subjectOf)
}

func subjectOf(e measure.Event) []string { return []string{e.Subject} }

// commonest writes "orders (12), items (3), 5 more".
func commonest(events []measure.Event, shown int, namesOf func(measure.Event) []string) string {
	const nameRunes = 60
	counts := map[string]int64{}
	var names []string
	for _, event := range events {
		for _, name := range namesOf(event) {
			if name != "" && counts[name] == 0 {
				names = append(names, name)
			}
			counts[name] += incident.Count(event)
		}
	}
	slices.SortStableFunc(names, func(x, y string) int { return cmp.Compare(counts[y], counts[x]) })
	parts := group.Map(names[:min(len(names), shown)], func(name string) string {
		if counts[name] == int64(countOf(events)) || counts[names[0]] == 1 {
			return doc.ClipTo(name, nameRunes)
		}
		return fmt.Sprintf("%s (%s)", doc.ClipTo(name, nameRunes), unit.Grouped(counts[name]))
	})
	if len(names) > shown {
		parts = append(parts, unit.Grouped(int64(len(names)-shown))+" more")
	}
	return strings.Join(parts, ", ")
}
