package trend

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
)

// nameLastBuild gives the last build of all to the series that end on an earlier one, as after
// a night that is missing or left out. Else the build would seem to tell the cases apart.
func nameLastBuild(series []measure.Series, histories []History, table *timetable, observed []runNumber) {
	last := table.run(observed[len(observed)-1])
	for _, name := range label.Varying(group.Map(series, func(s measure.Series) measure.Labels { return s.Labels })) {
		build := last.label(name)
		if build == "" || !lex.NamesBuild(name) && build != last.commit || !table.tookOver(name, build, observed) {
			continue
		}
		earlier := buildsUpTo(name, build, histories)
		for i := range series {
			if value := series[i].Labels[name]; value != "" && value != build && earlier[value] {
				series[i].Labels = label.Merge(series[i].Labels, measure.Labels{name: build})
			}
		}
	}
}

// tookOver reports that a label had no other value from the point on at which it first had this one.
func (t *timetable) tookOver(name, value string, all []runNumber) bool {
	has := func(run runNumber) bool { return new(t.run(run)).label(name) == value }
	hasOther := func(run runNumber) bool { return !has(run) && new(t.run(run)).label(name) != "" }
	came := false
	for point := range pointsIn(all, t.rank) {
		if came = came || slices.ContainsFunc(point, has); came && slices.ContainsFunc(point, hasOther) {
			return false
		}
	}
	return true
}

// buildsUpTo has the builds of the histories that end on the given one. Those of another branch are not among them.
func buildsUpTo(name, build string, histories []History) map[string]bool {
	builds := map[string]bool{}
	for i := range histories {
		if h := &histories[i]; new(h.last()).label(name) == build {
			for at := range h.Points.Len() {
				builds[new(h.Points.Get(at)).label(name)] = true
			}
		}
	}
	return builds
}
