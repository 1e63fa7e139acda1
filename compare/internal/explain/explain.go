package explain

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// Work is what the counters of a set say.
type Work struct {
	Profiles []Profile
	// Statements has those of each variant and case.
	Statements []Ranking
	// Series has the counters as details to compare: in total, and per transaction where that is known.
	Series []measure.Series
	Notes  []measure.Note
	said   map[[2]string]bool
}

// Counted sums up the rows of all statistics views.
func Counted(set *measure.Set) Work {
	if len(set.IO)+len(set.Counters) == 0 {
		return Work{}
	}
	w, reported := Work{said: map[[2]string]bool{}}, reportedRuns(set)
	for _, runs := range group.By(runsOf(set, sets.Counters(withoutIdleIO(set))), func(r viewRun) *metric.View { return r.view }) {
		separating := append(label.VaryingWithin(group.Map(runs, func(r viewRun) measure.Labels { return r.labels })), label.Case)
		cases := group.By(runs, func(r viewRun) string { return label.Key(r.labels) })
		if runs[0].view == metric.StatIO {
			w.addIO(runs, cases, separating, set.Variants)
			continue
		}
		for _, repeats := range cases {
			labels := label.Only(repeats[0].labels, append(separating, label.Variant)...)
			where := phrase.Title(labels)
			var idle []measure.Note
			if !reported[repeats[0].rows[0].Run] { // else it only wrote no WAL, say
				idle = nothingCounted(repeats, where)
			}
			w.addAbout(labels, sinceReset(repeats, where), idle, intrusions(repeats, where))
		}
		switch view := runs[0].view; {
		case view == metric.StatStatements:
			w.Statements = sets.InVariantOrder(set.Variants, group.Map(cases, func(repeats []viewRun) Ranking { return rank(repeats, separating) }),
				func(r Ranking) string { return r.Variant })
			w.Series = append(w.Series, statementSeries(runs, lacksResults(set))...)
		case view.Entries:
			w.Series = append(w.Series, entrySeries(runs)...)
		default:
			w.Series = append(w.Series, seriesOf(runs, rowSums(runs), view.Metrics)...)
		}
	}
	return w
}

// lacksResults reports variants that have nothing but counters to be compared by.
func lacksResults(set *measure.Set) bool {
	return len(set.Variants) > 1 && !slices.ContainsFunc(set.Distributions, func(d measure.Distribution) bool { return !metric.IsLogged(d.Metric) }) &&
		!slices.ContainsFunc(set.Series, func(s measure.Series) bool { return s.Role == measure.Primary })
}

// addAbout says once what holds for several views of a case.
func (w *Work) addAbout(labels measure.Labels, notes ...[]measure.Note) {
	for _, n := range slices.Concat(notes...) {
		if said := [2]string{label.Key(labels), n.Message}; !w.said[said] {
			n.Labels, w.said[said] = labels, true
			w.Notes = append(w.Notes, n)
		}
	}
}

func (w *Work) addIO(runs []viewRun, cases [][]viewRun, separating []string, variants []measure.Variant) {
	profiles := group.MapOnAllCores(cases, func(repeats []viewRun) Profile { return profileOf(alikeRuns(repeats)) })
	for i, repeats := range cases {
		alike, p := alikeRuns(repeats), profiles[i]
		p.Case = label.Only(repeats[0].labels, separating...)
		where := phrase.Title(p.Labels())
		w.addAbout(p.Labels(), timingOff(repeats, where), sinceReset(alike, where), nothingCounted(repeats, where), backendWrites(p, where), heavyEviction(p, where))
		w.Profiles = append(w.Profiles, p)
	}
	w.Profiles = sets.InVariantOrder(variants, w.Profiles, func(p Profile) string { return p.Variant })
	if len(variants) < 2 { // the profiles say it all
		return
	}
	compared := []string{metric.IOTime.Name, "read_bytes", "read_time", "write_bytes", "write_time", "extend_bytes", "fsyncs", "fsync_time", "evictions"}
	mixed := mixedVersions(runs, w.Profiles)
	if w.Notes = append(w.Notes, mixed...); len(mixed) == 0 {
		compared = append(compared, "reads", "writes")
	}
	w.Series = append(w.Series, seriesOf(runs, ioSums(runs), group.Map(compared, metric.Of))...)
}
