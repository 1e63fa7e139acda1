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
func (t *timetable) splitHistories(all []runNumber) [][]runNumber {
	identity := append(label.Identity(), label.Variant, label.Benchmark, label.Heading)
	return slices.Concat(group.MapOnAllCores(t.bySubject(all, func(s *subject) string {
		return s.metric.Name + "\x00" + s.metric.Unit + "\x00" + label.KeyOf(s.ofSeries, identity)
	}), t.splitCases)...)
}

func (t *timetable) splitCases(alike []runNumber) [][]runNumber {
	var labels []measure.Labels
	var ofBuilds []string
	seen := map[*subject]bool{}
	for _, number := range alike {
		o := t.run(number)
		if !seen[o.subject] {
			seen[o.subject], labels = true, append(labels, o.ofSeries)
		}
		for _, pair := range *o.build {
			if !slices.Contains(ofBuilds, pair.Name) {
				ofBuilds = append(ofBuilds, pair.Name)
			}
		}
	}
	separating := group.Filter(append(label.Varying(labels), ofBuilds...), func(name string) bool { return t.separates(name, alike) })
	switch {
	case separating == nil:
		return [][]runNumber{alike}
	case slices.ContainsFunc(separating, func(name string) bool { return slices.Contains(ofBuilds, name) }):
		return group.By(alike, func(number runNumber) string { return label.KeyOf(new(t.run(number)).labels(), separating) })
	}
	return t.bySubject(alike, func(s *subject) string { return label.KeyOf(s.ofSeries, separating) })
}

// bySubject is group.By for a key that is worked out once for each subject.
func (t *timetable) bySubject(all []runNumber, keyOf func(*subject) string) [][]runNumber {
	numbers, ofSubjects := map[string]int32{}, map[*subject]int32{}
	groups := group.Map(all, func(run runNumber) int32 {
		of := t.subjects[t.seriesOf(run)]
		number, known := ofSubjects[of]
		if !known {
			key := keyOf(of)
			if number, known = numbers[key]; !known {
				number, numbers[key] = int32(len(numbers)), int32(len(numbers))
			}
			ofSubjects[of] = number
		}
		return number
	})
	if len(numbers) == 1 {
		return [][]runNumber{all}
	}
	return group.ByNumbers(all, groups, len(numbers))
}

// separates tells a label whose values run side by side from one whose values follow each other.
func (t *timetable) separates(name string, all []runNumber) bool {
	const overlapOfBuilds = 2 // the days on which it came and went
	ofBuild := lex.NamesBuild(name)
	lastSeen, inCompany := map[string]int{}, map[string]int{}
	i := -1
	for point := range pointsIn(all, t.rank) {
		if i++; ofBuild && len(point) == 1 {
			continue
		}
		values := group.Unique(group.Map(point, func(number runNumber) string { return new(t.run(number)).label(name) }))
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
