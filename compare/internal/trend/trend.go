// Package trend follows each metric and case over time, and finds the points where its level changed.
package trend

import (
	"errors"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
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
	Points       []Point
	Ended        bool
	Newest       *Newest
}

// Point is the runs of one date or build.
type Point struct {
	At           string
	Value, Level float64
	Runs         int
	measure.Origin
	labels measure.Labels
	rank   int
}

// Newest sets the last point of a history against the others of its stretch.
type Newest struct {
	ChangePct, UsualPct float64
	StandsOut           bool
	Verdict             judge.Verdict
	InARow              int
}

// Change is a place where a history moved to a new level. Point indexes the first point after it.
type Change struct {
	History, Point int
	ChangePct, P   float64
	Verdict        judge.Verdict
	Also           []string
}

// Trend is the histories of a set, and their changes.
type Trend struct {
	Histories []History
	Changes   []Change
	Notes     []measure.Note
	// margin is a difference of logarithms.
	margin float64
}

// Follow orders the primary runs along the label x, or else by their dates.
func Follow(set *measure.Set, x string, margin float64) (*Trend, error) {
	if !slices.ContainsFunc(set.Series, func(s measure.Series) bool { return s.Role == measure.Primary }) {
		return nil, errors.New("there is no throughput, time or latency to follow; name a table's column with --value")
	}
	t := &Trend{margin: margin}
	x, observed, err := t.observe(set, x)
	if err != nil {
		return nil, err
	}
	t.Histories = group.Map(splitHistories(observed), func(same []observation) History { return historyOf(x, same) })
	nameCases(t.Histories)
	newest, settings := observed[len(observed)-1], settingsByPoint(set)
	for i := range t.Histories {
		t.Histories[i].Ended = t.Histories[i].endedBefore(newest)
		t.findChanges(i, settings)
		t.Notes = append(t.Notes, t.Histories[i].whyUnjudged(newest.at)...)
	}
	return t, nil
}

func historyOf(x string, observed []observation) History {
	first := observed[0].series
	h := History{Metric: metric.OfSeries(*first), Better: first.Better, Labels: observed[0].labels, X: x}
	for _, same := range group.By(observed, func(o observation) int { return o.rank }) {
		kept := group.Map(same, func(o observation) measure.Sample { return o.sample })
		h.Points = append(h.Points, Point{At: same[0].at, Value: *judge.Centre(kept), Runs: len(kept), Origin: kept[0].Origin, labels: same[0].labels, rank: same[0].rank})
		for _, o := range same {
			h.Labels = label.Shared(h.Labels, o.labels)
		}
	}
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

func (t *Trend) findChanges(index int, settings pointSettings) {
	h := &t.Histories[index]
	logs := stat.Logs(group.Map(h.Points, func(p Point) float64 { return p.Value }))
	cuts := stat.ChangePoints(logs, t.margin)
	residuals, start, last := make([]float64, len(logs)), 0, 0
	for _, cut := range append(slices.Clone(cuts), stat.Cut{At: len(logs)}) {
		level := stat.Median(logs[start:cut.At])
		for i := start; i < cut.At; i++ {
			h.Points[i].Level, residuals[i] = math.Exp(level), logs[i]-level
		}
		last, start = start, cut.At
	}
	for _, cut := range cuts {
		before, after := h.Points[cut.At-1], h.Points[cut.At]
		step := math.Log(after.Level) - math.Log(before.Level)
		t.Changes = append(t.Changes, Change{
			History: index, Point: cut.At, ChangePct: judge.ToPercent(step), P: cut.P, Verdict: h.verdictOn(step, t.margin/2), Also: settings.changes(h, before, after),
		})
	}
	if end := len(logs) - 1; !h.short() && !h.Ended {
		gap, reach := logs[end]-stat.Median(logs[last:end]), stat.UsualReach(residuals[:end], t.margin)
		h.Newest = &Newest{ChangePct: judge.ToPercent(gap), UsualPct: judge.ToPercent(reach), StandsOut: math.Abs(gap) >= reach, Verdict: h.verdictOn(gap, reach)}
		for i := end; h.Newest.StandsOut && i >= last && math.Copysign(1, gap)*(logs[i]-logs[end]+gap) >= reach; i-- {
			h.Newest.InARow++
		}
	}
}

func (h *History) short() bool { return len(h.Points) < stat.MinHistory }

// endedBefore allows a history as long a pause as it has had before, and the rest of its last day.
func (h *History) endedBefore(newest observation) bool {
	last, pause := h.Points[len(h.Points)-1], 1
	for i := 1; i < len(h.Points); i++ {
		pause = max(pause, h.Points[i].rank-h.Points[i-1].rank)
	}
	return newest.rank-last.rank >= pause && dayOf(newest.at) != dayOf(last.At)
}

func (h *History) verdictOn(step, least float64) judge.Verdict {
	if math.Abs(step) < least {
		return judge.NoChange
	}
	return judge.Terms{Better: h.Better}.VerdictOn(step)
}

func (h *History) whyUnjudged(newest string) []measure.Note {
	switch last := h.Points[len(h.Points)-1]; {
	case h.short():
		return []measure.Note{note.ShortHistory.Say("The history of %s is too short to find a change in: it has %d of the %d points needed.",
			h.name(), len(h.Points), stat.MinHistory).About(h.Metric.Name, h.Labels).At(h.Points[0].Origin)}
	case h.Ended:
		return []measure.Note{note.HistoryEnded.Say("The history of %s ends at %s, while others go on to %s.", h.name(), last.At, newest).About(h.Metric.Name, h.Labels).At(last.Origin)}
	}
	return nil
}
