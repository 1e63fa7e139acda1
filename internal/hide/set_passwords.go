package hide

import (
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// PasswordsIn hides those of a whole set. A label depends on its own text alone, so that
// a stored result pairs with raw files whether or not its passwords were hidden.
func PasswordsIn(set *measure.Set) {
	shown := map[string]string{}
	changes{
		label: func(_, value string) string {
			if !mayHoldPassword(value) {
				return value
			}
			if _, known := shown[value]; !known {
				shown[value] = Passwords(value)
			}
			return shown[value]
		},
		setting: Setting, message: Passwords, text: Passwords, event: passwordsInEvent,
		detail: group.Memo(func(sql string) string { return passwordsInSQL(sql, 0) }),
	}.applyTo(set)
	maps.DeleteFunc(shown, func(text, as string) bool { return text == as })
	if len(shown) == 0 {
		return
	}
	names := slices.Sorted(maps.Values(shown))
	set.Series, set.Variants = sets.Pooled(set.Series), group.Unique(set.Variants)
	hideFailures(set, names)
	for _, same := range group.By(names, func(name string) string { return name }) {
		if len(same) > 1 {
			set.Notes = append(set.Notes, note.MixedRuns.Say("%d texts differ only in a password, and count as one: %.80q.", len(same), same[0]).
				Advise("If they are different cases, give them files or names of their own.").At(measure.Origin{}))
		}
	}
}

// hideFailures drops the server's words about a statement that held a password, since they may
// repeat it with nothing around it: syntax error at or near "'abc'". The names are sorted.
func hideFailures(set *measure.Set, names []string) {
	heldPassword := map[measure.Origin]bool{}
	for _, series := range set.Series {
		for _, value := range series.Labels {
			if _, held := slices.BinarySearch(names, value); held {
				for _, run := range series.Runs {
					heldPassword[run.Origin] = true
				}
			}
		}
	}
	for i, n := range set.Notes {
		if note.FailedStatement.Is(n) && heldPassword[n.Origin] {
			set.Notes[i].Message = quotation.ReplaceAllString(n.Message, `"`+hidden+`"`)
		}
	}
}
