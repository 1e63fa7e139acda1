package trend

import (
	"errors"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Baseline is a history as one side of a comparison.
type Baseline struct {
	// Series have a run for each night at the present level, and the labels of their last.
	Series []measure.Series
	// Settings are those that were saved on the last night.
	Settings []measure.Settings
	Notes    []measure.Note
}

// BaselineOf makes a baseline for tonight's series from the given ones of a history, ordered as by Follow.
func BaselineOf(set *measure.Set, given, tonight []measure.Series, x string, marginPct float64, rules *judge.Rules) (Baseline, error) {
	t := &Trend{}
	x, observed, err := t.observe(set, given, x)
	if err != nil {
		return Baseline{}, err
	}
	observed = t.beforeTonight(set, group.Filter(observed, func(o observation) bool { return o.sample.Excluded == "" }), tonight)
	// A count of errors is mostly zero, and its rise from there is what matters.
	isUsable := func(o observation) bool {
		return o.hasLogarithm() || o.series.Role != measure.Primary && o.sample.Bounds == nil
	}
	t.noteLeftOut(group.Filter(observed, func(o observation) bool { return !isUsable(o) }), note.NoRatio,
		"not above zero, or known only as a lower limit", "Look at these runs with pgverdict report.")
	t.Histories = group.Map(splitHistories(group.Filter(observed, isUsable)), func(same []observation) History { return historyOf(x, same) })
	if len(t.Histories) == 0 {
		return Baseline{}, errors.New("it holds no earlier night with a value above zero that counts")
	}
	nameCases(t.Histories)
	newest, settings := t.newest(), settingsByPoint(set)
	b := Baseline{Settings: settings[newest.At]}
	for i := range t.Histories {
		// A benchmark that was removed on an earlier night is not missed tonight.
		if h := &t.Histories[i]; !h.endedBefore(newest) {
			h.obey(rules, marginPct)
			b.Series = append(b.Series, h.seriesOf(t.presentLevel(i, settings)))
		}
	}
	b.Notes = t.Notes
	return b, nil
}

// beforeTonight cuts the history where it holds tonight's own runs, which would otherwise vouch for themselves.
// They are known by their files, or in a stored result by being the last point and having the same values.
func (t *Trend) beforeTonight(set *measure.Set, all []observation, tonight []measure.Series) []observation {
	const leastValues = 3
	type figure struct {
		metric string
		value  float64
	}
	figures, places := map[figure]bool{}, map[measure.Origin]bool{}
	for _, series := range tonight {
		for _, run := range series.Runs {
			figures[figure{series.Metric, run.Value}], places[run.Origin] = true, true
		}
	}
	isStored := map[string]bool{}
	for _, file := range set.Files {
		isStored[file.Source] = file.Stored != ""
	}
	points := group.By(all, func(o observation) int { return o.rank })
	for i, point := range points {
		measured := group.Filter(point, func(o observation) bool { return !metric.IsShare(o.series.Metric) })
		if len(measured) == 0 || slices.ContainsFunc(measured, func(o observation) bool { return !figures[figure{o.series.Metric, o.sample.Value}] }) {
			continue
		}
		if first := measured[0].sample; places[first.Origin] && !isStored[first.Source] || i == len(points)-1 && len(measured) >= leastValues {
			t.Notes = append(t.Notes, note.NightsLeftOut.Say("The history holds the new runs themselves, at %s. Only the nights before count.", point[0].at).At(first.Origin))
			return slices.Concat(points[:i]...)
		}
	}
	return all
}

// presentLevel returns the points since the last change. It leaves out the last ones if they stand out: they
// would widen the spread, and let a regression pass on its third night, long before it counts as a level.
func (t *Trend) presentLevel(index int, settings pointSettings) []Point {
	h := &t.Histories[index]
	if !h.isShare() && slices.ContainsFunc(h.Points, func(p Point) bool { return p.Value <= 0 }) {
		return h.Points[max(0, len(h.Points)-judge.AmpleNights):]
	}
	known := len(t.Changes)
	t.findChanges(index, settings)
	points := h.Points
	say := func(at Point, format string, args ...any) {
		if h.role == measure.Primary && !h.Ignored {
			t.Notes = append(t.Notes, note.NightsLeftOut.Say(format, args...).At(at.Origin))
		}
	}
	if len(t.Changes) > known {
		from := t.Changes[len(t.Changes)-1].Point
		points = points[from:]
		say(points[0], "%s moved from %s to %s at %s, so only the nights from then on count.", h.name(),
			unit.Format(h.Points[from-1].Level, h.Metric.Unit, 4), unit.Format(points[0].Level, h.Metric.Unit, 4), points[0].name())
	}
	if n := h.Newest; n != nil && n.StandsOut && len(points)-n.InARow >= judge.MinNights {
		first := points[len(points)-n.InARow]
		points = points[:len(points)-n.InARow]
		say(first, "%s stood out in its last %s, from %s on, which %s left out.", h.name(),
			phrase.Agree(n.InARow, "night", unit.Plural(n.InARow, "night")), first.name(), phrase.Agree(n.InARow, "is", "are"))
	}
	return points
}

func (h *History) seriesOf(points []Point) measure.Series {
	return measure.Series{
		Metric: h.Metric.Name, Unit: h.Metric.Unit, Better: h.Better, Role: h.role, Labels: h.last().labels,
		Runs: group.Map(points, func(p Point) measure.Sample {
			step := slices.Min(group.Map(p.runs, func(run measure.Sample) float64 { return run.Resolution }))
			return measure.Sample{Value: p.Value, Origin: p.Origin, Run: p.runs[0].Run, When: p.At, Resolution: step}
		}),
	}
}
