// Package advice says which flags lead to a comparison. It tries each on a copy of the set before it names it.
package advice

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// mostTried bounds the trials of each kind, since each goes through the whole set.
const mostTried = 8

// Complete adds to an error about the variants the flags that get past it. Other errors stay as they are.
// keep has the labels that flags name.
func Complete(err error, set *measure.Set, keep ...string) error {
	missing, isMissing := errors.AsType[scope.NoBaselineError](err)
	if !isMissing && !errors.Is(err, scope.ErrOneVariant) {
		return err
	}
	if completed := factorsFirst(err, set, missing.Variants, keep); completed != nil {
		return completed
	}
	if isMissing {
		return fmt.Errorf("%w.\n%s", err, strings.Join(toPickBaseline(set, missing.Variants), "\n"))
	}
	// What was not read may be the other variant.
	if at := slices.IndexFunc(set.Notes, func(n measure.Note) bool { return note.IsDoubt(n) || note.BadLines.Is(n) || note.MissingValues.Is(n) }); at >= 0 {
		err = fmt.Errorf("%s: %s\nWithout that, %w", phrase.Place(set.Notes[at].Origin), set.Notes[at].Message, err)
	}
	if flags := append(columnFlag(set), byFlags(set)...); len(flags) > 0 {
		return fmt.Errorf("%w, as far as names tell.\nGive two inputs, or say what makes the variants:\n  %s", err, strings.Join(flags, "\n  "))
	}
	return fmt.Errorf("%w, so there is nothing to compare.\nGive two inputs, as in pgverdict compare master/ patched/, or describe this one with pgverdict report", err)
}

func toPickBaseline(set *measure.Set, variants []string) []string {
	lines := []string{"No two of them have a case in common, so they may not be the variants."}
	if base, found := firstThatPairs(set, variants, nil); found {
		lines = []string{"Pick one, as in --base " + label.ShellWord(base) + "."}
	}
	if set.Pattern != "" {
		return append(lines, "The paths were read as --pattern "+label.ShellWord(set.Pattern)+".", "If another field is the variant, give one of its values to --base.")
	}
	return append(lines, "If these are not the variants, name their label with --by, or their place in the paths with --pattern.")
}

// firstThatPairs returns a baseline against which another variant can be compared. Variants
// that are made by some labels must differ in no other part of the load.
func firstThatPairs(set *measure.Set, variants, by []string) (string, bool) {
	if len(set.Series) == 0 { // histograms and counters become series only later
		return variants[0], true
	}
	sides := pairing.SidesOf(set.Series, set.Variants)
	for _, name := range variants[:min(len(variants), mostTried)] {
		base := set.Variants[slices.IndexFunc(set.Variants, func(v measure.Variant) bool { return v.Name == name })]
		if slices.ContainsFunc(set.Variants, func(v measure.Variant) bool {
			if v == base || v.Section != base.Section {
				return false
			}
			pair := scope.Pair{Base: base, Candidate: v}
			match := sides.Match(pair)
			changes, _ := match.SettingChanges(pair, nil, by)
			return len(match.Metrics) > 0 && (by == nil || !slices.ContainsFunc(changes, func(c pairing.SettingChange) bool { return c.Load }))
		}) {
			return name, true
		}
	}
	return "", false
}

// columnFlag offers columns that stand side by side as the variants. Those share a case, and so pair.
func columnFlag(set *measure.Set) []string {
	names := scope.SideBySide(set)
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("--base %s  (%s)", label.ShellWord(names[0]), phrase.Listed(names, 4))}
}

// choice is a label that makes variants, with a baseline among its values.
type choice struct {
	by, base string
	values   []string
}

func (c choice) String() string {
	return fmt.Sprintf("--by %s --base %s  (%s)", label.ShellWord(c.by), label.ShellWord(c.base), phrase.Listed(c.values, 4))
}

func byFlags(set *measure.Set) []string { return group.Map(byChoices(set), choice.String) }

