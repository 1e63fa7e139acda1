package trend

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// The axes that the names of files give.
const (
	dateAxis  = "date"
	buildAxis = "build"
)

// observation is one run at its point in time.
type observation struct {
	series *measure.Series
	sample *measure.Sample
	// labels are the series', without those that tell the time.
	labels measure.Labels
	// at is its place on the axis, and when its date, whatever the axis is.
	at, when string
	// commit is the revision that it measured, if that is known.
	commit string
	rank   int
	// idle marks a throughput of zero.
	idle bool
}

// observe returns the name of the axis, and the runs of some series in its order.
func (t *Trend) observe(set *measure.Set, followed []*measure.Series, asked string) (string, []*observation, error) {
	points, rowDays := pointsOf(set.Files), daysInRows(set.Series)
	filePoints := len(slices.Compact(slices.Sorted(maps.Values(points))))
	x, clocks, err := axisLabel(scope.LabelsOf(set), asked, filePoints, rowDays)
	if err != nil {
		return "", nil, err
	}
	dates := map[string]string{}
	for _, run := range set.Runs {
		dates[run.ID] = *cmp.Or(run.Date, new(""))
	}
	shared, without := map[string]measure.Labels{}, slices.Concat(clocks, []string{x})
	commits, all := commitsOfRuns(set.Series), make([]observation, 0, len(followed))
	keys := group.MapOnAllCores(followed, func(s *measure.Series) string { return label.KeyWithout(s.Labels, without) })
	var m metric.Metric
	for i, series := range followed {
		labels := shared[keys[i]]
		if labels == nil {
			labels = label.Without(series.Labels, without...)
			shared[keys[i]] = labels
		}
		if last := followed[max(0, i-1)]; i == 0 || last.Metric != series.Metric || last.Unit != series.Unit || last.Derived != series.Derived {
			m = metric.OfSeries(*series)
		}
		for run := range series.Runs {
			sample := &series.Runs[run]
			o := observation{series: series, sample: sample, labels: labels, at: series.Labels[x], commit: sample.Commit, idle: isIdle(m, *sample)}
			if sample.Excluded != "" && !o.idle {
				continue
			}
			if series.Derived {
				o.commit = commits[sample.Run]
			}
			if o.when = cmp.Or(points[sample.Source], dates[sample.Run]); rowDays > 2*filePoints {
				o.when = cmp.Or(sample.When, o.when)
			}
			if x == "" || o.at == "" && slices.Contains(clocks, x) {
				o.at = o.when
			}
			all = group.Append(all, o)
		}
	}
	if len(all) == 0 {
		return "", nil, errNoHistory
	}
	return t.rank(x, group.Pointers(all))
}

// commitsOfRuns lets the series that the analysis derived share the commits of those that were read.
func commitsOfRuns(all []measure.Series) map[string]string {
	commits := map[string]string{}
	for _, series := range all {
		for _, sample := range series.Runs {
			if sample.Commit != "" {
				commits[sample.Run] = sample.Commit
			}
		}
	}
	return commits
}

func pointsOf(files []measure.File) map[string]string {
	points := map[string]string{}
	for _, file := range files {
		if file.Point != "" {
			points[file.Source] = file.Point
		}
	}
	return points
}

// daysInRows counts the days in the tables' own rows.
func daysInRows(all []measure.Series) int {
	dates := map[string]bool{}
	latest := ""
	for i := range all {
		for _, run := range all[i].Runs {
			if run.When != latest {
				latest, dates[run.When] = run.When, true
			}
		}
	}
	return daysIn(group.Filter(slices.Collect(maps.Keys(dates)), lex.LooksLikeDate))
}

// axisLabel returns the label that orders the points, or "" if the files' names
// and the runs' dates do, and all the labels that hold dates.
func axisLabel(values scope.Labels, asked string, filePoints, rowDays int) (x string, clocks []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if dates := group.Filter(values[name], lex.LooksLikeDate); 2*len(dates) > len(values[name]) && len(dates) > 1 {
			clocks = append(clocks, name)
		}
	}
	switch {
	case asked != "":
		x, err = values.Find("--x", asked)
		if err != nil && (asked == dateAxis || asked == buildAxis) && filePoints > 0 || asked == dateAxis && rowDays > 0 {
			err = nil
		}
	case filePoints > 0 && (len(clocks) == 0 || daysIn(values[clocks[0]]) <= 2*filePoints): // else each table is a history by itself
	case slices.Contains(clocks, dateAxis):
		x = dateAxis
	case len(clocks) > 1:
		err = fmt.Errorf("%s all hold dates; pick one, as in --x %s", phrase.Listed(clocks, 6), clocks[0])
	case len(clocks) == 1:
		x = clocks[0]
	case len(values[buildAxis]) > 1:
		x = buildAxis
	}
	return x, clocks, err
}

// noteLeftOut warns of runs that are dropped, and says what is wrong with them.
func (t *Trend) noteLeftOut(out []*observation, kind *note.Kind, fault, advice string) {
	if len(out) > 0 {
		t.Notes = append(t.Notes, kind.Say("%s %s left out of the history, this one first: %s.",
			unit.Plural(len(out), "value"), phrase.Agree(len(out), "is", "are"), fault).Advise(advice).At(out[0].sample.Origin))
	}
}

// rank sorts runs along the axis.
func (t *Trend) rank(x string, all []*observation) (string, []*observation, error) {
	const advice = "Put a date such as 2026-03-02 or a build's number in the name of each folder or file, or name a table's column with --x."
	slices.SortStableFunc(all, func(p, q *observation) int {
		if p.sample.Source == q.sample.Source {
			return p.sample.Line - q.sample.Line
		}
		return label.Compare(p.sample.Source, q.sample.Source)
	})
	spellings := group.Filter(group.Unique(group.Map(all, func(o *observation) string { return o.at })), func(at string) bool { return at != "" })
	if len(spellings) == 0 && all[0].sample.When != "" {
		return "", nil, fmt.Errorf("%s: %q cannot be read as a date; write it as 2026-03-02, or name the column with --x to take the rows as they stand",
			phrase.Place(all[0].sample.Origin), all[0].sample.When)
	} else if len(spellings) == 0 {
		return "", nil, fmt.Errorf("%s: nothing tells when this run was made. %s", phrase.Place(all[0].sample.Origin), advice)
	}
	position, dated, err := positions(x, spellings)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", all[0].sample.Source, err)
	}
	x = cmp.Or(x, map[bool]string{true: dateAxis, false: buildAxis}[dated])
	if position == nil {
		position = t.placeUnordered(x, spellings, all)
	}
	unplaced := func(o *observation) bool { _, known := position[o.at]; return !known }
	t.noteLeftOut(group.Filter(all, unplaced), note.NoDate, "the "+x+" is missing or cannot be read", advice)
	all = slices.DeleteFunc(all, unplaced)
	slices.SortStableFunc(all, func(p, q *observation) int {
		if p.at == q.at {
			return 0
		}
		return cmp.Compare(position[p.at], position[q.at])
	})
	for i := 1; i < len(all); i++ {
		if all[i].rank = all[i-1].rank; all[i].at != all[i-1].at && position[all[i].at] != position[all[i-1].at] {
			all[i].rank++
		}
	}
	return x, all, nil
}
