package trend

import (
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
)

// splitHistories groups runs, which are in the order of time, by metric and case.
func splitHistories(all []*observation) [][]*observation {
	identity := append(label.Identity(), label.Variant, label.Benchmark, label.Heading)
	return slices.Concat(group.MapOnAllCores(bySubject(all, func(s *subject) string {
		return s.metric.Name + "\x00" + s.metric.Unit + "\x00" + label.KeyOf(s.ofSeries, identity)
	}), splitCases)...)
}

func splitCases(alike []*observation) [][]*observation {
	subjects := group.Unique(group.Map(alike, func(o *observation) *subject { return o.subject }))
	varying := label.Varying(group.Map(subjects, func(s *subject) measure.Labels { return s.ofSeries }))
	var ofBuilds []string
	for _, o := range alike {
		for _, pair := range *o.build {
			if !slices.Contains(ofBuilds, pair.Name) {
				ofBuilds = append(ofBuilds, pair.Name)
			}
		}
	}
	separating := group.Filter(append(varying, ofBuilds...), func(name string) bool { return separates(name, alike) })
	switch {
	case separating == nil:
		return [][]*observation{alike}
	case slices.ContainsFunc(separating, func(name string) bool { return slices.Contains(ofBuilds, name) }):
		return group.By(alike, func(o *observation) string { return label.KeyOf(o.labels(), separating) })
	}
	return bySubject(alike, func(s *subject) string { return label.KeyOf(s.ofSeries, separating) })
}

// bySubject is group.By for a key that is worked out once for each subject.
func bySubject(all []*observation, keyOf func(*subject) string) [][]*observation {
	numbers, ofSubjects := map[string]int{}, map[*subject]int{}
	return group.By(all, func(o *observation) int {
		number, known := ofSubjects[o.subject]
		if !known {
			key := keyOf(o.subject)
			if number, known = numbers[key]; !known {
				number, numbers[key] = len(numbers), len(numbers)
			}
			ofSubjects[o.subject] = number
		}
		return number
	})
}

// separates tells a label whose values run side by side from one whose values follow each other.
func separates(name string, all []*observation) bool {
	const overlapOfBuilds = 2 // the days on which it came and went
	ofBuild := lex.NamesBuild(name)
	lastSeen, inCompany := map[string]int{}, map[string]int{}
	i := -1
	for point := range pointsIn(all) {
		if i++; ofBuild && len(point) == 1 {
			continue
		}
		values := group.Unique(group.Map(point, func(o *observation) string { return o.label(name) }))
		for _, value := range values {
			last, seen := lastSeen[value]
			if lastSeen[value] = i; len(values) > 1 {
				inCompany[value]++
			}
			if inCompany[value] > overlapOfBuilds || !ofBuild && (len(values) > 1 || seen && last < i-1) {
				return true
			}
		}
	}
	return false
}

// pointSettings has the settings that were saved at each point.
type pointSettings map[string][]measure.Settings

func settingsByPoint(set *measure.Set) pointSettings {
	points, settings := pointsOf(set.Files), pointSettings{}
	for _, saved := range set.Settings {
		settings[points[saved.Source]] = append(settings[points[saved.Source]], saved)
	}
	return settings
}

// changes words the labels and the settings in which two points differ.
func (s pointSettings) changes(h *History, before, after Point) []string {
	was, is := before.labels(), after.labels()
	// The commits have a place of their own.
	commits := group.Filter(slices.Collect(maps.Keys(is)), func(name string) bool {
		return slices.Contains(before.Commits(), was[name]) && slices.Contains(after.Commits(), is[name])
	})
	savedAt := func(p Point) measure.Labels {
		values := measure.Labels{}
		for _, saved := range s[p.at] {
			if label.Contains(h.Labels, label.Only(saved.Labels, label.Variant, label.Case)) {
				maps.Copy(values, saved.Values)
			}
		}
		return values
	}
	return pairing.Between([2]measure.Labels{label.Without(was, commits...), label.Without(is, commits...)}, [2]measure.Labels{savedAt(before), savedAt(after)})
}
