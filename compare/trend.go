package compare

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// History is one metric in one case over time.
type History struct {
	Metric string            `json:"metric"`
	Unit   string            `json:"unit"`
	Better measure.Direction `json:"better"`
	// Labels hold at every point, and Case are those that tell this history from others.
	Labels measure.Labels `json:"labels"`
	Case   measure.Labels `json:"case"`
	// X names what orders the points.
	X      string         `json:"x"`
	Points []HistoryPoint `json:"points"`
	// Ended says that other histories went on when this one's next point was due.
	Ended bool `json:"ended"`
	// Newest is nil if the history is too short to judge, or has ended.
	Newest *Newest `json:"newest"`
}

// HistoryPoint is the runs of one date or build.
type HistoryPoint struct {
	At string `json:"at"`
	// Value is the geometric mean of the runs, and Level the median of the point's stretch.
	Value float64 `json:"value"`
	Level float64 `json:"level"`
	Runs  int     `json:"runs"`
	// Origin is that of the first run.
	measure.Origin

	labels measure.Labels
	rank   int
}

// Newest sets the last point of a history against the others of its stretch.
type Newest struct {
	ChangePct float64 `json:"change_pct"`
	// UsualPct is the largest rise that would not stand out.
	UsualPct float64 `json:"usual_pct"`
	// StandsOut says that the point lies further out, and Verdict which way.
	StandsOut bool    `json:"stands_out"`
	Verdict   Verdict `json:"verdict"`
	// InARow counts the last points that stand out the same way.
	InARow int `json:"in_a_row"`
}

// ChangePoint is a place in a history where a metric moved to a new level.
type ChangePoint struct {
	Metric string `json:"metric"`
	Unit   string `json:"unit"`
	// Labels and Case are those of its history.
	Labels measure.Labels `json:"labels"`
	Case   measure.Labels `json:"case"`
	// At is the first point after the change, and Before the last one before it.
	At     string `json:"at"`
	Before string `json:"before"`
	// ChangePct is between the levels on either side.
	ChangePct   float64 `json:"change_pct"`
	LevelBefore float64 `json:"level_before"`
	LevelAfter  float64 `json:"level_after"`
	Verdict     Verdict `json:"verdict"`
	P           float64 `json:"p"`
	// Also has the labels and settings that changed between the two points, in words.
	Also []string `json:"also"`
	// History indexes the result's Histories, and Point that history's Points.
	History int `json:"history"`
	Point   int `json:"point"`
}

// Trend follows each primary metric and case over time, and finds the points
// where its level changed. Options.X names the label that orders the points;
// without it, dates do. The set is not changed.
func Trend(set *measure.Set, options Options) (*Result, error) {
	a, err := begin(set, options)
	if err != nil {
		return nil, err
	}
	a.derivePercentiles()
	if !slices.ContainsFunc(a.Series, func(s measure.Series) bool { return s.Role == measure.Primary }) {
		return nil, errors.New("there is no throughput, time or latency to follow; name a table's column with --value")
	}
	x, observed, err := a.observe()
	if err != nil {
		return nil, err
	}
	settings := a.settingsByPoint()
	for _, same := range a.splitHistories(observed) {
		a.Histories = append(a.Histories, a.historyOf(x, same))
	}
	a.nameCases()
	for i := range a.Histories {
		a.Histories[i].Ended = a.Histories[i].endedBefore(observed[len(observed)-1])
		a.findChanges(i, settings)
	}
	a.noteUnjudged(observed[len(observed)-1].at)
	a.Answer = a.trendAnswer()
	return a.finish(), nil
}

func (a *analysis) historyOf(x string, observed []observation) History {
	first := observed[0].series
	h := History{Metric: first.Metric, Unit: first.Unit, Better: first.Better, Labels: observed[0].labels, X: x}
	for _, same := range group.By(observed, func(o observation) int { return o.rank }) {
		kept := runs(group.Map(same, func(o observation) measure.Sample { return o.sample }))
		h.Points = append(h.Points, HistoryPoint{At: same[0].at, Value: *kept.centre(), Runs: len(kept), Origin: kept[0].Origin, labels: same[0].labels, rank: same[0].rank})
		for _, o := range same {
			h.Labels = label.Shared(h.Labels, o.labels)
		}
	}
	return h
}

// nameCases gives each history the labels in which it differs from others of its metric.
func (a *analysis) nameCases() {
	sets := map[string][]measure.Labels{}
	for _, h := range a.Histories {
		sets[h.Metric] = append(sets[h.Metric], h.Labels)
	}
	varying := map[string][]string{}
	for metric, labels := range sets {
		varying[metric] = append(label.Varying(labels), label.Case, label.Benchmark, label.BackendType, label.IOType)
	}
	for i, h := range a.Histories {
		a.Histories[i].Case = label.Only(h.Labels, varying[h.Metric]...)
	}
}

func (a *analysis) findChanges(index int, settings pointSettings) {
	h := &a.Histories[index]
	logs := stat.Logs(group.Map(h.Points, func(p HistoryPoint) float64 { return p.Value }))
	cuts := stat.ChangePoints(logs, a.margin)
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
		a.ChangePoints = append(a.ChangePoints, ChangePoint{
			Metric: h.Metric, Unit: h.Unit, Labels: h.Labels, Case: h.Case, At: after.At, Before: before.At,
			ChangePct: toPercent(step), LevelBefore: before.Level, LevelAfter: after.Level,
			Verdict: h.verdictOn(step, a.margin/2), P: cut.P, Also: settings.changes(h, before, after), History: index, Point: cut.At,
		})
	}
	if end := len(logs) - 1; !h.short() && !h.Ended {
		gap, reach := logs[end]-stat.Median(logs[last:end]), stat.UsualReach(residuals[:end], a.margin)
		h.Newest = &Newest{ChangePct: toPercent(gap), UsualPct: toPercent(reach), StandsOut: math.Abs(gap) >= reach, Verdict: h.verdictOn(gap, reach)}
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

func (h *History) verdictOn(step, least float64) Verdict {
	switch {
	case math.Abs(step) < least:
		return NoChange
	case h.Better == measure.Neither:
		return Inconclusive
	case (step > 0) == (h.Better == measure.Higher):
		return Improved
	}
	return Regressed
}

func (a *analysis) noteUnjudged(newest string) {
	for _, h := range a.Histories {
		if h.short() {
			a.note(measure.Note{Code: "short-history", Severity: measure.Warning, Origin: h.Points[0].Origin, Metric: h.Metric, Labels: h.Labels,
				Message: fmt.Sprintf("The history of %s is too short to find a change in: it has %d of the %d points needed.", h.name(), len(h.Points), stat.MinHistory),
				Advice:  "Keep collecting, or set two builds against each other with pgverdict compare."})
		} else if h.Ended {
			a.note(measure.Note{Code: "history-ended", Severity: measure.Warning, Origin: h.Points[len(h.Points)-1].Origin, Metric: h.Metric, Labels: h.Labels,
				Message: fmt.Sprintf("The history of %s ends at %s, while others go on to %s.", h.name(), h.Points[len(h.Points)-1].At, newest),
				Advice:  "See whether the benchmark still runs, or has been renamed."})
		}
	}
}
