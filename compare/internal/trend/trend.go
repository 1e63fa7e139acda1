// Package trend follows each metric and case over time, and finds the points where its level changed.
package trend

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// History is one metric in one case over time. The types of package compare explain the fields here.
type History struct {
	Metric       metric.Metric
	Better       measure.Direction
	Labels, Case measure.Labels
	X            string
	Points       Points
	Ended        bool
	Newest       *Newest
	MarginPct    float64
	Ignored      bool
	acceptance   judge.Acceptance
	terms        judge.Terms
	role         measure.Role
}

// Newest sets the last point of a history against the others of its stretch.
type Newest struct {
	ChangePct, UsualPct float64
	StandsOut           bool
	Verdict             judge.Verdict
	InARow              int
	Failed              bool
	Accepted            string
	// usual is the median of the others.
	usual float64
}

// Change is a place where a history moved to a new level. Point indexes the first point after it.
type Change struct {
	History, Point int
	ChangePct, P   float64
	Verdict        judge.Verdict
	Also           []string
	Accepted       string
}

// Trend is the histories of a set, and their changes.
type Trend struct {
	Histories []History
	Changes   []Change
	Notes     []measure.Note
}

var errNoHistory = errors.New("no run has a value above zero that counts, so there is no history")

// Follow orders the runs along the label x, or else by their dates. It follows the primary
// series, and those that a rule names. marginPct holds where no rule says otherwise.
func Follow(set *measure.Set, x string, marginPct float64, rules *judge.Rules) (*Trend, error) {
	followed := group.Filter(group.Pointers(set.Series), func(s *measure.Series) bool { return s.Role == measure.Primary || IsNamed(*s, rules) })
	if len(followed) == 0 {
		return nil, errors.New("there is no throughput, time or latency to follow; name a table's column with --value")
	}
	t := &Trend{}
	x, table, err := t.observe(set, followed, x)
	if err != nil {
		return nil, err
	}
	t.gather(x, table)
	nameCases(t.Histories)
	for i := range t.Histories {
		t.Histories[i].obey(rules, marginPct)
	}
	if t.Histories = slices.DeleteFunc(t.Histories, func(h History) bool { return h.isZeroThroughout() }); len(t.Histories) == 0 {
		return nil, errNoHistory
	}
	newest, settings := t.newest(), settingsByPoint(set)
	t.Changes = slices.Concat(group.MapOnAllCores(group.Indexes(len(t.Histories)), func(i int) []Change {
		h := &t.Histories[i]
		h.Ended = h.endedBefore(newest)
		return h.findChanges(i, settings)
	})...)
	for i := range t.Histories {
		h := &t.Histories[i]
		if !h.Ignored {
			t.Notes = append(t.Notes, h.whyUnjudged(newest.name())...)
		}
	}
	return t, nil
}

func (h *History) obey(rules *judge.Rules, marginPct float64) {
	ruling := rules.On(h.Metric, h.Labels, h.Case)
	h.MarginPct, h.Ignored, h.acceptance = ruling.MarginPct, ruling.Ignored, ruling.Acceptance
	h.terms = judge.Terms{Better: h.Better, MarginPct: cmp.Or(ruling.MarginPct, marginPct)}
}

func (t *Trend) newest() Point {
	return slices.MaxFunc(group.Map(t.Histories, func(h History) Point { return h.last() }), func(p, q Point) int { return p.rank - q.rank })
}

// IsNamed reports whether a rule asks for a series to be followed that is only a detail.
func IsNamed(s measure.Series, rules *judge.Rules) bool {
	m, labels := metric.OfSeries(s), s.Labels
	if !rules.MayName(m) && len(rules.Idle()) > 0 { // a rule on one build of it must not pass for one that is in use
		labels = label.Without(labels, group.Filter(slices.Collect(maps.Keys(labels)), lex.NamesBuild)...)
	}
	ruling := rules.On(m, labels, labels)
	return s.Role != measure.Setup && ruling.Named && !ruling.Ignored
}

// gather makes the histories, in the order in which they begin.
func (t *Trend) gather(x string, table *timetable) {
	cases := table.splitHistories(table.inTimeOrder())
	histories, unfit := make([]History, len(cases)), make([][]measure.Origin, len(cases))
	group.EachOnAllCores(group.Indexes(len(cases)), func(i int) {
		var kept []*observation
		if kept, unfit[i] = usable(table.observations(cases[i])); len(kept) > 0 {
			histories[i] = historyOf(x, table, kept)
		}
	})
	t.Histories = slices.DeleteFunc(histories, func(h History) bool { return h.Points.Len() == 0 })
	t.noteUnfit(slices.Concat(unfit...))
}

func historyOf(x string, table *timetable, observed []*observation) History {
	first, last := observed[0], observed[len(observed)-1]
	h := History{Metric: first.metric, Better: first.better, Labels: first.labels(), X: x, role: last.role}
	for _, o := range observed {
		if o.subject == first.subject && !slices.ContainsFunc(*first.build, func(p label.Pair) bool {
			_, isShared := h.Labels[p.Name]
			return isShared && !slices.Contains(*o.build, p)
		}) {
			continue // it has all that are still shared, which is seen without making a map
		}
		if own := o.labels(); !label.Contains(own, h.Labels) {
			h.Labels = label.Shared(h.Labels, own)
		}
	}
	h.Points = h.pointsFrom(table, observed)
	return h
}

// nameCases gives each history the labels in which it differs from others of its metric.
func nameCases(histories []History) {
	byMetric := map[string][]measure.Labels{}
	for _, h := range histories {
		byMetric[h.Metric.Name] = append(byMetric[h.Metric.Name], h.Labels)
	}
	varying := map[string][]string{}
	for name, labels := range byMetric {
		varying[name] = append(label.Varying(labels), label.Case, label.Benchmark, label.BackendType, label.IOType)
	}
	for i, h := range histories {
		histories[i].Case = label.Only(h.Labels, varying[h.Metric.Name]...)
	}
}

func (h *History) last() Point { return h.Points.Get(h.Points.Len() - 1) }

func (h *History) short() bool { return h.Points.Len() < stat.MinHistory }

// endedBefore allows a history as long a pause as it has had before, and the rest of its last day.
func (h *History) endedBefore(newest Point) bool {
	last, pause := h.last(), 1
	for i := 1; i < h.Points.Len(); i++ {
		pause = max(pause, h.Points.Get(i).rank-h.Points.Get(i-1).rank)
	}
	return newest.rank-last.rank >= pause && dayOf(newest.at) != dayOf(last.at)
}

func (h *History) whyUnjudged(newest string) []measure.Note {
	switch last := h.last(); {
	case h.short():
		return []measure.Note{note.ShortHistory.Say("The history of %s is too short to find a change in: it has %d of the %d points needed.",
			h.name(), h.Points.Len(), stat.MinHistory).About(h.Metric.Name, h.Labels).At(h.Points.Get(0).Origin())}
	case h.Ended:
		return []measure.Note{note.HistoryEnded.Say("The history of %s ends at %s, while others go on to %s.", h.name(), last.name(), newest).About(h.Metric.Name, h.Labels).At(last.Origin())}
	}
	return nil
}
