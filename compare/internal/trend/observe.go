package trend

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// observation is one run at its point in time.
type observation struct {
	*subject
	*place
	sample *measure.Sample
	number runNumber
}

// subject is what was measured, whenever that was.
type subject struct {
	metric metric.Metric
	better measure.Direction
	role   measure.Role
	// ofSeries are the series' labels, without those that tell the time.
	ofSeries measure.Labels
}

// labels returns all that do not tell the time. They must not be changed.
func (o *observation) labels() measure.Labels {
	if len(*o.build) == 0 {
		return o.ofSeries
	}
	return label.Merge(o.ofSeries, o.build.Labels())
}

func (o *observation) label(name string) string { return cmp.Or(o.build.Get(name), o.ofSeries[name]) }

// observe returns the name of the axis, and the places of some series' runs on it.
func (t *Trend) observe(set *measure.Set, followed []*measure.Series, asked string) (string, *timetable, error) {
	points := pointsOf(set.Files)
	filePoints := len(slices.Compact(slices.Sorted(maps.Values(points))))
	rowDays := daysInRows(set.Series, 2*filePoints+1)
	x, clocks, err := axisLabel(scope.UnsortedLabelsOf(set), asked, filePoints, rowDays)
	if err != nil {
		return "", nil, err
	}
	// Dates that order nothing are a label like any other.
	if slices.ContainsFunc(followed, func(s *measure.Series) bool {
		return s.Along != "" && s.Along != x && !slices.Contains(clocks, s.Along)
	}) {
		followed = group.Pointers(slices.Collect(sets.EachUnfolded(group.Map(followed, func(s *measure.Series) measure.Series { return *s }))))
	}
	dates, commits := map[string]string{}, commitsOfRuns(set.Series)
	for _, run := range set.Runs {
		dates[run.ID] = *cmp.Or(run.Date, new(""))
	}
	timely, isClock := slices.Concat(clocks, []string{x}), slices.Contains(clocks, x)
	table := newTimetable(followed, timely)
	places := newPlaceFinder(table, timely)
	for i, series := range followed {
		file := &measure.Sample{}
		ofSeries, ofFile := series.Labels[x], ""
		for run := range series.Runs {
			o := table.runOf(i, run)
			if o.sample.Excluded != "" && !o.isIdle() {
				continue
			}
			if o.sample.Source != file.Source || o.sample.Run != file.Run {
				file, ofFile = o.sample, cmp.Or(points[o.sample.Source], dates[o.sample.Run])
			}
			key := placeKey{at: cmp.Or(sets.BuildOf(o.sample)[x], ofSeries), when: ofFile, commit: o.sample.Commit, build: o.sample.Build}
			if series.Along == x && x != "" {
				key.at = o.sample.When
			}
			if series.Derived {
				key.commit = commits[o.sample.Run]
			}
			if rowDays > 2*filePoints {
				key.when = cmp.Or(o.sample.When, key.when)
			}
			if x == "" || key.at == "" && isClock {
				key.at = key.when
			}
			places.assign(o, key)
		}
	}
	if len(places.firsts) == 0 {
		return "", nil, errNoHistory
	}
	x, err = t.rank(x, table, places.firsts)
	return x, table, err
}

// subjectsOf has one for each series. Those that differ only in the labels to leave out share theirs.
func subjectsOf(all []*measure.Series, without []string) []*subject {
	type kind struct {
		metric, unit, labels string
		better               measure.Direction
		role                 measure.Role
		derived              bool
	}
	keys := group.MapOnAllCores(all, func(s *measure.Series) string { return label.KeyWithout(s.Labels, without) })
	known, subjects := map[kind]*subject{}, make([]*subject, len(all))
	for i, s := range all {
		k := kind{s.Metric, s.Unit, keys[i], s.Better, s.Role, s.Derived}
		if known[k] == nil {
			known[k] = &subject{metric.OfSeries(*s), s.Better, s.Role, label.Without(s.Labels, without...)}
		}
		subjects[i] = known[k]
	}
	return subjects
}

// noteLeftOut warns of runs that are dropped, and says what is wrong with them.
func (t *Trend) noteLeftOut(count int, first measure.Origin, kind *note.Kind, fault, advice string) {
	t.Notes = append(t.Notes, kind.Say("%s %s left out of the history, this one first: %s.",
		unit.Plural(count, "value"), phrase.Agree(count, "is", "are"), fault).Advise(advice).At(first))
}