// byChoices tries the labels for the variant, settings before loads and those with few values first.
func byChoices(set *measure.Set) []choice {
	const mostShown = 4
	values := scope.LabelsOf(set)
	names := group.Filter(slices.Sorted(maps.Keys(values)), func(name string) bool {
		return len(values[name]) > 1 && name != label.Statement && name != label.Variant
	})
	weight := func(name string) int {
		if slices.Contains(append(label.Identity(), label.Clients, label.Scale, label.Threads, label.Benchmark), name) {
			return math.MaxInt32 + len(values[name])
		}
		return len(values[name])
	}
	slices.SortStableFunc(names, func(x, y string) int { return cmp.Compare(weight(x), weight(y)) })
	var choices []choice
	for _, name := range names[:min(len(names), mostTried)] {
		trial := sets.AsRead(set)
		if _, err := scope.By(&trial, []string{name}); err != nil || len(choices) == mostShown {
			continue
		}
		if base, found := firstThatPairs(&trial, group.Map(trial.Variants, func(v measure.Variant) string { return v.Name }), []string{name}); found {
			choices = append(choices, choice{name, base, values[name]})
		}
	}
	return choices
}

// ToPair says why two variants have nothing in common, and what would pair them.
func ToPair(set *measure.Set, pair scope.Pair) []string {
	var metrics [2][]string
	var labels [2]scope.Labels
	for i, variant := range []measure.Variant{pair.Base, pair.Candidate} {
		side := group.Filter(set.Series, func(s measure.Series) bool {
			return s.Role == measure.Primary && sets.VariantOf(s) == variant.Name
		})
		metrics[i], labels[i] = group.Unique(group.Map(side, func(s measure.Series) string { return s.Metric })), scope.LabelsOf(&measure.Set{Series: side})
	}
	contrast := func(base, candidate []string) string {
		list := func(items []string) string { return cmp.Or(phrase.Listed(items, 3), "none") }
		return fmt.Sprintf("%s has %s, and %s has %s", pair.Base.Name, list(base), pair.Candidate.Name, list(candidate))
	}
	if !overlap(metrics[0], metrics[1]) {
		return []string{"They would pair if they measured the same: " + contrast(metrics[0], metrics[1]) + "."}
	}
	var sentences, apart []string
	for _, name := range group.Unique(slices.Concat(slices.Sorted(maps.Keys(labels[0])), slices.Sorted(maps.Keys(labels[1])))) {
		separates := max(len(labels[0][name]), len(labels[1][name])) > 1 && name != label.QueryName || slices.Contains(label.Identity(), name)
		if separates && !overlap(labels[0][name], labels[1][name]) {
			apart = append(apart, name)
			sentences = append(sentences, fmt.Sprintf("They would pair if they agreed in %s: %s.", name, contrast(labels[0][name], labels[1][name])))
		}
	}
	trial := sets.AsRead(set)
	if _, err := scope.Merge(&trial, apart); err == nil && len(apart) > 0 && areAlike(trial.Series) && len(pairing.SidesOf(trial.Series, trial.Variants).Match(pair).Metrics) > 0 {
		sentences = append(sentences[:min(len(sentences), 3)], "If those are only repeats, --merge "+label.ShellWord(strings.Join(apart, ","))+" pools them.")
	}
	if flags := byFlags(set); len(flags) > 0 && !slices.ContainsFunc(apart, func(name string) bool { return strings.HasPrefix(flags[0], "--by "+name+" ") }) {
		sentences = append(sentences, "If the variants are a label within the inputs, pass "+strings.Replace(flags[0], "  (", " (", 1)+".")
	}
	return sentences
}

// areAlike reports whether the runs of each result lie as close together as repeats do.
func areAlike(all []measure.Series) bool {
	const factor = 1.25
	return !slices.ContainsFunc(all, func(s measure.Series) bool {
		values := sets.Counted(s).Values()
		return s.Role == measure.Primary && len(values) > 0 && slices.Max(values) > factor*slices.Min(values)
	})
}

func overlap(x, y []string) bool {
	all := group.Unique(slices.Concat(x, y))
	return len(all) < len(x)+len(y)
}
