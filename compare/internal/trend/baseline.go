package trend

import (
	"errors"
	"reflect"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/memory"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Baseline is a history as one side of a comparison.
type Baseline struct {
	// series lack their runs, which wait in nights. These take less room, and hold on to none of the history.
	series []measure.Series
	nights [][]night
	// occasions keeps the last that was made for each rank, so that the cases of a night can share it.
	occasions []*occasion
	// Settings and Plans are those of the last night.
	Settings []measure.Settings
	Plans    []measure.Plan
	Notes    []measure.Note
}

type night struct {
	value float64
	line  int
	*occasion
}

type occasion struct {
	source, run, at string
	resolution      float64
}

// TakeSeries returns series with a run for each night at the present level, and the labels of their last.
// Call it once, and after letting go of the history, so that a long one is never in memory twice.
func (b Baseline) TakeSeries() []measure.Series {
	runs := 0
	for _, nights := range b.nights {
		runs += len(nights)
	}
	memory.MakeRoom(runs * int(reflect.TypeFor[measure.Sample]().Size()))
	for i := range b.series {
		b.series[i].Runs, b.nights[i] = group.Map(b.nights[i], func(n night) measure.Sample {
			return measure.Sample{Value: n.value, Origin: measure.Origin{Source: n.source, Line: n.line}, Run: n.run, When: n.at, Resolution: n.resolution}
		}), nil
	}
	return b.series
}

// BaselineOf makes a baseline for tonight's series from the given ones of a history, ordered as by Follow.
func BaselineOf(set *measure.Set, given, tonight []measure.Series, x string, marginPct float64, rules *judge.Rules) (Baseline, error) {
	t := &Trend{}
	x, table, err := t.observe(set, group.Pointers(given), x)
	if err != nil {
		return Baseline{}, err
	}
	observed := table.inTimeOrder()
	sessions := table.sessionsOf(observed)
	if table.isRunByRun(observed, tonight) {
		table.intoSessions(observed, sessions)
	}
	if observed = t.beforeTonight(set, table, observed, tonight); len(observed) == 0 {
		return Baseline{}, errNoNights
	}
	last := table.place(observed[len(observed)-1])
	var isDue []bool
	var unfit []measure.Origin
	for _, numbers := range table.splitHistories(observed) {
		runs := table.observations(numbers)
		for _, o := range runs {
			if !o.isBaseline() && o.sample.Excluded == "" {
				unfit = append(unfit, o.sample.Origin)
			}
		}
		if kept := group.Filter(runs, (*observation).isBaseline); len(kept) > 0 {
			t.Histories, isDue = append(t.Histories, historyOf(x, table, kept)), append(isDue, sessions.isDue(runs, last))
		}
	}
	if len(t.Histories) == 0 {
		return Baseline{}, errNoNights
	}
	t.noteUnfit(unfit)
	nameCases(t.Histories)
	settings := settingsByPoint(set)
	b, points := Baseline{Settings: settings[last.at]}, pointsOf(set.Files)
	for _, plan := range group.Filter(set.Plans, func(p measure.Plan) bool { return points[p.Source] == last.at }) {
		plan.Run = "" // it may be the ID of one of tonight's
		b.Plans = append(b.Plans, plan)
	}
	for i := range t.Histories {
		// A benchmark that was not run of late is not missed tonight, but keeps its nights for when it comes back.
		if h := &t.Histories[i]; isDue[i] || slices.ContainsFunc(tonight, h.goesOnIn) {
			h.obey(rules, marginPct)
			b.add(h, t.presentLevel(i, settings))
		}
	}
	b.Notes = t.Notes
	return b, nil
}

var errNoNights = errors.New("it holds no earlier night with a value above zero that counts")

// isBaseline holds also for a count of errors, which is mostly zero: its rise from there is what matters.
func (o *observation) isBaseline() bool {
	return o.sample.Excluded == "" && (o.hasLogarithm() || o.role != measure.Primary && o.sample.Bounds == nil)
}

func (h *History) goesOnIn(series measure.Series) bool {
	return series.Metric == h.Metric.Name && label.Contains(series.Labels, h.Case)
}

// presentLevel returns the points since the level or the load last changed. It leaves out those that a gate would have
// failed: they would widen the spread, so that a regression passes on its second night, or for weeks after a repaired one.
func (t *Trend) presentLevel(index int, settings pointSettings) []Point {
	h := &t.Histories[index]
	if !h.isShare() && h.Points.index(func(value float64) bool { return value <= 0 }) >= 0 {
		return h.Points.from(max(0, h.Points.Len()-judge.AmpleNights))
	}
	say := func(at Point, format string, args ...any) {
		if h.role == measure.Primary && !h.Ignored {
			t.Notes = append(t.Notes, note.NightsLeftOut.Say(format, args...).At(at.Origin()))
		}
	}
	for i := h.Points.Len() - 1; i > 0; i-- {
		if load := pairing.LoadChange(h.Points.Get(i-1).ofSeries, h.Points.Get(i).ofSeries); load != "" {
			say(h.Points.Get(i), "The load of %s changed at %s (%s), so only the nights from then on count.", h.name(), h.Points.Get(i).name(), load)
			h.Points.drop(i)
			break
		}
	}
	known := len(t.Changes)
	t.Changes = append(t.Changes, t.Histories[index].findChanges(index, settings)...)
	points := h.Points.from(0)
	if len(t.Changes) > known {
		from := t.Changes[len(t.Changes)-1].Point
		points = points[from:]
		say(points[0], "%s moved from %s to %s at %s, so only the nights from then on count.", h.name(),
			unit.Format(h.Points.Get(from-1).Level, h.Metric.Unit, 4), unit.Format(points[0].Level, h.Metric.Unit, 4), points[0].name())
	}
	usual, odd := h.withoutOdd(points)
	if len(odd) > 0 {
		say(odd[0], "%s of %s %s far from the others, and %s left out: %s.", unit.Plural(len(odd), "night"), h.name(),
			phrase.Agree(len(odd), "lies", "lie"), phrase.Agree(len(odd), "is", "are"), phrase.Listed(group.Map(odd, Point.name), 4))
	}
	return usual
}

// withoutOdd reuses the list that it is given.
func (h *History) withoutOdd(points []Point) (usual, odd []Point) {
	logsOf := func(some []Point) []float64 { return group.Map(some, func(p Point) float64 { return h.log(p.Value) }) }
	far := stat.OddNights(logsOf(points), h.terms.Margin())
	usual = points[:0]
	for i, p := range points {
		if slices.Contains(far, i) {
			odd = append(odd, p)
		} else {
			usual = append(usual, p)
		}
	}
	kept := len(usual) - stat.OddTail(logsOf(usual), judge.MinNights, h.terms.Margin())
	return usual[:kept], slices.SortedFunc(slices.Values(append(odd, usual[kept:]...)), func(p, q Point) int { return p.rank - q.rank })
}

func (b *Baseline) add(h *History, points []Point) {
	b.series = append(b.series, measure.Series{Metric: h.Metric.Name, Unit: h.Metric.Unit, Better: h.Better, Role: h.role, Labels: points[len(points)-1].labels()})
	b.nights = append(b.nights, group.Map(points, b.nightOf))
}

func (b *Baseline) nightOf(p Point) night {
	b.occasions = append(b.occasions, make([]*occasion, max(0, p.rank+1-len(b.occasions)))...)
	if own := (occasion{p.Origin().Source, p.sample.Run, p.at, p.resolution()}); b.occasions[p.rank] == nil || *b.occasions[p.rank] != own {
		b.occasions[p.rank] = new(own)
	}
	return night{p.Value, p.Origin().Line, b.occasions[p.rank]}
}
