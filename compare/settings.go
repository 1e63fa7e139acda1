package compare

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// differingLabels returns the values that the labels which do not separate
// cases have on both sides, where these differ. A side that records nothing
// that the other does, such as bare tps lines, differs in nothing.
func differingLabels(base, candidate measure.Labels, separating []string) map[string][2]*string {
	ignored := append(slices.Clone(separating), label.Variant)
	base, candidate = label.Without(base, ignored...), label.Without(candidate, ignored...)
	for name := range base {
		if _, both := candidate[name]; both {
			return differing(base, candidate)
		}
	}
	return nil
}

func differing(base, candidate map[string]string) map[string][2]*string {
	changed := map[string][2]*string{}
	for name := range label.Merge(base, candidate) {
		var values [2]*string
		for i, settings := range []map[string]string{base, candidate} {
			if value, recorded := settings[name]; recorded {
				values[i] = &value
			}
		}
		if values[0] == nil || values[1] == nil || !unit.SameSetting(*values[0], *values[1]) {
			changed[name] = values
		}
	}
	return changed
}

// savedSettings returns the settings saved for a variant, over those saved for
// all. A setting with several values lists them.
func (a *analysis) savedSettings(variant string) map[string]string {
	merged := map[string]string{}
	for _, owner := range []string{"", variant} {
		values := map[string]map[string]bool{}
		for _, settings := range a.Settings {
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
			merged[name] = listed(slices.SortedFunc(maps.Keys(set), label.Compare), 4)
		}
	}
	return merged
}

func (a *analysis) listSettingChanges(pair variantPair, changed map[string][2]*string) {
	if base, candidate := a.savedSettings(pair.base.Name), a.savedSettings(pair.candidate.Name); len(base)+len(candidate) > 0 {
		saved := differing(base, candidate)
		// Against a full dump, a short file's silence about a setting tells nothing.
		if short, full := min(len(base), len(candidate)), max(len(base), len(candidate)); full > 2*short+50 {
			a.note(measure.Note{Code: "settings-partial", Severity: measure.Info, Advice: "Save the same dump of settings beside each variant.",
				Message: fmt.Sprintf("%s has %s saved and %s has %d, so only those that both have are compared.",
					pair.base.Name, unit.Plural(len(base), "setting"), pair.candidate.Name, len(candidate))})
			maps.DeleteFunc(saved, func(_ string, values [2]*string) bool { return values[0] == nil || values[1] == nil })
		}
		maps.Copy(changed, saved)
	}
	var all, load []string
	byWeight := func(x, y string) int {
		return cmp.Or(cmp.Compare(weight(y, changed[y]), weight(x, changed[x])), cmp.Compare(x, y))
	}
	for _, name := range slices.SortedFunc(maps.Keys(changed), byWeight) {
		if slices.Contains(a.options.By, name) {
			continue
		}
		change := SettingChange{Name: name, Base: pair.base.Name, Candidate: pair.candidate.Name, BaseValue: changed[name][0], CandidateValue: changed[name][1]}
		change.Load = change.isLoad()
		a.SettingChanges = append(a.SettingChanges, change)
		all = append(all, change.words())
		if change.Load {
			load = append(load, name)
		}
	}
	if len(all) == 0 {
		return
	}
	note := measure.Note{
		Code: "settings-differ", Severity: measure.Info,
		Message: fmt.Sprintf("%s differs from %s in %s.", pair.candidate.Name, pair.base.Name, listed(all, 8)),
		Advice:  "Check that this is what the experiment meant to change.",
	}
	if len(load) > 0 {
		note.Severity = measure.Warning
		note.Message += " The load itself differs, so the change does not tell which is the faster system."
		note.Advice = fmt.Sprintf("Run both under one load, or say that the load is the subject with --by %s.", strings.Join(load, ","))
	}
	a.note(note)
}

var whereabouts = regexp.MustCompile(`^(port|cluster_name|application_name|listen_addresses)$|_(file|directory|directories)$`)

// weight puts the settings that can explain a change before those that any two servers differ in.
func weight(name string, values [2]*string) int {
	switch {
	case whereabouts.MatchString(name):
		return 0
	case values[0] == nil || values[1] == nil:
		return 1
	}
	return 2
}

func (c SettingChange) isLoad() bool {
	if c.BaseValue == nil || c.CandidateValue == nil {
		return c.Name == label.RateLimited
	}
	if c.Name == label.Workload { // a script's file may just have moved
		return strings.HasPrefix(*c.BaseValue, "builtin") || strings.HasPrefix(*c.CandidateValue, "builtin")
	}
	return c.Name == label.Clients || c.Name == label.Scale
}

func (c SettingChange) words() string {
	show := func(value *string) string {
		if value == nil {
			return "not recorded"
		}
		return shortTitle(measure.Labels{label.Case: *value})
	}
	return fmt.Sprintf("%s (%s -> %s)", c.Name, show(c.BaseValue), show(c.CandidateValue))
}

// noteUnsteadySettings reports the settings that change between runs that are pooled.
func (a *analysis) noteUnsteadySettings() {
	first := map[string]map[string]string{}
	noted := map[string]bool{}
	for _, settings := range a.Settings {
		key := label.Key(settings.Labels)
		if first[key] == nil {
			first[key] = map[string]string{}
		}
		var changes []string
		for _, name := range slices.Sorted(maps.Keys(settings.Values)) {
			value := settings.Values[name]
			if earlier, seen := first[key][name]; !seen {
				first[key][name] = value
			} else if !unit.SameSetting(earlier, value) && !noted[key+name] {
				noted[key+name] = true
				changes = append(changes, SettingChange{Name: name, BaseValue: &earlier, CandidateValue: &value}.words())
			}
		}
		if len(changes) > 0 {
			a.note(measure.Note{
				Code: "settings-vary", Severity: measure.Warning, Origin: settings.Origin, Labels: settings.Labels,
				Message: fmt.Sprintf("Runs that are taken for repeats differ in %s.", listed(changes, 6)),
				Advice:  "If that matters to the result, put it in the names of the files or folders, as in work_mem=64MB/.",
			})
		}
	}
}
