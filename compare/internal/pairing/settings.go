package pairing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// SettingChange is a setting in which a candidate differs from the baseline.
type SettingChange struct {
	Name, Base, Candidate     string
	BaseValue, CandidateValue *string
	Load                      bool
	// Inferred marks a setting that no label holds, so that --by cannot name it yet.
	Inferred bool
}

// values has a setting on two sides; nil is not recorded.
type values [2]*string

// differingLabels returns the values that the labels which do not separate
// cases have on both sides, where these differ. A side that records nothing
// that the other does, such as bare tps lines, differs in nothing.
func differingLabels(base, candidate measure.Labels, separating []string) map[string]values {
	ignored := append(slices.Clone(separating), label.Variant)
	base, candidate = label.Without(base, ignored...), label.Without(candidate, ignored...)
	for name := range base {
		if _, both := candidate[name]; both {
			return differing(withDefaultTries(base, candidate), withDefaultTries(candidate, base))
		}
	}
	return nil
}

// withDefaultTries spells out the one try that a whole summary of pgbench implies, where the other side has more.
func withDefaultTries(own, other measure.Labels) measure.Labels {
	if own[label.QueryMode] == "" || other[label.MaxTries] == "" {
		return own
	}
	return label.Merge(measure.Labels{label.MaxTries: "1"}, own)
}

func differing(base, candidate map[string]string) map[string]values {
	changed := map[string]values{}
	for name := range label.Without(label.Merge(base, candidate), label.QueryName) {
		var both values
		for i, settings := range []map[string]string{base, candidate} {
			if value, recorded := settings[name]; recorded {
				both[i] = &value
			}
		}
		if both[0] == nil || both[1] == nil || !unit.SameSetting(*both[0], *both[1]) {
			changed[name] = both
		}
	}
	return changed
}

// savedSettings returns the settings saved for a variant, over those saved for
// all. A setting with several values lists them.
func savedSettings(all []measure.Settings, variant string) map[string]string {
	merged := map[string]string{}
	for _, owner := range []string{"", variant} {
		values := map[string]map[string]bool{}
		for _, settings := range all {
			if settings.Labels[label.Variant] != owner {
				continue
			}
			for name, value := range settings.Values {
				if values[name] == nil {
					values[name] = map[string]bool{}
				}
				values[name][value] = true
			}
		}
		for name, set := range values {
			merged[name] = phrase.Listed(slices.SortedFunc(maps.Keys(set), label.Compare), 4)
		}
	}
	return merged
}

// SettingChanges lists what differs between two variants, in their labels and their saved
// settings. The labels in by are what the experiment is about, and are left out.
func (m Match) SettingChanges(pair scope.Pair, all []measure.Settings, by []string) (changes []SettingChange, notes []measure.Note) {
	base, candidate := savedSettings(all, pair.Base.Name), savedSettings(all, pair.Candidate.Name)
	changed, saved := maps.Clone(m.differing), differing(base, candidate)
	// Against a full dump, a short file's silence about a setting tells nothing.
	if short, full := min(len(base), len(candidate)), max(len(base), len(candidate)); full > 2*short+50 {
		notes = append(notes, note.SettingsPartial.Say("%s has %s saved and %s has %d, so only those that both have are compared.",
			pair.Base.Name, unit.Plural(len(base), "setting"), pair.Candidate.Name, len(candidate)).In(""))
		maps.DeleteFunc(saved, func(_ string, both values) bool { return both[0] == nil || both[1] == nil })
	}
	maps.Copy(changed, saved)
	byWeight := func(x, y string) int {
		return cmp.Or(cmp.Compare(weight(y, changed[y]), weight(x, changed[x])), cmp.Compare(x, y))
	}
	for _, name := range slices.SortedFunc(maps.Keys(changed), byWeight) {
		if both := changed[name]; !slices.Contains(by, name) {
			changes = append(changes, SettingChange{name, pair.Base.Name, pair.Candidate.Name, both[0], both[1], isLoad(name, both), name == label.Rate && m.rateInferred})
		}
	}
	differs := fmt.Sprintf("%s differs from %s in %s.", pair.Candidate.Name, pair.Base.Name, phrase.Listed(group.Map(changes, SettingChange.Words), 8))
	if load := group.Filter(changes, func(c SettingChange) bool { return c.Load }); len(load) > 0 {
		notes = append(notes, note.LoadDiffers.Say("%s The load itself differs, so the change does not tell which is the faster system.", differs).
			Advise("Run both under one load, or, if the load is the subject, "+NameAsSubject(load...)+".").In(""))
	} else if len(changes) > 0 {
		notes = append(notes, note.SettingsDiffer.Say("%s", differs).In(""))
	}
	return changes, notes
}

// NameAsSubject tells how to make some settings what the experiment is about.
func NameAsSubject(changes ...SettingChange) string {
	advice := "say --by " + strings.Join(group.Map(changes, func(c SettingChange) string { return c.Name }), ",")
	if slices.ContainsFunc(changes, func(c SettingChange) bool { return c.Inferred }) {
		return "take it from the paths as {rate} in --pattern, and " + advice
	}
	return advice
}

// LoadChange words a difference in the load between the labels of two points, or returns "".
func LoadChange(before, after measure.Labels) string {
	if maps.Equal(before, after) { // as on nearly every night of a long history
		return ""
	}
	changed := differing(before, after)
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		if both := changed[name]; isLoad(name, both) {
			return SettingChange{Name: name, BaseValue: both[0], CandidateValue: both[1]}.Words()
		}
	}
	return ""
}

// Between words how two points of a history differ: in any label, and in the saved settings that can explain a change.
func Between(labels, saved [2]measure.Labels) []string {
	changed := differing(label.Merge(saved[0], labels[0]), label.Merge(saved[1], labels[1]))
	var words []string
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		if both := changed[name]; weight(name, both) == 2 || labels[0][name] != labels[1][name] {
			words = append(words, SettingChange{Name: name, BaseValue: both[0], CandidateValue: both[1]}.Words())
		}
	}
	return words
}

var whereabouts = regexp.MustCompile(`^(port|cluster_name|application_name|listen_addresses)$|_(file|directory|directories)$`)

// weight puts the settings that can explain a change before those that any two servers differ in.
func weight(name string, both values) int {
	switch {
	case whereabouts.MatchString(name):
		return 0
	case both[0] == nil || both[1] == nil:
		return 1
	}
	return 2
}

func isLoad(name string, both values) bool {
	if both[0] == nil || both[1] == nil {
		return name == label.RateLimited
	}
	if name == label.Workload { // a script's file may just have moved
		return label.IsBuiltIn(*both[0]) || label.IsBuiltIn(*both[1])
	}
	return name == label.Clients || name == label.Scale || name == label.Rate
}

// Words writes "work_mem (4MB -> 64MB)".
func (c SettingChange) Words() string {
	show := func(value *string) string {
		if value == nil {
			return "not recorded"
		}
		return phrase.Title(measure.Labels{label.Case: *value})
	}
	return fmt.Sprintf("%s (%s -> %s)", c.Name, show(c.BaseValue), show(c.CandidateValue))
}
